// What the compiler offers to kernels, for the device to report.
#pragma once

#include <array>
#include <string_view>

namespace warpsim::compiler {

/// CL_DEVICE_EXTENSIONS of either identity. Each is also a macro in kernels, as the specification demands.
inline constexpr auto kExtensions = std::to_array<std::string_view>({
    "cl_khr_global_int32_base_atomics",
    "cl_khr_global_int32_extended_atomics",
    "cl_khr_local_int32_base_atomics",
    "cl_khr_local_int32_extended_atomics",
    "cl_khr_int64_base_atomics",
    "cl_khr_int64_extended_atomics",
    "cl_khr_fp64",
    "cl_khr_3d_image_writes",
    "cl_khr_byte_addressable_store",
    "cl_khr_icd",
    "cl_khr_device_uuid",
    "cl_khr_pci_bus_info",
});

/// CL_DEVICE_OPENCL_C_FEATURES.
inline constexpr auto kFeatures = std::to_array<std::string_view>({
    "__opencl_c_fp64",
    "__opencl_c_images",
    "__opencl_c_int64",
    "__opencl_c_3d_image_writes",
});

/// What the identity warpsim has beyond those, and NVIDIA's driver lacks.
inline constexpr auto kOwnExtensions = std::to_array<std::string_view>({
    "cl_khr_fp16",
    "cl_khr_integer_dot_product",
    "cl_khr_subgroups",
    "cl_khr_subgroup_extended_types",
    "cl_khr_subgroup_non_uniform_vote",
    "cl_khr_subgroup_ballot",
    "cl_khr_subgroup_non_uniform_arithmetic",
    "cl_khr_subgroup_shuffle",
    "cl_khr_subgroup_shuffle_relative",
    "cl_khr_subgroup_clustered_reduce",
    "cl_khr_subgroup_rotate",
});
inline constexpr auto kOwnFeatures = std::to_array<std::string_view>({
    "__opencl_c_subgroups",
    "__opencl_c_integer_dot_product_input_4x8bit",
    "__opencl_c_integer_dot_product_input_4x8bit_packed",
});
/// Likewise, but macros only in OpenCL C 3.0: earlier versions have no such atomics, or all of them.
inline constexpr auto kOwnAtomicFeatures = std::to_array<std::string_view>({
    "__opencl_c_atomic_order_acq_rel",
    "__opencl_c_atomic_order_seq_cst",
    "__opencl_c_atomic_scope_device",
});

}  // namespace warpsim::compiler
