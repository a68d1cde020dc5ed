// Entry points that create and describe programs.
#include "opencl/objects/program.hpp"

#include <unordered_set>

#include "opencl/core/reply.hpp"

namespace warpsim::opencl {
namespace {

/// Null unless the bytes are a binary of ours, or PTX.
std::shared_ptr<const Build> read_binary(std::string_view bytes) {
  auto build = std::make_shared<Build>();
  build->binary = compiler::deserialize(bytes);
  if (build->binary) return build;
  if (!device::is_ptx(bytes)) return nullptr;
  build->binary = compiler::Binary{compiler::BinaryKind::executable, std::string(bytes)};
  build->is_bare_ptx = true;
  return build;
}

std::string binary_bytes(const Build& build) {
  if (!build.binary) return {};
  return build.is_bare_ptx ? build.binary->code : compiler::serialize(*build.binary);
}

cl_program_binary_type binary_type(const Build& build) {
  if (!build.binary) return CL_PROGRAM_BINARY_TYPE_NONE;
  switch (build.binary->kind) {
    case compiler::BinaryKind::object: return CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
    case compiler::BinaryKind::library: return CL_PROGRAM_BINARY_TYPE_LIBRARY;
    default: return CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
  }
}

std::vector<std::size_t> binary_sizes(const Program& program) {
  std::vector<std::size_t> sizes;
  for (const auto& target : program.devices) sizes.push_back(binary_bytes(program.build_for(*target)).size());
  return sizes;
}

/// Unlike every other query, this one writes through the pointers that it is given.
void write_binaries(const Program& program, std::size_t capacity, void* value, std::size_t* size) {
  const std::size_t needed = program.devices.size() * sizeof(char*);
  require(value == nullptr || capacity >= needed);
  store(size, needed);
  for (std::size_t i = 0; value != nullptr && i < program.devices.size(); ++i) {
    char* place = static_cast<char**>(value)[i];
    if (place != nullptr) std::ranges::copy(binary_bytes(program.build_for(*program.devices[i])), place);
  }
}

std::string joined_kernel_names(const Program& program) {
  std::string names;
  for (const auto& name : program.kernel_names()) names += (names.empty() ? "" : ";") + name;
  return names;
}

}  // namespace

Program::Program(std::shared_ptr<Context> owner, Devices targets)
    : context(std::move(owner)), devices(std::move(targets)) {
  const auto none = std::make_shared<const Build>();
  for (const auto& target : devices) builds[target->index] = none;
}

std::vector<std::string> Program::kernel_names() const {
  require(std::ranges::any_of(builds, [](const auto& each) { return each.second->is_executable(); }),
          CL_INVALID_PROGRAM_EXECUTABLE);
  std::vector<std::string> names;
  std::unordered_set<std::string_view> seen;
  for (const auto& [index, build] : builds) {
    for (const Function& function : build->functions) {
      if (seen.insert(function.info.name).second) names.push_back(function.info.name);
    }
  }
  return names;
}

extern "C" {

cl_program clCreateProgramWithSource(cl_context handle, cl_uint count, const char** strings,
                                     const size_t* lengths, cl_int* status) {
  return entry(status, [&] {
    const auto context = get<Context>(handle);
    require(count > 0 && strings != nullptr);
    const auto program = std::make_shared<Program>(context, context->devices);
    std::string& source = program->source.emplace();
    for (cl_uint i = 0; i < count; ++i) {
      require(strings[i] != nullptr);
      // Applications often count the terminator, or pass the size of a larger buffer.
      const bool is_sized = lengths != nullptr && lengths[i] > 0;
      source.append(strings[i], is_sized ? strnlen(strings[i], lengths[i]) : std::strlen(strings[i]));
    }
    return program->publish();
  });
}

cl_program clCreateProgramWithBinary(cl_context handle, cl_uint count, const cl_device_id* devices,
                                     const size_t* lengths, const unsigned char** binaries, cl_int* statuses,
                                     cl_int* status) {
  return entry(status, [&] {
    const auto context = get<Context>(handle);
    require(count > 0 && lengths != nullptr && binaries != nullptr);
    const auto program = std::make_shared<Program>(context, get_devices(count, devices, context->devices));
    cl_int worst = CL_SUCCESS;
    for (cl_uint i = 0; i < count; ++i) {
      cl_int code = CL_INVALID_VALUE;
      if (lengths[i] > 0 && binaries[i] != nullptr) {
        auto& build = program->builds[get<Device>(devices[i])->index];
        build = read_binary({reinterpret_cast<const char*>(binaries[i]), lengths[i]});
        code = build ? CL_SUCCESS : CL_INVALID_BINARY;
      }
      if (statuses != nullptr) statuses[i] = code;
      if (worst == CL_SUCCESS) worst = code;
    }
    require(worst == CL_SUCCESS, worst);
    return program->publish();
  });
}

cl_int clRetainProgram(cl_program handle) { return retain<Program>(handle); }
cl_int clReleaseProgram(cl_program handle) { return release<Program>(handle); }

cl_int clGetProgramInfo(cl_program handle, cl_program_info name, size_t capacity, void* value, size_t* size) {
  return entry([&] {
    const auto program = get<Program>(handle);
    const Reply reply(capacity, value, size);
    switch (name) {
      case CL_PROGRAM_REFERENCE_COUNT: return reply.put<cl_uint>(program->reference_count());
      case CL_PROGRAM_CONTEXT: return reply.put<cl_context>(program->context->handle());
      case CL_PROGRAM_NUM_DEVICES: return reply.put<cl_uint>(program->devices.size());
      case CL_PROGRAM_DEVICES: return reply.list(handles_of(program->devices));
      case CL_PROGRAM_SOURCE: return reply.text(program->source.value_or(""));
      case CL_PROGRAM_IL: return reply.nothing();
      case CL_PROGRAM_BINARY_SIZES: return reply.list(binary_sizes(*program));
      case CL_PROGRAM_BINARIES: return write_binaries(*program, capacity, value, size);
      case CL_PROGRAM_NUM_KERNELS: return reply.put<size_t>(program->kernel_names().size());
      case CL_PROGRAM_KERNEL_NAMES: return reply.text(joined_kernel_names(*program));
      case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
      case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT: return reply.put<cl_bool>(CL_FALSE);
      default: fail(CL_INVALID_VALUE);
    }
  });
}

cl_int clGetProgramBuildInfo(cl_program handle, cl_device_id target, cl_program_build_info name,
                             size_t capacity, void* value, size_t* size) {
  return entry([&] {
    const auto program = get<Program>(handle);
    const Build& build = program->build_for(*get_device(target, program->devices));
    const Reply reply(capacity, value, size);
    switch (name) {
      case CL_PROGRAM_BUILD_STATUS:
        return reply.put<cl_build_status>(program->is_building ? CL_BUILD_IN_PROGRESS : build.status);
      case CL_PROGRAM_BUILD_OPTIONS: return reply.text(build.options);
      case CL_PROGRAM_BUILD_LOG: return reply.text(build.log);
      case CL_PROGRAM_BINARY_TYPE: return reply.put<cl_program_binary_type>(binary_type(build));
      case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE: return reply.put<size_t>(0);
      default: fail(CL_INVALID_VALUE);
    }
  });
}

}  // extern "C"
}  // namespace warpsim::opencl
