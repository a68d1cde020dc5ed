// What a device says of itself: its features, and the sizes of the configuration.
#include "opencl/objects/device.hpp"

#include <cmath>

#include "device/samples.hpp"
#include "opencl/core/reply.hpp"
#include "opencl/objects/identity.hpp"
#include "opencl/objects/platform.hpp"

namespace warpsim::opencl {
namespace {

constexpr cl_device_fp_config kIeee754 = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST |
                                         CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF | CL_FP_FMA;

std::array<cl_uchar, CL_UUID_SIZE_KHR> uuid(cl_uint number) {
  std::array<cl_uchar, CL_UUID_SIZE_KHR> bytes{'w', 'a', 'r', 'p', 's', 'i', 'm'};
  std::memcpy(&bytes[CL_UUID_SIZE_KHR - sizeof number], &number, sizeof number);
  return bytes;
}

void describe_features(cl_device_info name, const Reply& reply) {
  switch (name) {
    case CL_DEVICE_AVAILABLE:
    case CL_DEVICE_COMPILER_AVAILABLE:
    case CL_DEVICE_LINKER_AVAILABLE:
    case CL_DEVICE_ENDIAN_LITTLE:
    case CL_DEVICE_IMAGE_SUPPORT: return reply.put<cl_bool>(CL_TRUE);
    case CL_DEVICE_SINGLE_FP_CONFIG:
      return reply.put<cl_device_fp_config>(kIeee754 | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
    case CL_DEVICE_DOUBLE_FP_CONFIG: return reply.put<cl_device_fp_config>(kIeee754);
    case CL_DEVICE_EXECUTION_CAPABILITIES: return reply.put<cl_bitfield>(CL_EXEC_KERNEL);
    case CL_DEVICE_QUEUE_ON_HOST_PROPERTIES:
      return reply.put<cl_bitfield>(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE);
    case CL_DEVICE_SVM_CAPABILITIES: return reply.put<cl_bitfield>(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER);
    case CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES:
      return reply.put<cl_bitfield>(CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP);
    case CL_DEVICE_ATOMIC_FENCE_CAPABILITIES:
      return reply.put<cl_bitfield>(CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
                                    CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP);
    case CL_DEVICE_EXTENSIONS: return reply.text(extension_names());
    case CL_DEVICE_EXTENSIONS_WITH_VERSION: return reply.list(extensions());
    case CL_DEVICE_OPENCL_C_VERSION: return reply.text("OpenCL C 1.2 ");
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS:
      return reply.list<cl_name_version>({{CL_MAKE_VERSION(1, 0, 0), "OpenCL C"},
                                          {CL_MAKE_VERSION(1, 1, 0), "OpenCL C"},
                                          {CL_MAKE_VERSION(1, 2, 0), "OpenCL C"},
                                          {kNumericVersion, "OpenCL C"}});
    case CL_DEVICE_OPENCL_C_FEATURES: return reply.list(features());

    // What is absent, by the type of its answer.
    case CL_DEVICE_ERROR_CORRECTION_SUPPORT:
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
    case CL_DEVICE_PREFERRED_INTEROP_USER_SYNC:
    case CL_DEVICE_LUID_VALID_KHR:
    case CL_DEVICE_NODE_MASK_KHR:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF:
    case CL_DEVICE_PARTITION_MAX_SUB_DEVICES:
    case CL_DEVICE_IMAGE_PITCH_ALIGNMENT:
    case CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT:
    case CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS:
    case CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE:
    case CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE:
    case CL_DEVICE_MAX_ON_DEVICE_QUEUES:
    case CL_DEVICE_MAX_ON_DEVICE_EVENTS:
    case CL_DEVICE_PIPE_SUPPORT:
    case CL_DEVICE_MAX_PIPE_ARGS:
    case CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS:
    case CL_DEVICE_PIPE_MAX_PACKET_SIZE:
    case CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT:
    case CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT:
    case CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT:
    case CL_DEVICE_MAX_NUM_SUB_GROUPS:
    case CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS:
    case CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT:
    case CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT:
    case CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT: return reply.put<cl_uint>(0);
    case CL_DEVICE_HALF_FP_CONFIG:
    case CL_DEVICE_PARTITION_AFFINITY_DOMAIN:
    case CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES:
    case CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES:
    case CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE:
    case CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE: return reply.put<cl_ulong>(0);
    case CL_DEVICE_PARTITION_PROPERTIES:
    case CL_DEVICE_PARTITION_TYPE: return reply.put<cl_device_partition_property>(0);
    case CL_DEVICE_PARENT_DEVICE: return reply.put<cl_device_id>(nullptr);
    case CL_DEVICE_LUID_KHR: return reply.put<std::array<cl_uchar, CL_LUID_SIZE_KHR>>({});
    case CL_DEVICE_IL_VERSION:
    case CL_DEVICE_BUILT_IN_KERNELS: return reply.text("");
    case CL_DEVICE_ILS_WITH_VERSION:
    case CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION: return reply.nothing();
    default: fail(CL_INVALID_VALUE);
  }
}

/// What the identity warpsim has and NVIDIA's driver lacks. False for any other query.
bool describe_own_extensions(cl_device_info name, const Reply& reply) {
  const config::Config& gpu = gpu_config();
  if (gpu.answers_as_nvidia()) return false;
  switch (name) {
    case CL_DEVICE_HALF_FP_CONFIG:
      reply.put<cl_device_fp_config>(kIeee754 & ~(CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF));
      break;
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF: reply.put<cl_uint>(2); break;
    case CL_DEVICE_MAX_NUM_SUB_GROUPS:
      reply.put<cl_uint>(limits::sub_groups_in(gpu.core.max_group_size));
      break;
    case CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS: reply.put<cl_bool>(CL_TRUE); break;
    case CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES:
    case CL_DEVICE_ATOMIC_FENCE_CAPABILITIES:
      reply.put<cl_bitfield>(CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
                             CL_DEVICE_ATOMIC_ORDER_SEQ_CST | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP |
                             CL_DEVICE_ATOMIC_SCOPE_DEVICE);
      break;
    case CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR:
      reply.put<cl_bitfield>(CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR |
                             CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR);
      break;
    case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR:
    case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR:
      // dp4a takes any signs, but doesn't saturate.
      reply.put<cl_device_integer_dot_product_acceleration_properties_khr>({CL_TRUE, CL_TRUE, CL_TRUE});
      break;
    default: return false;
  }
  return true;
}

void describe_limits(cl_device_info name, const Reply& reply) {
  const config::Config& gpu = gpu_config();
  switch (name) {
    case CL_DEVICE_MAX_COMPUTE_UNITS: return reply.put<cl_uint>(gpu.core.count);
    case CL_DEVICE_MAX_CLOCK_FREQUENCY: return reply.put<cl_uint>(std::lround(gpu.core.clock_mhz));
    case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS: return reply.put<cl_uint>(3);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES: return reply.put<Dim3>(limits::max_group_shape());
    case CL_DEVICE_MAX_WORK_GROUP_SIZE: return reply.put<size_t>(gpu.core.max_group_size);
    case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: return reply.put<size_t>(limits::kWarpSize);
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_INT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE: return reply.put<cl_uint>(1);
    case CL_DEVICE_ADDRESS_BITS: return reply.put<cl_uint>(64);
    case CL_DEVICE_GLOBAL_MEM_SIZE: return reply.put<cl_ulong>(gpu.dram.size);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return reply.put<cl_ulong>(limits::max_allocation());
    case CL_DEVICE_MEM_BASE_ADDR_ALIGN: return reply.put<cl_uint>(limits::kBufferAlignment * 8);
    case CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE: return reply.put<cl_uint>(limits::kLargestType);
    case CL_DEVICE_GLOBAL_MEM_CACHE_TYPE: return reply.put<cl_device_mem_cache_type>(CL_READ_WRITE_CACHE);
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE: return reply.put<cl_ulong>(gpu.l2.size);
    case CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE: return reply.put<cl_uint>(128);
    case CL_DEVICE_LOCAL_MEM_TYPE: return reply.put<cl_device_local_mem_type>(CL_LOCAL);
    case CL_DEVICE_LOCAL_MEM_SIZE: return reply.put<cl_ulong>(gpu.local.max_per_group);
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE: return reply.put<cl_ulong>(gpu.constant.max_buffer);
    case CL_DEVICE_MAX_CONSTANT_ARGS: return reply.put<cl_uint>(9);
    case CL_DEVICE_MAX_PARAMETER_SIZE: return reply.put<size_t>(32764);
    case CL_DEVICE_PRINTF_BUFFER_SIZE: return reply.put<size_t>(1 << 20);
    case CL_DEVICE_PROFILING_TIMER_RESOLUTION: return reply.put<size_t>(1);
    case CL_DEVICE_MAX_READ_IMAGE_ARGS: return reply.put<cl_uint>(256);
    case CL_DEVICE_MAX_WRITE_IMAGE_ARGS: return reply.put<cl_uint>(64);
    case CL_DEVICE_MAX_SAMPLERS: return reply.put<cl_uint>(32);
    case CL_DEVICE_IMAGE2D_MAX_WIDTH:
    case CL_DEVICE_IMAGE2D_MAX_HEIGHT: return reply.put<size_t>(limits::kImage2d);
    case CL_DEVICE_IMAGE3D_MAX_WIDTH:
    case CL_DEVICE_IMAGE3D_MAX_HEIGHT:
    case CL_DEVICE_IMAGE3D_MAX_DEPTH: return reply.put<size_t>(limits::kImage3d);
    case CL_DEVICE_IMAGE_MAX_ARRAY_SIZE: return reply.put<size_t>(limits::kImageLayers);
    case CL_DEVICE_IMAGE_MAX_BUFFER_SIZE:
      return reply.put<size_t>(std::min<size_t>(limits::kImageBuffer, limits::max_allocation()));
    default: describe_features(name, reply);
  }
}

/// The key that an answer gives away, unless every application depends on it anyway.
const char* key_behind(cl_device_info name) {
  switch (name) {
    case CL_DEVICE_MAX_COMPUTE_UNITS: return "core.count";
    case CL_DEVICE_MAX_CLOCK_FREQUENCY: return "core.clock_mhz";
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE: return "l2.size";
    case CL_DEVICE_REGISTERS_PER_BLOCK_NV: return "core.registers";
    default: return nullptr;
  }
}

void describe_device(const Device& self, cl_device_info name, const Reply& reply) {
  switch (name) {
    case CL_DEVICE_TYPE: return reply.put<cl_device_type>(CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_NAME: return reply.text(identity().device_name);
    case CL_DEVICE_VENDOR: return reply.text(identity().vendor);
    case CL_DEVICE_VENDOR_ID: return reply.put<cl_uint>(identity().vendor_id);
    case CL_DEVICE_PLATFORM: return reply.put<cl_platform_id>(platform().handle());
    case CL_DEVICE_PROFILE: return reply.text(kProfile);
    case CL_DEVICE_VERSION: return reply.text(identity().device_version);
    case CL_DEVICE_NUMERIC_VERSION: return reply.put<cl_version>(kNumericVersion);
    case CL_DRIVER_VERSION: return reply.text(identity().driver_version);
    // The form that the specification asks for, with no date: there has been no submission to Khronos.
    case CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED: return reply.text("v0000-01-01-00");
    case CL_DEVICE_UUID_KHR: return reply.put<decltype(uuid(0))>(uuid(self.index + 1));
    case CL_DRIVER_UUID_KHR: return reply.put<decltype(uuid(0))>(uuid(0));
    case CL_DEVICE_PCI_BUS_INFO_KHR:
      return reply.put<cl_device_pci_bus_info_khr>({.pci_bus = self.pci_bus()});
    case CL_DEVICE_REFERENCE_COUNT: return reply.put<cl_uint>(1);
    default:
      if (!describe_as_nvidia(self, name, reply) && !describe_own_extensions(name, reply))
        describe_limits(name, reply);
  }
}

}  // namespace

std::uint64_t limits::max_allocation() {
  const std::uint64_t total = gpu_config().dram.size;
  return std::max(total / 4, std::min<std::uint64_t>(total, 128 << 20));
}

Dim3 limits::max_group_shape() {
  const std::uint64_t size = gpu_config().core.max_group_size;
  return {size, size, std::min<std::uint64_t>(size, 64)};
}

std::vector<cl_device_id> handles_of(const Devices& devices) {
  std::vector<cl_device_id> handles(devices.size());
  std::ranges::transform(devices, handles.begin(), [](const auto& each) { return each->handle(); });
  return handles;
}

std::shared_ptr<Device> get_device(cl_device_id handle, const Devices& allowed) {
  auto found = get<Device>(handle);
  require(contains(allowed, found), CL_INVALID_DEVICE);
  return found;
}

Devices get_devices(cl_uint count, const cl_device_id* handles, const Devices& allowed) {
  require_list(count, static_cast<const void*>(handles));
  if (count == 0) return allowed;
  Devices devices;
  for (cl_uint i = 0; i < count; ++i) {
    auto found = get_device(handles[i], allowed);
    if (!contains(devices, found)) devices.push_back(std::move(found));
  }
  return devices;
}

extern "C" {

cl_int clGetDeviceInfo(cl_device_id handle, cl_device_info name, size_t capacity, void* value, size_t* size) {
  return entry([&] {
    describe_device(*get<Device>(handle), name, {capacity, value, size});
    if (const char* key = key_behind(name)) device::note_keys_asked(platform().settings, {key});
  });
}

// References to a root device aren't counted.
cl_int clRetainDevice(cl_device_id handle) {
  return entry([&] { get<Device>(handle); });
}
cl_int clReleaseDevice(cl_device_id handle) { return clRetainDevice(handle); }
cl_int clRetainDeviceEXT(cl_device_id handle) { return clRetainDevice(handle); }
cl_int clReleaseDeviceEXT(cl_device_id handle) { return clRetainDevice(handle); }

}  // extern "C"
}  // namespace warpsim::opencl
