#include "lower/passes/dependences.hpp"

#include <algorithm>
#include <optional>
#include <unordered_map>

namespace warpsim::lower {
namespace {

/// A guard is read so much earlier than an operand.
constexpr u32 kGuardDelay = 9;
/// The block ends with its branch, but other results may still be on their way then.
constexpr u32 kBranchLead = 4;

/// What a compiler assumes, rather than what the timing model is configured with.
u32 expected_latency(Unit unit) {
  switch (unit) {
    case Unit::special:
    case Unit::convert64:
    case Unit::system:
    case Unit::tensor:
    case Unit::memory: return 20;
    case Unit::guard: return 4 + kGuardDelay;
    case Unit::fp64: return 8;
    default: return 4;
  }
}

u32 expected_latency(const Inst& inst) {
  // Private memory is expected to be in L1.
  if (is_slow_load(inst) && inst.qualifiers.space != Space::stack) return 300;
  u32 latency = 0;
  const Recipe recipe = inst.issued();
  for (std::size_t at = 0; at < recipe.size(); ++at)
    latency += recipe[at].waits ? expected_latency(recipe[at].unit) : 1;
  return latency;
}

/// Something that operations read and write: a register, or all of one kind of memory.
struct Resource {
  u32 writer = kNone;
  std::vector<u32> readers;
};

/// An address without its offset: each word, and the operation that last wrote it.
using Base = std::array<std::pair<Value, u32>, 2>;

constexpr std::size_t kMostStoresPassed = 32;

struct Memory {
  Resource whole;
  /// The latest stores, if they share a base. A load from that base passes those that it doesn't overlap.
  std::vector<u32> stores;
  std::optional<Base> base;
  u32 writer_before = kNone;
};

bool is_whole_exchange(const Inst& inst) {
  return has_trait(inst.opcode, exec::kExchange) && inst.qualifiers.waits_for_members &&
         inst.guard == kTrue && inst.sources.back().is(exec::kAllLanes);
}

class GraphBuilder {
 public:
  GraphBuilder(const std::vector<Inst>& code, bool frees_exchanges)
      : code_(code), frees_exchanges_(frees_exchanges), graph_(code.size()) {}

  std::vector<Dependences> run(Value condition) {
    for (index_ = 0; index_ < code_.size(); ++index_) {
      const Inst& inst = code_[index_];
      inst.each_read([&](Reg reg) { read(registers_[reg], true); });
      if (const u32 test = inst.guard.is_reg() ? registers_[inst.guard.id].writer : kNone; test != kNone)
        depend_on(test, expected_latency(code_[test]) + kGuardDelay);
      for (const Reg result : inst.results) write(registers_[result]);
      order_memory(inst);
      // Nothing crosses a reading of the clock, a meeting point or a branch.
      if (inst.opcode == Opcode::clock || inst.opcode == Opcode::filler ||
          inst.opcode == Opcode::wait_for_products || has_branch_inside(inst)) {
        write(everything_);
      } else if (inst.opcode == Opcode::barrier) {
        // What follows a barrier may start before it, but only arithmetic is put off until after it.
        for (; settled_ < index_; ++settled_) {
          if (!is_pure(code_[settled_])) depend_on(settled_, 1);
        }
        read(everything_, false);
      } else {
        read(everything_, false);
      }
    }
    const u32 decider = condition.is_reg() ? registers_[condition.id].writer : kNone;
    for (u32 index = code_.size(); index-- > 0;) {
      Dependences& node = graph_[index];
      node.feeds_slow_load = is_slow_load(code_[index]);
      node.chain = code_[index].results.empty() ? 1 : expected_latency(code_[index]);
      if (index == decider) node.chain += kGuardDelay + kBranchLead;
      for (const auto& [successor, delay] : node.successors) {
        node.chain = std::max(node.chain, delay + graph_[successor].chain);
        node.feeds_slow_load |= delay > 1 && graph_[successor].feeds_slow_load;
      }
    }
    return std::move(graph_);
  }

