// A context on the first of two small GPUs, with a kernel and memory for it.
#pragma once

#include <gmock/gmock.h>

#include "cuda/abi/driver.hpp"
#include "cuda/kernels.hpp"

#define EXPECT_OK(call) EXPECT_EQ(call, Result::success)

namespace warpsim::cuda {

inline Pointer address_of(const void* place) { return reinterpret_cast<Pointer>(place); }

class Cuda : public testing::Test {
 protected:
  Cuda() {
    setenv("WARPSIM_GPU", "small", 1);
    setenv("WARPSIM_DEVICES", "2", 1);
    setenv("WARPSIM_SET",
           "cuda.call_time=2000,cuda.queue_latency=3000,cuda.stream_gap=1000,cuda.graph_gap=200,"
           "cuda.copy_latency=500,cuda.pinned_gb_per_s=50,cuda.pageable_gb_per_s=10",
           1);
    EXPECT_OK(cuInit(0));
    EXPECT_OK(cuCtxCreate_v2(&context, 0, 0));
    EXPECT_OK(cuModuleLoadData(&module, kSums.c_str()));
    EXPECT_OK(cuModuleGetFunction(&function, module, kAdd));
    EXPECT_OK(cuMemAlloc_v2(&sum, 128));
  }
  ~Cuda() override { EXPECT_OK(cuCtxDestroy_v2(context)); }

  Result add(char factor, Pointer to, Handle stream = nullptr) const {
    std::array<void*, 2> arguments{&factor, &to};
    return cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, stream, arguments.data(), nullptr);
  }

  static int read(Pointer place) {
    int value = -1;
    EXPECT_OK(cuMemcpyDtoH_v2(address_of(&value), place, sizeof value));
    return value;
  }

  /// What it writes to standard error.
  template <typename Action>
  static std::string complaint(Result wanted, const Action& action) {
    testing::internal::CaptureStderr();
    const Result result = action();
    std::string text = testing::internal::GetCapturedStderr();
    EXPECT_EQ(result, wanted) << text;
    return text;
  }

  Handle context = nullptr, module = nullptr, function = nullptr;
  Pointer sum = 0;
};

}  // namespace warpsim::cuda
