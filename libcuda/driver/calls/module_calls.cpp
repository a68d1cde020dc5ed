// Entry points that load and link device code.
#include "cuda/core/module.hpp"
#include "cuda/core/ptx_linker.hpp"

namespace warpsim::cuda {
namespace {

/// The options of a compilation. We use only its logs.
class Logs {
 public:
  Logs(unsigned count, const int* options, void** values) {
    constexpr int kInfo = 3, kErrors = 5;  // The size of each follows it.
    require(count == 0 || (options != nullptr && values != nullptr));
    const auto value_of = [&](int option) {
      const int* found = std::find(options, options + count, option);
      return found != options + count ? values + (found - options) : nullptr;
    };
    for (const int log : {kInfo, kErrors}) {
      void **text = value_of(log), **size = value_of(log + 1);
      if (text == nullptr || size == nullptr || *text == nullptr) continue;
      const std::span place(static_cast<char*>(*text), static_cast<unsigned>(reinterpret_cast<Size>(*size)));
      if (!place.empty()) place[0] = '\0';
      if (log == kErrors) errors_ = place;
    }
  }

  template <typename Body>
  auto watch(const Body& body) const {
    library().last_warning.clear();
    try {
      return body();
    } catch (const Error&) {
      if (!errors_.empty()) errors_[library().last_warning.copy(errors_.data(), errors_.size() - 1)] = '\0';
      throw;
    }
  }

 private:
  std::span<char> errors_;
};

/// What it makes is PTX, which loads wherever a cubin would.
struct Link : Object {
  explicit Link(Logs given) : logs(given) {}

  void add(const void* image, Size size) {
    // The device runtime is a static library, which clients add in case their kernels launch others.
    if (std::string_view(static_cast<const char*>(image), size).starts_with("!<arch>")) return;
    for (std::string& text : logs.watch([&] { return ptx_in(image, size, architecture()); }))
      texts.push_back(std::move(text));
  }

