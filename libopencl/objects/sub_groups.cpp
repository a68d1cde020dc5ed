// Entry points that tell how a kernel's work-groups divide into sub-groups. A sub-group is a warp.
#include <numeric>

#include "opencl/core/reply.hpp"
#include "opencl/objects/kernel.hpp"
#include "opencl/objects/platform.hpp"

namespace warpsim::opencl {
namespace {

/// How many sizes there are in so many bytes.
size_t dimensions_in(size_t bytes) {
  require(bytes > 0 && bytes <= sizeof(Dim3) && bytes % sizeof(size_t) == 0);
  return bytes / sizeof(size_t);
}

/// The product of the sizes that the application passed.
size_t product_of(const void* sizes, size_t bytes) {
  require(sizes != nullptr);
  const std::span factors(static_cast<const size_t*>(sizes), dimensions_in(bytes));
  return std::accumulate(factors.begin(), factors.end(), size_t{1}, std::multiplies());
}

/// A work-group of `count` whole sub-groups, or zeros if the kernel can't have one.
std::vector<size_t> group_of(size_t count, size_t dimensions, const Function& function) {
  Dim3 shape{count * limits::kWarpSize, 1, 1};
  bool fits = count > 0 && count <= function.code->max_group_size / limits::kWarpSize;
  if (const auto& required = function.info.required_group_size) {
    fits &= product_of(required->data(), dimensions * sizeof(size_t)) == shape[0] &&
            product_of(required->data(), sizeof(Dim3)) == shape[0];
    shape = *required;
  }
  if (!fits) shape = {};
  return {shape.begin(), shape.begin() + static_cast<std::ptrdiff_t>(dimensions)};
}

}  // namespace

extern "C" {

cl_int clGetKernelSubGroupInfo(cl_kernel handle, cl_device_id target, cl_kernel_sub_group_info name,
                               size_t input_size, const void* input, size_t capacity, void* value,
                               size_t* size) {
  return entry([&] {
    const auto kernel = get<Kernel>(handle);
    if (gpu_config().answers_as_nvidia()) {
      platform().below.reporter.warn("clGetKernelSubGroupInfo needs device.identity=warpsim");
      fail(CL_INVALID_OPERATION);
    }
    const Function& function = kernel->described_for(target);
    const Reply reply(capacity, value, size);
    switch (name) {
      case CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:
        return reply.put<size_t>(std::min<size_t>(product_of(input, input_size), limits::kWarpSize));
      case CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE:
        return reply.put<size_t>(limits::sub_groups_in(product_of(input, input_size)));
      case CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT:
        require(input_size == sizeof(size_t));
        return reply.list(group_of(product_of(input, input_size),
                                   value != nullptr ? dimensions_in(capacity) : 3, function));
      case CL_KERNEL_MAX_NUM_SUB_GROUPS:
        return reply.put<size_t>(limits::sub_groups_in(function.code->max_group_size));
      case CL_KERNEL_COMPILE_NUM_SUB_GROUPS: return reply.put<size_t>(0);
      default: fail(CL_INVALID_VALUE);
    }
  });
}

cl_int clGetKernelSubGroupInfoKHR(cl_kernel handle, cl_device_id target, cl_kernel_sub_group_info name,
                                  size_t input_size, const void* input, size_t capacity, void* value,
                                  size_t* size) {
  return clGetKernelSubGroupInfo(handle, target, name, input_size, input, capacity, value, size);
}

}  // extern "C"
}  // namespace warpsim::opencl
