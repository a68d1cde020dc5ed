// The type and shape of what is declared, and the bytes of its initialiser.
#include "ptx/declaration.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>

#include "ptx/expression.hpp"

namespace warpsim::ptx {
namespace {

constexpr std::uint64_t max_alignment = 1 << 20;
constexpr std::string_view generic_mark = "generic";
constexpr std::string_view byte_mark = "byte";

std::uint64_t checked_product(std::uint64_t size, std::uint64_t count, const Symbol& symbol) {
  if (count != 0 && size > max_variable_bytes / count) {
    throw Error(symbol.location, fmt::format("{} is larger than {} bytes", symbol.name, max_variable_bytes));
  }
  return size * count;
}

/// Of a list in braces, which may be `plain_numbers`.
std::uint64_t length_of(const Operand& list) {
  return list.kind == Operand::Kind::vector && list.parts.empty() ? list.value : list.parts.size();
}

/// Lays nested braces out over an array's dimensions. A vector's elements are one more dimension.
class InitializerWriter {
 public:
  InitializerWriter(Symbol& symbol, std::vector<std::uint64_t> dimensions, std::uint64_t& room)
      : symbol_(symbol), dimensions_(std::move(dimensions)), room_(room) {}

  void write(const Operand& value, std::size_t depth, std::uint64_t offset, std::uint64_t size) {
    if (value.kind != Operand::Kind::vector) {
      if (depth < dimensions_.size()) refuse("needs braces");
      write_element(value, offset);
      return;
    }
    if (depth == dimensions_.size()) refuse("has too many braces");
    const std::uint64_t element = size_of(symbol_.type);
    // A list without inner braces runs on through the inner dimensions.
    const bool flat = value.parts.empty() || value.parts.front().kind != Operand::Kind::vector;
    const std::uint64_t stride = flat || size == 0 ? element : size / dimensions_[depth];
    if (length_of(value) > size / stride) refuse("has too many values");
    Operand number = integer(0);
    for (std::size_t at = 0; at < value.name.size(); offset += stride) {
      const char* text = value.name.data();
      at = std::from_chars(text + at, text + value.name.size(), number.value).ptr - text + std::strlen(", ");
      write_element(number, offset);
    }
    for (const Operand& part : value.parts) {
      write(part, flat ? dimensions_.size() : depth + 1, offset, stride);
      offset += stride;
    }
  }

 private:
  [[noreturn]] void refuse(std::string_view reason) const {
    throw Error(symbol_.location, fmt::format("the initialiser of {} {}", symbol_.name, reason));
  }

  void write_element(const Operand& value, std::uint64_t offset) {
    const unsigned size = size_of(symbol_.type);
    const std::uint64_t growth = offset + size - symbol_.initializer.size();
    if (growth > room_)
      refuse(fmt::format("brings the program's data beyond {} bytes", max_initialized_bytes));
    room_ -= growth;
    symbol_.initializer.resize(offset + size);

    const bool is_byte = value.kind == Operand::Kind::pair && value.name == byte_mark;
    if (value.kind == Operand::Kind::symbol || value.kind == Operand::Kind::function || is_byte) {
      const Operand& target = is_byte ? value.parts.front() : value;
      if (!is_byte && size != 8) refuse("holds an address in fewer than 64 bits");
      symbol_.relocations.push_back({offset, target.symbol, static_cast<std::int64_t>(target.value),
                                     is_byte ? std::optional<unsigned>(value.value) : std::nullopt,
                                     target.name == generic_mark,
                                     target.kind == Operand::Kind::function ? target.name : ""});
      return;
    }
    const std::uint64_t bits = bits_of(unwrapped(value));
    std::memcpy(&symbol_.initializer[offset], &bits, std::min<std::size_t>(size, sizeof bits));
  }

  std::uint64_t bits_of(const Operand& value) const {
    const bool is_float = symbol_.type == Type::f32 || symbol_.type == Type::f64;
    const unsigned size = size_of(symbol_.type);
    double number = 0;
    if (value.kind == Operand::Kind::integer) {
      if (!is_float) return value.value;
      number = static_cast<double>(static_cast<std::int64_t>(value.value));
    } else if (value.kind == Operand::Kind::float32) {
      if (size == 4) return value.value;
      number = std::bit_cast<float>(static_cast<std::uint32_t>(value.value));
    } else if (value.kind == Operand::Kind::float64) {
      if (size == 8) return value.value;
      number = std::bit_cast<double>(value.value);
    } else {
      refuse("holds something other than numbers and variables' addresses");
    }
    if (!is_float) refuse("holds a floating-point number of another size");
    return size == 8 ? std::bit_cast<std::uint64_t>(number)
                     : std::bit_cast<std::uint32_t>(static_cast<float>(number));
  }

