#include "lower/passes/dependences.hpp"

#include <algorithm>
#include <unordered_map>

namespace warpsim::lower {
namespace {

/// What a compiler assumes, rather than what the timing model is configured with.
u32 expected_latency(const Inst& inst) {
  if (inst.opcode == Opcode::load || inst.opcode == Opcode::atomic || inst.opcode == Opcode::image_read) {
    return inst.details.space == Space::shared || inst.details.space == Space::constant ? 30 : 300;
  }
  u32 latency = 0;
  for (const char letter : inst.issued()) {
    const bool is_slow = std::string_view("XYSL").find(letter) != std::string_view::npos;
    latency += !exec::waits_for_previous(letter) ? 1 : is_slow ? 20 : letter == 'D' ? 8 : 4;
  }
  return latency;
}

/// Something that operations read and write: a register, or all of one kind of memory.
struct Resource {
  u32 writer = kNone;
  std::vector<u32> readers;
};

class GraphBuilder {
 public:
  explicit GraphBuilder(const std::vector<Inst>& code) : code_(code), graph_(code.size()) {}

  std::vector<Dependences> run() {
    for (index_ = 0; index_ < code_.size(); ++index_) {
      const Inst& inst = code_[index_];
      inst.each_read([&](Reg reg) { read(registers_[reg], true); });
      for (const Reg result : inst.results) write(registers_[result]);
      order_memory(inst);
      // Nothing crosses a reading of the clock, or a meeting point.
      if (inst.opcode == Opcode::clock || inst.opcode == Opcode::filler) {
        write(everything_);
      } else {
        read(everything_, false);
      }
    }
    for (u32 index = code_.size(); index-- > 0;) {
      Dependences& node = graph_[index];
      node.chain = code_[index].results.empty() ? 1 : expected_latency(code_[index]);
      for (const auto& [successor, delay] : node.successors)
        node.chain = std::max(node.chain, delay + graph_[successor].chain);
    }
    return std::move(graph_);
  }

 private:
  void depend_on(u32 earlier, u32 delay) {
    if (earlier == kNone || earlier == index_) return;
    graph_[earlier].successors.push_back({index_, delay});
    ++graph_[index_].predecessors;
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

  // A load never passes a store to its space, whatever their addresses: another lane's address may be the
  // same, and programs rely on lanes running in lockstep.
  void order_memory(const Inst& inst) {
    if (is_pure(inst) || inst.details.is_invariant) return;
    const bool is_access = inst.details.size != 0 && inst.details.space != Space::generic;
    for (const Space space : {Space::global, Space::shared, Space::stack}) {
      if (is_access && space != inst.details.space && !inst.details.is_volatile) continue;
      Resource& memory = memories_[static_cast<unsigned>(space)];
      if (has_effect(inst)) {
        write(memory);
      } else {
        read(memory, false);
      }
    }
  }

  const std::vector<Inst>& code_;
  std::vector<Dependences> graph_;
  u32 index_ = 0;
  std::unordered_map<Reg, Resource> registers_;
  std::array<Resource, static_cast<unsigned>(Space::generic)> memories_;
  Resource everything_;
};

}  // namespace

std::vector<Dependences> find_dependences(const std::vector<Inst>& code) { return GraphBuilder(code).run(); }

}  // namespace warpsim::lower
