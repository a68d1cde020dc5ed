// Loads, stores, atomics, fences and address spaces.
#include "lower/translate/rules.hpp"

namespace warpsim::lower {
namespace {

Space take_space(Translator& t, Statement& s) {
  if (s.take("param::entry")) return Space::constant;
  if (s.take("param::func")) return Space::stack;
  if (s.take("param")) return t.in_kernel() ? Space::constant : Space::stack;
  if (s.take_any({"shared::cta", "shared::cluster"})) return Space::shared;
  return static_cast<Space>(
      s.take_any({"global", "const", "shared", "local"}).value_or(static_cast<unsigned>(Space::generic)));
}

/// The address's high word in the generic space, for a space that has a window there.
Value window_of(Space space) {
  return Value::literal(space == Space::shared ? exec::kSharedWindow : exec::kStackWindow);
}

exec::Ordering take_ordering(Statement& s) {
  if (s.take("volatile")) return exec::Ordering::relaxed;
  return static_cast<exec::Ordering>(
      s.take_any({"weak", "relaxed", "acquire", "release", "acq_rel"}).value_or(0));
}

/// The space of an access that is written with `given`, and whose address is a register or a variable's name.
Space space_through(Translator& t, const ptx::Operand& base, Space given) {
  const ptx::Symbol& symbol = t.module().symbols[base.symbol];
  Space own = Space::global;
  switch (symbol.space) {
    case ptx::Space::reg:
      if (!is_integer(symbol.type)) t.fail("an address must be an integer");
      return given;
    case ptx::Space::param: t.fail("'" + symbol.name + "' is a parameter, which needs .param");
    case ptx::Space::global: break;
    case ptx::Space::constant: own = Space::constant; break;
    case ptx::Space::shared: own = Space::shared; break;
    case ptx::Space::local: own = Space::stack; break;
  }
  if (given != Space::generic && given != own) t.fail("'" + symbol.name + "' is in another state space");
  return own;
}

/// The sources and qualifiers of a memory operation, as far as its address and modifiers give them.
struct Place {
  Sources sources;
  Qualifiers qualifiers;
};

Place take_place(Translator& t, Statement& s, const ptx::Operand& operand, bool writes) {
  if (operand.kind != ptx::Operand::Kind::address || operand.parts.size() != 1)
    s.fail("an operand must be an address");
  Place place;
  Qualifiers& qualifiers = place.qualifiers;
  qualifiers.space = take_space(t, s);
  qualifiers.ordering = take_ordering(s);
  qualifiers.scope = s.take("cta") ? exec::Scope::group : exec::Scope::device;
  if (qualifiers.ordering >= exec::Ordering::release)
    t.append(Opcode::fence, {}, {.scope = qualifiers.scope});
  if (s.take_any({"cg", "cv"})) qualifiers.cache_hint = exec::CacheHint::skip_l1;
  if (s.take_any({"cs", "lu"})) qualifiers.cache_hint = exec::CacheHint::streaming;
  s.ignore({"mmio", "cluster", "gpu", "sys", "ca", "wb", "wt", "L1:", "L2:"});

  const ptx::Operand& base = operand.parts[0];
  if (base.kind == ptx::Operand::Kind::symbol) qualifiers.space = space_through(t, base, qualifiers.space);
  if (writes && qualifiers.space == Space::constant) s.fail("constant memory can't be written");
  qualifiers.is_invariant = s.take("nc") || qualifiers.space == Space::constant;
  Pair address = t.read(base, Type::u64);
  if (const auto offset = static_cast<i64>(operand.value); offset == static_cast<i32>(offset)) {
    qualifiers.offset = offset;
  } else {
    address = t.add(true, address, Pair::literal(offset));
  }
  place.sources = flatten(exec::address_words(qualifiers.space) == 2, {address});
  return place;
}

/// A vector of elements as it lies in memory, in words.
class Packed {
 public:
  Packed(Translator& t, Statement& s) : t_(t), type_(s.take_type()), length_(s.take_vector_length()) {
    if (bytes() > 16) s.unsupported();
  }

  unsigned bytes() const { return ptx::size_of(type_) * length_; }
  bool is_signed_scalar() const { return length_ == 1 && bytes() < 4 && is_signed(type_); }

  /// Writes the elements of a destination from words. They start `shift` bits into the first.
  void scatter(const ptx::Operand& to, const std::vector<Value>& words, unsigned shift = 0) const {
    scatter_words(t_, t_.elements(to, length_), type_, words, shift);
  }

  std::vector<Value> gather(const ptx::Operand& from) const {
    return gather_words(t_, t_.elements(from, length_), type_);
  }

