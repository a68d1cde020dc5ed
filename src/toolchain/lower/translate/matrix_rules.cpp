// mma, wgmma, and the instructions that move matrices.
#include <cstdio>

#include "exec/async/form.hpp"
#include "lower/translate/tensor_rules.hpp"

namespace warpsim::lower {
namespace {

Values results_of(Translator& t, Opcode opcode, const Sources& sources, const Qualifiers& qualifiers,
                  unsigned count) {
  Values values;
  for (const Reg result : t.append(opcode, sources, qualifiers, count).results)
    values.push_back(Value::reg(result));
  return values;
}

Sources joined(std::initializer_list<Values> parts) {
  Sources sources;
  for (const Values& part : parts) sources.insert(sources.end(), part.begin(), part.end());
  return sources;
}

bool is_float8(Element element) { return element == Element::e4m3 || element == Element::e5m2; }

/// An H100's mma.sync has no 8-bit floats. ptxas multiplies them as halves, in two parts, and then adds C.
Values multiply_as_halves(Translator& t, MatrixForm form, const Values& a, const Values& b, const Values& c) {
  MatrixForm halves = form;
  halves.a = halves.b = Element::f16;
  Values sums(c.size(), kZero);
  for (const u32 part : {0, 1}) {
    const auto widen = [&](Values words, Element element) {
      const u32 control = half_control(element == Element::e4m3 ? exec::kE4m3 : exec::kE5m2, 0, part);
      for (Value& word : words) word = t.word(Opcode::widen_bytes, {word}, {.control = control});
      return words;
    };
    sums = multiply(t, halves, joined({widen(a, form.a), widen(b, form.b), sums}));
  }
  for (std::size_t i = 0; i < sums.size(); ++i) {
    sums[i] = form.sum == Element::f32
                  ? t.word(Opcode::add_f32, {sums[i], c[i]})
                  : t.word(Opcode::fma_f16x2, {sums[i], Value::literal(exec::kHalf.one() * 0x1'0001), c[i]});
  }
  return sums;
}

bool has_shape(MatrixForm form, Shape shape) {
  if (shape.n != 8 || (shape.m != 8 && shape.m != 16)) return false;
  const u32 bits = shape.k * bits_of(form.a);
  if (form.a == Element::f64) return shape.k == 4 || (shape.m == 16 && (shape.k == 8 || shape.k == 16));
  return shape.m == 16 ? bits == 128 || bits == 256 : bits == 128 && form.sum == Element::s32;
}

void translate_mma(Translator& t, Statement& s) {
  s.ignore({"sync", "aligned"});
  const Shape shape = take_shape(s);
  const std::vector<Element> types = take_elements(s);
  const Element addend = types[3];
  MatrixForm form = take_form(s, types[0], types[1], types[2]);
  const auto first_layout =
      std::ranges::find_if(s.modifiers(), [](const auto& word) { return word == "row" || word == "col"; });
  const bool a_is_by_rows = *first_layout == "row";
  s.take(*first_layout);
  const bool b_is_by_rows = s.take_one({"row", "col"}) == 0;

  if (shape == Shape{8, 8, 4} && form.a == Element::f16) {
    if (addend != Element::f16 && addend != form.sum) s.unsupported();
    form.is_fourfold = form.has_8_rows = 1;
    form.words = 2;
    form.a_is_transposed = !a_is_by_rows;
    form.b_is_transposed = b_is_by_rows;
    const Sources sources = joined({read_fragment(t, s[1], form.a, 2), read_fragment(t, s[2], form.b, 2),
                                    read_fragment(t, s[3], addend, bits_of(addend) / 4)});
    return write_fragment(
        t, s[0], form.sum,
        results_of(t, Opcode::matrix_product, sources, {.control = form.control()}, bits_of(form.sum) / 4));
  }
  if (!has_shape(form, shape) || addend != form.sum || !a_is_by_rows || b_is_by_rows) s.unsupported();
  form.has_8_rows = shape.m == 8;
  form.words = shape.k * bits_of(form.a) / 32;
  const Values a = read_fragment(t, s[1], form.a, form.a_registers()),
               b = read_fragment(t, s[2], form.b, form.b_registers());
  const Values c = read_fragment(t, s[3], form.sum, form.sum_registers());
  const exec::Rounding rounding = form.a == Element::f64 ? take_rounding(s) : exec::Rounding::nearest;
  write_fragment(t, s[0], form.sum,
                 is_float8(form.a) ? multiply_as_halves(t, form, a, b, c)
                                   : multiply(t, form, joined({a, b, c}), rounding));
}

void translate_matrix_move(Translator& t, Statement& s) {
  s.ignore({"sync", "aligned", "m8n8", "b16", "shared", "shared::cta"});
  const bool transposes = s.take("trans");
  if (s.opcode() == "movmatrix")
    return t.write(s[0], Type::b32, {t.word(Opcode::transpose_matrix, {t.read_word(s[1])})});
  const unsigned count = 1 << s.take_one({"x1", "x2", "x4"});
  if (s.opcode() == "ldmatrix")
    return write_fragment(t, s[0], Element::f16,
                          load_blocks(t, read_address(t, s[1]).low, count, transposes));
  t.append(Opcode::store_matrix,
           joined({{read_address(t, s[0]).low}, read_fragment(t, s[1], Element::f16, count)}),
           {.control = transposes, .space = Space::shared, .size = 16});
}

void translate_group_product(Translator& t, Statement& s) {
  const Shape shape = take_shape(s);
  const std::vector<Element> types = take_elements(s);
  MatrixForm form = take_form(s, types[0], types[1], types[2]);
  if (shape.n % 8 != 0 || shape.n - 1 >= 256 || u64{shape.k} * bits_of(form.a) != 256 ||
      bits_of(form.a) == 4 || form.a == Element::f64)
    s.unsupported();
  form.tiles = shape.n / 8;
  form.a_is_in_registers = s[1].kind == ptx::Operand::Kind::vector;

  std::size_t next = 4;
  const auto flag = [&](u32 no, u32 yes) {
    const u32 value = t.read_literal(s[next++]);
    if (value != no && value != yes)
      s.fail("operand " + std::to_string(next) + " has a value that means nothing");
    return value == yes;
  };
  if (form.sum != Element::s32) {
    const bool negates_a = flag(1, -1);
    form.negates = negates_a != flag(1, -1);
  }
  if (bits_of(form.a) == 16) {
    form.a_is_transposed = form.a_is_in_registers == 0 && flag(0, 1);
    form.b_is_transposed = flag(0, 1);
  }
  if (next != s.operand_count()) s.fail("it has too many operands");

  const auto descriptor = [&](std::size_t index) {
    const Pair value = t.read(s[index], Type::b64);
    return Values{value.low, value.high};
  };
  const Sources sources =
      joined({{t.read_predicate(s[3])},
              descriptor(2),
              form.a_is_in_registers != 0 ? read_fragment(t, s[1], form.a, 4) : descriptor(1),
              read_fragment(t, s[0], form.sum, form.sum_registers())});
  write_fragment(
      t, s[0], form.sum,
      results_of(t, Opcode::group_product, sources, {.control = form.control()}, form.sum_registers()));
}

void translate_wgmma(Translator& t, Statement& s) {
  s.ignore({"sync", "aligned"});
  const Qualifiers qualifiers{.control = static_cast<u32>(exec::Backlog::products)};
  if (s.take("mma_async")) {
    translate_group_product(t, s);
  } else if (s.take("wait_group")) {
    t.append(Opcode::wait_for_products, {Value::literal(std::min<u32>(t.read_literal(s[0]), INT32_MAX))},
             qualifiers);
  } else {
    t.append(s.take_one({"commit_group", "fence"}) == 0 ? Opcode::commit_group : Opcode::filler, {},
             qualifiers);
  }
}

void translate_setmaxnreg(Translator& t, Statement& s) {
  s.ignore({"sync", "aligned", "inc", "dec", "u32"});
  const u32 count = t.read_literal(s[0]);
  if (count < 24 || count > 256 || count % 8 != 0)
    s.fail("the count must be a multiple of 8, from 24 to 256");
  t.function().traded_registers = std::max(t.function().traded_registers, count);
  t.append(Opcode::filler, {}, {});
}

constexpr std::array kMatrixRules{
    Rule{"mma", translate_mma},
    Rule{"wmma", translate_wmma},
    Rule{"wgmma", translate_wgmma},
    Rule{"ldmatrix", translate_matrix_move},
    Rule{"stmatrix", translate_matrix_move},
    Rule{"movmatrix", translate_matrix_move},
    Rule{"setmaxnreg", translate_setmaxnreg},
};

}  // namespace

Shape take_shape(Statement& s) {
  for (const std::string& word : s.modifiers()) {
    Shape shape;
    int length = 0;
    // NOLINTNEXTLINE(*-err34-c,*-unchecked-string-to-number-conversion): the widths rule out overflow.
    if (std::sscanf(word.c_str(), "m%3un%3uk%3u%n", &shape.m, &shape.n, &shape.k, &length) == 3 &&
        word[length] == '\0') {
      s.take(word);
      return shape;
    }
  }
  s.unsupported();
}

std::vector<Element> take_elements(Statement& s) {
  constexpr std::array<std::string_view, 13> kNames{"f16", "bf16", "tf32", "e4m3", "e5m2", "f32", "f64",
                                                    "s32", "s8",   "u8",   "s4",   "u4",   "b1"};
  std::vector<Element> elements;
  for (const std::string& word : s.modifiers()) {
    const auto* const name = std::ranges::find(kNames, word);
    if (name != kNames.end() && s.take(word)) elements.push_back(static_cast<Element>(name - kNames.begin()));
  }
  return elements;
}

MatrixForm take_form(Statement& s, Element sum, Element a, Element b) {
  using enum Element;
  const bool is_whole = a >= s8;
  const bool factors_match =
      a == b || (is_float8(a) && is_float8(b)) || (is_whole && b >= s8 && bits_of(a) == bits_of(b));
  const bool sum_matches = is_whole   ? sum == s32
                           : a == f64 ? sum == f64
                                      : a < f32 && (sum == f32 || (sum == f16 && a != bf16 && a != tf32));
  if (!factors_match || !sum_matches) s.unsupported();
  MatrixForm form{a, b, sum};
  if (a == b1) {
    s.take_one({"popc"});
    form.counts_differences = s.take_one({"and", "xor"});
  } else if (is_whole) {
    form.saturates = s.take("satfinite");
  }
  return form;
}

Values read_fragment(Translator& t, const ptx::Operand& operand, Element element, std::size_t words) {
  const bool is_double = element == Element::f64;
  const Type type = is_double ? Type::f64 : element == Element::f32 ? Type::f32 : Type::b32;
  return gather_words(t, t.elements(operand, is_double ? words / 2 : words), type);
}

void write_fragment(Translator& t, const ptx::Operand& operand, Element element, const Values& words) {
  const bool is_double = element == Element::f64;
  scatter_words(t, t.elements(operand, is_double ? words.size() / 2 : words.size()),
                is_double ? Type::f64 : Type::b32, words);
}

Values multiply(Translator& t, MatrixForm form, const Sources& sources, exec::Rounding rounding) {
  return results_of(t, Opcode::matrix_product, sources, {.control = form.control(), .rounding = rounding},
                    form.sum_registers());
}

Values load_blocks(Translator& t, Value address, unsigned count, bool transposes) {
  return results_of(t, Opcode::load_matrix, {address},
                    {.control = transposes, .space = Space::shared, .size = 16}, count);
}

Rules matrix_rules() { return kMatrixRules; }

}  // namespace warpsim::lower
