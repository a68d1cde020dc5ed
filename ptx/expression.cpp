// Literals, and the folding of constant expressions into one operand.
#include "ptx/expression.hpp"

#include <bit>
#include <charconv>
#include <locale>

namespace warpsim::ptx {
namespace {

using Kind = Operand::Kind;

template <typename T, typename... Base>
T read_number(std::string_view digits, Location where, Base... base) {
  T value{};
  const char *begin = digits.data(), *end = begin + digits.size();
  const auto [rest, error] = std::from_chars(begin, end, value, base...);
  if (error != std::errc() || rest != end)
    throw Error(where, "the number is malformed or doesn't fit 64 bits");
  return value;
}

/// The letter after a leading 0, in lower case.
char base_letter(std::string_view text) {
  return text.size() > 2 && text[0] == '0' ? std::tolower(text[1], std::locale::classic()) : '\0';
}

std::uint64_t fold_integers(std::uint64_t left, char operation, std::uint64_t right, Location where) {
  const auto signed_left = static_cast<std::int64_t>(left), signed_right = static_cast<std::int64_t>(right);
  if ((operation == '/' || operation == '%') && right == 0) throw Error(where, "division by zero");
  switch (operation) {
    case '+': return left + right;
    case '-': return left - right;
    case '*': return left * right;
    case '/': return signed_right == -1 ? -left : signed_left / signed_right;
    case '%': return left % right;
    case '&': return left & right;
    case '|': return left | right;
    case '^': return left ^ right;
    case '<': return right < 64 ? left << right : 0;
    default: return signed_left >> std::min<std::uint64_t>(right, 63);
  }
}

}  // namespace

std::uint64_t integer_literal(std::string_view text, Location where) {
  if (text.ends_with('U')) text.remove_suffix(1);
  if (base_letter(text) == 'x') return read_number<std::uint64_t>(text.substr(2), where, 16);
  if (base_letter(text) == 'b') return read_number<std::uint64_t>(text.substr(2), where, 2);
  return read_number<std::uint64_t>(text, where, text.starts_with('0') ? 8 : 10);
}

Operand float_literal(std::string_view text, Location where) {
  const char letter = base_letter(text);
  return {.kind = letter == 'f' ? Kind::float32 : Kind::float64,
          .value = letter == 'f' || letter == 'd'
                       ? read_number<std::uint64_t>(text.substr(2), where, 16)
                       : std::bit_cast<std::uint64_t>(read_number<double>(text, where))};
}

std::string string_literal(std::string_view text) {
  std::string result;
  const auto is_octal = [&](std::size_t i) { return text[i] >= '0' && text[i] <= '7'; };
  for (std::size_t i = 1; i + 1 < text.size(); ++i) {
    if (text[i] != '\\') {
      result += text[i];
    } else if (is_octal(++i)) {
      unsigned code = text[i] - '0';
      for (int more = 2; more > 0 && is_octal(i + 1); --more) code = code * 8 + (text[++i] - '0');
      result += static_cast<char>(code);
    } else {
      result += text[i] == 'n' ? '\n' : text[i] == 't' ? '\t' : text[i];
    }
  }
  return result;
}

Operand integer(std::uint64_t value) { return {.kind = Kind::integer, .value = value}; }

Operand compound(Kind kind, std::vector<Operand> parts) { return {.kind = kind, .parts = std::move(parts)}; }

Operand address(std::vector<Operand> parts, Location where) {
  Operand result = compound(Kind::address, std::move(parts));
  Operand& base = result.parts.front();
  base = unwrapped(std::move(base));
  if (base.kind == Kind::symbol) {
    std::swap(result.value, base.value);
  } else if (base.kind != Kind::integer) {
    throw Error(where, "an address starts with a register, a variable or a number");
  }
  return result;
}

Operand unwrapped(Operand operand) {
  if (operand.kind != Kind::list || operand.parts.size() != 1) return operand;
  return unwrapped(std::move(operand.parts.front()));
}

Operand fold(char operation, Operand operand, Location where) {
  operand = unwrapped(std::move(operand));
  if (operand.kind == Kind::integer) {
    return integer(operation == '-' ? -operand.value : operation == '~' ? ~operand.value : !operand.value);
  }
  if (operation == '-' && operand.kind == Kind::symbol) operand = compound(Kind::field, {std::move(operand)});
  if (operation == '!' ? operand.kind == Kind::symbol : operation == '-' && operand.kind == Kind::field) {
    operand.negated = !operand.negated;
  } else if (operation == '-' && (operand.kind == Kind::float32 || operand.kind == Kind::float64)) {
    operand.value ^= std::uint64_t{1} << (operand.kind == Kind::float32 ? 31 : 63);
  } else {
    throw Error(where, std::string("'") + operation + "' can't be applied to this operand");
  }
  return operand;
}

Operand fold(Operand left, char operation, Operand right, Location where) {
  left = unwrapped(std::move(left));
  right = unwrapped(std::move(right));
  const bool is_offset = left.kind == Kind::symbol && (operation == '+' || operation == '-');
  if (right.kind == Kind::integer && (left.kind == Kind::integer || is_offset)) {
    left.value = fold_integers(left.value, operation, right.value, where);
    return left;
  }
  const auto is_result = [](const Operand& part) {
    return part.kind == Kind::symbol || part.kind == Kind::sink;
  };
  if (operation == '|' && (is_result(left) || left.kind == Kind::vector) && is_result(right)) {
    return compound(Kind::pair, {std::move(left), std::move(right)});
  }
  throw Error(where, "an expression takes integers, or a name and an offset");
}

}  // namespace warpsim::ptx
