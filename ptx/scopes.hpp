// Which symbol a name means at each point of the text.
#pragma once

#include <unordered_map>

#include "ptx/declaration.hpp"

namespace warpsim::ptx {

/// The open scopes, from the module's inwards. Symbols go into the table, and outlive their scope there.
class Scopes {
 public:
  /// A vector register is `width` scalar symbols in a row.
  struct Binding {
    SymbolId first = 0;
    unsigned width = 1;
  };

  explicit Scopes(SymbolTable& symbols) : symbols_(symbols), scopes_(1) {}

  void open() { scopes_.emplace_back(); }
  void close() { scopes_.pop_back(); }

  /// A range has no symbols yet, so its binding has no width.
  Binding declare(const Attributes& attributes, const Declarator& declarator);

  /// The operand for a declared name or a vector's component (`v.x`), or for a predefined register.
  std::optional<Operand> find(std::string_view word, Location where);

 private:
  struct Range {
    Symbol symbol;
    unsigned width = 1;
    std::uint64_t count = 0;
  };
  struct Scope {
    std::unordered_map<std::string, Binding> names;
    std::unordered_map<std::string, Range> ranges;
  };

  Binding add(Symbol symbol, unsigned width);
  std::optional<Binding> find_in(Scope& scope, const std::string& name);

  SymbolTable& symbols_;
  std::vector<Scope> scopes_;
};

}  // namespace warpsim::ptx
