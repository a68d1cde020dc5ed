#include "lower/passes/identities.hpp"

#include <algorithm>

#include "lower/passes/folding.hpp"

namespace warpsim::lower {
namespace {

class Reducer {
 public:
  Reducer(Inst& inst, const Definitions& definitions, const Function& function)
      : inst_(inst), s_(inst.sources), definitions_(definitions), function_(function) {}

  ResultValues run() {
    if (is_copy(inst_)) return {s_[0]};
    if (is_foldable(inst_)) return evaluate(inst_, function_);
    switch (inst_.opcode) {
      case Opcode::add: return sum();
      case Opcode::add64: return sum64();
      case Opcode::sub:
        return s_[1].is_literal() ? become(Opcode::add, {s_[0], Value::literal(-s_[1].id)}) : none();
      case Opcode::sub64: return difference64();
      case Opcode::mad: return product();
      case Opcode::bit_and:
      case Opcode::bit_or:
      case Opcode::bit_xor: return logic();
      case Opcode::shift_left:
      case Opcode::shift_right_u:
      case Opcode::shift_right_s: return shift();
      case Opcode::funnel_left:
      case Opcode::funnel_right: return funnel();
      case Opcode::sign_extend: return extension();
      case Opcode::permute: return permutation();
      case Opcode::f32_to_s32:
      case Opcode::f32_to_u32: return truncation();
      case Opcode::compare_u32:
      case Opcode::compare_s32: return comparison();
      case Opcode::select: return selection();
      case Opcode::compare_u64:
      case Opcode::compare_s64: return comparison64();
      case Opcode::load: narrow_space(); return parameter();
      case Opcode::store: narrow_space(); return none();
      default: return none();
    }
  }

 private:
  static ResultValues none() { return {}; }

  ResultValues become(Opcode opcode, const Sources& sources, bool keep_details = false) {
    inst_.opcode = opcode;
    s_ = sources;
    if (!keep_details) inst_.qualifiers = {};
    return run();
  }

  void put_constant_second() {
    if (s_[0].is_literal() || (!s_[0].is_reg() && s_[1].is_reg())) std::swap(s_[0], s_[1]);
  }

  /// Whether the value is already the extension of its low `bits`.
  bool fits(Value value, unsigned bits, bool is_signed) const {
    if (const Inst* load = definitions_.of(value, Opcode::load)) {
      const unsigned loaded = load->qualifiers.size * 8;
      return load->qualifiers.is_signed ? is_signed && loaded <= bits : loaded + is_signed <= bits;
    }
    if (const Inst* mask = definitions_.of(value, Opcode::bit_and)) {
      return mask->sources[1].is_literal() && std::bit_width(mask->sources[1].id) + is_signed <= bits;
    }
    if (const Inst* shift = definitions_.of(value, Opcode::shift_right_u)) {
      return shift->sources[1].is_literal() && u64{shift->sources[1].id} + bits >= 32U + is_signed;
    }
    if (const Inst* bytes = definitions_.of(value, Opcode::permute)) {
      const unsigned used = (bits - is_signed) / 8;
      return bytes->sources[1].is(0) && bytes->sources[2].is_literal() &&
             (~bytes->sources[2].id & 0x4444) >> 4 * used == 0;
    }
    if (const Inst* choice = definitions_.of(value, Opcode::select)) {
      const Pair both = choice->pair(0);
      return both.is_literal() && std::bit_width(both.low.id | both.high.id) + is_signed <= bits;
    }
    const Inst* extension = definitions_.of(value, Opcode::sign_extend);
    return extension != nullptr && is_signed && extension->qualifiers.control <= bits;
  }

  /// Whether the mask is a run of low bits, and the value has no others.
  bool fits_mask(Value value, u32 mask) const {
    return std::has_single_bit(mask + 1) && fits(value, std::bit_width(mask), false);
  }

  /// Whether `low` has only the bits that a shift has cleared in `high`. Their sum is one instruction with
  /// it.
  bool fills_gap(Value high, Value low) const {
    const Inst* shift = definitions_.of(high, Opcode::shift_left);
    const Inst* mask = definitions_.of(low, Opcode::bit_and);
    // A mask that nothing else needs would be part of the logic.
    return is_small_shift(shift) && fits(low, shift->sources[1].id, false) &&
           (mask == nullptr || definitions_.uses(low.id) > 1 ||
            definitions_.block_of(low) != definitions_.block_of(high));
  }

