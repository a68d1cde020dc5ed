// The OpenCL calls behind Gpu.
#include "gpu.hpp"

#include <algorithm>
#include <fstream>
#include <stdexcept>
#include <utility>

#include "prelude.hpp"

namespace warpsim::microbenchmarks {
namespace {

constexpr std::size_t max_timed_groups = 4096;

/// Calls an OpenCL constructor, whose last parameter is its status, and takes ownership of the result.
template <typename Create, typename Release, typename... Parameters>
auto create(const char* what, Create make, Release release, Parameters... parameters) {
  cl_int status = CL_SUCCESS;
  auto* handle = make(parameters..., &status);
  check(status, what);
  return std::shared_ptr<std::remove_pointer_t<decltype(handle)>>(handle, release);
}

std::string text_info(cl_device_id device, cl_device_info what) {
  char text[256] = "";
  check(clGetDeviceInfo(device, what, sizeof text, text, nullptr), "clGetDeviceInfo");
  return text;
}

/// The device may answer as NVIDIA's, but the platform keeps its name.
bool is_warpsim(cl_device_id device) {
  cl_platform_id platform = nullptr;
  check(clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), static_cast<void*>(&platform),
                        nullptr),
        "clGetDeviceInfo");
  char name[256] = "";
  check(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, nullptr), "clGetPlatformInfo");
  return std::string_view(name) == "warpsim";
}

cl_device_id first_ptx_device() {
  cl_platform_id platforms[16] = {};
  clGetPlatformIDs(std::size(platforms), platforms, nullptr);
  for (cl_platform_id platform : platforms) {
    cl_device_id device = nullptr;
    if (platform != nullptr &&
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, nullptr) == CL_SUCCESS &&
        (is_warpsim(device) || text_info(device, CL_DEVICE_VENDOR).starts_with("NVIDIA")))
      return device;
  }
  throw std::runtime_error("OpenCL offers neither an NVIDIA GPU nor warpsim");
}

}  // namespace

void check(cl_int status, const char* call) {
  if (status != CL_SUCCESS) throw std::runtime_error(call + (" returned " + std::to_string(status)));
}

CoreSet::CoreSet(const std::vector<unsigned>& cores) {
  for (const unsigned core : cores) {
    if (core >= 8 * sizeof bits) throw std::runtime_error("cores beyond 255 can't be chosen");
    bits[core / 64] |= std::uint64_t{1} << core % 64;
  }
}

Gpu::Gpu(std::string program_folder)
    : program_folder_(std::move(program_folder)), device_(first_ptx_device()) {
  context_ =
      create("clCreateContext", clCreateContext, clReleaseContext, nullptr, 1, &device_, nullptr, nullptr);
  for (auto* queue : {&queue_, &second_queue_}) {
    *queue = create("clCreateCommandQueue", clCreateCommandQueue, clReleaseCommandQueue, context_.get(),
                    device_, CL_QUEUE_PROFILING_ENABLE);
  }
  times_ = zeros(max_timed_groups * sizeof(cl_uint));
}

std::string Gpu::name() const {
  return (is_simulated() ? "(simulated) " : "") + text_info(device_, CL_DEVICE_NAME);
}
std::string Gpu::driver() const { return text_info(device_, CL_DRIVER_VERSION); }
bool Gpu::is_simulated() const { return is_warpsim(device_); }
unsigned Gpu::samples(unsigned if_noisy) const { return is_simulated() ? 1 : if_noisy; }

std::uint64_t Gpu::memory_bytes() const {
  cl_ulong bytes = 0;
  check(clGetDeviceInfo(device_, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof bytes, &bytes, nullptr),
        "clGetDeviceInfo");
  return bytes;
}

unsigned Gpu::number_info(cl_device_info what) const {
  cl_uint number = 0;
  check(clGetDeviceInfo(device_, what, sizeof number, &number, nullptr), "clGetDeviceInfo");
  return number;
}

Buffer Gpu::allocate(std::size_t bytes) {
  return create("clCreateBuffer", clCreateBuffer, clReleaseMemObject, context_.get(), CL_MEM_READ_WRITE,
                bytes, nullptr);
}

Buffer Gpu::zeros(std::size_t bytes) {
  Buffer buffer = allocate(bytes);
  const cl_uint zero = 0;
  check(clEnqueueFillBuffer(queue(), buffer.get(), &zero, sizeof zero, 0, bytes, 0, nullptr, nullptr),
        "clEnqueueFillBuffer");
  return buffer;
}

Buffer Gpu::upload(const std::vector<std::uint32_t>& words) {
  return create("clCreateBuffer", clCreateBuffer, clReleaseMemObject, context_.get(), CL_MEM_COPY_HOST_PTR,
                words.size() * sizeof words[0], const_cast<std::uint32_t*>(words.data()));
}

std::vector<std::uint32_t> Gpu::download(const Buffer& buffer, std::size_t words) {
  std::vector<std::uint32_t> values(words);
  check(clEnqueueReadBuffer(queue(), buffer.get(), CL_TRUE, 0, words * sizeof values[0], values.data(), 0,
                            nullptr, nullptr),
        "clEnqueueReadBuffer");
  return values;
}

