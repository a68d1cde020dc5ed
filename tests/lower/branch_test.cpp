// The passes that change branches, or move operations across them.
#include "lowered.hpp"

namespace warpsim::lower {
namespace {

std::string when(const std::string& test, const std::string& arm, const std::string& label = "after") {
  return fmt::format("setp.{}; @!p0 bra {}; {} {}:", test, label, arm, label);
}

std::string mixing(u32 length) { return repeat(length, "mad.lo.u32 x, x, y, z;"); }

TEST(TidyBlocks, RemovesBranchesThatAreNeverTaken) {
  const Lowered lowered("mov.u32 r0, 3;" + when("lt.u32 p0, r0, 2", "popc.b32 sum, x;") + "bra next; next:");
  EXPECT_EQ(lowered.count(Opcode::branch) + lowered.count(Opcode::count_ones), 0);
}

TEST(PredicateBranches, TakesArmsOfUpToEightInstructions) {
  for (const auto& [length, branches] : {std::pair(8, 0), {9, 1}}) {
    const Lowered lowered(when("lt.u32 p0, id, 20", mixing(length)) + "mov.u32 sum, x;");
    EXPECT_EQ(lowered.count(Opcode::branch), branches) << lowered.listing();
    EXPECT_TRUE(lowered.agrees());
  }
}

TEST(PredicateBranches, TakesBothArmsOfAnIfElse) {
  const Lowered lowered(when("lt.u32 p0, id, 20", "popc.b32 sum, x; bra done;") + "brev.b32 sum, y; done:");
  EXPECT_EQ(lowered.count(Opcode::branch), 0);
  EXPECT_TRUE(lowered.agrees());
}

TEST(PredicateBranches, TakesALoadOnlyToOverlapItWithAnother) {
  const std::string first = when("lt.u32 p0, id, 20", "ld.global.u32 r0, [in]; add.u32 sum, sum, r0;", "one");
  const std::string second =
      when("gt.u32 p0, id, 9", "ld.global.u32 r1, [in+4]; add.u32 sum, sum, r1;", "two");
  EXPECT_EQ(Lowered(first).count(Opcode::branch), 1);
  const Lowered both(first + second);
  EXPECT_EQ(both.count(Opcode::branch), 0);
  EXPECT_TRUE(both.agrees());
}

TEST(PredicateBranches, TakesALongerArmThatPartsTwoLoads) {
  const std::string before =
      "ld.global.u32 r0, [in];" + when("lt.u32 p0, r0, x", repeat(16, "mad.lo.u32 sum, sum, x, y;"), "on");
  EXPECT_EQ(Lowered(before + "xor.b32 sum, sum, z;").count(Opcode::branch), 1);
  const Lowered between(before + "ld.global.u32 r1, [in+4]; xor.b32 sum, sum, r1;");
  EXPECT_EQ(between.count(Opcode::branch), 0);
  EXPECT_TRUE(between.agrees());
}

TEST(MarkUniform, KeepsAGlobalAddressInTheLanes) {
  const Lowered lowered("ld.param.u64 d1, [input]; mad.wide.u32 d1, n, 4, d1; ld.global.u32 sum, [d1];");
  EXPECT_EQ(lowered.recipes(Opcode::mad_wide_u).back(), "W");
}

TEST(LayOutBlocks, PutsAJoinAfterBothArms) {
  // The PTX has the join first. Were it run early, the ballot would miss the lanes of one arm.
  const Lowered lowered("setp.lt.u32 p0, id, 7; @p0 bra other;" + mixing(12) +
                        "join: activemask.b32 sum; st.global.u32 [out], x; bra done; other: popc.b32 x, x;" +
                        mixing(12) + "bra join; done:");
  EXPECT_EQ(lowered.in_loops(Opcode::mad), std::vector<int>());
  EXPECT_TRUE(lowered.agrees());
}

TEST(MarkUniform, ComputesOnceWhatAllLanesShare) {
  EXPECT_EQ(Lowered("or.b32 r0, n, 5; add.u32 sum, r0, id;").recipes(Opcode::bit_or),
            std::vector<std::string>{"U"});
  EXPECT_EQ(Lowered("or.b32 r0, x, 5; add.u32 sum, r0, x;").recipes(Opcode::bit_or),
            std::vector<std::string>{"A"});
}

TEST(MarkUniform, ChargesForMeetingOnlyWhereLanesMayPart) {
  const auto meetings = [](const std::string& test, const std::string& before = "") {
    const Lowered lowered(before + when(test, mixing(12)) + "mov.u32 sum, x;");
    return std::ranges::count(lowered.recipes(Opcode::filler), "B");
  };
  EXPECT_EQ(meetings("lt.u32 p0, id, 20"), 1);
  EXPECT_EQ(meetings("lt.u32 p0, n, 20"), 0);
  EXPECT_EQ(meetings("lt.u32 p0, r0, 20", "setp.lt.u32 p1, id, 9; bar.red.popc.u32 r0, 0, p1;"), 0);
}

TEST(JoinConditions, TakesOneBranchIfOnlyALittleArithmeticIsBetween) {
  const auto branches = [](const std::string& between) {
    const Lowered lowered("setp.lt.u32 p1, id, 50; @!p1 bra after; mov.u32 r0, y;" + between +
                          when("lt.s32 p0, r0, 0", mixing(12)) + "mov.u32 sum, x;");
    EXPECT_TRUE(lowered.agrees());
    return lowered.count(Opcode::branch);
  };
  EXPECT_EQ(branches("mad.lo.u32 r0, r0, r0, z;"), 1);
  EXPECT_EQ(branches(repeat(5, "mad.lo.u32 r0, r0, r0, z;")), 2);
  EXPECT_EQ(branches("ld.global.u32 r0, [in];"), 2);
  EXPECT_EQ(branches("mad.lo.u32 x, x, x, z;"), 2) << "The two ways out bring different values.";
}

TEST(LiftLoads, StartsALoadBeforeABranchUnlessAnArmMayChangeIt) {
  const auto is_lifted = [](const std::string& arm, const std::string& load) {
    const Lowered lowered(when("lt.u32 p0, id, 20", mixing(24) + arm) + load + "xor.b32 sum, x, r0;");
    EXPECT_TRUE(lowered.agrees());
    const auto first = [&](Opcode opcode) {
      return std::ranges::find(lowered.ops(), opcode, &exec::Op::opcode);
    };
    return first(Opcode::load) < first(Opcode::branch);
  };
  const std::string plain = "ld.global.u32 r0, [out];";
  const auto indexed = [](const char* index) {
    return fmt::format("and.b32 r1, {}, 255; mad.wide.u32 d1, r1, 4, in; ld.global.u32 r0, [d1];", index);
  };
  EXPECT_TRUE(is_lifted("", plain));
  EXPECT_TRUE(is_lifted("", "mad.wide.u32 d1, id, 4, in; ld.global.u32 r0, [d1];"));
  EXPECT_TRUE(is_lifted("st.shared.u32 [tile], n;", plain));
  EXPECT_TRUE(is_lifted("st.global.u32 [out], x;", "ld.global.nc.u32 r0, [in];"));
  EXPECT_FALSE(is_lifted("", indexed("x")));
  EXPECT_FALSE(is_lifted("", indexed("y")));
  EXPECT_FALSE(is_lifted("st.global.u32 [out], x;", plain));
  EXPECT_FALSE(is_lifted("st.u32 [out], x;", plain));
  EXPECT_FALSE(is_lifted("", "st.global.u32 [out], y;" + plain));
  EXPECT_FALSE(is_lifted("", "bar.sync 0;" + plain));
  EXPECT_FALSE(is_lifted("", "ld.volatile.global.u32 r0, [out];"));
}

TEST(LiftLoads, PassesOnlyWhatSomeLanesSkip) {
  const auto is_lifted = [](const std::string& before) {
    const Lowered lowered(before + "ld.global.u32 r0, [in]; xor.b32 sum, x, r0;");
    EXPECT_TRUE(lowered.agrees(3));
    return std::ranges::find(lowered.ops(), Opcode::load, &exec::Op::opcode) <
           std::ranges::find(lowered.ops(), Opcode::branch, &exec::Op::opcode);
  };
  const std::string some = "lt.u32 p0, id, 20";
  EXPECT_TRUE(is_lifted(when(some, mixing(24) + when("lt.u32 p0, x, y", mixing(24), "inner"))));
  EXPECT_TRUE(is_lifted(when(some, "top: shr.u32 x, x, 1; setp.gt.u32 p1, x, 9; @p1 bra top;")));
  EXPECT_FALSE(is_lifted(when("lt.u32 p0, n, 20", mixing(24))));
  EXPECT_FALSE(is_lifted(when(some, mixing(24) + "bra done;") + mixing(25) + "done:"));
}

TEST(LiftLoads, LeavesOneWhoseLastValueAnArmReads) {
  const Lowered lowered(R"(mov.u32 i, 0; top: .pragma "nounroll";)" +
                        when("lt.u32 p0, id, i", mixing(24) + "xor.b32 x, x, r0;") +
                        "ld.global.u32 r0, [in]; add.s64 in, in, 4; add.u32 i, i, 1; setp.lt.u32 p1, i, n;"
                        "@p1 bra top; mov.u32 sum, x;");
  EXPECT_TRUE(lowered.agrees(9));
}

TEST(LiftLoads, LiftsOneWhoseResultALaterArmChanges) {
  const Lowered lowered(when("lt.u32 p0, id, 20", mixing(24)) + "mov.u32 sum, x; ld.global.u32 x, [in];" +
                        when("lt.u32 p0, id, 9", mixing(24), "later") + "xor.b32 sum, sum, x;");
  EXPECT_TRUE(lowered.agrees());
  EXPECT_LT(std::ranges::find(lowered.ops(), Opcode::load, &exec::Op::opcode),
            std::ranges::find(lowered.ops(), Opcode::branch, &exec::Op::opcode));
}

TEST(LiftLoads, StartsNoSecondBatchOnceRegistersRunOut) {
  const Lowered lowered(repeat(60, "ld.global.u32 r{0}, [in+{1}]; xor.b32 x, x, r{0};" +
                                       when("lt.u32 p0, x, y", mixing(24), "skip{0}")) +
                        "mov.u32 sum, x;");
  EXPECT_TRUE(lowered.agrees());
  std::vector<int> batches{0};
  for (const exec::Op& op : lowered.ops()) {
    batches.back() += op.opcode == Opcode::load ? 1 : 0;
    if (op.opcode == Opcode::branch) batches.push_back(0);
  }
  EXPECT_GT(batches[0], 4);
  EXPECT_EQ(std::ranges::max(std::span(batches).subspan(1)), 1);
}

TEST(Schedule, TestsForABranchEarlyEnoughToHideItsWait) {
  const Lowered lowered("mov.u32 i, 0; mov.u32 r0, id; again: .pragma \"nounroll\";" +
                        repeat(4, R"(mad.lo.u32 x, x, x, 1; mad.lo.u32 y, y, y, 1;
                                     mad.lo.u32 z, z, z, 1; mad.lo.u32 r0, r0, r0, 1;)") +
                        R"(add.u32 i, i, 1; setp.lt.u32 p0, i, n; @p0 bra again;
                           xor.b32 sum, x, y; xor.b32 sum, sum, z; xor.b32 sum, sum, r0;)");
  const auto test = std::ranges::find(lowered.ops(), Opcode::compare_u32, &exec::Op::opcode);
  const auto branch = std::ranges::find(lowered.ops(), Opcode::branch, &exec::Op::opcode);
  EXPECT_GE(branch - test, 12) << lowered.listing();
  EXPECT_TRUE(lowered.agrees());
}

TEST(Schedule, OverlapsChainsOfShufflesUnlessTwoArmsExchangeWithEachOther) {
  const std::string chains = repeat(3, "shfl.sync.bfly.b32 x, x, 17, 31, -1; add.u32 x, x, id;") +
                             repeat(3, "shfl.sync.down.b32 y, y, 2, 31, -1; add.u32 y, y, id;");
  const auto is_in_order = [](const std::string& body) {
    const Lowered lowered(body + "sub.u32 sum, x, y;");
    EXPECT_TRUE(lowered.agrees());
    std::vector<u32> kinds;
    for (const exec::Op& op : lowered.ops()) {
      if (op.opcode == Opcode::shuffle) kinds.push_back(op.qualifiers.control);
    }
    return kinds.at(0) == kinds.at(1) && kinds.at(1) == kinds.at(2);
  };
  EXPECT_FALSE(is_in_order(chains));
  EXPECT_FALSE(is_in_order(when("lt.u32 p0, id, 32", chains)));
  EXPECT_TRUE(
      is_in_order(when("lt.u32 p0, id, 16", chains + "bra done;") + "not.b32 y, y;" + chains + "done:"));
}

TEST(Schedule, WaitsForALoadAfterABarrierIfItIsNotNeededBefore) {
  const Lowered lowered("ld.global.u32 r0, [in]; popc.b32 r0, r0; bar.sync 0; sub.u32 sum, r0, x;");
  EXPECT_TRUE(lowered.agrees());
  const auto barrier = std::ranges::find(lowered.ops(), Opcode::barrier, &exec::Op::opcode);
  EXPECT_EQ(std::ranges::count(barrier, lowered.ops().end(), Opcode::load, &exec::Op::opcode), 0);
  EXPECT_EQ(std::ranges::count(barrier, lowered.ops().end(), Opcode::count_ones, &exec::Op::opcode), 1);
}

TEST(RemoveDeadCode, KeepsOnlyTheWaitOfAnUnreadShuffle) {
  const Lowered lowered("atom.global.add.u32 r0, [out], x; shfl.sync.idx.b32 r1, r0, 0, 31, -1;");
  EXPECT_TRUE(lowered.agrees());
  EXPECT_EQ(lowered.count(Opcode::shuffle), 0);
  EXPECT_EQ(lowered.count(Opcode::fence), 1);
  EXPECT_EQ(std::ranges::find(lowered.ops(), Opcode::atomic, &exec::Op::opcode)->result_count, 0);
}

TEST(RemoveDeadCode, KeepsAnUnreadShuffleThatAnotherArmMayMeet) {
  const Lowered lowered(when("lt.u32 p0, id, 16", "shfl.sync.idx.b32 r0, x, 0, 31, -1; bra done;") +
                        "shfl.sync.idx.b32 sum, y, 3, 31, -1; done:");
  EXPECT_EQ(lowered.count(Opcode::shuffle), 2);
}

TEST(Waiting, AWarpIsWholeAgainAfterABarrier) {
  const auto meetings = [](const std::string& between) {
    const Lowered lowered(when("lt.u32 p0, id, 16", "shfl.sync.bfly.b32 x, x, 1, 31, 0xffff;") + between +
                          "shfl.sync.bfly.b32 sum, x, 16, 31, -1;");
    EXPECT_TRUE(lowered.agrees());
    return lowered.count(Opcode::meet);
  };
  EXPECT_EQ(meetings(""), 2);
  EXPECT_EQ(meetings("bar.sync 0;"), 1);
}

TEST(PredicateBranches, GuardsShorterArmsIfAllLanesDecideAlike) {
  const auto branches = [](const char* tested, u32 length) {
    return Lowered(fmt::format("setp.lt.u32 p0, {}, 9; @p0 bra after; {} after: xor.b32 sum, y, z;", tested,
                               repeat(length, "mad.lo.u32 y, y, y, z;")))
        .count(Opcode::branch);
  };
  EXPECT_EQ(branches("id", 8), 0U);
  EXPECT_EQ(branches("n", 6), 0U);
  EXPECT_EQ(branches("n", 7), 1U);
}

TEST(LiftTests, ALoopsTestComesBeforeItsIfUnlessThatReadsTheCounter) {
  const auto tests_after_the_arm = [](const char* term) {
    const Lowered lowered(fmt::format(R"(mov.u32 i, 0;
      top: .pragma "nounroll"; setp.lt.u32 p0, sum, x; @p0 bra after; {} add.u32 y, y, {};
      after: xor.b32 sum, sum, y; add.u32 i, i, 1; setp.lt.u32 p1, i, n; @p1 bra top;)",
                                      repeat(12, "mad.lo.u32 y, y, y, z;"), term));
    EXPECT_TRUE(lowered.agrees(5));
    const auto arm = std::ranges::find(lowered.ops(), Opcode::branch, &exec::Op::opcode);
    return std::ranges::count(arm, lowered.ops().end(), Opcode::compare_u32, &exec::Op::opcode);
  };
  EXPECT_EQ(tests_after_the_arm("z"), 0);
  EXPECT_EQ(tests_after_the_arm("i"), 1);
}

TEST(PredicateBranches, CountsTheLoadOfAnIndexedParameter) {
  const auto branches = [](u32 length) {
    return Lowered(fmt::format(R"(setp.lt.u32 p0, id, 9; @p0 bra after; {}
      ld.param.u64 d1, [output]; mad.wide.u32 d1, id, 4096, d1; st.global.u32 [d1], y; after: mov.u32 sum, y;)",
                               repeat(length, "mad.lo.u32 y, y, y, z;") + "and.b32 id, id, 63;"))
        .count(Opcode::branch);
  };
  EXPECT_EQ(branches(4), 0U);
  EXPECT_EQ(branches(5), 1U);
}

}  // namespace
}  // namespace warpsim::lower
