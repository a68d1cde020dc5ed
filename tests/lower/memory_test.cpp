// share_addresses, merge_shared_accesses, and the passes that order operations within a budget of registers.
#include "lowered.hpp"

namespace warpsim::lower {
namespace {

/// The loads that are issued before the first operation of this kind.
std::ptrdiff_t loads_before(const Lowered& lowered, Opcode opcode) {
  const auto first = std::ranges::find(lowered.ops(), opcode, &exec::Op::opcode);
  return std::ranges::count(lowered.ops().begin(), first, Opcode::load, &exec::Op::opcode);
}

std::vector<int> shared_sizes(const Lowered& lowered, Opcode opcode) {
  std::vector<int> sizes;
  for (const exec::Op& op : lowered.ops()) {
    if (op.opcode == opcode && op.qualifiers.space == exec::Space::shared)
      sizes.push_back(op.qualifiers.size);
  }
  return sizes;
}

/// Keeps so many values live round a loop.
std::string accumulators(u32 count) {
  return repeat(count, "ld.global.u32 r{0}, [in+{1}];") +
         R"(mov.u32 i, 0; top: .pragma "nounroll"; setp.lt.s32 p1, r0, 0;)" +
         repeat(count, "mad.lo.u32 r{0}, r{0}, r{0}, i;") + "@p1 add.u32 r1, r1, r2;" +
         "add.u32 i, i, 1; setp.lt.u32 p0, i, n; @p0 bra top;" +
         repeat(count, "st.global.u32 [out+{1}], r{0};");
}

TEST(GatherStores, IssuesThoseOfNeighbouringWordsTogether) {
  const Lowered lowered(
      repeat(4, "mad.lo.u32 x, x, y, z; mad.lo.u32 x, x, x, y; st.global.u32 [out+{1}], x;"));
  const auto first = std::ranges::find(lowered.ops(), Opcode::store, &exec::Op::opcode);
  EXPECT_EQ(std::ranges::count(first, first + 4, Opcode::store, &exec::Op::opcode), 4) << lowered.listing();
  EXPECT_TRUE(lowered.agrees());
}

TEST(ShareAddresses, UsesOneAddressForNeighbours) {
  const Lowered lowered("mov.b64 d1, {n, m};" +
                        repeat(4, R"(add.s64 d2, d1, {0}; shl.b64 d2, d2, 2; add.s64 d2, in, d2;
                                                           ld.global.u32 r0, [d2]; mad.lo.u32 sum, sum, x, r0;)"));
  std::vector<int> offsets;
  for (const exec::Op& op : lowered.ops()) {
    if (op.opcode == Opcode::load) offsets.push_back(op.qualifiers.offset);
  }
  EXPECT_EQ(offsets, (std::vector{0, 4, 8, 12}));
  EXPECT_TRUE(lowered.agrees());
}

TEST(ShareAddresses, ComputesOneBeforeArmsThatEachHadTheirOwn) {
  const auto arms = [](const std::string& index) {
    return repeat(3, "and.b32 r1, x, 1{0}24; setp.eq.u32 p0, r1, 0; @p0 bra skip{0};" + index +
                         R"(cvt.s64.s32 d1, r2; shl.b64 d1, d1, 2; add.s64 d1, out, d1;
                            st.global.u32 [d1+{1}], y; skip{0}: bar.sync 0;)");
  };
  const auto addresses = [](const Lowered& lowered) { return lowered.count(Opcode::mad_wide_s); };
  const Lowered shared("and.b32 r2, z, 255;" + arms("")),
      loaded(arms("ld.volatile.global.u32 r2, [in]; and.b32 r2, r2, 255;"));
  EXPECT_EQ(addresses(shared), 1U) << shared.listing();
  EXPECT_EQ(addresses(loaded), 3U) << loaded.listing();
  EXPECT_TRUE(shared.agrees());
  EXPECT_TRUE(loaded.agrees());
}

TEST(ShareAddresses, LetsAnIndexWrapBeforeItIsExtended) {
  const Lowered lowered(
      R"(mul.wide.u32 d1, n, 4; add.s64 d1, in, d1; add.s64 d1, d1, -17179869180; ld.global.u32 r0, [d1];
                           add.u32 r1, n, 2; mul.wide.u32 d2, r1, 4; add.s64 d2, in, d2; ld.global.u32 r1, [d2];
                           mad.lo.u32 sum, r0, x, r1;)");
  EXPECT_TRUE(lowered.agrees(~0U));
}

TEST(MergeSharedAccesses, JoinsAlignedNeighboursAtFixedAddresses) {
  const auto around = [](const char* place, const std::string& between) {
    return fmt::format("mov.u32 i, tile; mad.lo.u32 i, {}, 4, i;", place) +
           "st.shared.u32 [i+4], x; st.shared.u32 [i], y;" + between +
           "st.shared.u32 [i+8], z; st.shared.u32 [i+12], id;" + "bar.sync 0;" +
           repeat(4, "ld.shared.u32 r0, [i+{1}]; mad.lo.u32 sum, sum, 31, r0;");
  };
  const Lowered aligned(around("4", "")), unaligned(around("1", "")), varying(around("id", "")),
      parted(around("4", "ld.shared.u32 sum, [i];"));
  EXPECT_EQ(shared_sizes(aligned, Opcode::store), std::vector{16});
  EXPECT_EQ(shared_sizes(aligned, Opcode::load), std::vector{16});
  EXPECT_EQ(shared_sizes(unaligned, Opcode::load), (std::vector{4, 8, 4}));
  EXPECT_EQ(shared_sizes(varying, Opcode::load), std::vector(4, 4));
  EXPECT_EQ(shared_sizes(parted, Opcode::store), std::vector(2, 8));
  for (const Lowered* lowered : {&aligned, &unaligned, &parted}) EXPECT_TRUE(lowered->agrees());
}

TEST(Schedule, StartsLoadsAsEarlyAsRegistersAllow) {
  const std::string step = "ld.global.u32 r0, [in+{1}]; shf.l.wrap.b32 sum, sum, r0, r0;";
  EXPECT_EQ(loads_before(Lowered(repeat(12, step)), Opcode::funnel_left), 12);
  const Lowered many(repeat(100, step));
  EXPECT_GE(loads_before(many, Opcode::funnel_left), 20);
  EXPECT_EQ(many.program().registers, 32);
  EXPECT_TRUE(many.agrees());
}

TEST(Schedule, OverlapsTwoLoadsFromSharedMemoryWhateverTheBudget) {
  const Lowered lowered(
      repeat(20, "ld.volatile.global.u32 r1{0}, [in+{1}];") +
          "mov.u32 i, tile; and.b32 r0, id, 16; add.u32 i, i, r0;" +
          repeat(4,
                 "ld.shared.v4.u32 {{r0, r1, r2, r3}}, [i+4*{1}]; mad.lo.u32 r0, r0, r1, r2;"
                 "shf.l.wrap.b32 sum, sum, r0, r3;") +
          repeat(20, "st.volatile.global.u32 [out+{1}], r1{0};"),
      ".maxnreg 32");
  EXPECT_GE(loads_before(lowered, Opcode::funnel_left), 20 + 2) << lowered.listing();
}

TEST(Schedule, StagesATileInBatches) {
  const Lowered lowered("mov.u32 i, tile; mad.lo.u32 i, id, 16, i;" +
                        repeat(16, R"(ld.global.v4.u32 {{r0, r1, r2, r3}}, [in+16*{0}];
                                      st.shared.v4.u32 [i+1024*({0}&3)], {{r0, r1, r2, r3}};)"));
  const auto is = [](Opcode opcode) { return [opcode](const exec::Op& op) { return op.opcode == opcode; }; };
  const auto stores = std::ranges::find_if(lowered.ops(), is(Opcode::store));
  const auto next_load = std::find_if(stores, lowered.ops().end(), is(Opcode::load));
  EXPECT_EQ(std::count_if(stores, next_load, is(Opcode::store)), loads_before(lowered, Opcode::store))
      << lowered.listing();
}

TEST(DelayStores, HoldsBackUpToEightUntilTheLoadsHaveStarted) {
  const auto stores_before_last_load = [](u32 count, const std::string& kind) {
    const std::string load = "ld.global" + kind + ".u32 r0, [in+{1}+256*";
    const Lowered lowered(
        repeat(count, "mov.u32 r1, x;" + load + "0]; mad.lo.u32 r1, r1, r0, y;" + load +
                          "1]; mad.lo.u32 r1, r1, r0, y;" + load + "2]; mad.lo.u32 r1, r1, r0, y;" + load +
                          "3]; mad.lo.u32 r1, r1, r0, y; st.global.u32 [out+128*{0}], r1;"));
    EXPECT_TRUE(lowered.agrees());
    const auto last =
        std::ranges::find(lowered.ops().rbegin(), lowered.ops().rend(), Opcode::load, &exec::Op::opcode);
    return std::ranges::count(last, lowered.ops().rend(), Opcode::store, &exec::Op::opcode);
  };
  EXPECT_EQ(stores_before_last_load(9, ".nc"), 0);
  EXPECT_EQ(stores_before_last_load(20, ".nc"), 11);
  EXPECT_EQ(stores_before_last_load(9, ""), 8);
}

TEST(Schedule, PassesOnlyStoresThatAreKnownToBeElsewhere) {
  const auto loads_before_store = [](const char* load) {
    const Lowered lowered(fmt::format(
        "popc.b32 r0, x; popc.b32 r0, r0; st.global.u32 [out+8], r0; {}; cvt.u32.u64 sum, d1;", load));
    EXPECT_TRUE(lowered.agrees());
    return loads_before(lowered, Opcode::store);
  };
  EXPECT_EQ(loads_before_store("ld.global.u64 d1, [out]"), 1);
  EXPECT_EQ(loads_before_store("ld.global.nc.u64 d1, [in]"), 1);
  EXPECT_EQ(loads_before_store("ld.global.u8 d1, [out+11]"), 0);
  EXPECT_EQ(loads_before_store("ld.global.u64 d1, [in]"), 0);
  EXPECT_EQ(loads_before_store("ld.volatile.global.u64 d1, [out]"), 0);
}

TEST(ChooseRegisterBudget, StaysAtTheStepThatTheKernelNeeds) {
  for (const auto& [values, step] : {std::pair(16U, 32U), {34U, 48U}, {80U, 96U}}) {
    const u32 registers = Lowered(accumulators(values)).program().registers;
    EXPECT_GT(registers, values);
    EXPECT_LE(registers, step);
  }
}

TEST(ChooseRegisterBudget, TakesMoreWhereACoreHoldsNoFewerGroups) {
  const auto loads_in_flight = [](const std::string& directives) {
    const std::string loads = repeat(100, "ld.global.u32 r99, [in+{1}]; shf.l.wrap.b32 sum, sum, r99, r99;");
    const std::string kept = repeat(30, "ld.volatile.global.u32 r{0}, [out+{1}];");
    return loads_before(Lowered(kept + loads + repeat(30, "st.global.u32 [out+{1}], r{0};"), directives),
                        Opcode::funnel_left);
  };
  EXPECT_GT(loads_in_flight(".maxntid 1024"), loads_in_flight(".maxntid 64"));
}

TEST(ChooseRegisterBudget, DelaysLoadsRatherThanTakeMore) {
  const Lowered lowered(repeat(100, "ld.global.u32 r{0}, [in+{1}];") +
                        repeat(100, "mad.lo.u32 sum, sum, x, r{0};"));
  EXPECT_LE(lowered.program().registers, 32);
  EXPECT_TRUE(lowered.agrees());
}

TEST(ChooseRegisterBudget, FinishesWithOneValueBeforeLoadingTheNext) {
  const Lowered lowered(repeat(32, "ld.global.u32 r{0}, [in+{1}];") +
                        repeat(32, "mad.lo.u32 y, y, x, r{0};") + repeat(32, "mad.lo.u32 z, z, x, r{0};") +
                        "xor.b32 sum, y, z;");
  EXPECT_LE(lowered.program().registers, 32);
  EXPECT_TRUE(lowered.agrees());
}

TEST(Spill, KeepsWhatDoesNotFitOnTheStack) {
  const Lowered large(accumulators(300)), limited(accumulators(40), ".maxnreg 24");
  EXPECT_EQ(large.program().registers, 255);
  EXPECT_GE(large.program().stack_bytes, 4 * (300 - 255));
  EXPECT_LE(large.program().stack_bytes, 4 * (300 - 230));
  EXPECT_EQ(limited.program().registers, 24);
  EXPECT_TRUE(large.agrees(3));
  EXPECT_TRUE(limited.agrees(3));
  EXPECT_EQ(Lowered(accumulators(200)).program().stack_bytes, 0);
}

}  // namespace
}  // namespace warpsim::lower
