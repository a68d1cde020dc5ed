// The driver API's memory, order and time, and its neighbours in a process.
#include <dlfcn.h>

#include <atomic>
#include <cmath>
#include <thread>

#include "api/opencl.h"
#include "cuda/harness.hpp"

namespace warpsim::cuda {
namespace {

template <typename Work>
long nanoseconds_of(Handle stream, const Work& work) {
  Handle start = nullptr, end = nullptr;
  float milliseconds = 0;
  EXPECT_OK(cuCtxSynchronize());
  EXPECT_OK(cuEventCreate(&start, 0));
  EXPECT_OK(cuEventCreate(&end, 0));
  EXPECT_OK(cuEventRecord(start, stream));
  work();
  EXPECT_OK(cuEventRecord(end, stream));
  EXPECT_OK(cuEventElapsedTime_v2(&milliseconds, start, end));
  return std::lround(milliseconds * 1e6);
}

TEST_F(Cuda, CopiesTakeTheTimeThatTheKeysGive) {
  constexpr Size kBytes = 100'000;
  const std::vector<char> pageable(kBytes);
  Pointer pinned = 0, device = 0;
  EXPECT_OK(cuMemAllocHost_v2(&pinned, kBytes));
  EXPECT_OK(cuMemAlloc_v2(&device, kBytes));
  const auto time_from = [&](Pointer from) {
    return nanoseconds_of(nullptr, [&] { EXPECT_OK(cuMemcpyHtoDAsync_v2(device, from, kBytes, nullptr)); });
  };
  // The call, the copy's latency, its bytes, and the gap before the event.
  EXPECT_EQ(time_from(pinned), 2000 + 500 + 2000 + 1000);
  EXPECT_EQ(time_from(address_of(pageable.data())), 2000 + 500 + 10'000 + 1000);
}

TEST_F(Cuda, AGraphSavesTheCallsAndTheGapsOfItsNodes) {
  Handle stream = nullptr, graph = nullptr, executable = nullptr;
  EXPECT_OK(cuStreamCreate(&stream, 0));
  const auto enqueue = [&] {
    for (int node = 0; node < 10; ++node) EXPECT_OK(cuMemsetD8Async(sum, node, 1, stream));
  };
  EXPECT_EQ(nanoseconds_of(stream, enqueue), 10 * 2000 + 500 + 1000);
  EXPECT_OK(cuStreamBeginCapture_v2(stream, 0));
  enqueue();
  EXPECT_OK(cuStreamEndCapture(stream, &graph));
  EXPECT_OK(cuGraphInstantiateWithFlags(&executable, graph, 0));
  EXPECT_EQ(nanoseconds_of(stream, [&] { EXPECT_OK(cuGraphLaunch(executable, stream)); }),
            2000 + 10 * (200 + 500) + 1000);
  EXPECT_EQ(read(sum), 9);
}

TEST_F(Cuda, ASmallOverrunIsAWarningAndAWildPointerEndsTheContext) {
  const auto run_on = [&](Pointer place) {
    return [this, place] { return add(1, place) == Result::success ? cuCtxSynchronize() : Result::unknown; };
  };
  EXPECT_THAT(complaint(Result::success, run_on(sum + 128)), testing::HasSubstr("kernel sums::add<int>,"));
  EXPECT_EQ(run_on(0)(), Result::illegal_address);
  EXPECT_EQ(add(1, sum), Result::illegal_address);
  Handle other = nullptr;
  EXPECT_OK(cuCtxCreate_v2(&other, 0, 0));
  EXPECT_OK(cuMemsetD8_v2(sum, 7, 1));
  EXPECT_EQ(read(sum), 7);
  EXPECT_OK(cuCtxDestroy_v2(other));
}

TEST_F(Cuda, TheHostAndAKernelCanUpdateOneCounter) {
  const std::string text = kHeader + R"(.entry count(.param .u8 unused, .param .u64 to) {
    .reg .b64 %rd; .reg .b32 %r; .reg .pred %p;
    ld.param.u64 %rd, [to]; mov.u32 %r, 0;
  again:
    red.sys.global.add.u32 [%rd], 1; add.u32 %r, %r, 1; setp.lt.u32 %p, %r, 50000; @%p bra again;
  })";
  EXPECT_OK(cuModuleLoadData(&module, text.c_str()));
  EXPECT_OK(cuModuleGetFunction(&function, module, "count"));
  std::atomic<unsigned> counter = 0;
  unsigned own = 0;
  EXPECT_OK(cuMemHostRegister_v2(address_of(&counter), sizeof counter, 0));
  {
    const std::jthread host([&](const std::stop_token& stop) {
      for (; !stop.stop_requested(); ++own) ++counter;
    });
    EXPECT_OK(add(0, address_of(&counter)));
    EXPECT_OK(cuMemHostUnregister(address_of(&counter)));
  }
  EXPECT_EQ(counter - own, 50'000U);
}

TEST_F(Cuda, EachDeviceHasItsOwnMemoryAndAContextGivesItBack) {
  constexpr Size kMost = Size{3} << 30;
  Handle second = nullptr;
  Pointer near = 0, far = 0;
  Size free = 0, total = 0;
  EXPECT_OK(cuMemAlloc_v2(&near, kMost));
  EXPECT_EQ(cuMemAlloc_v2(&far, kMost), Result::out_of_memory);
  EXPECT_OK(add(6, near));
  EXPECT_OK(cuCtxSynchronize());
  for (int round = 0; round < 2; ++round) {
    EXPECT_OK(cuCtxCreate_v2(&second, 0, 1));
    EXPECT_OK(cuMemGetInfo_v2(&free, &total));
    EXPECT_EQ(free, total);
    EXPECT_OK(cuMemAlloc_v2(&far, kMost));
    EXPECT_OK(cuMemcpyPeer(far, second, near, context, 4));
    EXPECT_EQ(read(far), 6);
    EXPECT_OK(cuCtxDestroy_v2(second));
  }
}

TEST_F(Cuda, MemoryCanBeMappedTwice) {
  constexpr Size kBytes = 2 << 20;
  const PhysicalProperties properties{.location = {Location::device, 0}};
  Handle memory = nullptr;
  Pointer first = 0;
  EXPECT_OK(cuMemCreate(&memory, kBytes, &properties, 0));
  EXPECT_OK(cuMemAddressReserve(&first, 2 * kBytes, 0, 0, 0));
  for (const Pointer place : {first, first + kBytes}) EXPECT_OK(cuMemMap(place, kBytes, 0, memory, 0));
  EXPECT_EQ(cuMemMap(first, kBytes, 0, memory, 0), Result::invalid_value);
  EXPECT_OK(cuMemRelease(memory));
  EXPECT_OK(add(8, first));
  EXPECT_EQ(read(first + kBytes), 8);
  EXPECT_OK(cuMemUnmap(first, 2 * kBytes));
  EXPECT_OK(cuMemAddressFree(first, 2 * kBytes));
}

TEST_F(Cuda, FunctionsAreFoundByReleaseAndThoseWeLackAreNamedOnce) {
  const auto find = [](const char* name, int version, Uint64 flags = 0) {
    void* found = nullptr;
    EXPECT_OK(cuGetProcAddress_v2(name, &found, version, flags, nullptr));
    return found;
  };
  EXPECT_EQ(find("cuCtxCreate", 11000), &cuCtxCreate_v2);
  EXPECT_EQ(find("cuCtxCreate", 13000), &cuCtxCreate_v4);
  EXPECT_EQ(find("cuMemcpyHtoD", 12000, 2), &cuMemcpyHtoD_v2_ptds);
  EXPECT_EQ(find("cuNothing", 12000), nullptr);
  const auto lacking = reinterpret_cast<Result (*)()>(find("cuIpcGetMemHandle", 12000));
  EXPECT_EQ(complaint(Result::not_supported, lacking), "warpsim: cuIpcGetMemHandle is not supported\n");
  EXPECT_EQ(complaint(Result::not_supported, lacking), "");
}

TEST_F(Cuda, TheRuntimeOfRelease12HasItsOwnLayoutAndUsesTheCurrentContext) {
  void* runtime = dlopen(WARPSIM_BINARY_DIR "/lib/libcudart.so.12", RTLD_NOW);
  ASSERT_NE(runtime, nullptr) << dlerror();
  const auto find = [&](const char* name) { return dlvsym(runtime, name, "libcudart.so.12"); };
  std::array<int, 259> properties{};
  properties.back() = 7;
  EXPECT_OK(
      reinterpret_cast<Result (*)(int*, int)>(find("cudaGetDeviceProperties_v2"))(properties.data(), 0));
  constexpr Size kClockRate = 348 / 4, kCoreCount = 388 / 4;
  EXPECT_EQ(properties[kClockRate], 1'000'000);
  EXPECT_EQ(properties[kCoreCount], 4);
  EXPECT_EQ(properties.back(), 7);
  EXPECT_OK(reinterpret_cast<Result (*)(Pointer, int, Size)>(find("cudaMemset"))(sum, 2, 1));
  EXPECT_EQ(read(sum), 2);
}

TEST_F(Cuda, OpenClSharesTheGpuItsMemoryAndItsClock) {
  cl_device_id device = nullptr;
  ASSERT_EQ(clGetDeviceIDs(nullptr, CL_DEVICE_TYPE_GPU, 1, &device, nullptr), CL_SUCCESS);
  cl_context other = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue queue = clCreateCommandQueue(other, device, CL_QUEUE_PROFILING_ENABLE, nullptr);
  auto* shared = static_cast<int*>(clSVMAlloc(other, CL_MEM_READ_WRITE, 4, 0));
  const int forty = 40;
  cl_event fill = nullptr;
  const long elapsed = nanoseconds_of(nullptr, [&] {
    EXPECT_EQ(clEnqueueSVMMemFill(queue, shared, &forty, 4, 4, 0, nullptr, &fill), CL_SUCCESS);
    EXPECT_EQ(clFinish(queue), CL_SUCCESS);
  });
  cl_ulong start = 0, end = 0;
  clGetEventProfilingInfo(fill, CL_PROFILING_COMMAND_START, sizeof start, &start, nullptr);
  clGetEventProfilingInfo(fill, CL_PROFILING_COMMAND_END, sizeof end, &end, nullptr);
  EXPECT_GT(end, start);
  EXPECT_GE(elapsed, end - start);
  EXPECT_OK(add(2, address_of(shared)));
  EXPECT_OK(cuCtxSynchronize());
  EXPECT_EQ(*shared, 42);
  clReleaseEvent(fill);
  clSVMFree(other, shared);
  clReleaseCommandQueue(queue);
  clReleaseContext(other);
}

}  // namespace
}  // namespace warpsim::cuda