  Symbol& symbol_;
  std::vector<std::uint64_t> dimensions_;
  std::uint64_t& room_;
};

}  // namespace

void Attributes::add(std::string_view word, Location where) {
  if (const auto type = type_named(word)) {
    // LLVM writes an image parameter as `.u64 .ptr .texref`.
    if (has_type && !is_pointer) throw Error(where, "a declaration takes one type");
    symbol.type = *type;
    has_type = true;
  } else if (word == "v2" || word == "v4" || word == "v8") {
    width = word[1] - '0';
  } else if (word == "ptr") {
    is_pointer = true;
  } else {
    throw Error(where, fmt::format("unknown or unsupported type .{}", word));
  }
}

void Attributes::add(Space space, Location where) {
  if (!is_pointer) throw Error(where, "a declaration takes one state space");
  symbol.pointee = space;
}

void Attributes::align(std::uint64_t alignment, Location where) {
  if (!std::has_single_bit(alignment) || alignment > max_alignment) {
    throw Error(where, fmt::format("an alignment is a power of two up to {}", max_alignment));
  }
  (is_pointer ? symbol.pointee_alignment : symbol.alignment) = alignment;
  has_alignment |= !is_pointer;
}

Symbol make_symbol(const Attributes& attributes, const Declarator& declarator) {
  Symbol symbol = attributes.symbol;
  symbol.name = declarator.name;
  symbol.location = declarator.location;
  const auto refuse = [&](const char* reason) { throw Error(symbol.location, symbol.name + reason); };
  if (!attributes.has_type) refuse(" has no type");
  if (symbol.name.find('.') != std::string::npos) refuse(" is not a valid name");
  if (symbol.space == Space::reg && !declarator.dimensions.empty()) refuse(" is an array of registers");
  if (declarator.dimensions.size() > max_nesting) refuse(" has too many dimensions");
  symbol.size = size_of(symbol.type) * attributes.width;
  if (!attributes.has_alignment) symbol.alignment = symbol.size;
  for (const std::uint64_t count : declarator.dimensions)
    symbol.size = checked_product(symbol.size, count, symbol);
  return symbol;
}

Operand plain_numbers(std::string_view text) {
  return {.kind = Operand::Kind::vector,
          .value = static_cast<std::uint64_t>(std::ranges::count(text, ',')) + 1,
          .name = std::string(text)};
}

Operand generic_address(std::string_view function, Operand target, Location where) {
  if (function == generic_mark && target.kind == Operand::Kind::function) return target;
  if (function != generic_mark || target.kind != Operand::Kind::symbol) {
    throw Error(where, "expected generic(variable)");
  }
  target.name = generic_mark;
  return target;
}

Operand address_byte(std::uint64_t mask, Operand target, Location where) {
  const unsigned byte = std::countr_zero(mask) / 8;
  if (mask == 0 || mask != std::uint64_t{0xff} << (8 * byte))
    throw Error(where, "a mask selects one whole byte");
  if (target.kind == Operand::Kind::integer) return integer(target.value >> (8 * byte) & 0xff);
  if (target.kind != Operand::Kind::symbol && target.kind != Operand::Kind::function)
    throw Error(where, "a mask takes a number or a variable");
  return {.kind = Operand::Kind::pair,
          .value = byte,
          .name = std::string(byte_mark),
          .parts = {std::move(target)}};
}

void initialize(Symbol& symbol, const Attributes& attributes, const Declarator& declarator,
                const Operand& value, std::uint64_t& room) {
  std::vector<std::uint64_t> dimensions = declarator.dimensions;
  if (attributes.width > 1) dimensions.push_back(attributes.width);
  if (!dimensions.empty() && dimensions.front() == 0) {
    dimensions.front() = length_of(value);
    symbol.size = size_of(symbol.type);
    for (const std::uint64_t count : dimensions) symbol.size = checked_product(symbol.size, count, symbol);
  }
  InitializerWriter(symbol, std::move(dimensions), room).write(value, 0, 0, symbol.size);
}

}  // namespace warpsim::ptx
