// Exact cycles of issue, control and dispatch, for programs that are written as the machine's operations.
#include <gtest/gtest.h>

#include "exec/handlers.hpp"
#include "timing/core/load_counters.hpp"
#include "timing/mechanisms.hpp"
#include "timing/model.hpp"
#include "timing/report.hpp"
#include "timing/round_gpu.hpp"

namespace warpsim::timing {
namespace {

using exec::Opcode;
using exec::Slot;

Slot reg(unsigned number) { return {Slot::Bank::registers, number}; }

class Code {
 public:
  /// An operation that only takes time.
  Code& add(exec::Recipe recipe, unsigned result, const std::vector<unsigned>& sources = {}) {
    exec::Op op{.opcode = Opcode::filler, .result_count = 1, .results = {reg(result)}};
    for (const unsigned source : sources) op.sources[op.source_count++] = reg(source);
    return add(op, recipe);
  }
  Code& repeat(unsigned count, exec::Recipe recipe, bool dependent) {
    for (unsigned number = 0; number < count; ++number) add(recipe, dependent ? 0 : number % 16);
    return *this;
  }
  Code& control(Opcode opcode, unsigned target = 0, bool taken = true) {
    return add({.opcode = opcode,
                .guard = Slot(Slot::Bank::predicates, 0, !taken),
                .qualifiers = {.control = target}},
               "B");
  }

  /// Ends the program, and runs it.
  stats::LaunchStats run(const std::string& changes = "", std::uint64_t warps = 1, std::uint64_t groups = 1) {
    Code ended = *this;
    ended.control(Opcode::exit);
    const config::Config config = round_gpu(changes);
    const exec::Grid grid(ended.program_, {.groups = {groups, 1, 1}, .local_size = {32 * warps, 1, 1}}, {},
                          1);
    Crew crew(1);
    Model gpu(config, *exec::find_handlers("auto"), crew);
    const Steps steps = decode(grid.program(), config, false);
    TimedLaunch launch(grid, steps, config, {.residencies = true});
    gpu.submit(launch, 0);
    while (!gpu.is_idle()) gpu.run_window();
    residencies = launch.record.residencies;
    std::ranges::sort(residencies, {}, &Residency::group);
    stats::LaunchStats stats{.warp_instructions = findings_of(launch).warp_instructions};
    report(launch, config, stats);
    return stats;
  }
  Cycle cycles(const std::string& changes = "", std::uint64_t warps = 1) {
    return *run(changes, warps).cycles;
  }

  std::vector<Residency> residencies;

 private:
  Code& add(exec::Op op, exec::Recipe recipe) {
    exec::choose_handler(op);
    op.issued_before = issued_;
    issued_ += recipe.size();
    program_.ops.push_back(op);
    program_.annotations.push_back({recipe});
    return *this;
  }

