#include "device/kernel_names.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

namespace warpsim::device {
namespace {

std::string demangled(const std::string& entry) {
  if (!entry.starts_with("_Z")) return entry;
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(entry.c_str(), nullptr, nullptr, nullptr), std::free);
  std::string name = text ? text.get() : entry;
  if (name.starts_with("void ")) name.erase(0, name.find(' ') + 1);
  // nvcc gives an anonymous namespace a name of its own, which the demangler knows.
  constexpr std::string_view kAnonymous = "(anonymous namespace)::";
  for (std::size_t at = 0; (at = name.find(kAnonymous, at)) != std::string::npos;)
    name.erase(at, kAnonymous.size());
  return name;
}

std::string without_parameters(const std::string& name) {
  int depth = 0;
  for (std::size_t at = name.size(); name.ends_with(')') && at-- > 0;) {
    depth += (name[at] == ')') - (name[at] == '(');
    if (depth == 0) return name.substr(0, at);
  }
  return name;
}

}  // namespace

std::map<std::string, std::string> readable_names(const std::vector<std::string>& entries) {
  std::map<std::string, std::string> names;
  std::map<std::string, unsigned> uses;
  for (const std::string& entry : entries) ++uses[without_parameters(names[entry] = demangled(entry))];
  for (auto& [entry, name] : names) {
    if (std::string brief = without_parameters(name); uses[brief] == 1) name = std::move(brief);
  }
  return names;
}

}  // namespace warpsim::device
