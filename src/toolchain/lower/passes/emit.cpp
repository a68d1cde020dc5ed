#include <algorithm>
#include <map>

#include "exec/handlers.hpp"
#include "lower/passes/allocate_registers.hpp"
#include "lower/passes/passes.hpp"
#include "lower/passes/running_order.hpp"
#include "lower/passes/waiting.hpp"
#include "ptx/module.hpp"

namespace warpsim::lower {
namespace {

using exec::Slot;

class Emitter {
 public:
  explicit Emitter(Function& function)
      : function_(function),
        program_(function.program),
        places_(allocate_registers(function)),
        waiting_(function) {}

  void run() {
    const std::vector<BlockId> order = running_order(function_);
    std::vector<u32> starts(order.size());
    if (order[0] != 0) emit_op({.opcode = Opcode::branch});
    for (std::size_t place = 0; place < order.size(); ++place) {
      const BlockId id = order[place];
      starts[id] = program_.ops.size();
      bool needs_meetings = waiting_.may_be_apart[id], may_be_apart = needs_meetings;
      for (const Inst& inst : function_.blocks[id].code) {
        if (has_trait(inst.opcode, exec::kWholeWarp) && std::exchange(may_be_apart, false))
          emit_meeting({Opcode::filler,
                        {},
                        {Value::literal(exec::kAllLanes)},
                        {.waits_for_members = true},
                        inst.origin});
        may_be_apart |= inst.opcode == Opcode::mbarrier_wait;
        if (waiting_.gathers(inst)) needs_meetings = may_be_apart = false;
        (needs_meetings && inst.qualifiers.waits_for_members) ? emit_meeting(inst) : emit_op(inst);
      }
      emit_ending(id, place + 1 < order.size() ? order[place + 1] : kNone);
    }
    emit_op({.opcode = Opcode::exit});
    for (exec::Op& op : program_.ops) {
      if (op.opcode == Opcode::branch) op.qualifiers.control = starts[op.qualifiers.control];
    }
  }

 private:
  void emit_ending(BlockId id, BlockId next) {
    const Block& block = function_.blocks[id];
    const auto go = [&](BlockId to, Value guard) {
      if (function_.blocks[to].only_exits())
        return emit_op({.opcode = Opcode::exit, .origin = block.origin, .guard = guard});
      emit_op({.opcode = Opcode::branch,
               .qualifiers = {.control = to,
                              .may_spin = to <= id && waiting_.may_spin[id],
                              .polls = to <= id && waiting_.polls[id]},
               .origin = block.origin,
               .guard = guard});
    };
    if (block.successors.empty()) {
      if (next != kNone) emit_op({.opcode = Opcode::exit, .origin = block.origin});
      return;
    }
    const bool first_follows = block.successors[0] == next;
    const BlockId last = first_follows ? next : block.successors.back();
    if (block.successors.size() == 2)
      go(block.successors[first_follows ? 1 : 0], first_follows ? !block.condition : block.condition);
    if (last != next) go(last, kTrue);
  }

  /// See exec/meeting.hpp. The meeting has the operation's operands, since it may be the one to use them.
  void emit_meeting(const Inst& inst) {
    emit_op({Opcode::meet, inst.results, inst.sources, {}, inst.origin});
    emit_op(inst);
    if (!meeting_guard_) meeting_guard_.emplace(Slot::Bank::predicates, program_.predicates++);
    program_.ops.back().guard = *meeting_guard_;
  }

  Slot slot_of(Value value) {
    if (value.kind == Value::Kind::truth) return {Slot::Bank::predicates, 0, value.negated};
    if (value.is_reg() && function_.is_predicate[value.id])
      return {Slot::Bank::predicates, places_[value.id], value.negated};
    if (value.is_reg()) return {Slot::Bank::registers, places_[value.id]};
    const exec::Constant constant{value.kind == Value::Kind::launch_word, value.id};
    const auto [found, is_new] = constants_.try_emplace(constant, program_.constants.size());
    if (is_new) program_.constants.push_back(constant);
    return {Slot::Bank::constants, found->second};
  }

  /// Leaves the operation with as many operands as an Op holds.
  std::uint16_t split_off_tuples(Inst& inst) {
    if (inst.results.size() <= exec::kMaxResults && inst.sources.size() <= exec::kMaxSources) return 0;
    if (program_.tuples.size() == UINT16_MAX) {
      throw ptx::Error({static_cast<int>(inst.origin.ptx_line), 1},
                       "the kernel has more than 65535 instructions on register tuples");
    }
    exec::Tuples& tuples = program_.tuples.emplace_back();
    for (const Reg result : inst.results) tuples.results.push_back(slot_of(Value::reg(result)));
    for (const Value source : inst.sources) tuples.sources.push_back(slot_of(source));
    inst.results.resize(std::min<std::size_t>(inst.results.size(), exec::kMaxResults));
    inst.sources.resize(std::min<std::size_t>(inst.sources.size(), exec::kMaxSources));
    return program_.tuples.size();
  }

  void emit_op(Inst inst) {
    exec::Op op{.opcode = inst.opcode,
                .tuples = split_off_tuples(inst),
                .guard = slot_of(inst.guard),
                .issued_before = issued_,
                .qualifiers = inst.qualifiers};
    for (const Reg result : inst.results) op.results[op.result_count++] = slot_of(Value::reg(result));
    for (Value source : inst.sources) {
      if (source.is_literal()) {
        source = Value::literal((source.id & ~(u32{source.absolute} << 31)) ^ u32{source.negated} << 31);
      }
      const Slot slot = slot_of(source);
      if (slot.bank() != Slot::Bank::predicates) {
        op.negate |= source.negated << op.source_count;
        op.absolute |= source.absolute << op.source_count;
      }
      op.sources[op.source_count++] = slot;
    }
    exec::choose_handler(op);
    if (inst.qualifiers.space == Space::stack || inst.qualifiers.space == Space::generic)
      program_.widest_stack_access = std::max(program_.widest_stack_access, inst.qualifiers.words());
    program_.ops.push_back(op);

    const bool is_uniform = inst.is_uniform && inst.opcode != Opcode::special;
    const Recipe recipe = is_uniform ? inst.issued().on_uniform_datapath() : inst.issued();
    issued_ += recipe.size();
    program_.annotations.push_back({recipe, inst.origin.ptx_line, inst.origin.site});
  }

  Function& function_;
  exec::Program& program_;
  std::vector<u32> places_;
  Waiting waiting_;
  std::map<exec::Constant, u32> constants_;
  u32 issued_ = 0;
  std::optional<Slot> meeting_guard_;
};

}  // namespace

void emit(Function& function) { Emitter(function).run(); }

}  // namespace warpsim::lower