 private:
  void depend_on(u32 earlier, u32 delay) {
    if (earlier == kNone || earlier == index_) return;
    graph_[earlier].successors.push_back({index_, delay});
    ++graph_[index_].predecessors;
    graph_[index_].follows_load |=
        delay > 1 && (graph_[earlier].follows_load || is_slow_load(code_[earlier]));
  }

  void read(Resource& resource, bool needs_result) {
    depend_on(resource.writer,
              needs_result && resource.writer != kNone ? expected_latency(code_[resource.writer]) : 1);
    resource.readers.push_back(index_);
  }

  void write(Resource& resource) {
    depend_on(resource.writer, 1);
    for (const u32 reader : resource.readers) depend_on(reader, 1);
    resource = {index_, {}};
  }

  void order_memory(const Inst& inst) {
    if (is_pure(inst) || inst.qualifiers.is_invariant) return;
    if (has_trait(inst.opcode, exec::kNoEffect) && inst.qualifiers.size == 0) return;
    if (is_whole_exchange(inst) && std::exchange(is_together_, frees_exchanges_)) return read(warp_, false);
    const bool is_access = inst.qualifiers.size != 0 && inst.qualifiers.space != Space::generic &&
                           !inst.qualifiers.is_coherent() && inst.opcode != Opcode::copy_async;
    if (!is_access) write(warp_);
    for (const Space space : {Space::global, Space::shared, Space::stack}) {
      if (is_access && space != inst.qualifiers.space) continue;
      if (inst.opcode == Opcode::image_read && space != Space::global) continue;
      Memory& memory = memories_[static_cast<unsigned>(space)];
      // In shared memory a load passes no store: programs rely on lanes running in lockstep there.
      const bool is_comparable = is_access && space != Space::shared && inst.opcode != Opcode::atomic;
      const std::optional<Base> base = is_comparable ? std::optional(base_of(inst)) : std::nullopt;
      if (!has_effect(inst)) {
        depend_on(base && base == memory.base ? last_overlapping(memory, inst) : memory.whole.writer, 1);
        memory.whole.readers.push_back(index_);
        continue;
      }
      if (!base || base != memory.base || memory.stores.size() == kMostStoresPassed) {
        memory.base = base;
        memory.stores.clear();
        memory.writer_before = memory.whole.writer;
      }
      memory.stores.push_back(index_);
      write(memory.whole);
    }
  }

  Base base_of(const Inst& access) {
    Base base{};
    for (unsigned i = 0; i < exec::address_words(access.qualifiers.space); ++i) {
      const Value word = access.sources[i];
      base[i] = {word, word.is_reg() ? registers_[word.id].writer : kNone};
      // The access may have replaced its own address.
      if (base[i].second == index_) base[i].first = kTrue;
    }
    return base;
  }

  u32 last_overlapping(const Memory& memory, const Inst& load) const {
    const auto found = std::find_if(memory.stores.rbegin(), memory.stores.rend(), [&](u32 index) {
      const i64 distance = i64{code_[index].qualifiers.offset} - load.qualifiers.offset;
      return distance < load.qualifiers.size && -distance < code_[index].qualifiers.size;
    });
    return found == memory.stores.rend() ? memory.writer_before : *found;
  }

  const std::vector<Inst>& code_;
  bool frees_exchanges_;
  std::vector<Dependences> graph_;
  u32 index_ = 0;
  u32 settled_ = 0;  ///< The last barrier.
  std::unordered_map<Reg, Resource> registers_;
  std::array<Memory, static_cast<unsigned>(Space::generic)> memories_;
  Resource everything_;
  Resource warp_;  ///< Whatever has an effect and is no plain access writes it.
  bool is_together_ = false;
};

}  // namespace

std::vector<Dependences> find_dependences(const std::vector<Inst>& code, bool frees_exchanges,
                                          Value condition) {
  return GraphBuilder(code, frees_exchanges).run(condition);
}

}  // namespace warpsim::lower
