#include "lower/translate/forms.hpp"

#include <unordered_map>

namespace warpsim::lower {
namespace {

/// Removes the text's first part, and returns it.
std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

bool is_alternative(std::string_view modifier, std::string_view group) {
  while (!group.empty()) {
    const std::string_view name = take_until(group, '|');
    if (name.ends_with('*') ? modifier.starts_with(name.substr(0, name.size() - 1)) : name == modifier)
      return true;
  }
  return false;
}

/// Every process makes all of them, so it leaves each group as the text that it is.
class Form {
 public:
  Form(std::string_view modifiers, std::string letters) : letters_(std::move(letters)) {
    while (!modifiers.empty()) {
      const std::string_view group = take_until(modifiers, ' ');
      const bool is_optional = group.starts_with('[');
      if (!is_optional) required_ |= 1U << groups_.size();
      groups_.push_back(is_optional ? group.substr(1, group.size() - 2) : group);
    }
    fewest_operands_ = std::min(letters_.find('?'), letters_.size());
    std::erase(letters_, '?');
  }

  bool has_modifiers(const std::vector<std::string>& modifiers) const {
    u32 filled = 0;
    std::size_t after_types = 0;
    for (const std::string& modifier : modifiers) {
      std::size_t at = 0;
      while (at < groups_.size() && ((filled >> at & 1) != 0 || !is_alternative(modifier, groups_[at]))) ++at;
      if (at == groups_.size()) return false;
      if (ptx::type_named(modifier) && std::exchange(after_types, at + 1) > at) return false;
      filled |= 1U << at;
    }
    return (required_ & ~filled) == 0;
  }

  const std::string& letters() const { return letters_; }
  std::size_t fewest_operands() const { return fewest_operands_; }

 private:
  std::vector<std::string_view> groups_;
  u32 required_ = 0;  ///< A bit for each group.
  std::string letters_;
  std::size_t fewest_operands_;
};

const std::vector<Form>* forms_of(const std::string& opcode) {
  struct Line {
    const char *opcodes, *modifiers, *letters;
  };
  static constexpr Line kLines[] = {
#define FORM(opcodes, modifiers, letters) {opcodes, modifiers, letters},
#include "lower/translate/forms.def"
#include "lower/translate/tensor_forms.def"
#undef FORM
  };
  // Never destroyed, since a program may be built while the process exits.
  static const auto& forms = *[] {
    auto* table = new std::unordered_map<std::string_view, std::vector<Form>>;
    for (const Line& line : kLines) {
      for (std::string_view names = line.opcodes; !names.empty();)
        (*table)[take_until(names, ' ')].emplace_back(line.modifiers, line.letters);
    }
    return table;
  }();
  const auto found = forms.find(opcode);
  return found != forms.end() ? &found->second : nullptr;
}

/// What an operand must hold.
struct Expected {
  Type type;
  unsigned bytes;
  bool may_be_wider;
};

Expected expected_for(char letter, const Statement& statement) {
  if (letter == 'w') return {Type::u32, 4, false};
  const Type type = statement.written_type(letter == '2' || letter == '#' ? 1 : 0);
  return {type, ptx::size_of(type) * (letter == 'd' ? 2 : 1), letter == '+' || letter == '#'};
}

bool fits(const ptx::Operand& operand, const Expected& expected, const ptx::SymbolTable& symbols) {
  using Kind = ptx::Operand::Kind;
  const Type type = expected.type;
  switch (operand.kind) {
    case Kind::pair: return fits(operand.parts[0], expected, symbols);
    case Kind::integer: return !is_small_float(type);
    case Kind::float32: return type == Type::f32 || type == Type::f64 || type == Type::b32;
    case Kind::float64: return type == Type::f32 || type == Type::f64 || type == Type::b64;
    case Kind::symbol: break;
    default: return true;
  }
  const ptx::Symbol& symbol = symbols[operand.symbol];
  // The rules tell predicates from numbers.
  if (symbol.space != ptx::Space::reg || symbol.type == Type::pred || type == Type::pred) return true;
  if (symbol.size < expected.bytes || (symbol.size > expected.bytes && !expected.may_be_wider)) return false;
  if (is_untyped(type) || is_untyped(symbol.type) || symbol.type == Type::f16x2) return true;
  if (type == Type::tf32) return symbol.type == Type::f32;
  return is_float(type) ? symbol.type == type : !is_float(symbol.type);
}

bool vector_fits(const ptx::Operand& vector, Expected expected, const Statement& statement,
                 const ptx::SymbolTable& symbols) {
  const bool is_packed =
      statement.opcode() == "mov" && !statement.is_written_with("v2") && !statement.is_written_with("v4");
  if (is_packed) expected.bytes /= std::max<std::size_t>(vector.parts.size(), 1);
  return std::ranges::all_of(vector.parts, [&](const ptx::Operand& part) {
    return (is_packed && part.kind != ptx::Operand::Kind::symbol) || fits(part, expected, symbols);
  });
}

}  // namespace

void check_form(const Statement& statement, const ptx::SymbolTable& symbols) {
  if (statement.opcode() == "branchtargets") return;
  const std::vector<Form>* forms = forms_of(statement.opcode());
  if (forms == nullptr) statement.unsupported();
  const auto form = std::ranges::find_if(
      *forms, [&](const Form& each) { return each.has_modifiers(statement.modifiers()); });
  if (form == forms->end()) statement.unsupported();
  if (statement.operand_count() < form->fewest_operands()) statement.fail("it needs more operands");
  if (statement.operand_count() > form->letters().size()) statement.fail("it has too many operands");

  for (std::size_t index = 0; index < statement.operand_count(); ++index) {
    if (form->letters()[index] == '*') continue;
    const ptx::Operand& operand = statement[index];
    const Expected expected = expected_for(form->letters()[index], statement);
    const bool is_right = operand.kind == ptx::Operand::Kind::vector
                              ? vector_fits(operand, expected, statement, symbols)
                              : fits(operand, expected, symbols);
    if (!is_right) statement.fail("operand " + std::to_string(index + 1) + " has the wrong type or size");
  }
}

}  // namespace warpsim::lower
