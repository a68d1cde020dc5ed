// Entry points that set a kernel's arguments.
#include <cstring>

#include "opencl/objects/kernel.hpp"
#include "opencl/objects/sampler.hpp"

namespace warpsim::opencl {
namespace {

using ParameterKind = device::Parameter::Kind;

/// What a parameter accepts.
struct Expected {
  ParameterKind kind = ParameterKind::value;
  std::size_t size = 0;
  bool is_const = false;
  bool may_be_pointer = false;  ///< In bare PTX, 8 bytes with no mark may be either a number or a pointer.
};

Expected expected_at(const Kernel& kernel, cl_uint index) {
  require(index < kernel.arguments.size(), CL_INVALID_ARG_INDEX);
  const Function& function = kernel.signature();
  const device::Parameter& parameter = function.code->parameters[index];
  Expected expected{parameter.kind, parameter.size};
  if (function.info.arguments.empty()) {
    expected.may_be_pointer = parameter.kind == ParameterKind::value && parameter.size == sizeof(cl_mem);
    return expected;
  }
  const compiler::ArgumentInfo& info = function.info.arguments[index];
  expected.is_const = info.is_const;
  if (info.access != compiler::Access::none) {
    expected.kind =
        info.access == compiler::Access::read_only ? ParameterKind::read_image : ParameterKind::write_image;
  } else if (info.base_type == "sampler_t") {
    expected.kind = ParameterKind::sampler;
  } else if (info.space == compiler::AddressSpace::local) {
    expected.kind = ParameterKind::local;
  } else if (info.space != compiler::AddressSpace::private_) {
    expected.kind =
        info.space == compiler::AddressSpace::global ? ParameterKind::global : ParameterKind::constant;
  }
  return expected;
}

/// The value need not be aligned.
template <typename Handle>
Handle read_handle(std::size_t size, const void* value) {
  require(size == sizeof(void*), CL_INVALID_ARG_SIZE);
  void* handle = nullptr;
  if (value != nullptr) std::memcpy(static_cast<void*>(&handle), value, size);
  return static_cast<Handle>(handle);
}

Kernel::MemoryArgument memory_argument(const std::shared_ptr<Memory>& memory, const Expected& expected,
                                       std::size_t offset = 0) {
  const bool only_reads = expected.is_const || expected.kind == ParameterKind::constant ||
                          expected.kind == ParameterKind::read_image || memory->has(CL_MEM_READ_ONLY);
  return {memory, offset, !only_reads};
}

Kernel::Argument make_argument(const Kernel& kernel, Expected expected, std::size_t size, const void* value) {
  if (expected.may_be_pointer && value == nullptr) expected.kind = ParameterKind::local;
  if (expected.may_be_pointer && size == sizeof(cl_mem)) {
    if (const auto memory = find<Memory>(read_handle<cl_mem>(size, value)))
      return memory_argument(memory, expected);
    if (find<Sampler>(read_handle<cl_sampler>(size, value))) expected.kind = ParameterKind::sampler;
  }
  switch (expected.kind) {
    case ParameterKind::local:
      require(value == nullptr, CL_INVALID_ARG_VALUE);
      require(size > 0, CL_INVALID_ARG_SIZE);
      return device::LocalArgument{size};
    case ParameterKind::global:
    case ParameterKind::constant: {
      const auto handle = read_handle<cl_mem>(size, value);
      if (handle == nullptr) return device::BufferArgument{};
      const auto buffer = get<Memory>(handle);
      require(!buffer->layout && buffer->context == kernel.context, CL_INVALID_MEM_OBJECT);
      return memory_argument(buffer, expected);
    }
    case ParameterKind::read_image:
    case ParameterKind::write_image: {
      require(value != nullptr, CL_INVALID_ARG_VALUE);
      const auto memory = get<Memory>(read_handle<cl_mem>(size, value));
      require(memory->layout && memory->context == kernel.context, CL_INVALID_MEM_OBJECT);
      require(!memory->has(expected.kind == ParameterKind::read_image ? CL_MEM_WRITE_ONLY : CL_MEM_READ_ONLY),
              CL_INVALID_ARG_VALUE);
      return memory_argument(memory, expected);
    }
    case ParameterKind::sampler:
      require(value != nullptr, CL_INVALID_ARG_VALUE);
      return get<Sampler>(read_handle<cl_sampler>(size, value))->state;
    default: {
      require(value != nullptr, CL_INVALID_ARG_VALUE);
      require(size == expected.size, CL_INVALID_ARG_SIZE);
      const auto* bytes = static_cast<const std::byte*>(value);
      return device::ValueArgument(bytes, bytes + size);
    }
  }
}

}  // namespace

extern "C" {

cl_int clSetKernelArg(cl_kernel handle, cl_uint index, size_t size, const void* value) {
  return entry([&] {
    const auto kernel = get<Kernel>(handle);
    const Expected expected = expected_at(*kernel, index);
    kernel->arguments[index] = make_argument(*kernel, expected, size, value);
  });
}

cl_int clSetKernelArgSVMPointer(cl_kernel handle, cl_uint index, const void* pointer) {
  return entry([&] {
    const auto kernel = get<Kernel>(handle);
    const Expected expected = expected_at(*kernel, index);
    require(expected.kind == ParameterKind::global || expected.kind == ParameterKind::constant ||
                expected.may_be_pointer,
            CL_INVALID_ARG_VALUE);
    if (const auto block = kernel->context->shared_block_at(pointer)) {
      kernel->arguments[index] = memory_argument(block, expected, block->offset_of(pointer));
    } else {
      // Null, or the end of a block. The kernel can reach no other memory through it.
      kernel->arguments[index] = device::BufferArgument{nullptr, reinterpret_cast<std::uintptr_t>(pointer)};
    }
  });
}

cl_int clSetKernelExecInfo(cl_kernel handle, cl_kernel_exec_info name, size_t size, const void* value) {
  return entry([&] {
    get<Kernel>(handle);
    require(value != nullptr);
    if (name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM) {
      require(size == sizeof(cl_bool));
      require(*static_cast<const cl_bool*>(value) == CL_FALSE, CL_INVALID_OPERATION);
    } else {
      // Every launch can reach all of its context's shared memory, so the list need not be kept.
      require(name == CL_KERNEL_EXEC_INFO_SVM_PTRS && size % sizeof(void*) == 0);
    }
  });
}

}  // extern "C"
}  // namespace warpsim::opencl
