#include "timing/core/steps.hpp"

#include <optional>
#include <stdexcept>
#include <utility>

#include "timing/core/cold_constants.hpp"
#include "timing/core/instruction_cache.hpp"
#include "timing/core/load_counters.hpp"
#include "timing/core/op_traits.hpp"
#include "timing/core/operand_reads.hpp"
#include "timing/core/profile_rows.hpp"
#include "timing/core/shortcuts.hpp"
#include "timing/core/tensor_timing.hpp"
#include "timing/core/unit_timing.hpp"

namespace warpsim::timing {
namespace {

using exec::Opcode;
using exec::Slot;
using exec::Unit;

Step::Action action_of(const exec::Op& op, const exec::Recipe& recipe) {
  if (exec::is_control(op.opcode)) return Step::Action::control;
  if (op.opcode == Opcode::fence || op.opcode == Opcode::delay) return Step::Action::fence;
  if (has_trait(op.opcode, exec::kAsynchronous) || op.tuples != 0) return Step::Action::async;
  return recipe.last_unit() == Unit::memory ? Step::Action::access : Step::Action::none;
}

bool must_be_on_time(const exec::Op& op) {
  return exec::is_control(op.opcode) || op.opcode == Opcode::fence || op.opcode == Opcode::clock ||
         op.opcode == Opcode::delay || op.opcode == Opcode::atomic || op.qualifiers.is_coherent();
}

bool follows_store(const exec::Program& program, std::uint32_t pc) {
  constexpr std::uint32_t kNear = 3;
  const exec::Op& op = program.ops[pc];
  const auto is_like = [&](const exec::Op& other) {
    return other.opcode == Opcode::store && other.sources[0] == op.sources[0];
  };
  return is_like(op) && std::any_of(&op - std::min(pc, kNear), &op, is_like);
}

class Decoder {
 public:
  Decoder(const exec::Program& program, const config::Config& config)
      : program_(program),
        config_(config),
        reads_(program, config.pipe.reuse_distance),
        shared_waits_(find_shared_waits(program, config.pipe.load_counters)) {}

  Steps run(bool by_line) {
    out_.operands = kFirstPredicate + program_.predicates + program_.rows;
    out_.ops.resize(program_.ops.size());
    writers_.resize(out_.operands);
    find_held_rows();
    find_read_operands();
    out_.reads_parameters = std::ranges::any_of(program_.constants, &exec::Constant::is_launch_word);
    for (const exec::Special local :
         {exec::Special::local_x, exec::Special::local_y, exec::Special::local_z}) {
      out_.number_reads += std::ranges::any_of(program_.ops, [&](const exec::Op& op) {
        return op.opcode == Opcode::special && op.qualifiers.control == static_cast<unsigned>(local);
      });
    }
    out_.row_sites = {0};
    if (by_line) number_profile_rows(program_, out_);
    std::vector<bool> is_target(program_.ops.size() + 1);
    for (const exec::Op& op : program_.ops) {
      if (op.opcode == Opcode::branch) is_target[op.qualifiers.control] = true;
    }
    for (std::uint32_t pc = 0; pc < program_.ops.size(); ++pc) add_op(pc, is_target[pc], is_target[pc + 1]);
    for (std::size_t pc = out_.ops.size() - 1; pc-- > 0;) {
      DecodedOp &op = out_.ops[pc], &next = out_.ops[pc + 1];
      op.next_noted = std::min(op.next_noted, next.next_noted);
      if (op.stretch != next.stretch) continue;
      op.rows |= next.rows;
      op.stretch_last = next.stretch_last;
    }
    if (out_.steps.size() * kInstructionBytes > config_.fetch.cache_size) {
      for (std::size_t at = 0; at < out_.steps.size(); at += kInstructionsPerLine)
        out_.steps[at].may_miss = true;
    }
    chain_steps();
    mark_cold_constants(program_, config_, out_);
    mark_shortcuts(out_);
    return std::move(out_);
  }

 private:
  static constexpr Operand kFirstPredicate = 2;

  /// A memory instruction reads its registers late. Each such register gets a second place in the scoreboard,
  /// which only its writers wait for.
  void find_held_rows() {
    hold_of_row_.resize(program_.rows, kAlwaysReady);
    for (std::size_t pc = 0; pc < program_.ops.size(); ++pc) {
      const exec::Op& op = program_.ops[pc];
      if (config_.pipe.operand_hold == 0 || !program_.annotations[pc].recipe.uses(Unit::memory)) continue;
      for (const Slot slot : program_.sources_of(op)) {
        if (slot.bank() != Slot::Bank::registers) continue;
        Operand& hold = hold_of_row_[slot.index()];
        if (hold == kAlwaysReady) hold = out_.operands++;
        out_.ops[pc].holds.push_back(hold);
      }
    }
  }

