// Exchanges between a warp's lanes.
#include "lower/translate/rules.hpp"

namespace warpsim::lower {
namespace {

void translate_shfl(Translator& t, Statement& s) {
  s.ignore({"sync"});
  s.take_one({"b32"});
  const Sources sources{t.read_word(s[1]), t.read_word(s[2]), t.read_word(s[3])};
  const Pair result =
      t.wide(Opcode::shuffle, sources, {.control = s.take_one({"up", "down", "bfly", "idx"})});
  t.function().is_predicate[result.high.id] = true;
  const bool has_predicate = s[0].kind == ptx::Operand::Kind::pair;
  t.write(has_predicate ? s[0].parts[0] : s[0], Type::b32, {result.low});
  if (has_predicate) t.write_predicate(s[0].parts[1], result.high);
}

void translate_vote(Translator& t, Statement& s) {
  const Sources sources{t.read_predicate(s[1]),
                        s.take("sync") ? t.read_word(s[2]) : Value::literal(exec::kAllLanes)};
  if (s.take("ballot")) {
    s.take_one({"b32"});
    return t.write(s[0], Type::b32, {t.word(Opcode::ballot, sources)});
  }
  s.take_one({"pred"});
  t.write_predicate(s[0], t.predicate(Opcode::vote, sources, {.control = s.take_one({"all", "any", "uni"})}));
}

void translate_activemask(Translator& t, Statement& s) {
  s.take_one({"b32"});
  t.write(s[0], Type::b32, {t.word(Opcode::ballot, {kTrue, Value::literal(exec::kAllLanes)})});
}

constexpr std::array kWarpRules{Rule{"shfl", translate_shfl}, Rule{"vote", translate_vote},
                                Rule{"activemask", translate_activemask}};

}  // namespace

Rules warp_rules() { return kWarpRules; }

}  // namespace warpsim::lower
