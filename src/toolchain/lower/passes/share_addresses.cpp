// Accesses whose addresses differ by a constant use one address and their own offsets. An address is seen as
// a sum of scaled terms, in arithmetic that wraps as the machine's does.
#include <algorithm>
#include <map>
#include <unordered_map>

#include "lower/analysis/definitions.hpp"
#include "lower/analysis/flow.hpp"
#include "lower/passes/lifter.hpp"
#include "lower/passes/passes.hpp"

namespace warpsim::lower {
namespace {

struct Term {
  Value low, high = kZero;
  bool is_sign_extended = false;
  auto operator<=>(const Term&) const = default;
};

struct Sum {
  std::map<Term, u64> scales;
  u64 constant = 0;

  Sum plus(const Sum& other, u64 factor = 1) const {
    Sum sum = *this;
    for (const auto& [term, scale] : other.scales) sum.scales[term] += scale * factor;
    sum.constant += other.constant * factor;
    return sum;
  }
};

class Sums {
 public:
  explicit Sums(const Definitions& definitions) : definitions_(definitions) {}

  /// `depth` bounds the recursion. A chain that is longer is usually known already, from an earlier access.
  Sum of(Pair value, bool is_wide, unsigned depth = 12) {
    constexpr std::size_t kMostTerms = 8;
    if (value.is_literal()) return {{}, value.bits()};
    auto& known = known_[is_wide ? 1 : 0];
    if (const auto found = known.find({value.low, value.high}); found != known.end()) return found->second;
    std::optional<Sum> sum;
    if (depth > 0) sum = is_wide ? split_wide(value, depth - 1) : split_word(value.low, depth - 1);
    if (!sum || sum->scales.size() > kMostTerms) sum = {{{{value.low, value.high}, 1}}};
    return known[{value.low, value.high}] = *sum;
  }

 private:
  std::optional<Sum> split_word(Value value, unsigned depth) {
    const Inst* inst = definitions_.of(value);
    if (inst == nullptr) return std::nullopt;
    const Sources& s = inst->sources;
    const auto source = [&](unsigned index) { return of({s[index]}, false, depth); };
    if (inst->opcode == Opcode::add || inst->opcode == Opcode::sub)
      return source(0).plus(source(1), inst->opcode == Opcode::add ? 1 : -1);
    if (inst->opcode == Opcode::shift_left && s[1].is_literal() && s[1].id < 32)
      return Sum().plus(source(0), u64{1} << s[1].id);
    if (inst->opcode == Opcode::mad && s[1].is_literal()) return source(2).plus(source(0), s[1].id);
    return std::nullopt;
  }

  std::optional<Sum> split_wide(Pair value, unsigned depth) {
    for (const Opcode opcode : {Opcode::add64, Opcode::sub64}) {
      if (const Inst* inst = definitions_.of(value, opcode)) {
        return of(inst->pair(0), true, depth)
            .plus(of(inst->pair(2), true, depth), opcode == Opcode::add64 ? 1 : -1);
      }
    }
    for (const bool sign : {true, false}) {
      const Inst* inst = definitions_.of(value, sign ? Opcode::mad_wide_s : Opcode::mad_wide_u);
      if (inst == nullptr || !inst->sources[1].is_literal()) continue;
      const u64 scale = sign ? static_cast<i32>(inst->sources[1].id) : i64{inst->sources[1].id};
      return of(inst->pair(2), true, depth).plus({{{{inst->sources[0], kZero, sign}, scale}}});
    }
    const Inst* low = definitions_.of(value.low, Opcode::shift_left);
    if (const Inst* sign = definitions_.of(value.high, Opcode::shift_right_s)) {
      const Value word = sign->sources[0];
      if (word == value.low && sign->sources[1].is(31)) return Sum{{{{word, kZero, true}, 1}}};
      if (is_small_shift(low) && low->sources[0] == word && sign->sources[1].is(32 - low->sources[1].id))
        return Sum{{{{word, kZero, true}, u64{1} << low->sources[1].id}}};
    }
    const Inst* high = definitions_.of(value.high, Opcode::funnel_left);
    if (!is_small_shift(low) || high == nullptr) return std::nullopt;
    if (high->sources[0] != low->sources[0] || high->sources[2] != low->sources[1]) return std::nullopt;
    return Sum().plus(of(high->pair(0), true, depth), u64{1} << low->sources[1].id);
  }

  const Definitions& definitions_;
  std::array<std::map<Term, Sum>, 2> known_;
};

struct SharedAddress {
  BlockId block = kNone;
  Pair address;
  u64 constant = 0;
};

}  // namespace

void share_addresses(Function& function) {
  const Flow flow(function);
  const Definitions definitions(function);
  Sums sums(definitions);
  Lifter lifter(flow, definitions);
  std::array<std::map<std::map<Term, u64>, SharedAddress>, 2> bases;
  for (const BlockId id : flow.order()) {
    for (Inst& inst : function.blocks[id].code) {
      if (inst.qualifiers.size == 0) continue;
      const bool is_wide = exec::address_words(inst.qualifiers.space) == 2;
      const Pair address = is_wide ? inst.pair(0) : Pair{inst.sources[0]};
      const Sum sum = sums.of(address, is_wide);
      if (sum.scales.empty()) continue;
      SharedAddress& base = bases[is_wide ? 1 : 0][sum.scales];
      const u64 distance = sum.constant - base.constant;
      const bool is_in_loop = base.block != kNone && flow.loop_of(base.block) == flow.loop_of(id);
      // NVIDIA's compiler computes it before both of two arms. In CUDA, that has been done.
      if (is_in_loop && !flow.dominates(base.block, id) && !function.program.is_cuda)
        base.block = lifter.lift(base.address, base.block, id);
      const bool is_at_hand = is_in_loop && base.block != kNone && flow.dominates(base.block, id);
      if (is_at_hand && add_offset(inst, is_wide ? static_cast<i64>(distance) : static_cast<i32>(distance))) {
        inst.sources[0] = base.address.low;
        if (is_wide) inst.sources[1] = base.address.high;
      } else {
        base = {id, address, sum.constant};
      }
    }
  }
  lifter.finish(function);
}

}  // namespace warpsim::lower
