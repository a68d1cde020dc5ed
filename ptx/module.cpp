// The small functions of module.hpp.
#include "ptx/module.hpp"

#include <fmt/core.h>

namespace warpsim::ptx {
namespace {

struct TypeInfo {
  std::string_view name;
  unsigned size;
};

// In the order of the enumeration.
constexpr std::array<TypeInfo, 26> type_infos{{
    {"pred", 1}, {"b8", 1},    {"b16", 2},    {"b32", 4},        {"b64", 8},     {"b128", 16},  {"u8", 1},
    {"u16", 2},  {"u32", 4},   {"u64", 8},    {"s8", 1},         {"s16", 2},     {"s32", 4},    {"s64", 8},
    {"f16", 2},  {"f16x2", 4}, {"bf16", 2},   {"bf16x2", 4},     {"tf32", 4},    {"e4m3x2", 2}, {"e5m2x2", 2},
    {"f32", 4},  {"f64", 8},   {"texref", 8}, {"samplerref", 8}, {"surfref", 8},
}};
static_assert(type_infos.size() == static_cast<std::size_t>(Type::surfref) + 1);

}  // namespace

Error::Error(Location where, const std::string& message)
    : std::runtime_error(fmt::format("line {}, column {}: {}", where.line, where.column, message)),
      location(where) {}

std::optional<Type> type_named(std::string_view word) {
  for (std::size_t i = 0; i < type_infos.size(); ++i) {
    if (type_infos[i].name == word) return static_cast<Type>(i);
  }
  return std::nullopt;
}

unsigned size_of(Type type) { return type_infos[static_cast<std::size_t>(type)].size; }

SymbolId SymbolTable::add(Symbol symbol) {
  symbols_.push_back(std::move(symbol));
  return symbols_.size() - 1;
}

std::optional<std::uint32_t> Module::source_file(const FunctionInfo& function) const {
  for (const Instruction& instruction : function.body) {
    SourceLine outermost = instruction.source;
    while (outermost.caller != 0) outermost = callers[outermost.caller];
    if (outermost.line != 0) return outermost.file;
  }
  return std::nullopt;
}

const FunctionInfo* Module::find_function(std::string_view name) const {
  const auto found = function_indices.find(name);
  return found == function_indices.end() ? nullptr : &functions[found->second];
}

}  // namespace warpsim::ptx
