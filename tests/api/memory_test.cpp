// Buffers, images and shared virtual memory, and the commands that move their bytes.
#include <sys/sysinfo.h>

#include "api/harness.hpp"

namespace warpsim::api_tests {
namespace {

using Box = std::array<size_t, 3>;
constexpr Box kOrigin{};

TEST_F(Api, SubBuffersOverlapAtAnyOrigin) {
  cl_mem whole = buffer(Ints(6, 0));
  launch(queue, kernel("add", part(whole, 0, 16), 1), {4});
  launch(queue, kernel("add", part(whole, 8, 12), 10), {3});
  EXPECT_EQ(read(whole), (Ints{1, 1, 11, 11, 10, 0}));
  EXPECT_EQ(clEnqueueCopyBuffer(queue, part(whole, 0, 16), part(whole, 8, 16), 0, 0, 12, 0, nullptr, nullptr),
            CL_MEM_COPY_OVERLAP);
}

TEST_F(Api, AHostPointerIsMappedInPlace) {
  Ints host = iota(4);
  cl_mem values = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 16, host.data(), Expect());
  launch(queue, kernel("add", values, 5), {4});
  void* mapped = clEnqueueMapBuffer(queue, values, CL_TRUE, CL_MAP_READ, 4, 8, 0, nullptr, nullptr, Expect());
  EXPECT_EQ(mapped, &host[1]);
  EXPECT_EQ(host, iota(4, 5));
  EXPECT_EQ(info<cl_uint>(clGetMemObjectInfo, values, CL_MEM_MAP_COUNT), 1);
  EXPECT_OK(clEnqueueUnmapMemObject(queue, values, mapped, 0, nullptr, nullptr));
  EXPECT_EQ(clEnqueueUnmapMemObject(queue, values, mapped, 0, nullptr, nullptr), CL_INVALID_VALUE);
}

TEST_F(Api, MapsForWritingMayNotOverlap) {
  cl_mem whole = buffer(Ints(8));
  const auto map = [&](cl_mem memory, cl_map_flags flags, size_t offset, cl_int wanted = CL_SUCCESS) {
    return clEnqueueMapBuffer(queue, memory, CL_TRUE, flags, offset, 8, 0, nullptr, nullptr, Expect(wanted));
  };
  void* middle = map(whole, CL_MAP_WRITE, 8);
  map(whole, CL_MAP_WRITE, 0);
  map(whole, CL_MAP_READ, 8);
  map(whole, CL_MAP_WRITE_INVALIDATE_REGION, 12, CL_INVALID_OPERATION);
  map(part(whole, 12, 8), CL_MAP_WRITE, 0, CL_INVALID_OPERATION);
  EXPECT_OK(clEnqueueUnmapMemObject(queue, whole, middle, 0, nullptr, nullptr));
  map(whole, CL_MAP_WRITE, 12);

  const cl_image_format format{CL_R, CL_SIGNED_INT32};
  cl_mem picture = clCreateImage2D(context, 0, &format, 4, 4, 0, nullptr, Expect());
  const Box column{2, 4, 1};
  size_t pitch = 0;
  for (const auto& [x, wanted] :
       {std::pair<size_t, cl_int>(0, CL_SUCCESS), {2, CL_SUCCESS}, {1, CL_INVALID_OPERATION}}) {
    clEnqueueMapImage(queue, picture, CL_TRUE, CL_MAP_WRITE, Box{x, 0, 0}.data(), column.data(), &pitch,
                      nullptr, 0, nullptr, nullptr, Expect(wanted));
  }
}

TEST_F(Api, AFillCopiesItsPatternAtOnce) {
  cl_mem values = buffer(Ints(8, 0));
  std::array<cl_int, 2> pattern{1, 2};
  EXPECT_OK(clEnqueueFillBuffer(queue, values, pattern.data(), 8, 8, 16, 0, nullptr, nullptr));
  pattern = {9, 9};
  EXPECT_EQ(read(values), (Ints{0, 0, 1, 2, 1, 2, 0, 0}));
}

TEST_F(Api, RectanglesAreCopiedRowByRow) {
  cl_mem from = buffer(iota(16)), to = buffer(Ints(6, -1));
  const Box middle{4, 1, 0}, square{8, 2, 1}, right{8, 1, 0};
  EXPECT_OK(clEnqueueCopyBufferRect(queue, from, to, middle.data(), kOrigin.data(), square.data(), 16, 0, 12,
                                    0, 0, nullptr, nullptr));
  EXPECT_EQ(read(to), (Ints{5, 6, -1, 9, 10, -1}));
  Ints host(4);
  EXPECT_OK(clEnqueueReadBufferRect(queue, from, CL_TRUE, right.data(), kOrigin.data(), square.data(), 16, 0,
                                    0, 0, host.data(), 0, nullptr, nullptr));
  EXPECT_EQ(host, (Ints{6, 7, 10, 11}));
  // Rows that interleave don't overlap.
  const auto copy_within = [&](const Box& target) {
    return clEnqueueCopyBufferRect(queue, from, from, kOrigin.data(), target.data(), square.data(), 16, 0, 16,
                                   0, 0, nullptr, nullptr);
  };
  EXPECT_OK(copy_within(right));
  EXPECT_EQ(copy_within(middle), CL_MEM_COPY_OVERLAP);
}

TEST_F(Api, BadRangesAndFlagsAreRefused) {
  cl_int value = 0;
  cl_mem closed = clCreateBuffer(context, CL_MEM_HOST_READ_ONLY, 8, nullptr, Expect());
  const auto read_at = [&](size_t offset, size_t size) {
    return clEnqueueReadBuffer(queue, closed, CL_TRUE, offset, size, &value, 0, nullptr, nullptr);
  };
  EXPECT_OK(read_at(4, 4));
  EXPECT_EQ(read_at(5, 4), CL_INVALID_VALUE);
  EXPECT_EQ(read_at(SIZE_MAX, 4), CL_INVALID_VALUE);
  EXPECT_EQ(clEnqueueWriteBuffer(queue, closed, CL_TRUE, 0, 4, &value, 0, nullptr, nullptr),
            CL_INVALID_OPERATION);
  EXPECT_EQ(clEnqueueFillBuffer(queue, closed, &value, 3, 0, 6, 0, nullptr, nullptr), CL_INVALID_VALUE);
  clCreateBuffer(context, 0, 0, nullptr, Expect(CL_INVALID_BUFFER_SIZE));
  clCreateBuffer(context, 0, 4, &value, Expect(CL_INVALID_HOST_PTR));
  clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, nullptr, Expect(CL_INVALID_VALUE));
}