 private:
  Translator& t_;
  Type type_;
  unsigned length_;
};

/// Whether the operand addresses a parameter by name. Parameters are words in registers, not memory.
bool names_parameter(Translator& t, Statement& s, const ptx::Operand& operand) {
  return operand.kind == ptx::Operand::Kind::address &&
         t.symbol_in(ptx::Space::param, operand.parts[0]) != nullptr &&
         s.take_any({"param", "param::entry", "param::func"});
}

void load_parameter(Translator& t, Statement& s, const Packed& packed) {
  const ptx::SymbolId symbol = s[1].parts[0].symbol;
  const u64 offset = s[1].value + s[1].parts[0].value;
  std::vector<Value> words;
  for (u64 index = offset / 4; words.size() * 4 < offset % 4 + packed.bytes(); ++index) {
    words.push_back(t.word_of(symbol, index));
  }
  if (offset % std::min(packed.bytes(), 4U) == 0) return packed.scatter(s[0], words, offset % 4 * 8);
  words.push_back(kZero);
  for (std::size_t i = 0; i + 1 < words.size(); ++i) {
    words[i] = t.word(Opcode::funnel_right, {words[i], words[i + 1], Value::literal(offset % 4 * 8)},
                      {.control = 31});
  }
  packed.scatter(s[0], words);
}

void store_parameter(Translator& t, Statement& s, const Packed& packed) {
  const ptx::SymbolId symbol = s[0].parts[0].symbol;
  const u64 offset = s[0].value + s[0].parts[0].value;
  const std::vector<Value> words = packed.gather(s[1]);
  const unsigned piece = offset % std::min(packed.bytes(), 4U) == 0 ? std::min(packed.bytes(), 4U) : 1;
  for (unsigned done = 0; done < packed.bytes(); done += piece) {
    const u64 at = offset + done;
    const Value field = done % 4 == 0 ? words[done / 4] : t.extract(words[done / 4], done % 4 * 8, 8, false);
    t.set_word_of(symbol, at / 4, t.insert(t.word_of(symbol, at / 4), field, at % 4 * 8, piece * 8));
  }
}

void translate_ld(Translator& t, Statement& s) {
  const Packed packed(t, s);
  if (names_parameter(t, s, s[1])) return load_parameter(t, s, packed);
  Place place = take_place(t, s, s[1], false);
  place.qualifiers.size = packed.bytes();
  place.qualifiers.is_signed = packed.is_signed_scalar();
  const std::vector<Value> words = t.words(Opcode::load, place.sources, place.qualifiers);
  acquire_after(t, place.qualifiers, words[0]);
  packed.scatter(s[0], words);
}

void translate_st(Translator& t, Statement& s) {
  const Packed packed(t, s);
  if (names_parameter(t, s, s[0])) return store_parameter(t, s, packed);
  Place place = take_place(t, s, s[0], true);
  place.qualifiers.size = packed.bytes();
  for (const Value word : packed.gather(s[1])) place.sources.push_back(word);
  t.append(Opcode::store, place.sources, place.qualifiers);
}

void translate_atom(Translator& t, Statement& s) {
  const Type type = s.written_type(0);
  const Packed packed(t, s);
  const std::size_t at = s.opcode() == "atom" ? 1 : 0;
  Place place = take_place(t, s, s[at], true);
  const exec::AtomicKind kind = take_atomic_kind(s, type, place.qualifiers.space);
  place.qualifiers.control = static_cast<u32>(kind);
  place.qualifiers.size = packed.bytes();
  if (packed.bytes() > ptx::size_of(type) && place.qualifiers.space == Space::shared)
    s.fail("an atomic on a vector must be in global memory");
  for (std::size_t i = 1; i <= (kind == exec::AtomicKind::compare_swap ? 2 : 1); ++i) {
    for (const Value word : packed.gather(s[at + i])) place.sources.push_back(word);
  }
  const std::vector<Value> old = t.words(Opcode::atomic, place.sources, place.qualifiers);
  acquire_after(t, place.qualifiers, old[0]);
  if (at == 1 && s[0].kind != ptx::Operand::Kind::sink) packed.scatter(s[0], old);
}

void translate_fence(Translator& t, Statement& s) {
  s.ignore({"sc", "acq_rel", "acquire", "release"});
  const auto scope =
      s.take_one({"cta", "cluster", "gl", "gpu", "sys"}) == 0 ? exec::Scope::group : exec::Scope::device;
  t.append(Opcode::fence, {}, {.scope = scope});
  if (!s.is_written_with("release")) acquire_after(t, {.ordering = exec::Ordering::acquire, .scope = scope});
}

void translate_cvta(Translator& t, Statement& s) {
  s.take_one({"u64"});
  const bool from_generic = s.take("to");
  const Space space = take_space(t, s);
  Pair address = t.read(s[1], Type::u64);
  if (exec::address_words(space) == 1) address.high = from_generic ? kZero : window_of(space);
  t.write(s[0], Type::u64, address);
}

Value is_in_space(Translator& t, Statement& s, Pair address) {
  if (s.take("const")) return t.is_constant(address);
  if (s.take_any({"param", "param::entry"})) {
    const Pair offset = t.subtract(true, address, Pair::literal(exec::kLaunchWordsAddress));
    const Value size = Value::literal(t.function().program.launch_words * 4);
    return t.predicate(Opcode::compare_u64, {offset.low, offset.high, size, kZero, kTrue},
                       {.control = exec::kLess});
  }
  const Space space = take_space(t, s);
  if (space == Space::global)
    return t.compare(Opcode::compare_u32, address.high, window_of(Space::shared), exec::kLess);
  const Value inside = t.compare(Opcode::compare_u32, address.high, window_of(space), exec::kEqual);
  if (space != Space::shared || !t.is_cuda() || s.is_written_with("shared::cluster")) return inside;
  return t.predicate(Opcode::compare_u32, {rank_in(t, address.low), t.special(exec::Special::rank), inside},
                     {.control = exec::kEqual});
}

void translate_isspacep(Translator& t, Statement& s) {
  t.write_predicate(s[0], is_in_space(t, s, t.read(s[1], Type::u64)));
}

ptx::SymbolId wide_register(Translator& t, const ptx::Operand& operand) {
  if (t.symbol_in(ptx::Space::reg, operand) == nullptr) t.fail("128 bits must be in a register");
  return operand.symbol;
}

constexpr std::array kMemoryRules{
    Rule{"ld", translate_ld},       Rule{"st", translate_st},     Rule{"ldu", translate_ld},
    Rule{"atom", translate_atom},   Rule{"red", translate_atom},  Rule{"membar", translate_fence},
    Rule{"fence", translate_fence}, Rule{"cvta", translate_cvta}, Rule{"isspacep", translate_isspacep},
};

}  // namespace

void acquire_after(Translator& t, const Qualifiers& qualifiers, Value result) {
  const bool acquires = qualifiers.ordering == exec::Ordering::acquire ||
                        qualifiers.ordering == exec::Ordering::acquire_release;
  if (t.is_cuda() && acquires && qualifiers.scope == exec::Scope::device)
    t.append(Opcode::delay, {result}, {.control = static_cast<u32>(exec::DelayKind::acquire)});
}

std::vector<Value> gather_words(Translator& t, std::span<const ptx::Operand> elements, Type type) {
  std::vector<Value> words;
  const unsigned bits = bits_of(type);
  unsigned shift = 0;
  for (const ptx::Operand& element : elements) {
    if (bits == 128) {
      for (unsigned index = 0; index < 4; ++index)
        words.push_back(t.word_of(wide_register(t, element), index));
      continue;
    }
    const Pair value = t.read(element, type);
    if (shift % 32 == 0) {
      words.push_back(value.low);
    } else {
      words.back() = t.insert(words.back(), value.low, shift % 32, bits);
    }
    if (bits == 64) words.push_back(value.high);
    shift += bits;
  }
  return words;
}

void scatter_words(Translator& t, std::span<const ptx::Operand> elements, Type type,
                   const std::vector<Value>& words, unsigned shift) {
  const unsigned bits = bits_of(type);
  for (const ptx::Operand& element : elements) {
    if (bits == 128) {
      for (unsigned index = 0; index < 4; ++index)
        t.set_word_of(wide_register(t, element), index, words[index]);
      continue;
    }
    const Value word = words[shift / 32];
    t.write(element, type,
            bits == 64        ? Pair{word, words[shift / 32 + 1]}
            : shift % 32 == 0 ? Pair{word}
                              : Pair{t.extract(word, shift % 32, bits, is_signed(type))});
    shift += bits;
  }
}

exec::AtomicKind take_atomic_kind(Statement& s, Type type, Space space) {
  using enum exec::AtomicKind;
  if (is_half(type)) {
    s.ignore({"noftz"});
    constexpr std::array kOnHalves{add_f16, min_f16, max_f16, add_bf16, min_bf16, max_bf16};
    return kOnHalves[s.take_one({"add", "min", "max"}) + (is_brain_float(type) ? 3 : 0)];
  }
  if (s.take("add"))
    return !is_float(type)                               ? add
           : type == Type::f32 && space != Space::shared ? add_float_flushed
                                                         : add_float;
  if (s.take("min")) return is_signed(type) ? min_s : min_u;
  if (s.take("max")) return is_signed(type) ? max_s : max_u;
  constexpr std::array kOthers{increment, decrement, bit_and, bit_or, bit_xor, exchange, compare_swap};
  return kOthers[s.take_one({"inc", "dec", "and", "or", "xor", "exch", "cas"})];
}

Rules memory_rules() { return kMemoryRules; }

}  // namespace warpsim::lower
