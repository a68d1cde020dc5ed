// Entry points that compile, link and build programs. They return when the work is done, even with a
// callback.
#include <fmt/format.h>

#include <fstream>
#include <sstream>

#include "compiler/nvidia.hpp"
#include "opencl/objects/platform.hpp"
#include "opencl/objects/program.hpp"

namespace warpsim::opencl {
namespace {

using compiler::BinaryKind;
using Status = compiler::Result::Status;

/// The arguments that the three calls share, and the errors that each has for the same faults.
struct BuildCall {
  const char* options;
  void (*notify)(cl_program, void*);
  void* user_data;
  cl_int invalid_options;
  cl_int failure;
  bool reads_ptx_file = false;
  std::optional<std::string> recorded_options;  ///< For the statistics, if they are not just `options`.

  std::string option_text() const { return options == nullptr ? "" : options; }
  std::string source_options() const {
    return compiler::with_identity(gpu_config().answers_as_nvidia(), option_text());
  }
};

/// Runs without the lock, on what each device had before.
using Translate = std::function<compiler::Result(const Device& target, const Build& before)>;

void load_functions(Build& build) {
  device::ParameterNames names;
  for (const auto& info : build.binary->kernels) {
    for (const auto& argument : info.arguments) names[info.ptx_name].push_back(argument.name);
  }
  const device::Program kernels =
      device::load_program(build.binary->code, gpu_config(), platform().below.address_space,
                           build.binary->source, names, build.recorded_options);
  std::map<std::string_view, std::shared_ptr<const device::Kernel>> by_name;
  for (const auto& code : kernels) {
    by_name[code->name] = code;
    if (build.is_bare_ptx)
      build.functions.push_back(
          {code, {.name = code->name, .required_group_size = code->required_group_size}});
  }
  for (const auto& info : build.binary->kernels) {
    const auto& code = by_name[info.ptx_name];
    if (!code || code->parameters.size() != info.arguments.size()) {
      throw std::runtime_error("the binary's code doesn't match its description of the kernel " + info.name);
    }
    build.functions.push_back({code, info});
  }
  for (std::size_t i = 0; i < build.functions.size(); ++i)
    build.by_name.emplace(build.functions[i].info.name, i);
}

/// For -cl-nv-verbose, in the words that tuners look for in the log of NVIDIA's assembler.
std::string resource_report(const Build& build) {
  std::string report;
  for (const Function& function : build.functions) {
    report += fmt::format(
        "ptxas info    : Function properties for {}\n"
        "ptxas         .     {} bytes stack frame\n"
        "ptxas info    : Used {} registers, {} bytes smem\n",
        function.info.name, function.code->private_bytes, function.code->registers,
        function.code->local_bytes);
  }
  return report;
}

/// Returns the call's result for one device.
cl_int make_build(Build& build, compiler::Result result, const BuildCall& call) {
  build.options = call.option_text();
  build.recorded_options = call.recorded_options.value_or(build.options);
  build.log = std::move(result.log);
  build.status = CL_BUILD_ERROR;
  if (result.status != Status::success)
    return result.status == Status::failure ? call.failure : call.invalid_options;
  build.binary = std::move(result.binary);
  try {
    if (build.binary->kind == BinaryKind::executable) load_functions(build);
  } catch (const std::runtime_error& error) {
    build.log += std::string("error: ") + error.what() + "\n";
    build.functions.clear();
    return call.failure;
  }
  if (build.options.find("-cl-nv-verbose") != std::string::npos) build.log += resource_report(build);
  build.status = CL_BUILD_SUCCESS;
  return CL_SUCCESS;
}

/// Replaces the builds of some devices. If `is_uniform`, the result doesn't depend on the device.
cl_int rebuild(Program& program, const Devices& targets, const BuildCall& call, bool is_uniform,
               const Translate& translate) {
  require(!program.is_building && program.kernel_count == 0, CL_INVALID_OPERATION);
  auto builds = program.builds;
  cl_int worst = CL_SUCCESS;
  {
    program.is_building = true;
    const std::unique_ptr<bool, void (*)(bool*)> done(&program.is_building,
                                                      [](bool* flag) { *flag = false; });
    const Unlocked unlocked;
    std::shared_ptr<Build> build;
    for (const auto& target : targets) {
      const Build& before = *builds[target->index];
      if (!build || !is_uniform) {
        build = std::make_shared<Build>();
        build->is_bare_ptx = before.is_bare_ptx || call.reads_ptx_file;
        if (!program.source) build->binary = before.binary;
        const cl_int code = make_build(*build, translate(*target, before), call);
        if (worst == CL_SUCCESS) worst = code;
      }
      builds[target->index] = build;
    }
  }
  program.builds = std::move(builds);
  return worst;
}

/// GPGPU-Sim's PTX_SIM_USE_PTX_FILE.
compiler::Result read_ptx_file(unsigned number) {
  const std::string name = fmt::format("_{}.ptx", number);
  std::ostringstream text;
  if (text << std::ifstream(name, std::ios::binary).rdbuf())
    return {Status::success, "", {BinaryKind::executable, text.str()}};
  const std::string message = "PTX_SIM_USE_PTX_FILE is set, but there is no PTX in " + name;
  runtime::print_message(message);
  return {Status::failure, fmt::format("error: {}\n", message)};
}

void notify_built(Program& program, const BuildCall& call) {
  if (call.notify == nullptr) return;
  cl_program handle = program.handle();
  const Unlocked unlocked;
  call.notify(handle, call.user_data);
}

/// What to link for each device that has it. A device must have all of the inputs or none.
std::map<unsigned, std::vector<compiler::Binary>> link_inputs(const Devices& targets, cl_uint count,
                                                              const cl_program* handles) {
  std::map<unsigned, std::vector<compiler::Binary>> inputs;
  for (cl_uint i = 0; i < count; ++i) {
    const auto input = get<Program>(handles[i]);
    require(!input->is_building, CL_INVALID_OPERATION);
    for (const auto& target : targets) {
      if (!contains(input->devices, target)) continue;
      const auto& binary = input->build_for(*target).binary;
      if (binary && binary->kind != BinaryKind::executable) inputs[target->index].push_back(*binary);
    }
  }
  require(!inputs.empty(), CL_INVALID_OPERATION);
  for (const auto& [index, binaries] : inputs) require(binaries.size() == count, CL_INVALID_OPERATION);
  return inputs;
}

/// Those of its inputs, each once, and then its own.
std::string options_of_link(const Device& target, std::span<const cl_program> inputs, const char* own) {
  std::vector<std::string> parts;
  const auto add = [&](const std::string& part) {
    if (!part.empty() && std::ranges::count(parts, part) == 0) parts.push_back(part);
  };
  for (cl_program input : inputs) add(get<Program>(input)->build_for(target).recorded_options);
  if (own != nullptr) add(own);
  return fmt::to_string(fmt::join(parts, " "));
}

}  // namespace

const Build& Program::far_build_for(const Device& target) const {
  const Build& usual = build_for(target);
  if (!source || usual.is_bare_ptx) return usual;
  if (!usual.with_far_indices) {
    const std::string options = usual.options + " -warpsim-far-indices";
    const BuildCall call{
        options.c_str(), nullptr,      nullptr, CL_INVALID_PROGRAM_EXECUTABLE, CL_INVALID_PROGRAM_EXECUTABLE,
        false,           usual.options};
    auto build = std::make_shared<Build>();
    const cl_int code = make_build(*build, compiler::build(*source, call.source_options()), call);
    if (code != CL_SUCCESS) {
      runtime::print_message(
          "a program must be compiled again for a pointer into the middle of over 2 GiB, and that failed:\n" +
          build->log);
      fail(code);
    }
    usual.with_far_indices = std::move(build);
  }
  return *usual.with_far_indices;
}

extern "C" {

cl_int clBuildProgram(cl_program handle, cl_uint count, const cl_device_id* devices, const char* options,
                      void (*notify)(cl_program, void*), void* user_data) {
  return entry([&] {
    const auto program = get<Program>(handle);
    const Devices targets = get_devices(count, devices, program->devices);
    require(notify != nullptr || user_data == nullptr);
    require(!program->is_linked, CL_INVALID_OPERATION);
    const BuildCall call{options,
                         notify,
                         user_data,
                         CL_INVALID_BUILD_OPTIONS,
                         CL_BUILD_PROGRAM_FAILURE,
                         program->source && platform().settings.use_ptx_files};
    const unsigned number = call.reads_ptx_file ? platform().ptx_files_read++ : 0;
    const cl_int code = rebuild(*program, targets, call, program->source.has_value(),
                                [&](const Device&, const Build& before) {
                                  if (call.reads_ptx_file) return read_ptx_file(number);
                                  if (program->source)
                                    return compiler::build(*program->source, call.source_options());
                                  return compiler::build(*before.binary, call.option_text());
                                });
    notify_built(*program, call);
    require(code == CL_SUCCESS, code);
  });
}

cl_int clCompileProgram(cl_program handle, cl_uint count, const cl_device_id* devices, const char* options,
                        cl_uint header_count, const cl_program* header_programs, const char** header_names,
                        void (*notify)(cl_program, void*), void* user_data) {
  return entry([&] {
    const auto program = get<Program>(handle);
    const Devices targets = get_devices(count, devices, program->devices);
    require_list(header_count, static_cast<const void*>(header_programs));
    require_list(header_count, static_cast<const void*>(header_names));
    require(notify != nullptr || user_data == nullptr);
    require(program->source.has_value(), CL_INVALID_OPERATION);
    std::vector<compiler::Header> headers;
    for (cl_uint i = 0; i < header_count; ++i) {
      const auto header = get<Program>(header_programs[i]);
      require(header_names[i] != nullptr);
      require(header->source.has_value(), CL_INVALID_OPERATION);
      headers.push_back({header_names[i], *header->source});
    }
    const BuildCall call{options, notify, user_data, CL_INVALID_COMPILER_OPTIONS, CL_COMPILE_PROGRAM_FAILURE};
    const cl_int code = rebuild(*program, targets, call, true, [&](const Device&, const Build&) {
      return compiler::compile(*program->source, call.source_options(), headers);
    });
    notify_built(*program, call);
    require(code == CL_SUCCESS, code);
  });
}

cl_program clLinkProgram(cl_context handle, cl_uint count, const cl_device_id* devices, const char* options,
                         cl_uint input_count, const cl_program* input_programs,
                         void (*notify)(cl_program, void*), void* user_data, cl_int* status) {
  // A failed link still gives a program, which holds the log.
  cl_program result = nullptr;
  store(
      status, entry([&] {
        const auto context = get<Context>(handle);
        Devices targets = get_devices(count, devices, context->devices);
        require(input_count > 0 && input_programs != nullptr && (notify != nullptr || user_data == nullptr));
        const auto inputs = link_inputs(targets, input_count, input_programs);
        const auto program = std::make_shared<Program>(context, targets);
        program->is_linked = true;
        std::erase_if(targets, [&](const auto& target) { return !inputs.contains(target->index); });
        const BuildCall call{options,
                             notify,
                             user_data,
                             CL_INVALID_LINKER_OPTIONS,
                             CL_LINK_PROGRAM_FAILURE,
                             false,
                             options_of_link(*targets.front(), {input_programs, input_count}, options)};
        const cl_int code = rebuild(*program, targets, call, false, [&](const Device& target, const Build&) {
          return compiler::link(inputs.at(target.index), call.option_text());
        });
        require(code != call.invalid_options, code);
        result = program->publish();
        notify_built(*program, call);
        require(code == CL_SUCCESS, code);
      }));
  return result;
}

}  // extern "C"
}  // namespace warpsim::opencl