  void find_read_operands() {
    is_read_.resize(out_.operands);
    for (const exec::Op& op : program_.ops) {
      is_read_[operand(op.guard, kAlwaysReady)] = true;
      for (const Slot slot : program_.sources_of(op)) is_read_[operand(slot, kAlwaysReady)] = true;
    }
  }

  /// Lengthens the latency of the step that wrote an operand, if its first reader is in another pipe.
  void note_read(Operand place, const Step& reader) {
    const std::optional<std::size_t> writer = std::exchange(writers_[place], std::nullopt);
    if (!writer) return;
    const auto is_alu = [](const Step& step) { return step.route.first == Pipe::alu; };
    if (is_alu(out_.steps[*writer]) != is_alu(reader))
      out_.steps[*writer].latency += config_.pipe.crossing_latency;
  }

  void add_op(std::uint32_t pc, bool is_target, bool before_target) {
    const exec::Op& op = program_.ops[pc];
    const exec::Recipe& recipe = program_.annotations[pc].recipe;
    if (recipe.empty() || op.issued_before != out_.steps.size()) {
      throw std::logic_error("an operation of " + program_.name + " has no instructions to issue");
    }
    DecodedOp& decoded = out_.ops[pc];
    decoded.memory = memory_use(program_, op);
    decoded.memory.follows_store = follows_store(program_, pc);
    decoded.stretch = out_.stretches;
    decoded.stretch_first = stretch_first_;
    decoded.stretch_last = pc;

    // The compiler interleaves an expansion with its neighbours, so its steps issue without waiting for each
    // other and only the result is late. It can't do that with one that branches,
    // or with one that is a whole block, such as the short way of a 64-bit division.
    const bool stands_alone = recipe.uses(Unit::branch) || (is_target && before_target);
    const OperandReads::Count reads = reads_.count(op, recipe);
    for (std::size_t at = 0; at < recipe.size(); ++at) {
      const UnitTiming unit = at + 1 < recipe.size()
                                  ? timing_of(recipe[at].unit, config_)
                                  : timing_of_last(op, recipe[at].unit, program_.is_cuda, config_);
      Step& step = out_.steps.emplace_back();
      step.pc = pc;
      step.latency = unit.latency;
      step.interval = unit.interval;
      // A 64-bit operand has a half in each bank.
      const bool reads_pairs = recipe[at].unit == Unit::fp64 || recipe[at].unit == Unit::wide;
      const double conflicts = reads_pairs ? 0 : config_.pipe.bank_conflicts;
      step.operand_times.fill(
          operand_time(unit, recipe.size() == 1 ? reads.all : unit.typical_reads, conflicts));
      if (recipe.size() == 1 && reads.unlatched < reads.all)
        step.operand_times[1] = operand_time(unit, reads.unlatched, 0);
      step.route = unit.route;
      if (unit.route.first == Pipe::memory) step.crowded = Stall::memory_queue;
      if (unit.route.first == Pipe::tensor) step.crowded = Stall::tensor;
      step.kind = class_of(recipe[at].unit, op, decoded.memory);
      if (recipe.size() > 1 && unit.typical_reads != 0) {
        decoded.register_reads += unit.typical_reads;
        ++decoded.register_writes;
      }
      step.blame = {reason_for(op, decoded.memory), decoded.line};
      step.next_waits =
          stands_alone && at + 1 < recipe.size() && (recipe[at + 1].waits || at + 2 == recipe.size());
    }
    add_needs(op, out_.steps[op.issued_before], decoded);
    if (recipe.size() == 1 && recipe.last_unit() != Unit::uniform) {
      decoded.register_reads = reads.sources;
      decoded.register_writes =
          std::ranges::count(program_.results_of(op), Slot::Bank::registers, &Slot::bank);
    }

    Step& last = out_.steps.back();
    for (unsigned i = 0; i < op.result_count; ++i) last.results[i] = operand(op.results[i], kNeverRead);
    writers_[last.results[0]] = out_.steps.size() - 1;
    // Where a branch's arms meet, the warp waits to hear that all its lanes are there.
    last.next_waits = recipe.last_unit() == Unit::branch && recipe[recipe.size() - 1].waits &&
                      (op.opcode == Opcode::filler || has_trait(op.opcode, exec::kPure));
    if (last.next_waits) last.latency = config_.control.join_latency;
    // An arm's last quick result comes first, since no scoreboard could keep track of it from there on.
    if (last.next_waits && is_target && pc != 0) {
      Step& before = out_.steps[op.issued_before - 1];
      before.next_waits |= before.action == Step::Action::none && before.latency <= config_.pipe.wide_latency;
    }
    last.action = action_of(op, recipe);
    last.ends_stretch = before_target || must_be_on_time(op) || last.action == Step::Action::async;
    last.is_async = has_trait(op.opcode, exec::kAsynchronous) || op.opcode == Opcode::copy_async;
    if (last.action == Step::Action::async) {
      for (const Slot slot : program_.results_of(op))
        decoded.all_results.push_back(operand(slot, kNeverRead));
    }
    if (op.opcode == Opcode::matrix_product) {
      last.interval = product_interval(exec::MatrixForm::of(op.qualifiers.control), config_);
      last.latency += last.interval;
    }
    if (recipe.uses(Unit::tensor))
      last.operand_times.fill(op.opcode == Opcode::matrix_product
                                  ? std::lround(config_.tensor.operand_cycles * kOperandTicks)
                                  : 0);
    decoded.is_access = last.action == Step::Action::access;
    decoded.is_fp64 = has_trait(op.opcode, exec::kFloat64);
    decoded.float_operations = float_operations(op.opcode);
    const bool is_noted = decoded.is_access || (decoded.float_operations != 0 && op.guard != Slot());
    decoded.next_noted = is_noted ? pc : program_.ops.size();
    if (!last.ends_stretch) return;
    ++out_.stretches;
    stretch_first_ = out_.steps.size();
  }