  ResultValues sum() {
    put_constant_second();
    if (s_[1].is(0)) return {s_[0]};
    const Inst* inner = definitions_.of(s_[0], Opcode::add);
    if (inner == nullptr || !s_[1].is_literal() || !inner->sources[1].is_literal()) return none();
    return become(Opcode::add, {inner->sources[0], Value::literal(inner->sources[1].id + s_[1].id)});
  }

  ResultValues add_constant64(Pair base, u64 amount) {
    const Pair constant = Pair::literal(amount);
    return become(Opcode::add64, {base.low, base.high, constant.low, constant.high});
  }

  ResultValues sum64() {
    if (inst_.pair(0).is_literal()) s_ = {s_[2], s_[3], s_[0], s_[1]};
    if (inst_.pair(2) == Pair{}) return {s_[0], s_[1]};
    const Inst* inner = definitions_.of(inst_.pair(0), Opcode::add64);
    if (inner == nullptr || !inst_.pair(2).is_literal() || !inner->pair(2).is_literal()) return none();
    return add_constant64(inner->pair(0), inner->pair(2).bits() + inst_.pair(2).bits());
  }

  ResultValues difference64() {
    return inst_.pair(2).is_literal() ? add_constant64(inst_.pair(0), -inst_.pair(2).bits()) : none();
  }

  ResultValues product() {
    put_constant_second();
    if (s_[1].is(0)) return {s_[2]};
    if (s_[1].is(1)) return become(Opcode::add, {s_[0], s_[2]});
    if (!s_[1].is_literal() || !std::has_single_bit(s_[1].id) || !s_[2].is(0)) return none();
    return become(Opcode::shift_left, {s_[0], Value::literal(std::countr_zero(s_[1].id))});
  }

  ResultValues logic() {
    put_constant_second();
    if (inst_.opcode == Opcode::bit_or && (fills_gap(s_[0], s_[1]) || fills_gap(s_[1], s_[0])))
      return become(Opcode::add, {s_[0], s_[1]});
    if (!s_[1].is_literal()) return none();
    const u32 mask = s_[1].id;
    if (inst_.opcode != Opcode::bit_and) return mask == 0 ? ResultValues{s_[0]} : none();
    if (mask == 0) return {kZero};
    const bool keeps_all = mask == ~0U || fits_mask(s_[0], mask);
    return keeps_all ? ResultValues{s_[0]} : none();
  }

  ResultValues shift() {
    if (s_[0].is(0) || s_[1].is(0)) return {s_[0]};
    if (!s_[1].is_literal()) return none();
    if (s_[1].id >= 32 && inst_.opcode != Opcode::shift_right_s) return {kZero};
    const Inst* inner = definitions_.of(s_[0], inst_.opcode);
    if (inner == nullptr || !inner->sources[1].is_literal()) return none();
    const u64 limit = inst_.opcode == Opcode::shift_right_s ? 31 : 32;
    return become(inst_.opcode,
                  {inner->sources[0], Value::literal(std::min(u64{inner->sources[1].id} + s_[1].id, limit))});
  }

  ResultValues funnel() {
    if (!s_[2].is_literal()) return none();
    const u32 count = std::min(s_[2].id & inst_.qualifiers.control, 32U);
    const u32 right = inst_.opcode == Opcode::funnel_right ? count : 32 - count;
    if (right == 0 || right == 32) return {s_[right / 32]};
    if (s_[0].is(0)) return become(Opcode::shift_left, {s_[1], Value::literal(32 - right)});
    if (s_[1].is(0)) return become(Opcode::shift_right_u, {s_[0], Value::literal(right)});
    const Inst* sign = definitions_.of(s_[1], Opcode::shift_right_s);
    if (sign == nullptr || sign->sources[0] != s_[0] || !sign->sources[1].is(31)) return none();
    return become(Opcode::shift_right_s, {s_[0], Value::literal(right)});
  }

  /// The value without a mask that keeps all these bits anyway.
  Value unmasked(Value value, u32 bits) const {
    const Inst* mask = definitions_.of(value, Opcode::bit_and);
    const bool is_idle =
        mask != nullptr && mask->sources[1].is_literal() && (bits & ~mask->sources[1].id) == 0;
    return is_idle ? mask->sources[0] : value;
  }