  Logs logs;
  std::vector<std::string> texts;
  std::string result;
};

Handle load_module(const void* image, Size size) {
  const auto context = healthy_context();
  return publish(std::make_shared<Module>(ptx_of_image(image, size), *context), context.get());
}

Handle load_program(const void* image, Size size) {
  const auto program = std::make_shared<Program>();
  program->ptx = ptx_of_image(image, size);
  return publish(program);
}

Handle kernel_named(Program& program, const char* name) {
  require(program.any_module()->code->has_kernel(&given(name)), Result::not_found);
  Handle& known = program.kernels[name];
  if (known != nullptr) return known;
  const auto kernel = std::make_shared<Kernel>();
  kernel->program = program.handle;
  kernel->entry = name;
  return known = publish(kernel);
}

/// Lists as many of a module's kernels as there is room for.
template <typename Find>
void list_kernels(const Module& module, Handle* list, unsigned room, const Find& find) {
  const std::vector<std::string> entries = module.code->entries();
  for (Size index = 0; index < std::min<Size>(room, entries.size()); ++index)
    (&given(list))[index] = find(entries[index].c_str());
}

}  // namespace

extern "C" {

Result cuModuleLoadDataEx(Handle* module, const void* image, unsigned count, const int* options,
                          void** values) {
  return answer(module, [&] {
    return Logs(count, options, values).watch([&] { return load_module(image, kUnknownSize); });
  });
}

Result cuModuleLoadData(Handle* module, const void* image) {
  return cuModuleLoadDataEx(module, image, 0, nullptr, nullptr);
}

Result cuModuleLoadFatBinary(Handle* module, const void* image) { return cuModuleLoadData(module, image); }

Result cuModuleLoad(Handle* module, const char* path) {
  return answer(module, [&] {
    const std::string image = read_image_file(path);
    return load_module(image.data(), image.size());
  });
}

Result cuModuleUnload(Handle handle) {
  return entry([&] { retire(*get<Module>(handle)); });
}

Result cuModuleGetLoadingMode(int* mode) {
  constexpr int kLazy = 2;
  return answer(mode, [] { return kLazy; });
}

Result cuModuleGetFunction(Handle* function, Handle module, const char* name) {
  return answer(function, [&] { return get<Module>(module)->function(name)->handle; });
}

Result cuModuleGetFunctionCount(unsigned* count, Handle module) {
  return answer(count, [&] { return get<Module>(module)->code->entries().size(); });
}

Result cuModuleEnumerateFunctions(Handle* functions, unsigned room, Handle handle) {
  return entry([&] {
    const auto module = get<Module>(handle);
    list_kernels(*module, functions, room, [&](const char* name) { return module->function(name)->handle; });
  });
}

Result cuModuleGetGlobal_v2(Pointer* address, Size* size, Handle module, const char* name) {
  return entry([&] { get<Module>(module)->find_variable(name, address, size); });
}

Result cuLibraryLoadData(Handle* program, const void* image, const int* options, void** values,
                         unsigned count, const int* /*library_options*/, void** /*library_values*/,
                         unsigned /*library_count*/) {
  return answer(program, [&] {
    return Logs(count, options, values).watch([&] { return load_program(image, kUnknownSize); });
  });
}

Result cuLibraryLoadFromFile(Handle* program, const char* path, const int* options, void** values,
                             unsigned count, const int* /*library_options*/, void** /*library_values*/,
                             unsigned /*library_count*/) {
  return answer(program, [&] {
    const std::string image = read_image_file(path);
    return Logs(count, options, values).watch([&] { return load_program(image.data(), image.size()); });
  });
}

Result cuLibraryUnload(Handle handle) {
  return entry([&] {
    const auto program = get<Program>(handle);
    std::vector<std::shared_ptr<Object>> parts{program, program->managed};
    for (const auto& [name, kernel] : program->kernels) parts.push_back(find_object(kernel));
    for (const auto& [key, object] : library().objects) {
      auto* context = dynamic_cast<Context*>(object.get());
      if (context != nullptr && context->instances.contains(handle))
        parts.push_back(context->instances.extract(handle).mapped());
    }
    for (const auto& part : parts) {
      if (part) retire(*part);
    }
  });
}

Result cuLibraryGetKernel(Handle* kernel, Handle program, const char* name) {
  return answer(kernel, [&] { return kernel_named(*get<Program>(program), name); });
}

Result cuLibraryGetKernelCount(unsigned* count, Handle program) {
  return answer(count, [&] { return get<Program>(program)->any_module()->code->entries().size(); });
}

Result cuLibraryEnumerateKernels(Handle* kernels, unsigned room, Handle handle) {
  return entry([&] {
    const auto program = get<Program>(handle);
    list_kernels(*program->any_module(), kernels, room,
                 [&](const char* name) { return kernel_named(*program, name); });
  });
}

Result cuLibraryGetModule(Handle* module, Handle program) {
  return answer(module, [&] { return get<Program>(program)->module_in(*healthy_context())->handle; });
}

Result cuLibraryGetGlobal(Pointer* address, Size* size, Handle program, const char* name) {
  return entry(
      [&] { get<Program>(program)->module_in(*healthy_context())->find_variable(name, address, size); });
}

Result cuLibraryGetManaged(Pointer* address, Size* size, Handle handle, const char* name) {
  return entry([&] {
    const auto program = get<Program>(handle);
    const auto module = program->any_module();
    require(module == program->managed, Result::not_found);
    module->find_variable(name, address, size);
  });
}

Result cuLinkCreate_v2(unsigned count, const int* options, void** values, Handle* link) {
  return answer(link, [&] { return publish(std::make_shared<Link>(Logs(count, options, values))); });
}

Result cuLinkAddData_v2(Handle link, int /*type*/, const void* image, Size size, const char* /*name*/,
                        unsigned /*count*/, const int* /*options*/, void** /*values*/) {
  return entry([&] {
    require(image != nullptr);
    get<Link>(link)->add(image, size);
  });
}

Result cuLinkAddFile_v2(Handle link, int /*type*/, const char* path, unsigned /*count*/,
                        const int* /*options*/, void** /*values*/) {
  return entry([&] {
    const std::string image = read_image_file(path);
    get<Link>(link)->add(image.data(), image.size());
  });
}

Result cuLinkComplete(Handle handle, void** image, Size* size) {
  return answer(image, [&] {
    const auto link = get<Link>(handle);
    link->result = link->logs.watch([&] { return link_ptx(link->texts); });
    store(size, link->result.size() + 1);
    return link->result.data();
  });
}

Result cuLinkDestroy(Handle link) {
  return entry([&] { retire(*get<Link>(link)); });
}

}  // extern "C"
}  // namespace warpsim::cuda
