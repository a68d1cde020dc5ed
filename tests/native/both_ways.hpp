// Runs a launch interpreted and compiled, and holds all that it leaves against each other.
#pragma once

#include <random>

#include "common/kernels.hpp"
#include "device/kernel_code.hpp"
#include "exec/usage.hpp"
#include "functional/functional.hpp"
#include "random/seeds.hpp"

namespace warpsim::native {

using Words = std::vector<u32>;

/// The kernel's parameters are two buffers, `out` and `in`.
struct Trial {
  std::string text;
  Dim3 groups{1, 1, 1}, local_size{32, 1, 1}, offset{0, 0, 0};
  std::size_t out_words = 2048, in_words = 2048;
  Address out_address = 0x3'0000'0000;
  u64 instruction_limit = ~u64{0};
};

struct Remains {
  Words out;
  exec::Findings findings;
  std::vector<std::uint8_t> stamps;
  u64 sectors = 0;
};

inline std::string text_of(const exec::Findings& findings) {
  std::ostringstream text;
  const auto who = [](exec::WorkItem item) {
    return std::to_string(item.group) + "." + std::to_string(item.item);
  };
  text << findings.warp_instructions << " and " << findings.thread_instructions << " instructions";
  for (const auto& [pc, bad] : findings.bad_accesses)
    text << "\n" << bad.count << " out of bounds at " << pc << ", " << bad.address << " by " << who(bad.who);
  for (const auto& [group, printed] : findings.printed) text << "\n" << group << " printed " << printed;
  if (findings.trap) text << "\ntrap at " << findings.trap->pc << " by " << who(findings.trap->who);
  if (findings.halt) text << "\nhalt " << static_cast<int>(*findings.halt);
  for (const auto& [pc, waiters] : findings.waiting)
    text << "\n"
         << waiters.warps << " at " << pc << " from " << who(waiters.who) << " " << waiters.at_barrier;
  return text.str();
}

inline Remains run_trial(const Trial& trial, const device::KernelCode& code, Choice choice, bool stamps) {
  const exec::Program& program = code.program;
  constexpr Address kInAddress = 0x5'0000'0200;
  Remains remains{Words(trial.out_words)};
  Words in(trial.in_words);
  std::ranges::generate(in, std::mt19937(1));
  exec::Bindings bindings{.launch_words = Words(program.launch_words), .shared_bytes = program.shared_bytes};
  const std::array<exec::Region, 2> regions{
      {{trial.out_address, trial.out_words * 4, reinterpret_cast<std::byte*>(remains.out.data())},
       {kInAddress, in.size() * 4, reinterpret_cast<std::byte*>(in.data())}}};
  for (unsigned i = 0; i < 2; ++i) {
    bindings.memory.add(regions[i]);
    std::memcpy(&bindings.launch_words[program.parameter_offsets[i] / 4], &regions[i].address,
                sizeof(Address));
  }
  if (code.variables)
    bindings.memory.add({code.variables->address(), code.variables->size(), code.variables->data()});
  const exec::Grid grid(program, {3, trial.offset, trial.groups, trial.local_size}, std::move(bindings), 1);
  Crew crew(1);
  const auto usage = std::make_unique<exec::Usage>();
  const auto before_group = [&](u64 group) {
    usage->epoch = group + 1;
    usage->side = group % 2;
  };
  functional::Run run(
      grid, *exec::find_handlers("auto"), crew,
      {.resident_groups = 4,
       .may_wait = std::ranges::any_of(program.ops, [](auto& op) { return op.qualifiers.may_spin; }),
       .watchdog = exec::Watchdog({trial.instruction_limit, ~u64{0}}),
       .usage = stamps ? usage.get() : nullptr,
       .before_group = before_group,
       .native = choice});
  for (unsigned turn = 1; !run.take_turn(); ++turn) {
    if (!std::has_single_bit(turn) || !run.is_stuck()) continue;
    run.declare_deadlock();
    break;
  }
  remains.findings = run.findings();
  remains.sectors = usage->sectors;
  for (const exec::Region& region : regions) {
    for (Address at = region.address; at < region.address + region.size + 512; at += 32) {
      for (unsigned plane = 0; plane < exec::Usage::kPlanes; ++plane)
        remains.stamps.push_back(usage->stamp_of(at)[plane * exec::Usage::kPlaneBytes]);
    }
  }
  return remains;
}

class BothWays : public testing::Test {
 protected:
  void SetUp() override {
    if (exec::find_handlers("avx2") == nullptr) GTEST_SKIP() << "nothing is compiled for this host";
  }

  /// Compiles it once: successive `turn`s go through the instruction sets, with and without stamps.
  Remains compare(const Trial& trial, u64 turn = 0) {
    const auto code = testing_support::build(gpu_, trial.text).at(0)->code;
    const bool stamps = turn % 2 == 0, is_wide = turn % 3 != 2 && exec::find_handlers("avx512") != nullptr;
    Remains interpreted = run_trial(trial, *code, {}, stamps);
    const Remains compiled = run_trial(trial, *code, {&code->compiled, is_wide ? 16U : 8U, true}, stamps);
    EXPECT_TRUE(code->compiled.has_any());
    EXPECT_EQ(text_of(compiled.findings), text_of(interpreted.findings));
    const auto [wrong, right] = std::ranges::mismatch(compiled.out, interpreted.out);
    if (wrong != compiled.out.end())
      ADD_FAILURE() << "word " << wrong - compiled.out.begin() << " is " << *wrong << ", not " << *right;
    EXPECT_EQ(compiled.sectors, interpreted.sectors);
    EXPECT_TRUE(compiled.stamps == interpreted.stamps);
    if (random_kernels::number_from("SEEDS", 0) == 1)
      std::printf("%s\n%s", trial.text.c_str(), exec::disassemble(code->program).c_str());
    return interpreted;
  }

 private:
  testing_support::Gpu gpu_;
};

}  // namespace warpsim::native
