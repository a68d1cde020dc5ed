// Handles, reference counts, and the order in which things end.
#include <algorithm>
#include <functional>

#include "api/harness.hpp"

namespace warpsim::api_tests {
namespace {

/// Retains a null, a wild, a released and another kind's handle.
template <typename Handle>
void expect_refused(cl_int (*retain)(Handle), cl_int (*release)(Handle), Handle live, void* other,
                    cl_int code) {
  EXPECT_OK(retain(live));
  EXPECT_OK(release(live));
  EXPECT_OK(release(live));
  for (Handle bad : {Handle{}, reinterpret_cast<Handle>(8), live, static_cast<Handle>(other)}) {
    EXPECT_EQ(retain(bad), code);
    EXPECT_EQ(release(bad), code);
  }
}

void raise_flag(cl_context, void* flag) { *static_cast<bool*>(flag) = true; }

TEST_F(Api, ABadHandleGivesItsError) {
  expect_refused(clRetainMemObject, clReleaseMemObject, buffer({0}), queue, CL_INVALID_MEM_OBJECT);
  expect_refused(clRetainEvent, clReleaseEvent, user_event(), queue, CL_INVALID_EVENT);
  expect_refused(clRetainProgram, clReleaseProgram, source(" "), queue, CL_INVALID_PROGRAM);
  expect_refused(clRetainKernel, clReleaseKernel, kernel("empty"), queue, CL_INVALID_KERNEL);
  expect_refused(clRetainCommandQueue, clReleaseCommandQueue, new_queue(), context, CL_INVALID_COMMAND_QUEUE);
  expect_refused(clRetainSampler, clReleaseSampler, clCreateSamplerWithProperties(context, nullptr, Expect()),
                 queue, CL_INVALID_SAMPLER);
  expect_refused(clRetainContext, clReleaseContext,
                 clCreateContext(nullptr, 1, devices.data(), nullptr, nullptr, Expect()), queue,
                 CL_INVALID_CONTEXT);
}

TEST_F(Api, AStaleHandleDoesNotNameANewObject) {
  cl_event stale = user_event();
  clReleaseEvent(stale);
  for (int i = 0; i < 100; ++i) EXPECT_NE(user_event(), stale);
  EXPECT_EQ(clWaitForEvents(1, &stale), CL_INVALID_EVENT);
  EXPECT_EQ(clEnqueueMarkerWithWaitList(queue, 1, &stale, nullptr), CL_INVALID_EVENT_WAIT_LIST);
}

TEST_F(Api, ObjectsOfAnotherContextAreRefused) {
  cl_context other = clCreateContext(nullptr, 1, devices.data(), nullptr, nullptr, Expect());
  cl_mem foreign = clCreateBuffer(other, 0, 4, nullptr, Expect());
  cl_event event = clCreateUserEvent(other, Expect());
  cl_int value = 0;
  EXPECT_EQ(clEnqueueReadBuffer(queue, foreign, CL_TRUE, 0, 4, &value, 0, nullptr, nullptr),
            CL_INVALID_CONTEXT);
  EXPECT_EQ(clEnqueueMarkerWithWaitList(queue, 1, &event, nullptr), CL_INVALID_CONTEXT);
  clCreateCommandQueue(other, devices[1], 0, Expect(CL_INVALID_DEVICE));
}

TEST_F(Api, ReferenceCountsAreTheApplicationsOwn) {
  cl_mem values = buffer({0});
  launch(queue, kernel("add", values, 1), {1});
  EXPECT_EQ(info<cl_uint>(clGetContextInfo, context, CL_CONTEXT_REFERENCE_COUNT), 1);
  EXPECT_EQ(info<cl_uint>(clGetMemObjectInfo, values, CL_MEM_REFERENCE_COUNT), 1);
  clRetainMemObject(values);
  EXPECT_EQ(info<cl_uint>(clGetMemObjectInfo, values, CL_MEM_REFERENCE_COUNT), 2);
}

TEST_F(Api, AKernelOutlivesItsProgram) {
  cl_mem values = buffer({1});
  cl_kernel add = kernel("add", values, 2);
  EXPECT_OK(clReleaseProgram(common_program()));
  EXPECT_EQ(info<cl_program>(clGetKernelInfo, add, CL_KERNEL_PROGRAM), common_program());
  launch(queue, add, {1});
  EXPECT_EQ(read(values), Ints{3});
}

TEST_F(Api, EverythingMayBeReleasedInAnyOrderWithWorkInFlight) {
  const std::string binary = binary_of(build("kernel void k(global int* x) { *x += 2; }"));
  cl_context usual = context;
  std::array order{0, 1, 2, 3, 4};
  do {
    context = clCreateContext(nullptr, 1, devices.data(), nullptr, nullptr, Expect());
    bool destroyed = false;
    clSetContextDestructorCallback(context, raise_flag, &destroyed);
    cl_command_queue own = new_queue();
    cl_mem values = buffer({1});
    cl_program program = from_binary(binary);
    EXPECT_OK(clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr));
    cl_kernel code = kernel(program, "k", values);
    cl_int result = 0;
    EXPECT_OK(clEnqueueTask(own, code, 0, nullptr, nullptr));
    EXPECT_OK(clEnqueueReadBuffer(own, values, CL_FALSE, 0, 4, &result, 0, nullptr, nullptr));
    const std::array<std::function<cl_int()>, 5> releases{
        [&] { return clReleaseContext(context); }, [&] { return clReleaseCommandQueue(own); },
        [&] { return clReleaseMemObject(values); }, [&] { return clReleaseProgram(program); },
        [&] { return clReleaseKernel(code); }};
    for (const int index : order) {
      EXPECT_FALSE(destroyed);
      EXPECT_OK(releases[index]());
    }
    ASSERT_TRUE(destroyed);
    EXPECT_EQ(result, 3);
  } while (std::next_permutation(order.begin(), order.end()));
  context = usual;
}

TEST_F(Api, AUserEventThatNothingWaitsForDoesNotKeepItsContext) {
  cl_context own = clCreateContext(nullptr, 1, devices.data(), nullptr, nullptr, Expect());
  bool destroyed = false;
  clSetContextDestructorCallback(own, raise_flag, &destroyed);
  cl_event event = clCreateUserEvent(own, Expect());
  clSetUserEventStatus(event, CL_COMPLETE);
  clReleaseEvent(event);
  clReleaseContext(own);
  EXPECT_TRUE(destroyed);
}

TEST_F(Api, DestructorCallbacksWaitForCommandsAndRunLatestFirst) {
  cl_mem values = buffer({0});
  std::string calls;
  clSetMemObjectDestructorCallback(
      values, [](cl_mem, void* log) { *static_cast<std::string*>(log) += 'a'; }, &calls);
  clSetMemObjectDestructorCallback(
      values, [](cl_mem, void* log) { *static_cast<std::string*>(log) += 'b'; }, &calls);
  launch(queue, kernel("add", values, 1), {1});
  clReleaseMemObject(values);
  EXPECT_EQ(calls, "");
  clFinish(queue);
  EXPECT_EQ(calls, "ba");
}

}  // namespace
}  // namespace warpsim::api_tests
