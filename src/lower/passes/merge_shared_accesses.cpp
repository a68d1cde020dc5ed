#include <algorithm>
#include <map>

#include "lower/passes/passes.hpp"

namespace warpsim::lower {
namespace {

/// For each register, its remainder modulo 16 as far as it is known: how many low bits, and their value.
class LowBits {
 public:
  struct Known {
    u32 count = 0, value = 0;
    bool operator==(const Known&) const = default;
  };

  explicit LowBits(const Function& function) : known_(function.register_count()) {
    for (bool changed = true; changed;) {
      changed = false;
      for (const Block& block : function.blocks) {
        for (const Phi& phi : block.phis) {
          for (const auto& input : phi.inputs) {
            if (!input.second.is_reg() || known_[input.second.id])
              changed |= meet(phi.result, of(input.second));
          }
        }
        for (const Inst& inst : block.code) {
          for (const Reg result : inst.results)
            changed |= meet(result, result == inst.results[0] ? of(inst) : Known{});
        }
      }
    }
  }

  Known of(Value value) const {
    if (value.is_literal()) return cut(kBits, value.id);
    return value.is_reg() ? known_[value.id].value_or(Known{}) : Known{};
  }

 private:
  static constexpr u32 kBits = 4;

  static Known cut(u32 count, u32 value) {
    return {std::min(count, kBits), value % (1U << std::min(count, kBits))};
  }
  static u32 zeros(Known a) { return std::min<u32>(a.count, std::countr_zero(a.value)); }
  static Known sum(Known a, Known b) { return cut(std::min(a.count, b.count), a.value + b.value); }
  static Known shifted(Known a, u32 by) {
    return cut(a.count + std::min(by, kBits), a.value << std::min(by, kBits));
  }

  Known of(const Inst& inst) const {
    const auto source = [&](unsigned index) { return of(inst.sources[index]); };
    switch (inst.opcode) {
      case Opcode::add: return sum(source(0), source(1));
      case Opcode::add64: return sum(source(0), source(2));
      case Opcode::add3:
        return inst.details.control == 0 ? sum(sum(source(0), source(1)), source(2)) : Known{};
      case Opcode::shift_add: return sum(shifted(source(0), inst.details.control), source(1));
      case Opcode::shift_left:
        return inst.sources[1].is_literal() ? shifted(source(0), inst.sources[1].id) : Known{};
      case Opcode::mad: return sum(cut(zeros(source(0)) + zeros(source(1)), 0), source(2));
      case Opcode::bit_and: return cut(std::max(zeros(source(0)), zeros(source(1))), 0);
      case Opcode::bit_or:
        return cut(std::min(source(0).count, source(1).count), source(0).value | source(1).value);
      default: return {};
    }
  }

  bool meet(Reg reg, Known next) {
    if (const auto& before = known_[reg]) {
      next = cut(std::min({before->count, next.count,
                           static_cast<u32>(std::countr_zero(before->value ^ next.value))}),
                 next.value);
    }
    return std::exchange(known_[reg], next) != next;
  }

  std::vector<std::optional<Known>> known_;
};

/// Loads with no store between them, or stores with nothing between them that could see their order. By base,
/// then by offset.
using AccessRun = std::map<std::pair<Value, i64>, Inst*>;

/// Joins pairs of `size` bytes. The earlier load or the later store takes over, and the other is left with no
/// size.
void merge_pairs(AccessRun& run, const LowBits& low_bits, u32 size) {
  for (auto& [place, first] : run) {
    const auto [base, offset] = place;
    const auto known = low_bits.of(base);
    const auto next = run.find({base, offset + size});
    if (next == run.end() || first->details.size != size || next->second->details.size != size) continue;
    if ((1U << known.count) < 2 * size || (known.value + offset) % (2 * size) != 0) continue;
    Inst*& second = next->second;
    Inst merged = *first;
    merged.results.insert(merged.results.end(), second->results.begin(), second->results.end());
    merged.sources.insert(merged.sources.end(), second->sources.begin() + 1, second->sources.end());
    merged.details.size = 2 * size;
    if ((second < first) == (merged.opcode == Opcode::load)) std::swap(first, second);
    *first = merged;
    second->details.size = 0;
  }
}

/// A store joins only stores of its size from its base, to other places.
bool continues_stores(const AccessRun& run, const Inst& store) {
  const Inst& first = *run.begin()->second;
  return first.sources[0] == store.sources[0] && first.details.size == store.details.size &&
         !run.contains({store.sources[0], store.details.offset});
}

/// Whether it matters if an access of shared memory comes before or after it.
bool orders_shared_memory(const Inst& inst) {
  const Space space = inst.details.space;
  if (inst.details.size == 0 || inst.details.is_volatile) return has_effect(inst);
  return space == Space::shared || space == Space::generic;
}

}  // namespace

void merge_shared_accesses(Function& function) {
  const LowBits low_bits(function);
  for (Block& block : function.blocks) {
    AccessRun run;
    Opcode kind = Opcode::load;
    const auto finish_run = [&] {
      merge_pairs(run, low_bits, 4);
      merge_pairs(run, low_bits, 8);
      run.clear();
    };
    for (Inst& inst : block.code) {
      if (!orders_shared_memory(inst)) continue;
      const bool can_merge = inst.details.space == Space::shared && inst.details.size >= 4 &&
                             !inst.details.is_volatile && inst.opcode != Opcode::atomic;
      if (!run.empty() && (inst.opcode != kind || inst.details.is_volatile ||
                           (kind == Opcode::store && !(can_merge && continues_stores(run, inst)))))
        finish_run();
      kind = inst.opcode;
      if (can_merge) run.try_emplace({inst.sources[0], inst.details.offset}, &inst);
    }
    finish_run();
    std::erase_if(block.code, [](const Inst& inst) {
      return (inst.opcode == Opcode::load || inst.opcode == Opcode::store) && inst.details.size == 0;
    });
  }
}

}  // namespace warpsim::lower
