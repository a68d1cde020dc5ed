// unroll_loops, hoist_invariants, and the ways into and out of SSA form.
#include "lowered.hpp"

namespace warpsim::lower {
namespace {

using Counts = std::vector<int>;

/// A loop from `start` that mixes its counter into `sum`, besides doing `work`.
std::string counted_loop(const std::string& start, int step, const std::string& test,
                         const std::string& work = "") {
  return fmt::format(
      "mov.u32 i, {}; top: {} brev.b32 sum, sum; mad.lo.u32 sum, sum, 31, i; add.s32 i, i, {}; setp.{}; @p0 "
      "bra top;"
      "st.global.u32 [out], i;",
      start, work, step, test);
}

const std::string kLoadNext = "ld.global.u32 r0, [in]; add.s64 in, in, 4; xor.b32 sum, sum, r0;";

TEST(UnrollLoops, RunsEveryCountOfTrips) {
  for (const auto& [step, test] :
       std::initializer_list<std::pair<int, const char*>>{{1, "lt.s32 p0, i, n"},
                                                          {3, "le.s32 p0, i, n"},
                                                          {2, "gt.u32 p0, n, i"},
                                                          {1, "ne.s32 p0, i, n"},
                                                          {-1, "gt.s32 p0, i, n"},
                                                          {-5, "ge.u32 p0, i, n"},
                                                          {-4, "ne.s32 p0, n, i"}}) {
    const Lowered lowered(counted_loop("m", step, test));
    EXPECT_EQ(lowered.in_loops(Opcode::reverse_bits), (Counts{4, 1})) << test;
    // The bounds are also near the ends of both ranges, where moving one back would wrap.
    for (const u32 start :
         {100U, 0x7fff'ff00U, 0x8000'0100U, step > 0 ? 0U : ~0U, step > 0 ? 1U << 31 : ~0U >> 1}) {
      for (u32 trips = 1; trips <= 11; ++trips)
        EXPECT_TRUE(lowered.agrees(start + trips * step, start)) << test;
    }
  }
}

TEST(UnrollLoops, RunsOnceWhenTheCounterStartsBeyondItsBound) {
  const Lowered lowered(counted_loop("m", 1, "lt.s32 p0, i, n"));
  for (const u32 bound : {5U, 0U, 1U << 31, (1U << 31) + 2}) EXPECT_TRUE(lowered.agrees(bound, 5));
}

TEST(UnrollLoops, TakesATestFromBeforeTheStep) {
  for (const auto& [step, test] : {std::pair(3, "lt.s32 p0, i, 20"), {-2, "gt.u32 p0, i, 9"}}) {
    const Lowered lowered(
        fmt::format("mov.u32 i, m; top: {} setp.{}; add.s32 i, i, {}; @p0 bra top;", kLoadNext, test, step));
    EXPECT_EQ(lowered.in_loops(Opcode::load), (Counts{4, 1})) << test;
    for (u32 start = 0; start < 32; ++start) EXPECT_TRUE(lowered.agrees(0, start)) << test;
  }
}

TEST(UnrollLoops, LetsEachLaneHaveItsOwnTrips) {
  const Lowered lowered(
      counted_loop("id", 3, "lt.s32 p0, i, n", kLoadNext + "setp.lt.s32 p1, sum, 0; @p1 not.b32 sum, sum;"));
  EXPECT_EQ(lowered.in_loops(Opcode::load), (Counts{4, 1}));
  EXPECT_TRUE(lowered.agrees(50));
}

TEST(UnrollLoops, CountsInSixtyFourBits) {
  const Lowered lowered("mov.b64 d1, {m, 0}; cvt.u64.u32 d2, n; add.s64 d2, d2, d1; top:" + kLoadNext +
                        "add.s64 d1, d1, 1; setp.lt.s64 p0, d1, d2; @p0 bra top;");
  EXPECT_EQ(lowered.in_loops(Opcode::load), (Counts{4, 1}));
  for (u32 trips = 0; trips < 10; ++trips) EXPECT_TRUE(lowered.agrees(trips, ~0U - 3));
}

TEST(UnrollLoops, UnrollsKnownTripsFullyOrInLargePieces) {
  for (const int trips : {2, 7, 30}) {
    const Lowered lowered(counted_loop("0", 3, fmt::format("lt.s32 p0, i, {}", 3 * trips - 1), kLoadNext));
    EXPECT_EQ(lowered.count(Opcode::load), trips);
    EXPECT_EQ(lowered.count(Opcode::branch), 0);
    EXPECT_TRUE(lowered.agrees());
  }
  const Lowered lowered(counted_loop("1000", -1, "ge.s32 p0, i, 4", kLoadNext));
  ASSERT_EQ(lowered.in_loops(Opcode::load).size(), 1);
  EXPECT_GT(lowered.in_loops(Opcode::load)[0], 16);
  EXPECT_TRUE(lowered.agrees());
}

TEST(UnrollLoops, GoesFurtherTheMoreFoldsAway) {
  const auto loops = [](u32 trips, u32 folded) {
    const Lowered lowered(counted_loop("0", 1, fmt::format("lt.s32 p0, i, {}", trips),
                                       "mov.u32 r0, i;" + repeat(folded, "mad.lo.u32 r0, r0, r0, 3;") +
                                           repeat(48, "mad.lo.u32 sum, sum, sum, r0;")));
    EXPECT_TRUE(lowered.agrees());
    return lowered.count(Opcode::branch);
  };
  // As ptxas does.
  EXPECT_EQ(loops(9, 0), 0);
  EXPECT_EQ(loops(11, 0), 1);
  EXPECT_EQ(loops(22, 5), 0);
  EXPECT_EQ(loops(25, 5), 1);
}

TEST(UnrollLoops, CountsAnAccessTwice) {
  for (const auto& [stores, copies] : {std::pair(8U, Counts{4, 1}), {9U, Counts{1}}}) {
    const std::string work = repeat(stores, "st.global.u32 [out+{1}], sum;") + "add.s64 out, out, 4;";
    EXPECT_EQ(Lowered(counted_loop("0", 1, "lt.s32 p0, i, n", work)).in_loops(Opcode::reverse_bits), copies);
  }
}

TEST(RotateLoops, FindsTheTripsOfALoopThatIsLeftInTheMiddle) {
  for (const auto& [trips, loops] : {std::pair(2, 0U), {6, 0U}, {1001, 1U}}) {
    const Lowered lowered(fmt::format(
        R"(mov.u32 i, 0; top: mad.lo.u32 sum, sum, x, i; setp.eq.s32 p0, i, {}; @p0 bra done; {} add.u32 i, i, 4;
           bra top; done: st.global.u32 [out], i;)",
        4 * trips, kLoadNext));
    EXPECT_EQ(lowered.in_loops(Opcode::load).size(), loops) << lowered.listing();
    EXPECT_TRUE(lowered.agrees());
  }
}

TEST(UnrollLoops, LeavesWhatPtxasLeaves) {
  for (const std::string& work :
       {std::string(R"(.pragma "nounroll";)"), repeat(30, "mad.lo.u32 sum, sum, sum, x;"),
        std::string("div.rn.f32 sum, sum, x;"), std::string("add.u32 n, n, -1;")}) {
    EXPECT_EQ(Lowered(counted_loop("0", 1, "lt.s32 p0, i, n", work)).in_loops(Opcode::reverse_bits),
              Counts{1})
        << work;
  }
}

TEST(UnrollLoops, LeavesOneThatStoresByIndexWhereItLoadsIfLanesHaveTheirOwnTrips) {
  const auto copies = [](const char* start, const std::string& store) {
    const Lowered lowered(counted_loop(start, 32, "lt.s32 p0, i, n", store + kLoadNext));
    EXPECT_TRUE(lowered.agrees(300));
    return lowered.in_loops(Opcode::load);
  };
  const std::string indexed = "mad.wide.u32 d1, i, 4, out; st.global.u32 [d1], sum;";
  EXPECT_EQ(copies("id", indexed), Counts{1});
  EXPECT_EQ(copies("m", indexed), (Counts{4, 1}));
  EXPECT_EQ(copies("id", "st.global.u32 [in], sum;"), (Counts{4, 1}));
}

TEST(UnrollLoops, AllowsALargerBodyIfItLoads) {
  const std::string work = kLoadNext + repeat(30, "mad.lo.u32 sum, sum, sum, x;");
  EXPECT_EQ(Lowered(counted_loop("0", 1, "lt.s32 p0, i, n", work)).in_loops(Opcode::load), (Counts{4, 1}));
}

TEST(HoistInvariants, MovesOnlyWhatEveryIterationComputesAlike) {
  const Lowered lowered(counted_loop("0", 1, "lt.s32 p0, i, n",
                                     R"(.pragma "nounroll"; popc.b32 r0, x; popc.b32 r1, r0; popc.b32 r2, i;
                                        mad.lo.u32 sum, r1, r2, sum;)"));
  EXPECT_EQ(lowered.count(Opcode::count_ones), 3);
  EXPECT_EQ(lowered.in_loops(Opcode::count_ones), Counts{1});
  EXPECT_TRUE(lowered.agrees(4));
}

TEST(Ssa, SwapsValuesRoundALoop) {
  const Lowered lowered(
      counted_loop("0", 1, "lt.s32 p0, i, n", "mov.u32 r0, x; mov.u32 x, y; mov.u32 y, r0;") +
      "st.global.v2.u32 [out+8], {x, y};");
  for (u32 trips = 1; trips < 8; ++trips) EXPECT_TRUE(lowered.agrees(trips));
}

TEST(OrderCarriedValues, NeedsNoCopyForACounterThatIsReadLate) {
  const Lowered lowered(R"(mov.u32 i, 0; top: .pragma "nounroll"; add.u32 r0, i, 1; mad.lo.u32 sum, sum, x, i;
                           mov.u32 i, r0; setp.lt.u32 p0, r0, n; @p0 bra top;)");
  EXPECT_EQ(lowered.in_loops(Opcode::move), Counts{0}) << lowered.listing();
  EXPECT_TRUE(lowered.agrees(5));
}

TEST(UnrollLoops, LanesMeetAfterEachStageAndAnUnsignedLoopHasAFirstCopy) {
  for (const auto& [type, loads] : {std::pair("s32", 7U), {"u32", 8U}}) {
    const Lowered lowered(fmt::format(R"(mov.u32 i, id;
      top: mul.wide.u32 d1, i, 4; add.s64 d1, in, d1; ld.global.u32 r0, [d1]; mad.lo.u32 sum, sum, 3, r0;
      add.u32 i, i, 1; setp.lt.{} p0, i, n; @p0 bra top;)",
                                      type));
    EXPECT_EQ(lowered.count(Opcode::load), loads);
    EXPECT_GE(std::ranges::count(lowered.recipes(Opcode::filler), "B"), 2);
    for (const u32 bound : {0, 1, 40, 70}) EXPECT_TRUE(lowered.agrees(bound));
  }
}

TEST(RunningOrder, LanesThatLeaveASearchRunWhatTheyFoundAtOnce) {
  const auto tail_comes_first = [](const char* more) {
    const Lowered lowered(fmt::format(R"(mov.u32 i, 0;
      top: shr.u32 r0, x, i; and.b32 r0, r0, 7; setp.eq.u32 p0, r0, 5; @p0 bra found;
      add.u32 i, i, 1; setp.lt.u32 p1, i, n; @p1 bra top; bra after;
      found: popc.b32 sum, i; {} {} after: xor.b32 sum, sum, z;)",
                                      repeat(12, "mad.lo.u32 sum, sum, sum, y;"), more));
    EXPECT_TRUE(lowered.agrees(9));
    const auto place_of = [&](Opcode opcode) {
      return std::ranges::find(lowered.ops(), opcode, &exec::Op::opcode);
    };
    return place_of(Opcode::count_ones) < place_of(Opcode::shift_right_u);
  };
  EXPECT_TRUE(tail_comes_first(""));
  EXPECT_FALSE(tail_comes_first("st.shared.u32 [tile], sum;"));
}

TEST(RunningOrder, LanesDontWaitForThoseThatRetryASwap) {
  const std::string attempt =
      "add.u32 r1, r0, id; atom.global.cas.b32 r2, [d1], r0, r1; setp.eq.u32 p0, r2, r0;";
  const Lowered lowered(fmt::format(R"(ld.param.u64 d1, [output]; mov.u32 i, 0;
    top: ld.global.u32 r0, [d1]; {0} @p0 bra done;
    again: mov.u32 r0, r2; {0} @!p0 bra again;
    done: popc.b32 r3, i; add.u32 sum, sum, r3; add.u32 i, i, 1; setp.lt.u32 p1, i, n; @p1 bra top;)",
                                    attempt));
  EXPECT_TRUE(lowered.agrees(5));
  const auto rest = std::ranges::find(lowered.ops(), Opcode::count_ones, &exec::Op::opcode);
  EXPECT_EQ(std::ranges::count(rest, lowered.ops().end(), Opcode::atomic, &exec::Op::opcode), 1);
}

}  // namespace
}  // namespace warpsim::lower
