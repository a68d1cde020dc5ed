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

/// Loads with nothing between them that could write shared memory, by base, then by offset.
using LoadRun = std::map<std::pair<Value, i64>, Inst*>;

/// Joins pairs of loads of `size` bytes. The earlier of each pair takes over, and the other is left with no
/// result.
void merge_pairs(LoadRun& run, const LowBits& low_bits, u32 size) {
  for (auto& [place, first] : run) {
    const auto [base, offset] = place;
    const auto known = low_bits.of(base);
    const auto next = run.find({base, offset + size});
    if (next == run.end() || first->results.size() * 4 != size || next->second->results.size() * 4 != size)
      continue;
    if ((1U << known.count) < 2 * size || (known.value + offset) % (2 * size) != 0) continue;
    Inst merged = *first;
    merged.results.insert(merged.results.end(), next->second->results.begin(), next->second->results.end());
    merged.details.size = 2 * size;
    if (next->second < first) std::swap(first, next->second);
    *first = merged;
    next->second->results.clear();
  }
}

}  // namespace

void merge_shared_loads(Function& function) {
  const LowBits low_bits(function);
  for (Block& block : function.blocks) {
    LoadRun run;
    const auto finish_run = [&] {
      merge_pairs(run, low_bits, 4);
      merge_pairs(run, low_bits, 8);
      run.clear();
    };
    for (Inst& inst : block.code) {
      if (has_effect(inst)) {
        finish_run();
      } else if (inst.opcode == Opcode::load && inst.details.space == Space::shared &&
                 inst.details.size >= 4) {
        run.try_emplace({inst.sources[0], inst.details.offset}, &inst);
      }
    }
    finish_run();
    std::erase_if(block.code,
                  [](const Inst& inst) { return inst.opcode == Opcode::load && inst.results.empty(); });
  }
}

}  // namespace warpsim::lower