  exec::Program program_{.rows = 32, .registers = 32};
  unsigned issued_ = 0;
};

stats::Count stalled(const stats::LaunchStats& stats, const std::string& reason) {
  return std::ranges::find(stats.stalls, reason, &stats::Breakdown::value_type::first)->second;
}

// The exit issues in the cycle after the last operation, and the launch ends in the cycle after that.

TEST(Core, ADependentChainRunsAtThePipesLatency) {
  EXPECT_EQ(Code().cycles(), 1U);
  EXPECT_EQ(Code().repeat(11, "A", true).cycles(), 10U * 4 + 2);
  EXPECT_EQ(Code().repeat(11, "F", true).cycles(), 10U * 5 + 2);
  EXPECT_EQ(Code().repeat(11, "X", true).cycles(), 10U * 20 + 2);
}

TEST(Core, IndependentInstructionsRunAtThePipesInterval) {
  EXPECT_EQ(Code().repeat(11, "A", false).cycles(), 10U * 2 + 2);
  EXPECT_EQ(Code().repeat(11, "X", false).cycles(), 10U * 8 + 2);
  EXPECT_EQ(Code().repeat(11, "F", false).cycles(), 10U + 2);
  EXPECT_EQ(Code().repeat(11, "F", false).cycles("pipe.fma_count=1"), 10U * 2 + 2);
  EXPECT_EQ(Code().repeat(11, "E", false).cycles(), 10U + 2);
}

TEST(Core, AResultIsLaterInAnotherPipe) {
  EXPECT_EQ(Code().add("A", 1).add("A", 2, {1}).cycles("pipe.crossing_latency=3"), 4U + 2);
  EXPECT_EQ(Code().add("A", 1).add("F", 2, {1}).cycles("pipe.crossing_latency=3"), 4U + 3 + 2);
}

TEST(Core, AMemoryInstructionsSourceCanBeReadAtOnceButNotOverwritten) {
  EXPECT_EQ(Code().add("L", 1, {2}).add("A", 3, {2}).cycles("pipe.operand_hold=11"), 1U + 2);
  EXPECT_EQ(Code().add("L", 1, {2}).add("A", 2).cycles("pipe.operand_hold=11"), 11U + 2);
}

TEST(Core, AnotherWarpsMemoryInstructionMayIssueHalfAnIntervalEarly) {
  Code code;
  code.repeat(2, "L", false);
  EXPECT_EQ(code.cycles("core.subcores=1"), 4U + 2);
  // They issue at 0, 2, 6 and 10, not 4 apart.
  EXPECT_EQ(code.cycles("core.subcores=1", 2), 10U + 2);
}

TEST(Core, AJoinHoldsAWarpForItsLatency) {
  const auto with_latency = [](const std::string& cycles) {
    return Code().add("B", 1).add("A", 2).cycles("control.join_latency=" + cycles);
  };
  EXPECT_EQ(with_latency("9") - with_latency("6"), 3U);
}

TEST(Core, EverySourceIsWaitedFor) {
  EXPECT_EQ(Code().add("X", 6).add("A", 0, {1, 2, 3, 4, 5, 6}).cycles(), 20U + 2);
}

TEST(Core, AnExpansionIssuesAtOnceAndOnlyItsResultIsLate) {
  EXPECT_EQ(Code().add("XFa", 1).cycles(), 2U + 2);
  EXPECT_EQ(Code().add("XFa", 1).add("A", 2, {1}).cycles(), 20U + 5 + 2);
  EXPECT_EQ(Code().add("XFb", 1).cycles(), 20U + 5 + 2 + 1) << "One that ends in a branch stands alone.";
  const auto after_a_branch_to = [](unsigned target) {
    return Code().control(Opcode::branch, target, false).control(Opcode::branch, 2).add("XFa", 1).cycles();
  };
  EXPECT_EQ(after_a_branch_to(3), after_a_branch_to(2) + 20 + 5 - 2) << "So does one that is a whole block.";
}

TEST(Core, RegisterPortsLimitIssueUnlessOperandsAreLatched) {
  Code fresh, reused;
  for (unsigned number = 0; number < 9; ++number) {
    const unsigned first = 16 + number % 2 * 3;
    fresh.add("F", number, {first, first + 1, first + 2});
    reused.add("F", number, {16, 17, 18});
  }
  EXPECT_EQ(fresh.cycles("pipe.operand_reads=1"), 9U * 3 + 1);
  EXPECT_EQ(reused.cycles("pipe.operand_reads=1"), 3U + 8 + 1);
}

TEST(Core, WarpsHideEachOthersLatency) {
  Code code = Code().repeat(11, "X", true);
  EXPECT_EQ(code.cycles("", 4), 202U) << "Each has a sub-core.";
  EXPECT_EQ(code.cycles("core.subcores=1", 2), 202U + 8);
}

TEST(Core, BranchesTakeLongerWhenTaken) {
  EXPECT_EQ(Code().control(Opcode::branch, 2).add("A", 0).cycles(), 10U + 1);
  EXPECT_EQ(Code().control(Opcode::branch, 2, false).add("A", 0).cycles(), 6U + 2);
}

TEST(Core, ATakenBranchHoldsUpOtherWarpsBranches) {
  const auto later_by = [](bool is_taken) {
    Code code = Code().control(Opcode::branch, 1 + is_taken, is_taken).add("A", 0).add("A", 1);
    return code.cycles("core.subcores=1 control.taken_interval=5", 2) - code.cycles("core.subcores=1", 2);
  };
  EXPECT_EQ(later_by(true), 5U - 2);
  EXPECT_EQ(later_by(false), 0U);
}

TEST(Core, AGroupsWarpsShareItsBarriersPasses) {
  const auto cycles = [](unsigned warps) {
    return Code().control(Opcode::barrier).cycles("control.barrier_passes=40", warps);
  };
  EXPECT_EQ(cycles(2), 20U + 12 + 1);
  EXPECT_EQ(cycles(4), 3U * 10 + 12 + 1);
}

TEST(Core, ABarrierOpensAfterItsLastArrival) {
  EXPECT_EQ(Code().control(Opcode::barrier).cycles("", 1), 12U + 1);
  EXPECT_EQ(Code().control(Opcode::barrier).cycles("", 4), 3U * 2 + 12 + 1);
}

TEST(Core, AProgramBeyondTheInstructionCacheRunsAtTheFetchRate) {
  Code code = Code().repeat(80, "F", false);
  EXPECT_EQ(code.cycles(), 81U);
  EXPECT_EQ(code.cycles("fetch.cache_size=512"), 10U * 20 + 1);
}

TEST(Core, EverySlotIsAnIssueOrOneStall) {
  const stats::LaunchStats stats = Code().repeat(3, "X", true).add("X", 1).control(Opcode::barrier).run();
  EXPECT_EQ(stats.cycles, 62U);
  EXPECT_EQ(stats.warp_instructions, 6U);
  EXPECT_EQ(stalled(stats, "dependency"), 2U * 19);
  EXPECT_EQ(stalled(stats, "pipe_busy"), 7U);
  EXPECT_EQ(stalled(stats, "barrier"), 11U);
  EXPECT_EQ(stalled(stats, "no_warps"), 3U * 62);
}

TEST(LoadCounters, LoadsBeyondThemAreWaitedForTogether) {
  exec::Program program{.rows = 8};
  for (unsigned row = 0; row < 4; ++row)
    program.ops.push_back({.opcode = Opcode::load, .result_count = 1, .results = {reg(row)}});
  for (unsigned row = 0; row < 4; ++row)
    program.ops.push_back({.opcode = Opcode::filler, .source_count = 1, .sources = {reg(row)}});
  program.annotations.resize(program.ops.size(), {"L"});
  using Waits = std::vector<Slot>;
  const auto two = find_shared_waits(program, 2), four = find_shared_waits(program, 4);
  EXPECT_EQ(two[4], Waits{reg(0)});
  EXPECT_EQ(two[5], (Waits{reg(1), reg(2), reg(3)}));
  EXPECT_EQ(two[6], Waits{});
  EXPECT_EQ(four[5], Waits{reg(1)});
  EXPECT_EQ(find_shared_waits(program, 0)[5], Waits{});
}

TEST(WarpScheduler, EachPolicyChoosesAsItSays) {
  struct Case {
    const char* name;
    WarpSet ready;
    unsigned last, chosen;
  };
  // In each pair, only the warp that issued last differs.
  for (const Case& c : std::initializer_list<Case>{{"gto", 0b100101, 2, 2},
                                                   {"gto", 0b100101, 1, 0},
                                                   {"gty", 0b100101, 2, 2},
                                                   {"gty", 0b100101, 1, 5},
                                                   {"oldest", 0b100101, 2, 0},
                                                   {"oldest", 0b100101, 5, 0},
                                                   {"lrr", 0b100101, 2, 5},
                                                   {"lrr", 0b100101, 5, 0},
                                                   {"two_level", 0b1010101, 2, 0},
                                                   {"two_level", 0b1010101, 6, 4},
                                                   {"two_level", 0b110000, 2, 4},
                                                   {"two_level", 0b110000, 4, 5}}) {
    const auto scheduler = make_mechanism<WarpScheduler>(round_gpu(), c.name);
    EXPECT_EQ(scheduler->choose({c.ready, 0xff, warp_set_of(c.last)}), c.chosen)
        << c.name << " after " << c.last;
  }
}

TEST(WarpScheduler, TheChoiceOfOneDecidesWhichWarpEndsFirst) {
  Code code = Code().repeat(20, "F", false);
  const auto ends = [&](const std::string& scheduler) {
    code.run("core.subcores=1 dispatch.group_interval=0.001 core.scheduler=" + scheduler, 1, 2);
    return std::pair(code.residencies[0].time, code.residencies[1].time);
  };
  EXPECT_EQ(ends("gto"), std::pair(Cycle{21}, Cycle{42}));
  EXPECT_EQ(ends("gty"), std::pair(Cycle{42}, Cycle{21}));
  EXPECT_EQ(ends("lrr"), std::pair(Cycle{41}, Cycle{43}));
}

TEST(WarpScheduler, TheOldestGroupGoesFirstAndItsWarpsKeepAbreast) {
  const auto scheduler = make_mechanism<WarpScheduler>(round_gpu(), "oldest_group");
  std::vector<unsigned> order{7};
  // Two groups of four. The warp that has just issued is never ready.
  for (const WarpSet ready : {0xff, 0xff, 0xf0, 0xff, 0xff, 0xff, 0xf0}) {
    const WarpSet last = warp_set_of(order.back());
    order.push_back(
        scheduler->choose({.ready = ready & ~last, .resident = 0xff, .last = last, .firsts = 0x11}));
  }
  EXPECT_EQ(order, (std::vector<unsigned>{7, 0, 1, 4, 2, 3, 0, 5}));
}

TEST(Dispatcher, FillsTheCoresAtOnceAndTakesNoteOfEndsOneAtATime) {
  Code code;
  const auto placements = [&](const std::string& changes, unsigned groups = 5) {
    code.run("core.count=2 core.max_groups=2 " + changes, 1, groups);
    std::vector<std::pair<unsigned, Cycle>> placed;
    placed.reserve(code.residencies.size());
    for (const Residency& stay : code.residencies) placed.emplace_back(stay.core, stay.start);
    return placed;
  };
  using Placed = std::vector<std::pair<unsigned, Cycle>>;
  EXPECT_EQ(placements("", 6), (Placed{{0, 0}, {1, 0}, {0, 0}, {1, 0}, {0, 301}, {0, 303}}));
  EXPECT_EQ(placements("dispatch.placement=packed"), (Placed{{0, 0}, {0, 0}, {1, 0}, {1, 0}, {0, 301}}));
  const std::string clusters = "core.count=5 crossbar.clusters=2 ";
  EXPECT_EQ(placements(clusters), (Placed{{0, 0}, {2, 0}, {4, 0}, {1, 0}, {3, 0}}));
  EXPECT_EQ(placements(clusters, 2), (Placed{{0, 0}, {1, 0}}));
  EXPECT_EQ(placements(clusters + "dispatch.neighbours=2", 2), (Placed{{0, 0}, {2, 0}}));
  EXPECT_EQ(code.run(clusters, 1, 5).cycles, 9U);
  EXPECT_EQ(code.run("dispatch.core_interval=50", 1, 3).cycles, 101U);
  EXPECT_EQ(code.run("core.max_groups=4 dispatch.seat_interval=10", 1, 3).cycles, 1U + 2 * 4 * 10);
}

TEST(Dispatcher, KeepsTheLoneCoresARoundAhead) {
  const auto cores = [](unsigned groups) {
    Code code;
    code.run("core.count=3 crossbar.clusters=1 dispatch.lone_cores=1", 1, groups);
    std::string order;
    for (const Residency& stay : code.residencies) order += std::to_string(stay.core);
    return order;
  };
  EXPECT_EQ(cores(5), "01201");
  EXPECT_EQ(cores(6), "201201");
  EXPECT_EQ(cores(10), "2012201010");
}

TEST(Network, AMeshAddsItsHopsAndACrossbarSharesAClustersPort) {
  const auto arrivals = [](const std::string& changes) {
    const config::Config config = round_gpu("core.count=9 " + changes);
    const auto network = make_mechanism<Network>(config, config.crossbar.topology);
    const Cycle first = network->carry_request({.core = 8, .flits = 1});
    return std::pair(first, network->carry_request({.core = 8, .flits = 1}));
  };
  EXPECT_EQ(arrivals("crossbar.cluster_request_flits=0.25"), std::pair(Cycle{0}, Cycle{4}));
  EXPECT_EQ(arrivals("crossbar.topology=mesh crossbar.hop_latency=3 crossbar.link_flits=0.5"),
            std::pair(Cycle{12}, Cycle{14}));
}

}  // namespace
}  // namespace warpsim::timing
