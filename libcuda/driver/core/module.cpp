#include "cuda/core/module.hpp"

#include <charconv>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "cuda/core/ptx_linker.hpp"

namespace warpsim::cuda {
namespace {

/// The 90 of `.target sm_90a`.
int target_of(std::string_view ptx) {
  constexpr std::string_view kMark = "sm_";
  const Size at = ptx.find(kMark, ptx.find(".target"));
  int target = 0;
  if (at != std::string_view::npos) std::from_chars(ptx.begin() + at + kMark.size(), ptx.end(), target);
  return target;
}

}  // namespace

const std::shared_ptr<const device::Kernel>& Function::kernel() {
  const auto home = module.lock();
  require(home != nullptr, Result::invalid_handle);
  try {
    if (!lowered) lowered = home->code->kernel(entry);
  } catch (const std::runtime_error& error) {
    fail(Result::invalid_ptx, "kernel " + entry + " can't be simulated: " + error.what());
  }
  return lowered;
}

std::optional<Dim3> Function::cluster_size() {
  using enum FunctionAttribute;
  if (kernel()->required_cluster_size) return kernel()->required_cluster_size;
  Dim3 size{};
  for (const auto& [which, value] : chosen) {
    if (which >= cluster_width && which <= cluster_depth) size.at(int(which) - int(cluster_width)) = value;
  }
  return size == Dim3{} ? std::nullopt : std::optional(size);
}

int Function::attribute(FunctionAttribute which) {
  using enum FunctionAttribute;
  const device::Kernel& code = *kernel();
  if (chosen.contains(which)) return chosen[which];
  const Size usual_limit = std::min(gpu().local.max_per_group, most_shared_per_block());
  switch (which) {
    case max_threads: return code.max_group_size;
    case shared_bytes: return code.local_bytes;
    case constant_bytes: return module.lock()->code->constant_bytes();
    case local_bytes: return code.private_bytes;
    case registers: return code.registers;
    case ptx_version: return target_of(module.lock()->code->ptx());
    case binary_version: return architecture();
    case max_dynamic_shared: return usual_limit - std::min(usual_limit, code.local_bytes);
    case carveout: return -1;
    case needs_cluster: return code.needs_cluster ? 1 : 0;
    case cluster_width:
    case cluster_height:
    case cluster_depth: return cluster_size().value_or(Dim3{}).at(int(which) - int(cluster_width));
    case cache_mode:
    case allows_large_clusters:
    case cluster_policy: return 0;
  }
  fail(Result::invalid_value);
}

void Function::set_attribute(FunctionAttribute which, int value) {
  using enum FunctionAttribute;
  require(which >= max_dynamic_shared && which <= cluster_policy && which != needs_cluster);
  require(which == carveout ? value >= -1 && value <= 100 : value >= 0);
  if (which == max_dynamic_shared) require(kernel()->local_bytes + value <= most_shared_per_block());
  if (which >= cluster_width && which <= cluster_depth)
    require(!kernel()->required_cluster_size || value == attribute(which));
  chosen[which] = value;
}

Module::Module(std::string ptx, const Context& context) {
  try {
    code = std::make_unique<device::Module>(std::move(ptx), gpu(), library().below->address_space,
                                            device::ModuleOptions{.is_cuda = true});
  } catch (const std::runtime_error& error) {
    fail(Result::invalid_ptx, std::string("a module's PTX can't be simulated: ") + error.what());
  }
  if (!code->variables()) return;
  variables = released_at_end(adopt(Block::Kind::hidden, code->variables(), context));
  variables->context = nullptr;
}

Module::~Module() {
  for (const auto& [entry, each] : functions) retire(*each);
}

std::shared_ptr<Function> Module::function(const char* entry) {
  require(entry != nullptr);
  require(code->has_kernel(entry), Result::not_found);
  std::shared_ptr<Function>& known = functions[entry];
  if (known) return known;
  known = std::make_shared<Function>();
  known->module = weak_from_this();
  known->entry = entry;
  publish(known);
  return known;
}

void Module::find_variable(const char* name, Pointer* address, Size* size) const {
  require(name != nullptr && (address != nullptr || size != nullptr));
  const auto found = code->variable(name);
  if (!found) fail(Result::not_found);
  store(address, found->place.allocation->address() + found->place.offset);
  store(size, found->size);
}

std::shared_ptr<Module> Program::module_in(Context& context) {
  if (managed) return managed;
  if (const auto known = context.instances.find(handle); known != context.instances.end())
    return known->second;
  auto module = std::make_shared<Module>(ptx, context);
  const bool is_managed = module->variables && module->variables->host_can_touch();
  publish(module, is_managed ? nullptr : &context);
  (is_managed ? managed : context.instances[handle]) = module;
  return module;
}

std::shared_ptr<Module> Program::any_module() {
  const auto context = find<Context>(current_handle());
  return module_in(context ? *context : *device_at(0).primary);
}

std::shared_ptr<Function> Kernel::function_in(Context& context) const {
  return get<Program>(program)->module_in(context)->function(entry.c_str());
}

unsigned architecture() { return std::lround(gpu().device.compute_capability * 10); }

std::string ptx_of_image(const void* image, Size size) {
  return link_ptx(ptx_in(image, size, architecture()));
}

std::string read_image_file(const char* path) {
  require(path != nullptr);
  std::error_code ignored;
  const std::ifstream file(std::filesystem::is_regular_file(path, ignored) ? path : "", std::ios::binary);
  require(file.is_open(), Result::file_not_found);
  return (std::ostringstream() << file.rdbuf()).str();
}

std::shared_ptr<Function> function_for(Handle handle, Context& context) {
  const auto kernel = find<Kernel>(handle);
  return kernel ? kernel->function_in(context) : get<Function>(handle);
}

Size reserved_shared_per_block() {
  const Size reserved = gpu().local.reserved_per_group;
  return device::local_memory_per_core(gpu()) < gpu().local.max_per_group + reserved ? 0 : reserved;
}

Size most_shared_per_block() {
  return std::max(device::local_memory_per_core(gpu()) - reserved_shared_per_block(),
                  gpu().local.max_per_group);
}

}  // namespace warpsim::cuda
