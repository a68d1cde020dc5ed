// Exchanges between a warp's lanes.
#include "lower/translate/rules.hpp"

namespace warpsim::lower {
namespace {

/// The lanes that take part, which are the last operand of an instruction with .sync. Without it, they are
/// those that happen to be there.
struct Members {
  Members(Translator& t, Statement& s, std::size_t index)
      : are_named(s.take("sync")),
        mask(are_named ? t.read_word(s[index]) : Value::literal(exec::kAllLanes)) {}

  Qualifiers qualifiers(u32 control = 0) const {
    return {.control = control, .waits_for_members = are_named};
  }

  bool are_named;
  Value mask;
};

/// `d` or `d|p`.
void write_with_predicate(Translator& t, const ptx::Operand& to, Value value, Value predicate) {
  const bool has_predicate = to.kind == ptx::Operand::Kind::pair;
  t.write(has_predicate ? to.parts[0] : to, Type::b32, {value});
  if (has_predicate) t.write_predicate(to.parts[1], predicate);
}

void translate_shfl(Translator& t, Statement& s) {
  const Members members(t, s, 4);
  s.take_one({"b32"});
  const Sources sources{t.read_word(s[1]), t.read_word(s[2]), t.read_word(s[3]), members.mask};
  const Pair result =
      t.wide(Opcode::shuffle, sources, members.qualifiers(s.take_one({"up", "down", "bfly", "idx"})));
  t.function().is_predicate[result.high.id] = true;
  write_with_predicate(t, s[0], result.low, result.high);
}

void translate_vote(Translator& t, Statement& s) {
  const Members members(t, s, 2);
  const Sources sources{t.read_predicate(s[1]), members.mask};
  if (s.take("ballot")) {
    s.take_one({"b32"});
    return t.write(s[0], Type::b32, {t.word(Opcode::ballot, sources, members.qualifiers())});
  }
  s.take_one({"pred"});
  t.write_predicate(
      s[0], t.predicate(Opcode::vote, sources, members.qualifiers(s.take_one({"all", "any", "uni"}))));
}

void translate_activemask(Translator& t, Statement& s) {
  s.take_one({"b32"});
  t.write(s[0], Type::b32, {t.word(Opcode::ballot, {kTrue, Value::literal(exec::kAllLanes)})});
}

/// The lowest lane is elected.
void translate_elect(Translator& t, Statement& s) {
  const Members members(t, s, 1);
  const Value present = t.word(Opcode::ballot, {kTrue, members.mask}, members.qualifiers());
  const Value leader = t.word(Opcode::leading_zeros, {t.word(Opcode::reverse_bits, {present})});
  const Value below = t.word(Opcode::bit_and, {present, t.special(exec::Special::lanes_below)});
  write_with_predicate(t, s[0], leader, t.compare(Opcode::compare_u32, below, kZero, exec::kEqual));
}

void translate_match(Translator& t, Statement& s) {
  const Members members(t, s, 2);
  const Pair value = t.read(s[1], s.take_one({"b32", "b64"}) == 0 ? Type::b32 : Type::b64);
  const unsigned wants_all = s.take_one({"any", "all"});
  const Value same =
      t.word(Opcode::match, {value.low, value.high, members.mask}, members.qualifiers(wants_all));
  if (wants_all == 0) return t.write(s[0], Type::b32, {same});
  const Value all =
      t.compare(Opcode::compare_u32, same,
                t.word(Opcode::ballot, {kTrue, members.mask}, members.qualifiers()), exec::kEqual);
  write_with_predicate(t, s[0], t.word(Opcode::select, {same, kZero, all}), all);
}

void translate_redux(Translator& t, Statement& s) {
  const Type type = s.take_type();
  const exec::AtomicKind kind = take_atomic_kind(s, type, Space::shared);
  const Members members(t, s, 2);
  const Sources sources{t.read_word(s[1]), members.mask};
  t.write(s[0], type, {t.word(Opcode::reduce, sources, members.qualifiers(static_cast<u32>(kind)))});
}

constexpr std::array kWarpRules{
    Rule{"match", translate_match}, Rule{"redux", translate_redux},           Rule{"shfl", translate_shfl},
    Rule{"vote", translate_vote},   Rule{"activemask", translate_activemask}, Rule{"elect", translate_elect}};

}  // namespace

Rules warp_rules() { return kWarpRules; }

}  // namespace warpsim::lower