TEST_F(Api, AKernelSamplesOneImageAndWritesAnother) {
  const cl_image_format format{CL_R, CL_SIGNED_INT32};
  Ints texels = iota(8, 1);  // Two rows of three, with a gap after each.
  cl_mem from = clCreateImage2D(context, CL_MEM_COPY_HOST_PTR, &format, 3, 2, 16, texels.data(), Expect());
  cl_mem to = clCreateImage2D(context, 0, &format, 3, 2, 0, nullptr, Expect());
  cl_sampler sampler =
      clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, Expect());
  launch(queue, kernel("shift_image", from, sampler, to), {3, 2});
  const Box whole{3, 2, 1}, one{1, 1, 1};
  const cl_int4 color{{-7, 0, 0, 0}};
  EXPECT_OK(clEnqueueFillImage(queue, to, &color, kOrigin.data(), one.data(), 0, nullptr, nullptr));
  cl_mem flat = buffer(Ints(6));
  EXPECT_OK(
      clEnqueueCopyImageToBuffer(queue, to, flat, kOrigin.data(), whole.data(), 0, 0, nullptr, nullptr));
  EXPECT_EQ(read(flat), (Ints{-7, 3, 3, 6, 7, 7}));
  EXPECT_EQ(clSetKernelArg(kernel("shift_image"), 0, sizeof(cl_mem), static_cast<const void*>(&flat)),
            CL_INVALID_MEM_OBJECT);
}

