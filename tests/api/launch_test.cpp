// Arguments and ranges of a launch.
#include <numeric>

#include "api/harness.hpp"

namespace warpsim::api_tests {
namespace {

TEST_F(Api, ALaunchKeepsTheArgumentsThatItWasGiven) {
  cl_mem values = buffer({0});
  cl_kernel add = kernel("add", values, 1);
  cl_kernel clone = clCloneKernel(add, Expect());
  launch(queue, add, {1});
  const cl_int ten = 10;
  EXPECT_OK(clSetKernelArg(add, 1, sizeof ten, &ten));
  launch(queue, add, {1});
  launch(queue, clone, {1});
  EXPECT_EQ(read(values), Ints{12});
}

TEST_F(Api, OffsetsWorkWithNoLocalSize) {
  cl_mem out = buffer(Ints(6));
  const Sizes offset{10, 2}, global{3, 2};
  EXPECT_OK(clEnqueueNDRangeKernel(queue, kernel("coordinates", out), 2, offset.data(), global.data(),
                                   nullptr, 0, nullptr, nullptr));
  EXPECT_EQ(read(out), (Ints{2010, 2011, 2012, 3010, 3011, 3012}));
}

TEST_F(Api, AnyGlobalSizeGetsALocalSize) {
  for (const size_t count : {1, 1000, 1021, 4099}) {
    cl_mem values = buffer(iota(count));
    launch(queue, kernel("add", values, 1), {count});
    EXPECT_EQ(read(values), iota(count, 1));
  }
}

TEST_F(Api, OddLocalSizesWorkWithLocalArgumentsAndGridStrides) {
  for (const size_t size : {1, 7, 33, 250}) {
    cl_mem sums = buffer(Ints(3));
    launch(queue, kernel("group_sums", buffer(iota(1000)), 1000, Local{4 * size}, sums), {3 * size}, {size});
    const Ints result = read(sums);
    EXPECT_EQ(std::accumulate(result.begin(), result.end(), 0), 499500) << size;
  }
}

TEST_F(Api, LanesRunInLockstepWithoutBarriers) {
  cl_mem values = buffer(iota(32));
  launch(queue, kernel("warp_sum", values, Local{128}), {32}, {32});
  EXPECT_EQ(read(values), Ints(32, 496));
}

TEST_F(Api, LongsAndDoublesKeepAllTheirBits) {
  cl_long whole = 3;
  cl_double real = 1;
  const auto wrap = [&](void* host) {
    return clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 8, host, Expect());
  };
  launch(queue, kernel("wide", wrap(&whole), cl_long{-0x100000001}, wrap(&real), 0x1p-52), {1});
  clFinish(queue);
  EXPECT_EQ(whole, -0x300000003);
  EXPECT_EQ(real, 1 + 0x1p-52);
}

TEST_F(Api, BadArgumentsAreRefused) {
  cl_kernel sums = kernel("group_sums");
  const cl_long value = 12345;
  EXPECT_EQ(clSetKernelArg(sums, 4, 4, &value), CL_INVALID_ARG_INDEX);
  EXPECT_EQ(clSetKernelArg(sums, 0, 8, &value), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(clSetKernelArg(sums, 1, 8, &value), CL_INVALID_ARG_SIZE);
  EXPECT_EQ(clSetKernelArg(sums, 1, 4, nullptr), CL_INVALID_ARG_VALUE);
  EXPECT_EQ(clSetKernelArg(sums, 2, 4, &value), CL_INVALID_ARG_VALUE);
  EXPECT_EQ(clEnqueueTask(queue, sums, 0, nullptr, nullptr), CL_INVALID_KERNEL_ARGS);

  cl_mem gone = buffer({0});
  cl_kernel add = kernel("add", gone, 1);
  clReleaseMemObject(gone);
  EXPECT_EQ(clEnqueueTask(queue, add, 0, nullptr, nullptr), CL_INVALID_KERNEL_ARGS);
}

TEST_F(Api, BadRangesAreRefused) {
  const auto status = [&](cl_kernel code, const Sizes& global, const Sizes& local) {
    return clEnqueueNDRangeKernel(queue, code, global.size(), nullptr, global.data(), local.data(), 0,
                                  nullptr, nullptr);
  };
  cl_kernel empty = kernel("empty");
  EXPECT_EQ(status(empty, {1, 1, 1, 1}, {1, 1, 1, 1}), CL_INVALID_WORK_DIMENSION);
  EXPECT_EQ(status(empty, {10}, {3}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(status(empty, {10}, {0}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(status(empty, {64, 64}, {64, 64}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(status(empty, {1, 1, 128}, {1, 1, 128}), CL_INVALID_WORK_ITEM_SIZE);
  EXPECT_EQ(status(empty, {SIZE_MAX, 2}, {1, 1}), CL_INVALID_GLOBAL_WORK_SIZE);
  EXPECT_EQ(status(kernel("eight", buffer({0})), {16}, {16}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_OK(status(empty, {0}, {1}));
}

TEST_F(Api, ATrapFailsItsEventAndTheQueueGoesOn) {
  cl_mem values = buffer({0});
  cl_event trapped = launch(queue, kernel(build("kernel void k(void) { __builtin_trap(); }"), "k"), {1});
  cl_event cancelled = launch(queue, kernel("add", values, 1), {1}, {}, {trapped});
  launch(queue, kernel("add", values, 10), {1});
  EXPECT_EQ(read(values), Ints{10});
  EXPECT_EQ(status_of(trapped), CL_OUT_OF_RESOURCES);
  EXPECT_EQ(status_of(cancelled), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}

}  // namespace
}  // namespace warpsim::api_tests
