// Which symbol a name means at each point of the text.
#include "ptx/scopes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "ptx/expression.hpp"

namespace warpsim::ptx {
namespace {

// Without their numbers and components: %envreg3 is here as %envreg, and %tid.x as %tid.
constexpr std::string_view predefined_names[] = {"WARP_SZ",
                                                 "%tid",
                                                 "%ntid",
                                                 "%ctaid",
                                                 "%nctaid",
                                                 "%laneid",
                                                 "%warpid",
                                                 "%nwarpid",
                                                 "%smid",
                                                 "%nsmid",
                                                 "%gridid",
                                                 "%lanemask_eq",
                                                 "%lanemask_le",
                                                 "%lanemask_lt",
                                                 "%lanemask_ge",
                                                 "%lanemask_gt",
                                                 "%clock",
                                                 "%clock_hi",
                                                 "%globaltimer",
                                                 "%globaltimer_lo",
                                                 "%globaltimer_hi",
                                                 "%envreg",
                                                 "%pm",
                                                 "%total_smem_size",
                                                 "%aggr_smem_size",
                                                 "%dynamic_smem_size",
                                                 "%clusterid",
                                                 "%nclusterid",
                                                 "%cluster_ctaid",
                                                 "%cluster_nctaid",
                                                 "%cluster_ctarank",
                                                 "%cluster_nctarank",
                                                 "%reserved_smem_offset_",
                                                 "%is_explicit_cluster"};

std::size_t length_without_number(std::string_view name) { return name.find_last_not_of("0123456789") + 1; }

bool is_predefined(std::string_view name) {
  return std::ranges::count(predefined_names, name.substr(0, length_without_number(name))) > 0;
}

Operand symbol_operand(SymbolId id) { return {.kind = Operand::Kind::symbol, .symbol = id}; }

Operand operand_for(Scopes::Binding binding, std::string_view word, std::size_t name_length, Location where) {
  if (name_length < word.size()) {
    const std::string_view component = word.substr(name_length + 1);
    if (component.size() > 1 && (component[0] == 'b' || component[0] == 'h') && binding.width == 1 &&
        component.find_first_not_of("01234567", 1) == std::string_view::npos)
      return {.kind = Operand::Kind::field,
              .name = std::string(component),
              .parts = {symbol_operand(binding.first)}};
    const std::size_t index =
        std::min(std::string_view("xyzw").find(component), std::string_view("rgba").find(component));
    if (binding.width == 1 || component.size() != 1 || index >= binding.width) {
      throw Error(where, fmt::format("{} has no component .{}", word.substr(0, name_length), component));
    }
    return symbol_operand(binding.first + index);
  }
  if (binding.width == 1) return symbol_operand(binding.first);
  std::vector<Operand> parts(binding.width);
  for (unsigned i = 0; i < binding.width; ++i) parts[i] = symbol_operand(binding.first + i);
  return compound(Operand::Kind::vector, std::move(parts));
}

}  // namespace

Scopes::Binding Scopes::add(Symbol symbol, unsigned width) {
  if (symbol.space != Space::reg || width == 1) return {symbols_.add(std::move(symbol)), 1};
  const Binding binding{static_cast<SymbolId>(symbols_.size()), width};
  symbol.size = symbol.alignment = size_of(symbol.type);
  for (unsigned i = 0; i < width; ++i) symbols_[symbols_.add(symbol)].name += {'.', "xyzw4567"[i]};
  return binding;
}

Scopes::Binding Scopes::declare(const Attributes& attributes, const Declarator& declarator) {
  Symbol symbol = make_symbol(attributes, declarator);
  Scope& scope = scopes_.back();
  const std::string name = symbol.name;
  if (declarator.range) {
    if (scope.ranges.emplace(name, Range{std::move(symbol), attributes.width, *declarator.range}).second)
      return {0, 0};
  } else if (const auto earlier = find_in(scope, name); !earlier) {
    return scope.names[name] = add(std::move(symbol), attributes.width);
  } else if (symbols_[earlier->first].is_extern) {
    symbols_[earlier->first] = std::move(symbol);
    return *earlier;
  } else if (symbol.is_extern) {
    return *earlier;
  }
  throw Error(declarator.location, name + " is already declared");
}

std::optional<Scopes::Binding> Scopes::find_in(Scope& scope, const std::string& name) {
  if (const auto found = scope.names.find(name); found != scope.names.end()) return found->second;
  if (scope.ranges.empty()) return std::nullopt;
  // A range's own name may end in digits, so each split of the final number is tried.
  constexpr std::size_t max_digits = 10;
  const std::size_t shortest =
      std::max(length_without_number(name), name.size() - std::min(name.size(), max_digits));
  for (std::size_t length = shortest; length < name.size(); ++length) {
    const auto found = scope.ranges.find(name.substr(0, length));
    if (found == scope.ranges.end() || (name[length] == '0' && length + 1 < name.size())) continue;
    const Range& range = found->second;
    if (std::stoull(name.substr(length)) >= range.count) continue;
    Symbol symbol = range.symbol;
    symbol.name = name;
    return scope.names[name] = add(std::move(symbol), range.width);
  }
  return std::nullopt;
}

std::optional<Operand> Scopes::find(std::string_view word, Location where) {
  const std::string name(word.substr(0, word.find('.')));
  for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
    if (const auto binding = find_in(*scope, name)) return operand_for(*binding, word, name.size(), where);
  }
  if (is_predefined(name)) return Operand{.kind = Operand::Kind::special, .name = std::string(word)};
  return std::nullopt;
}

}  // namespace warpsim::ptx
