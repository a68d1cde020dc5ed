#include "device/module.hpp"

#include "device/kernel_names.hpp"
#include "device/kernel_source.hpp"
#include "device/make_kernel.hpp"

namespace warpsim::device {

struct Module::Parts {
  const std::shared_ptr<const std::string> ptx;
  const config::Config& config;
  AddressSpace memory;
  const ModuleOptions options;

  const std::string& text = *ptx;
  const ptx::Module module = ptx::parse(text);
  lower::Variables variables{module};
  std::shared_ptr<Allocation> storage;
  KernelSources sources{module, text, {options.source, options.build_options}};
  std::map<std::string, std::string> readable_names;
  std::map<std::string, std::shared_ptr<const Kernel>> kernels;
  std::map<std::string, ptx::SymbolId> variable_ids;
};

Module::Module(std::string ptx, const config::Config& config, const AddressSpace& memory,
               ModuleOptions options)
    : parts_(new Parts{std::make_shared<const std::string>(std::move(ptx)), config, memory,
                       std::move(options)}) {
  Parts& parts = *parts_;
  if (const std::uint64_t size = parts.variables.size(); size != 0) {
    const bool is_managed =
        parts.options.is_cuda && !parts.memory.has_next() && parts.text.find(".managed") != std::string::npos;
    parts.storage = is_managed ? parts.memory.allocate_shared(size) : parts.memory.allocate(size);
    parts.variables.place(parts.module, parts.storage->address(), parts.storage->data());
  }
  if (!parts.options.is_cuda) return;
  parts.readable_names = readable_names(entries());
  for (ptx::SymbolId id = 0; id < parts.module.symbols.size(); ++id) {
    const ptx::Symbol& symbol = parts.module.symbols[id];
    if (!symbol.is_extern && (symbol.space == ptx::Space::global || symbol.space == ptx::Space::constant))
      parts.variable_ids.emplace(symbol.name, id);
  }
}

Module::~Module() = default;

const std::string& Module::ptx() const { return parts_->text; }
const std::shared_ptr<Allocation>& Module::variables() const { return parts_->storage; }

std::vector<std::string> Module::entries() const {
  std::vector<std::string> names;
  for (const ptx::FunctionInfo& function : parts_->module.functions) {
    if (function.is_kernel && function.is_defined) names.push_back(function.name);
  }
  return names;
}

bool Module::has_kernel(std::string_view entry) const {
  const ptx::FunctionInfo* function = parts_->module.find_function(entry);
  return function != nullptr && function->is_kernel && function->is_defined;
}

std::shared_ptr<const Kernel> Module::kernel(const std::string& entry) {
  Parts& parts = *parts_;
  if (!has_kernel(entry)) return nullptr;
  if (const auto known = parts.kernels.find(entry); known != parts.kernels.end()) return known->second;

  const ptx::FunctionInfo& function = *parts.module.find_function(entry);
  const auto code = std::make_shared<KernelCode>();
  code->ptx = parts.ptx;
  code->is_cuda = parts.options.is_cuda;
  code->memory = parts.memory;
  code->variables = parts.storage;
  Kernel kernel = make_kernel(parts.module, function, parts.variables, parts.config, code);
  code->source = parts.sources.of(code->program);
  if (parts.options.is_cuda) {
    kernel.name = parts.readable_names.at(entry);
    for (Parameter& parameter : kernel.parameters) {
      if (parameter.name.starts_with(entry + "_param_")) parameter.name.erase(0, entry.size() + 1);
    }
  }
  const ParameterNames& names = parts.options.parameter_names;
  if (const auto known = names.find(entry); known != names.end()) {
    for (std::size_t i = 0; i < std::min(known->second.size(), kernel.parameters.size()); ++i)
      kernel.parameters[i].name = known->second[i];
  }
  return parts.kernels[entry] = std::make_shared<const Kernel>(std::move(kernel));
}

std::optional<Module::Variable> Module::variable(const std::string& name) const {
  const Parts& parts = *parts_;
  const auto found = parts.variable_ids.find(name);
  if (found == parts.variable_ids.end() || !parts.storage) return std::nullopt;
  const Address address = parts.variables.address_of(parts.module, found->second);
  return Variable{{parts.storage, address - parts.storage->address()},
                  parts.module.symbols[found->second].size};
}

std::uint64_t Module::constant_bytes() const {
  std::uint64_t bytes = 0;
  for (const auto& [name, id] : parts_->variable_ids) {
    const ptx::Symbol& symbol = parts_->module.symbols[id];
    if (symbol.space == ptx::Space::constant) bytes += symbol.size;
  }
  return bytes;
}

Program load_program(std::string_view ptx, const config::Config& config, AddressSpace& memory,
                     std::string_view source, const ParameterNames& names, std::string_view build_options) {
  Module module(std::string(ptx), config, memory, {source, names, false, std::string(build_options)});
  Program program;
  for (const std::string& entry : module.entries()) program.push_back(module.kernel(entry));
  return program;
}

}  // namespace warpsim::device
