#include "sampling/data_dependence.hpp"

#include <boost/dynamic_bitset.hpp>
#include <map>
#include <span>
#include <utility>

namespace warpsim::sampling {
namespace {

using exec::Op;
using exec::Opcode;
using exec::Slot;

/// Follows loaded values through the program, until what may hold one at each place is settled.
class Taint {
 public:
  explicit Taint(const exec::Program& program) : program_(program) {
    for (const Op& op : program.ops) {
      if (op.opcode == Opcode::branch) at_targets_[op.qualifiers.control].resize(loaded_.size());
    }
  }

  bool reaches_timing() {
    for (bool has_changed = true; std::exchange(has_changed, false);) {
      loaded_.reset();
      for (std::uint32_t pc = 0; pc < program_.ops.size(); ++pc) {
        const Op& op = program_.ops[pc];
        if (const auto joined = at_targets_.find(pc); joined != at_targets_.end()) loaded_ |= joined->second;
        if (is_loaded(op.guard) || !follow(op)) return true;
        if (op.opcode != Opcode::branch) continue;
        Places& there = at_targets_[op.qualifiers.control];
        has_changed |= !loaded_.is_subset_of(there);
        there |= loaded_;
        if (op.guard == Slot()) loaded_.reset();
      }
    }
    return false;
  }

 private:
  using Places = boost::dynamic_bitset<>;

  /// Constants, and results that nothing reads, have none.
  std::optional<std::size_t> place_of(Slot slot) const {
    if (slot.bank() == Slot::Bank::registers) return slot.index();
    if (slot.bank() == Slot::Bank::predicates && slot.index() != 0) return program_.rows + slot.index();
    return std::nullopt;
  }
  bool is_loaded(Slot slot) const {
    const auto place = place_of(slot);
    return place && loaded_[*place];
  }
  bool any_loaded(std::span<const Slot> slots) const {
    return std::ranges::any_of(slots, [this](Slot slot) { return is_loaded(slot); });
  }

  /// False if a loaded value may matter here.
  bool follow(const Op& op) {
    const auto sources = program_.sources_of(op);
    bool is_result_loaded = any_loaded(sources);
    if (op.opcode == Opcode::load || op.opcode == Opcode::store || op.opcode == Opcode::atomic) {
      if (any_loaded(sources.first(exec::address_words(op.qualifiers.space)))) return false;
      is_result_loaded = true;
    } else if (exec::is_control(op.opcode)) {
      constexpr std::array kPlain{Opcode::branch, Opcode::barrier, Opcode::meet, Opcode::exit, Opcode::trap};
      if (is_result_loaded || std::ranges::count(kPlain, op.opcode) == 0) return false;
    } else if (op.opcode != Opcode::fence && op.opcode != Opcode::filler &&
               !exec::has_trait(op.opcode, exec::kPure | exec::kExchange)) {
      return false;
    }
    for (const Slot result : program_.results_of(op)) {
      const auto place = place_of(result);
      if (place && (is_result_loaded || op.guard == Slot())) loaded_[*place] = is_result_loaded;
    }
    return true;
  }

  const exec::Program& program_;
  Places loaded_{program_.rows + program_.predicates};
  std::map<std::uint32_t, Places> at_targets_;
};

}  // namespace

bool depends_on_data(const exec::Program& program) { return Taint(program).reaches_timing(); }

}  // namespace warpsim::sampling
