#include "device/kernel_names.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

#include "config/digest.hpp"

namespace warpsim::device {
namespace {

std::string demangled(const std::string& entry) {
  // With -rdc, a static kernel's name follows that of its file.
  if (const auto own = entry.find("__Z"); entry.starts_with("__nv_static_") && own != std::string::npos)
    return demangled(entry.substr(own + 1));
  if (!entry.starts_with("_Z")) return entry;
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(entry.c_str(), nullptr, nullptr, nullptr), std::free);
  std::string name = text ? text.get() : entry;
  if (name.starts_with("void ")) name.erase(0, name.find(' ') + 1);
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

/// Without qualifiers, and with `...` for template arguments that are nested deeper than `deepest`.
std::string outline(const std::string& name, int deepest) {
  std::string text;
  int depth = 0;
  for (const char letter : name) {
    depth -= letter == '>' ? 1 : 0;
    if (depth <= deepest) text += letter;
    if (letter == '<' && depth++ == deepest) text += "...";
    if (text.ends_with("::") && !text.ends_with(">::")) text.erase(text.find_last_of("<(, ") + 1);
  }
  return text;
}

std::string shortened(const std::string& name) {
  constexpr std::size_t kLongest = 64, kHashDigits = 6;
  if (name.size() <= kLongest) return name;
  std::string text = outline(name, 0);
  for (int deepest = 1; deepest < 4 && outline(name, deepest).size() <= kLongest; ++deepest)
    text = outline(name, deepest);
  return text.substr(0, 2 * kLongest) + " #" + config::digest(config::digest(name)).substr(0, kHashDigits);
}

}  // namespace

std::map<std::string, std::string> readable_names(const std::vector<std::string>& entries) {
  std::map<std::string, std::string> names;
  std::map<std::string, unsigned> uses;
  for (const std::string& entry : entries) ++uses[without_parameters(names[entry] = demangled(entry))];
  for (auto& [entry, name] : names) {
    if (std::string brief = without_parameters(name); uses[brief] == 1) name = std::move(brief);
    if (name != entry) name = shortened(name);
  }
  return names;
}

}  // namespace warpsim::device
