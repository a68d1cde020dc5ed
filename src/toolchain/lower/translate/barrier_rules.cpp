// Barriers of warps, groups and clusters, and the addresses of a cluster's shared memory.
#include "exec/cluster.hpp"
#include "lower/translate/rules.hpp"

namespace warpsim::lower {
namespace {

using exec::BarrierKind;

Qualifiers barrier_of(BarrierKind kind) { return {.control = static_cast<u32>(kind)}; }

void translate_cluster_barrier(Translator& t, Statement& s) {
  t.function().program.has_cluster_barrier = true;
  s.ignore({"acquire", "release"});
  if (s.take("wait")) {
    t.append(Opcode::barrier, {}, barrier_of(BarrierKind::cluster_wait));
    return acquire_after(t, {.ordering = exec::Ordering::acquire});
  }
  s.take_one({"arrive"});
  // The GPU has no fence that reaches a cluster and no further.
  if (!s.take("relaxed")) t.append(Opcode::fence, {}, {.scope = exec::Scope::device});
  t.append(Opcode::barrier, {}, barrier_of(BarrierKind::cluster_arrive));
}

/// Its number, and how many take part: the operands from `first` up to `end`.
Sources read_barrier(Translator& t, Statement& s, std::size_t first, std::size_t end) {
  const Sources sources{t.read_word(s[first]), end - first == 2 ? t.read_word(s[first + 1]) : kZero};
  if (sources[0].is_literal() && sources[0].id >= exec::kNamedBarriers)
    s.fail("a barrier's number is 0 to 15");
  if (sources[1].is_literal() && sources[1].id % exec::kWarpSize != 0)
    s.fail("a barrier is for a multiple of 32 work-items");
  return sources;
}

void translate_bar_red(Translator& t, Statement& s) {
  constexpr std::array kKinds{BarrierKind::count, BarrierKind::all, BarrierKind::any};
  const BarrierKind kind = kKinds[s.take_one({"popc", "and", "or"})];
  s.take_one({kind == BarrierKind::count ? "u32" : "pred"});
  Sources sources = read_barrier(t, s, 1, s.operand_count() - 1);
  sources.push_back(t.read_predicate(s[s.operand_count() - 1]));
  const bool counts = kind == BarrierKind::count;
  const Value result = counts ? t.word(Opcode::barrier, sources, barrier_of(kind))
                              : t.predicate(Opcode::barrier, sources, barrier_of(kind));
  counts ? t.write(s[0], Type::u32, {result}) : t.write_predicate(s[0], result);
}

void translate_bar(Translator& t, Statement& s) {
  s.ignore({"cta", "aligned"});
  if (s.take("cluster")) return translate_cluster_barrier(t, s);
  if (s.take("red")) return translate_bar_red(t, s);
  const bool waits = s.take_one({"arrive", "sync"}) == 1;
  if (s.take("warp")) {
    t.append(Opcode::fence, {t.read_word(s[0])}, {.scope = exec::Scope::group, .waits_for_members = true});
    return;
  }
  Sources sources = read_barrier(t, s, 0, s.operand_count());
  if (waits && sources[0].is(0) && sources[1].is(0)) sources.clear();
  t.append(Opcode::barrier, sources, barrier_of(waits ? BarrierKind::sync : BarrierKind::arrive));
}

void translate_mapa(Translator& t, Statement& s) {
  t.function().program.maps_addresses = true;
  s.ignore({"shared::cluster"});
  const Type type = s.take_type();
  Pair address = t.read(s[1], type);
  const Value mark = t.word(Opcode::add, {t.read_word(s[2]), Value::literal(1)});
  address.low = t.insert(address.low, mark, exec::kRankShift, 8);
  t.write(s[0], type, address);
}

void translate_getctarank(Translator& t, Statement& s) {
  s.ignore({"shared::cluster"});
  t.write(s[0], Type::u32, {rank_in(t, t.read(s[1], s.take_type()).low)});
}

constexpr std::array kBarrierRules{Rule{"bar", translate_bar}, Rule{"barrier", translate_bar},
                                   Rule{"mapa", translate_mapa}, Rule{"getctarank", translate_getctarank}};

}  // namespace

Value rank_in(Translator& t, Value address) {
  const Value mark = t.extract(address, exec::kRankShift, 8, false);
  return t.word(Opcode::select,
                {t.special(exec::Special::rank), t.word(Opcode::sub, {mark, Value::literal(1)}),
                 t.compare(Opcode::compare_u32, mark, kZero, exec::kEqual)});
}

Rules barrier_rules() { return kBarrierRules; }

}  // namespace warpsim::lower