  ResultValues extension() {
    const u32 bits = inst_.qualifiers.control;
    if (fits(s_[0], bits, true)) return {s_[0]};
    s_[0] = unmasked(s_[0], ~0U >> (32 - bits));
    const Inst* shift = definitions_.of(s_[0], Opcode::shift_right_u);
    if (shift != nullptr && shift->sources[1].is(32 - bits))
      return become(Opcode::shift_right_s, shift->sources);
    const Inst* bytes = definitions_.of(s_[0], Opcode::permute);
    if (bytes == nullptr || bits != 8 || !bytes->sources[2].is_literal()) return none();
    const u32 signed_byte = (bytes->sources[2].id & 15) * 0x1111 | 0x8880;
    return become(Opcode::permute, {bytes->sources[0], bytes->sources[1], Value::literal(signed_byte)});
  }

  ResultValues permutation() {
    if (!s_[2].is_literal()) return none();
    u64 read = 0;
    for (unsigned byte = 0; byte < 4; ++byte) read |= u64{0xff} << (s_[2].id >> 4 * byte & 7) * 8;
    s_[0] = unmasked(s_[0], read);
    s_[1] = unmasked(s_[1], read >> 32);
    return none();
  }

  /// A conversion does its own rounding.
  ResultValues truncation() {
    const Inst* whole = definitions_.of(s_[0], Opcode::round_f32);
    if (whole == nullptr || s_[0] != Value::reg(s_[0].id)) return none();
    inst_.qualifiers = whole->qualifiers;
    s_ = whole->sources;
    return none();
  }

  /// A test of a number that was made of a predicate.
  ResultValues comparison() {
    const Inst* choice = definitions_.of(s_[0], Opcode::select);
    if (choice == nullptr || !choice->pair(0).is_literal() || !s_[1].is_literal()) return none();
    if (s_[2] != kTrue || inst_.qualifiers.combine != exec::Combine::both) return none();
    const auto outcome = [&](unsigned side) {
      Inst test = inst_;
      test.sources[0] = choice->sources[side];
      return evaluate(test, function_)[0];
    };
    const Value first = outcome(0);
    return {first == outcome(1) ? first : first == kTrue ? choice->sources[2] : !choice->sources[2]};
  }

  ResultValues comparison64() {
    const u32 relations = inst_.qualifiers.control;
    const bool tests_sign = ((relations & exec::kEqual) != 0) == ((relations & exec::kGreater) != 0);
    if (inst_.opcode == Opcode::compare_s64 && inst_.pair(2) == Pair{} && tests_sign)
      return become(Opcode::compare_s32, {s_[1], kZero, s_[4]}, true);
    if (s_[0].is(0) && s_[2].is(0)) {
      const Opcode narrow = inst_.opcode == Opcode::compare_s64 ? Opcode::compare_s32 : Opcode::compare_u32;
      return become(narrow, {s_[1], s_[3], s_[4]}, true);
    }
    if (!s_[1].is(0) || !s_[3].is(0)) return none();
    inst_.recipe = "AA";  // ptxas compares the zeros too.
    return become(Opcode::compare_u32, {s_[0], s_[2], s_[4]}, true);
  }

  ResultValues selection() {
    if (s_[0] != s_[1] && s_[2].is_reg()) return none();
    return {s_[s_[2].negated ? 1 : 0]};
  }

  /// A generic address that is known to be on the stack.
  void narrow_space() {
    if (inst_.qualifiers.space != Space::generic || !s_[1].is(exec::kStackWindow)) return;
    inst_.qualifiers.space = Space::stack;
    s_.erase(s_.begin() + 1);
  }

  /// A kernel's parameter that is read through its address.
  ResultValues parameter() {
    const Qualifiers& qualifiers = inst_.qualifiers;
    if (qualifiers.space != Space::constant || !inst_.pair(0).is_literal() || qualifiers.size < 4)
      return none();
    const u64 offset = inst_.pair(0).bits() + qualifiers.offset - exec::kLaunchWordsAddress;
    if (offset % 4 != 0 || offset / 4 + qualifiers.words() > function_.program.launch_words) return none();
    ResultValues words;
    for (unsigned i = 0; i < qualifiers.words(); ++i) words.push_back(Value::launch_word(offset / 4 + i));
    return words;
  }

  Inst& inst_;
  Sources& s_;
  const Definitions& definitions_;
  const Function& function_;
};

}  // namespace

ResultValues reduce(Inst& inst, const Definitions& definitions, const Function& function) {
  return Reducer(inst, definitions, function).run();
}

}  // namespace warpsim::lower