TEST_F(Api, AKernelWritesChannelsInTheImagesOrder) {
  const cl_image_format plain{CL_RGBA, CL_SIGNED_INT8};
  cl_int texel = 0x04030201;
  cl_mem from = clCreateImage2D(context, CL_MEM_COPY_HOST_PTR, &plain, 1, 1, 0, &texel, Expect());
  cl_sampler sampler =
      clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, Expect());
  for (const auto& [order, stored] :
       std::initializer_list<std::pair<cl_channel_order, cl_int>>{{CL_RGBA, 0x04030201},
                                                                  {CL_BGRA, 0x04010203},
                                                                  {CL_ARGB, 0x03020104},
                                                                  {CL_RA, 0x0401},
                                                                  {CL_A, 0x04}}) {
    const cl_image_format format{order, CL_SIGNED_INT8};
    cl_mem to = clCreateImage2D(context, 0, &format, 1, 1, 0, nullptr, Expect());
    launch(queue, kernel("shift_image", from, sampler, to), {1, 1});
    texel = 0;
    EXPECT_OK(clEnqueueReadImage(queue, to, CL_TRUE, kOrigin.data(), Box{1, 1, 1}.data(), 0, 0, &texel, 0,
                                 nullptr, nullptr));
    EXPECT_EQ(texel, stored) << order;
  }
}

TEST_F(Api, AKernelFollowsPointersThroughSharedMemory) {
  struct Node {
    Node* next;
    cl_int value;
  };
  Node* head = nullptr;
  for (const cl_int value : {1, 20, 300}) {
    auto* node = static_cast<Node*>(clSVMAlloc(context, CL_MEM_READ_WRITE, sizeof(Node), 0));
    EXPECT_OK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, node, sizeof(Node), 0, nullptr, nullptr));
    *node = {head, value};
    head = node;
    EXPECT_OK(clEnqueueSVMUnmap(queue, node, 0, nullptr, nullptr));
  }
  cl_kernel walk = kernel("walk");
  EXPECT_OK(clSetKernelArgSVMPointer(walk, 0, head));
  launch(queue, walk, {1});
  Node result{};
  EXPECT_OK(clEnqueueSVMMemcpy(queue, CL_TRUE, &result, head, sizeof result, 0, nullptr, nullptr));
  EXPECT_EQ(result.value, 321);
}

TEST_F(Api, IndicesFromTheMiddleOfSharedMemoryMayBeFarApart) {
  constexpr cl_int kReach = 1100 << 20;
  auto* middle =
      static_cast<cl_uchar*>(clSVMAlloc(context, CL_MEM_READ_WRITE, size_t{2400} << 20, 0)) + (1200 << 20);
  const cl_uchar first = 100, second = 7;
  EXPECT_OK(clEnqueueSVMMemcpy(queue, CL_TRUE, middle - kReach, &first, 1, 0, nullptr, nullptr));
  EXPECT_OK(clEnqueueSVMMemcpy(queue, CL_TRUE, middle + kReach, &second, 1, 0, nullptr, nullptr));
  cl_program program = build(R"(kernel void far(global int* out, int low, int reach, global uchar* middle) {
    const int i = low + get_global_id(0);
    *out = middle[i] + middle[i + reach + reach];
  })");
  cl_mem out = buffer({0});
  cl_kernel far = kernel(program, "far", out, -kReach, kReach);
  EXPECT_OK(clSetKernelArgSVMPointer(far, 3, middle));
  launch(queue, far, {1});
  EXPECT_EQ(read(out), Ints{107});
}

TEST_F(Api, ABufferLargerThanTheHostIsFreeUntilItIsFilled) {
  struct sysinfo host{};
  sysinfo(&host);
  const size_t size = 2 * (host.totalram + host.totalswap) * host.mem_unit;
  if (size > info<cl_ulong>(clGetDeviceInfo, devices[0], CL_DEVICE_MAX_MEM_ALLOC_SIZE)) {
    GTEST_SKIP() << "No buffer is larger than this host.";
  }
  cl_mem huge = clCreateBuffer(context, 0, size, nullptr, Expect());
  cl_mem last = part(huge, size - 8, 8);
  launch(queue, kernel("add", last, 7), {1});
  EXPECT_EQ(read(last), (Ints{7, 0}));

  const cl_int pattern = 1;
  cl_event fill = nullptr;
  EXPECT_OK(clEnqueueFillBuffer(queue, huge, &pattern, 4, 0, size, 0, nullptr, &fill));
  EXPECT_EQ(clWaitForEvents(1, &fill), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_EQ(status_of(fill), CL_OUT_OF_HOST_MEMORY);
  EXPECT_EQ(read(last), (Ints{7, 0}));
  clReleaseMemObject(last);
  clReleaseMemObject(huge);
}

}  // namespace
}  // namespace warpsim::api_tests
