// The inputs of each case. Only std::mt19937_64's raw output is used, which the standard fixes to the bit.
#include "vectors/harness/operands.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <random>

namespace warpsim::vectors {
namespace {

using Random = std::mt19937_64;

struct FloatFormat {
  unsigned bits, fraction_bits;

  int bias() const { return (1 << (bits - fraction_bits - 2)) - 1; }
  std::uint64_t sign() const { return std::uint64_t{1} << (bits - 1); }
  std::uint64_t unit() const { return std::uint64_t{1} << fraction_bits; }
  /// 2 to this power, held between 0 and infinity.
  std::uint64_t power(int exponent) const {
    return std::clamp(exponent + bias(), 0, 2 * bias() + 1) * unit();
  }
};

bool is_float(const std::string& type) { return type.starts_with('f') || type == "bf16"; }

FloatFormat format_of(const std::string& type) {
  if (type == "bf16") return {16, 7};
  return type == "f16" ? FloatFormat{16, 10} : type == "f32" ? FloatFormat{32, 23} : FloatFormat{64, 52};
}

Words edges_of(const std::string& type) {
  if (type == "pred" || type == "angle") return {};
  if (type == "byte") return {0, 1, 7, 8, 15, 16, 24, 31, 32, 33, 63, 64, 65, 255};
  if (type == "count")
    return {0, 1, 7, 15, 16, 17, 31, 32, 33, 63, 64, 65, 255, 256, 257, 0x80000000, 0xffffffff};
  if (is_float(type)) {
    const FloatFormat format = format_of(type);
    const std::uint64_t one = format.power(0), infinity = format.power(9999), half = format.unit() / 2;
    Words edges{0,       1,          format.unit() - 1, format.unit(), format.power(-1), one - 1,        one,
                one + 1, one + half, format.power(31),  infinity - 1,  infinity,         infinity + half};
    for (std::size_t i = 0, count = edges.size(); i < count; ++i) edges.push_back(edges[i] | format.sign());
    edges.push_back(infinity + 1);  // A signalling NaN.
    return edges;
  }
  const std::uint64_t sign = std::uint64_t{1} << (register_bits(type) - 1);
  return {0,        1,         2,          3,          -1ULL,    -2ULL,  0x7f,     0x80,
          0xff,     0x100,     -0x80ULL,   -0x81ULL,   0x7fff,   0x8000, 0xffff,   0x800000,
          0xffffff, 0x1000001, 0x80000000, 0xffffffff, sign - 1, sign,   sign + 1, sign / 2 + 1};
}

/// Mostly where rounding and saturation happen: near 1, near the integer types' limits, and near the limits
/// of this and the narrower formats. Fractions are often cut short, which makes ties.
std::uint64_t random_float(FloatFormat format, Random& random) {
  const int limits[] = {
      0, 0, 0, 0, 1, 7, 15, 23, 31, 52, 63, -14, -24, 127, -126, -149, format.bias(), -format.bias()};
  if (random() % 8 == 0) return random();
  const int limit = limits[random() % std::size(limits)];
  const int exponent = limit + static_cast<int>(random() % 5) - 2;
  std::uint64_t fraction = random() % 8 == 0 ? ~0ULL : random();
  if (random() % 2 == 0) fraction <<= random() % format.fraction_bits;
  return (random() & format.sign()) | format.power(exponent) | (fraction & (format.unit() - 1));
}

std::uint64_t random_operand(const std::string& type, std::size_t index, Random& random) {
  // Some work-groups agree on a predicate, or votes would always be split.
  if (type == "pred") return index / group_size % 8 >= 6 ? index / group_size % 2 : random() % 2;
  if (type == "count" || type == "byte") return random() % 70;
  if (type == "angle")
    return std::bit_cast<std::uint32_t>(static_cast<float>(static_cast<int>(random() % 6433) - 3216) / 1024);
  if (is_float(type)) return random_float(format_of(type), random);
  const auto bits = static_cast<std::int64_t>(random());
  return random() % 2 == 0 ? bits : bits >> (63 - random() % register_bits(type));
}

}  // namespace

Words inputs_for(const Form& form) {
  Random random(1);
  std::vector<std::size_t> order(case_count);
  std::iota(order.begin(), order.end(), 0);
  for (std::size_t i = case_count; i > 1; --i) std::swap(order[i - 1], order[random() % i]);

  Words words;
  const std::size_t first_edges = form.inputs.empty() ? 0 : edges_of(form.inputs[0]).size();
  const std::size_t second_edges = form.inputs.size() < 2 ? 0 : edges_of(form.inputs[1]).size();
  const std::size_t edge_cases = first_edges * std::max<std::size_t>(second_edges, 1);
  for (std::size_t operand = 0; operand < form.inputs.size(); ++operand) {
    const std::string& type = form.inputs[operand];
    const Words edges = edges_of(type);
    for (std::size_t index = 0; index < case_count; ++index) {
      const std::size_t number = order[index];
      std::uint64_t word = random_operand(type, index, random);
      if (number < edge_cases && !edges.empty()) {
        word = edges[(operand == 0 ? number : operand == 1 ? number / first_edges : random()) % edges.size()];
      }
      words.push_back(word & ~0ULL >> (64 - register_bits(type)));
    }
  }
  return words;
}

}  // namespace warpsim::vectors