  void chain_steps() {
    for (std::size_t pc = 0; pc < program_.ops.size(); ++pc) {
      const exec::Recipe& recipe = program_.annotations[pc].recipe;
      for (std::size_t at = 1; at < recipe.size(); ++at) {
        Step& step = out_.steps[program_.ops[pc].issued_before + at];
        step.chain_latency = static_cast<std::int16_t>(recipe[at].waits ? step.latency : 0);
      }
    }
  }

  std::uint16_t operand_time(const UnitTiming& unit, unsigned reads, double conflicts) const {
    const double turns = reads * (1 + conflicts);
    return std::lround(std::max(turns / config_.pipe.operand_reads, unit.least_slots) * kOperandTicks);
  }

  /// The results count too: an earlier write of the same register must be done.
  void add_needs(const exec::Op& op, Step& step, DecodedOp& decoded) {
    step.guard = operand(op.guard, kAlwaysReady);
    step.guard_latency = step.guard == kAlwaysReady ? 0 : config_.control.guard_latency;
    unsigned count = 0;
    const auto need = [&](Operand place) {
      if (place == kAlwaysReady || std::ranges::count(step.needs, place) != 0) return;
      if (count < step.needs.size()) {
        step.needs[count++] = place;
      } else {
        decoded.more_needs.push_back(place);
      }
    };
    const auto use = [&](Slot slot) {
      if (slot.bank() == Slot::Bank::registers && slot.index() < 64)
        decoded.rows |= std::uint64_t{1} << slot.index();
      need(operand(slot, kAlwaysReady));
    };
    for (const Slot slot : program_.sources_of(op)) {
      use(slot);
      note_read(operand(slot, kAlwaysReady), step);
      // A vote reads its predicate as early as a guard is read.
      if ((op.opcode == Opcode::vote || op.opcode == Opcode::ballot) && op.guard == Slot() &&
          slot.bank() == Slot::Bank::predicates && slot.index() != 0) {
        step.guard = operand(slot, kAlwaysReady);
        step.guard_latency = config_.control.guard_latency;
      }
    }
    for (const Slot slot : program_.results_of(op)) {
      // The hardware leaves out the channels of a texel and the flag of a shuffle that nothing reads.
      const bool is_optional = op.opcode == Opcode::image_read || op.opcode == Opcode::shuffle;
      if (is_optional && !is_read_[operand(slot, kAlwaysReady)]) continue;
      use(slot);
      // Memory instructions keep their order, so one needn't wait for another to read.
      if (slot.bank() == Slot::Bank::registers && step.route.first != Pipe::memory)
        need(hold_of_row_[slot.index()]);
    }
    for (const Slot slot : shared_waits_[step.pc]) need(operand(slot, kAlwaysReady));
    // That takes a product the rare way, where the core hears of it.
    step.needs_more = !decoded.more_needs.empty() || step.route.first == Pipe::tensor;
  }

  Operand operand(Slot slot, Operand otherwise) const {
    if (slot.bank() == Slot::Bank::registers) return kFirstPredicate + program_.predicates + slot.index();
    return slot.bank() == Slot::Bank::predicates && slot.index() != 0 ? kFirstPredicate + slot.index()
                                                                      : otherwise;
  }

  const exec::Program& program_;
  const config::Config& config_;
  OperandReads reads_;
  std::vector<std::vector<Slot>> shared_waits_;
  std::vector<Operand> hold_of_row_;
  std::vector<bool> is_read_;                        ///< For each operand.
  std::vector<std::optional<std::size_t>> writers_;  ///< For each operand, the step whose result is unread.
  std::uint32_t stretch_first_ = 0;
  Steps out_;
};

}  // namespace

Steps decode(const exec::Program& program, const config::Config& config, bool by_line) {
  return Decoder(program, config).run(by_line);
}

}  // namespace warpsim::timing
