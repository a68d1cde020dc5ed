// Barriers for part of a work-group, and those that take votes.
#include <gmock/gmock.h>

#include "exec/every_way.hpp"

namespace warpsim::testing_support {
namespace {

using Barriers = EveryWay;

TEST_P(Barriers, AProducerAndAConsumerTakeTurnsWhileOthersWaitElsewhere) {
  const std::string ptx = ptx_kernel(R"(
    mov.u32 %out, 0;  mov.u32 %r0, 0;  and.b32 %r1, %id, 31;  mov.u32 %r2, box;  mad.lo.u32 %r2, %r1, 4, %r2;
    setp.ge.u32 %p0, %id, 64;  @%p0 bra done;
    setp.ge.u32 %p0, %id, 32;  @%p0 bra produce;
  consume:
    bar.sync 1, 64;  ld.shared.u32 %r3, [%r2];  mad.lo.u32 %out, %out, 10, %r3;  bar.arrive 2, 64;
    add.u32 %r0, %r0, 1;  setp.lt.u32 %p1, %r0, 3;  @%p1 bra consume;
    bra done;
  produce:
    add.u32 %r0, %r0, 1;  st.shared.u32 [%r2], %r0;  bar.arrive 1, 64;  bar.sync 2, 64;
    setp.lt.u32 %p1, %r0, 3;  @%p1 bra produce;
  done:
    bar.sync 0;  ld.shared.u32 %r3, [%r2];  mad.lo.u32 %out, %out, 10, %r3;)",
                                     ".shared .b32 box[32];");
  EXPECT_EQ(run(ptx, "k", 128, 128), table(128, [](int id) { return id < 32 ? 1233 : 3; }));
}

TEST_P(Barriers, EachHalfOfAGroupCountsItsOwnVotes) {
  const std::string ptx = ptx_kernel(R"(
    shr.u32 %r0, %id, 6;  add.u32 %r0, %r0, 3;  setp.lt.u32 %p0, %id, 70;
    bar.red.popc.u32 %out, %r0, 64, %p0;
    bar.red.and.pred %p1, %r0, 64, %p0;  @%p1 add.u32 %out, %out, 100;
    bar.red.or.pred %p1, %r0, 64, !%p0;  @%p1 add.u32 %out, %out, 1000;)");
  EXPECT_EQ(run(ptx, "k", 128, 128), table(128, [](int id) { return id < 64 ? 164 : 1006; }));
}

TEST_P(Barriers, WarpsAtDifferentBarriersEndTheLaunchAndNotTheNext) {
  const auto out = gpu.buffer<int>(64);
  const std::string ptx = ptx_kernel("shr.u32 %r0, %id, 5;  bar.sync %r0, 64;");
  EXPECT_THAT(launch(ptx, "k", {6400}, {64}, {out}).fault.value_or(""),
              testing::HasSubstr("deadlock: warps wait at barriers that nothing can open"));
  EXPECT_EQ(run(ptx_kernel("mov.u32 %out, 5;"), "k", 1, 1), std::vector{5});
}

TEST_P(Barriers, ATrapEndsTheWarpsThatWait) {
  const std::string ptx =
      ptx_kernel("shr.u32 %r0, %id, 5;  setp.eq.u32 %p0, %r0, 2;  @%p0 trap;  bar.sync %r0, 96;");
  EXPECT_THAT(launch(ptx, "k", {96}, {96}, {gpu.buffer<int>(96)}).fault.value_or(""),
              testing::HasSubstr("trap"));
}

INSTANTIATE_TEST_SUITE_P(Ways, Barriers, testing::ValuesIn(both_modes()), testing::PrintToStringParamName());

}  // namespace
}  // namespace warpsim::testing_support
