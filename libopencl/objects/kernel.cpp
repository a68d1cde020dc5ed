// Entry points that create and describe kernels.
#include "opencl/objects/kernel.hpp"

#include "opencl/core/reply.hpp"

namespace warpsim::opencl {
namespace {

bool same_parameters(const device::Kernel& a, const device::Kernel& b) {
  return std::ranges::equal(a.parameters, b.parameters, [](const auto& x, const auto& y) {
    return x.kind == y.kind && x.size == y.size;
  });
}

/// Arguments that are not yet set count as 0 bytes.
std::uint64_t local_bytes_so_far(const Kernel& kernel, const device::Kernel& code) {
  std::vector<device::Argument> arguments;
  for (const auto& argument : kernel.arguments) {
    const auto* set = std::get_if<device::Argument>(&argument);
    arguments.push_back(set != nullptr ? *set : device::BufferArgument{});
  }
  return device::local_memory_bytes(code, arguments);
}

cl_kernel_arg_address_qualifier address_qualifier(compiler::AddressSpace space) {
  switch (space) {
    case compiler::AddressSpace::global: return CL_KERNEL_ARG_ADDRESS_GLOBAL;
    case compiler::AddressSpace::constant: return CL_KERNEL_ARG_ADDRESS_CONSTANT;
    case compiler::AddressSpace::local: return CL_KERNEL_ARG_ADDRESS_LOCAL;
    default: return CL_KERNEL_ARG_ADDRESS_PRIVATE;
  }
}

cl_kernel_arg_access_qualifier access_qualifier(compiler::Access access) {
  switch (access) {
    case compiler::Access::read_only: return CL_KERNEL_ARG_ACCESS_READ_ONLY;
    case compiler::Access::write_only: return CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
    case compiler::Access::read_write: return CL_KERNEL_ARG_ACCESS_READ_WRITE;
    default: return CL_KERNEL_ARG_ACCESS_NONE;
  }
}

}  // namespace

Kernel::Kernel(std::shared_ptr<Program> owner, const std::string& name)
    : program(std::move(owner)), context(program->context) {
  bool has_executable = false;
  for (const auto& [index, build] : program->builds) {
    has_executable |= build->is_executable() && !program->is_building;
    const auto found = build->by_name.find(name);
    if (found == build->by_name.end()) continue;
    const Function& function = functions[index] = build->functions[found->second];
    require(same_parameters(*signature().code, *function.code), CL_INVALID_KERNEL_DEFINITION);
  }
  require(has_executable, CL_INVALID_PROGRAM_EXECUTABLE);
  require(!functions.empty(), CL_INVALID_KERNEL_NAME);
  arguments.resize(signature().code->parameters.size());
  ++program->kernel_count;
}

const Function& Kernel::function_for(const Device& target) const {
  const auto found = functions.find(target.index);
  require(found != functions.end(), CL_INVALID_PROGRAM_EXECUTABLE);
  return found->second;
}

const Function& Kernel::described_for(cl_device_id target) const {
  const Devices& devices = program->devices;
  const bool is_implied = target == nullptr && devices.size() == 1;
  const auto found = functions.find((is_implied ? devices[0] : get_device(target, devices))->index);
  return found != functions.end() ? found->second : signature();
}

extern "C" {

cl_kernel clCreateKernel(cl_program handle, const char* name, cl_int* status) {
  return entry(status, [&] {
    const auto program = get<Program>(handle);
    require(name != nullptr);
    return std::make_shared<Kernel>(program, name)->publish();
  });
}

cl_int clCreateKernelsInProgram(cl_program handle, cl_uint capacity, cl_kernel* kernels, cl_uint* count) {
  return entry([&] {
    const auto program = get<Program>(handle);
    const auto names = program->kernel_names();
    if (kernels != nullptr) {
      require(capacity >= names.size());
      std::vector<std::shared_ptr<Kernel>> made(names.size());
      for (std::size_t i = 0; i < names.size(); ++i) made[i] = std::make_shared<Kernel>(program, names[i]);
      for (std::size_t i = 0; i < names.size(); ++i) kernels[i] = made[i]->publish();
    }
    store(count, names.size());
  });
}

cl_kernel clCloneKernel(cl_kernel handle, cl_int* status) {
  return entry(status, [&] {
    const auto original = get<Kernel>(handle);
    const auto clone = std::make_shared<Kernel>(original->program, original->signature().info.name);
    clone->arguments = original->arguments;
    return clone->publish();
  });
}

cl_int clRetainKernel(cl_kernel handle) { return retain<Kernel>(handle); }
cl_int clReleaseKernel(cl_kernel handle) { return release<Kernel>(handle); }

cl_int clGetKernelInfo(cl_kernel handle, cl_kernel_info name, size_t capacity, void* value, size_t* size) {
  return entry([&] {
    const auto kernel = get<Kernel>(handle);
    const Reply reply(capacity, value, size);
    switch (name) {
      case CL_KERNEL_FUNCTION_NAME: return reply.text(kernel->signature().info.name);
      case CL_KERNEL_NUM_ARGS: return reply.put<cl_uint>(kernel->arguments.size());
      case CL_KERNEL_REFERENCE_COUNT: return reply.put<cl_uint>(kernel->reference_count());
      case CL_KERNEL_CONTEXT: return reply.put<cl_context>(kernel->context->handle());
      case CL_KERNEL_PROGRAM: return reply.put<cl_program>(kernel->program->handle());
      case CL_KERNEL_ATTRIBUTES: return reply.text(kernel->signature().info.attributes);
      default: fail(CL_INVALID_VALUE);
    }
  });
}

cl_int clGetKernelWorkGroupInfo(cl_kernel handle, cl_device_id target, cl_kernel_work_group_info name,
                                size_t capacity, void* value, size_t* size) {
  return entry([&] {
    const auto kernel = get<Kernel>(handle);
    const Function& function = kernel->described_for(target);
    const Reply reply(capacity, value, size);
    switch (name) {
      case CL_KERNEL_WORK_GROUP_SIZE: return reply.put<size_t>(function.code->max_group_size);
      case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
        return reply.put<Dim3>(function.info.required_group_size.value_or(Dim3{}));
      case CL_KERNEL_LOCAL_MEM_SIZE: return reply.put<cl_ulong>(local_bytes_so_far(*kernel, *function.code));
      case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: return reply.put<size_t>(limits::kWarpSize);
      case CL_KERNEL_PRIVATE_MEM_SIZE: return reply.put<cl_ulong>(function.code->private_bytes);
      default: fail(CL_INVALID_VALUE);
    }
  });
}

cl_int clGetKernelArgInfo(cl_kernel handle, cl_uint index, cl_kernel_arg_info name, size_t capacity,
                          void* value, size_t* size) {
  return entry([&] {
    const auto kernel = get<Kernel>(handle);
    require(index < kernel->arguments.size(), CL_INVALID_ARG_INDEX);
    const auto& described = kernel->signature().info.arguments;
    require(index < described.size(), CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
    const compiler::ArgumentInfo& info = described[index];
    const Reply reply(capacity, value, size);
    switch (name) {
      case CL_KERNEL_ARG_NAME: return reply.text(info.name);
      case CL_KERNEL_ARG_TYPE_NAME: return reply.text(info.type_name);
      case CL_KERNEL_ARG_ADDRESS_QUALIFIER: return reply.put<cl_uint>(address_qualifier(info.space));
      case CL_KERNEL_ARG_ACCESS_QUALIFIER: return reply.put<cl_uint>(access_qualifier(info.access));
      case CL_KERNEL_ARG_TYPE_QUALIFIER:
        return reply.put<cl_bitfield>((info.is_const ? CL_KERNEL_ARG_TYPE_CONST : 0) |
                                      (info.is_restrict ? CL_KERNEL_ARG_TYPE_RESTRICT : 0) |
                                      (info.is_volatile ? CL_KERNEL_ARG_TYPE_VOLATILE : 0));
      default: fail(CL_INVALID_VALUE);
    }
  });
}

}  // extern "C"
}  // namespace warpsim::opencl
