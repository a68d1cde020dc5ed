#include "random/pocl.hpp"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <array>
#include <memory>
#include <stdexcept>

namespace warpsim::random_kernels {
namespace {

cl_device_id pocl_device() {
  std::array<cl_platform_id, 16> platforms{};
  clGetPlatformIDs(platforms.size(), platforms.data(), nullptr);
  for (cl_platform_id platform : platforms) {
    char name[64] = "";
    cl_device_id device = nullptr;
    if (platform != nullptr) clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, nullptr);
    if (std::string(name) == "Portable Computing Language" &&
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr) == CL_SUCCESS) {
      return device;
    }
  }
  throw std::runtime_error("PoCL is not installed");
}

template <typename Object>
auto owned(Object* object, cl_int (*release)(Object*)) {
  if (object == nullptr) throw std::runtime_error("PoCL refused the kernel");
  return std::unique_ptr<Object, cl_int (*)(Object*)>(object, release);
}

}  // namespace

Words run_on_pocl(const Case& kernel, const char* options) {
  // PoCL loads its builtins anew for each context.
  static const auto device = pocl_device();
  static const auto context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  const auto queue = owned(clCreateCommandQueue(context, device, 0, nullptr), clReleaseCommandQueue);
  const char* text = kernel.text.c_str();
  const auto program =
      owned(clCreateProgramWithSource(context, 1, &text, nullptr, nullptr), clReleaseProgram);
  clBuildProgram(program.get(), 1, &device, options, nullptr, nullptr);
  const auto function = owned(clCreateKernel(program.get(), kernel.name.c_str(), nullptr), clReleaseKernel);

  Words output(kOutputWords), input = input_words();
  const auto bind = [&](cl_uint index, Words& words) {
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4 * words.size(), words.data(), nullptr);
    clSetKernelArg(function.get(), index, sizeof(cl_mem), static_cast<const void*>(&buffer));
    return owned(buffer, clReleaseMemObject);
  };
  const std::array buffers{bind(0, output), bind(1, input)};
  const std::size_t global = kernel.groups * kernel.group_size;
  if (clEnqueueNDRangeKernel(queue.get(), function.get(), 1, nullptr, &global, &kernel.group_size, 0, nullptr,
                             nullptr) != CL_SUCCESS ||
      clEnqueueReadBuffer(queue.get(), buffers[0].get(), CL_TRUE, 0, 4 * output.size(), output.data(), 0,
                          nullptr, nullptr) != CL_SUCCESS) {
    throw std::runtime_error("PoCL couldn't run the kernel");
  }
  return output;
}

}  // namespace warpsim::random_kernels