Buffer Gpu::image(std::size_t side, cl_image_format format) {
  const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, side, side};
  std::vector<float> pixels(4 * side * side);
  return create("clCreateImage", clCreateImage, clReleaseMemObject, context_.get(),
                CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, &format, &shape, pixels.data());
}

Buffer Gpu::arena(std::size_t bytes) {
  if (bytes > arena_bytes_) {
    arena_.reset();
    arena_bytes_ = 0;
    arena_ = zeros(bytes);
    arena_bytes_ = bytes;
  }
  return arena_;
}

cl_kernel Gpu::kernel(const Source& source) {
  if (const auto known = kernels_.find(source); known != kernels_.end()) return known->second.get();
  const std::string text = prelude + source;
  const char* start = text.c_str();
  const auto program = create("clCreateProgramWithSource", clCreateProgramWithSource, clReleaseProgram,
                              context_.get(), 1, &start, nullptr);
  if (clBuildProgram(program.get(), 1, &device_, "", nullptr, nullptr) != CL_SUCCESS) {
    std::vector<char> log(mib);
    clGetProgramBuildInfo(program.get(), device_, CL_PROGRAM_BUILD_LOG, log.size() - 1, log.data(), nullptr);
    throw std::runtime_error(std::string("the build failed:\n") + log.data());
  }
  if (!program_folder_.empty()) save(program.get(), text);
  const auto made = create("clCreateKernel", clCreateKernel, clReleaseKernel, program.get(), "run");
  return (kernels_[source] = made).get();
}

void Gpu::save(cl_program program, const std::string& text) const {
  std::size_t size = 0;
  check(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr), "clGetProgramInfo");
  std::string binary(size, '\0');
  char* target = binary.data();
  check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof target, static_cast<void*>(&target), nullptr),
        "clGetProgramInfo");
  const std::string stem = program_folder_ + "/" + std::to_string(kernels_.size());
  if (!(std::ofstream(stem + ".cl") << text) || !(std::ofstream(stem + ".bin") << binary))
    throw std::runtime_error("can't write to " + program_folder_);
}

double Gpu::command_ns(const std::function<cl_int(cl_event*)>& enqueue) {
  cl_event event = nullptr;
  check(enqueue(&event), "enqueueing a command");
  const std::shared_ptr<_cl_event> owner(event, clReleaseEvent);
  check(clWaitForEvents(1, &event), "clWaitForEvents");
  const auto moment = [&](cl_profiling_info which) {
    cl_ulong ns = 0;
    check(clGetEventProfilingInfo(event, which, sizeof ns, &ns, nullptr), "clGetEventProfilingInfo");
    return ns;
  };
  return double(moment(CL_PROFILING_COMMAND_END) - moment(CL_PROFILING_COMMAND_START));
}

cl_kernel Gpu::kernel(const Source& source, const Arguments& arguments) {
  cl_kernel run = kernel(source);
  cl_uint index = 0;
  for (const Argument& argument : arguments)
    check(
        clSetKernelArg(run, index++, argument.size, argument.bytes.empty() ? nullptr : argument.bytes.data()),
        "clSetKernelArg");
  return run;
}

cl_int Gpu::enqueue(cl_kernel kernel, Grid grid, cl_event* event) const {
  const std::size_t items = grid.groups * grid.group_size;
  return clEnqueueNDRangeKernel(queue(), kernel, 1, nullptr, &items, &grid.group_size, 0, nullptr, event);
}

double Gpu::launch_ns(const Source& source, Grid grid, const Arguments& arguments) {
  cl_kernel run = kernel(source, arguments);
  return command_ns([&](cl_event* event) { return enqueue(run, grid, event); });
}

void Gpu::repeat(const Source& source, Grid grid, const Arguments& arguments, std::size_t times) {
  cl_kernel run = kernel(source, arguments);
  for (std::size_t i = 0; i < times; ++i) check(enqueue(run, grid, nullptr), "clEnqueueNDRangeKernel");
  check(clFinish(queue()), "clFinish");
}

double Gpu::cycles(const Source& source, Grid grid, unsigned steps, const Arguments& arguments) {
  Arguments all{times_, steps, 0U};
  all.insert(all.end(), arguments.begin(), arguments.end());
  launch_ns(source, grid, all);
  const auto times = download(times_, grid.groups);
  const double slowest = *std::max_element(times.begin(), times.end());
  if (slowest == 0) throw std::runtime_error("no work-group ran on the chosen cores");
  return slowest;
}

double Gpu::cycles_per_step(const Source& source, Grid grid, unsigned steps, const Arguments& arguments) {
  cycles(source, grid, 2 * steps, arguments);
  const double longer = cycles(source, grid, 2 * steps, arguments);
  return (longer - cycles(source, grid, steps, arguments)) / steps;
}

}  // namespace warpsim::microbenchmarks
