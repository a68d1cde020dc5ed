#include "api/harness.hpp"

#include <numeric>

#include "common/scratch.hpp"

namespace warpsim::api_tests {

Ints iota(size_t count, cl_int first) {
  Ints values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

cl_int status_of(cl_event event) {
  return info<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

Span span_of(cl_event event) {
  EXPECT_OK(clWaitForEvents(1, &event));
  return {info<cl_ulong>(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START),
          info<cl_ulong>(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END)};
}

std::string binary_of(cl_program program) {
  std::array<size_t, 2> sizes{};
  EXPECT_OK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes.data(), nullptr));
  std::string bytes(sizes[0], '\0');
  std::array<char*, 2> places{bytes.data(), nullptr};
  EXPECT_OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof places, &places, nullptr));
  return bytes;
}

bool is_timed() {
  const char* mode = std::getenv("WARPSIM_MODE");
  return mode != nullptr && std::string(mode) == "performance";
}

Api::Api() {
  // The library reads these at the first call.
  setenv("WARPSIM_MODE", "functional", 0);
  setenv("WARPSIM_GPU", "h100", 1);
  setenv("WARPSIM_SET", "core.count=6,dram.size=1024GiB,local.max_per_group=40KiB", 1);
  setenv("WARPSIM_DEVICES", "2", 1);
  setenv("WARPSIM_THREADS", "1", 1);
  setenv("WARPSIM_CACHE_DIR", WARPSIM_BINARY_DIR "/tests/cache", 1);
  EXPECT_OK(clGetPlatformIDs(1, &platform, nullptr));
  EXPECT_OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, devices.size(), devices.data(), nullptr));
  context = clCreateContext(nullptr, devices.size(), devices.data(), nullptr, nullptr, Expect());
  queue = new_queue();
}

Api::~Api() {
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
}

cl_command_queue Api::new_queue(unsigned device, cl_command_queue_properties flags) const {
  return clCreateCommandQueue(context, devices.at(device), flags | CL_QUEUE_PROFILING_ENABLE, Expect());
}

cl_mem Api::buffer(Ints values) const {
  return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, values.size() * sizeof(cl_int), values.data(),
                        Expect());
}

cl_mem Api::part(cl_mem whole, size_t origin, size_t size) const {
  const cl_buffer_region region{origin, size};
  return clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, Expect());
}

Ints Api::read(cl_mem memory, cl_command_queue from) const {
  const auto size = info<size_t>(clGetMemObjectInfo, memory, CL_MEM_SIZE);
  Ints values(size / sizeof(cl_int));
  EXPECT_OK(clEnqueueReadBuffer(from != nullptr ? from : queue, memory, CL_TRUE, 0, size, values.data(), 0,
                                nullptr, nullptr));
  return values;
}

cl_program Api::source(const std::string& code) const {
  const char* start = code.c_str();
  return clCreateProgramWithSource(context, 1, &start, nullptr, Expect());
}

cl_program Api::build(const std::string& code, const char* options) const {
  cl_program program = source(code);
  EXPECT_OK(clBuildProgram(program, 0, nullptr, options, nullptr, nullptr))
      << text(clGetProgramBuildInfo, program, devices[0], CL_PROGRAM_BUILD_LOG);
  return program;
}

cl_program Api::from_binary(const std::string& bytes, cl_int wanted) const {
  const auto* start = reinterpret_cast<const unsigned char*>(bytes.data());
  const size_t size = bytes.size();
  return clCreateProgramWithBinary(context, 1, devices.data(), &size, &start, Expect(wanted), Expect(wanted));
}

cl_program Api::common_program() {
  if (common_ == nullptr)
    common_ = build(testing_support::read_file(WARPSIM_SOURCE_DIR "/tests/api/kernels.cl"));
  return common_;
}

cl_event Api::launch(cl_command_queue to, cl_kernel code, const Sizes& global, const Sizes& local,
                     const Events& after) {
  cl_event event = nullptr;
  EXPECT_OK(clEnqueueNDRangeKernel(to, code, global.size(), nullptr, global.data(),
                                   local.empty() ? nullptr : local.data(), after.size(),
                                   after.empty() ? nullptr : after.data(), &event));
  return event;
}

}  // namespace warpsim::api_tests
