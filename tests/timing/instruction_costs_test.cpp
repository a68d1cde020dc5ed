// What single instructions cost on the H100's keys, measured in a kernel by the core's clock.
#include <gtest/gtest.h>

#include "common/gpu.hpp"

namespace warpsim::timing {
namespace {

const config::Config& h100() {
  static const config::Config config = testing_support::settings_for().gpu;
  return config;
}

/// The cycles that one warp takes for `body`, which finds its lane in `id`, 0 in `zero` and 1.0 in `one`, and
/// leaves a result in `out`.
int cycles_of(const std::string& body) {
  static testing_support::Gpu gpu(testing_support::settings_for(config::Mode::performance, {"core.count=1"}));
  const std::string ptx = R"(.version 7.8 .target sm_90 .address_size 64 .const .align 256 .b32 table[128];
      .entry k(.param .u64 to) {
      .reg .b32 id, zero, one, out, start, end, r<8>;  .reg .b64 d;  .reg .pred p;
      ld.param.u64 d, [to];  mov.u32 id, %laneid;  ld.global.u32 zero, [d];  add.u32 one, zero, 0x3f800000;
      st.global.u32 [d+8], one;  mov.u32 start, %clock;)" +
                          body + R"(st.global.u32 [d+8], out;  mov.u32 end, %clock;
      sub.u32 end, end, start;  st.global.u32 [d+4], end; })";
  const auto words = gpu.buffer<int>(3);
  EXPECT_EQ(gpu.run(gpu.load(ptx).at(0), {32}, {32}, {words}).fault, std::nullopt);
  return testing_support::read<int>(words)[1];
}

TEST(InstructionCosts, ADivisionOrRootOfZeroCallsASubroutine) {
  const int call = h100().turns.slow_path_latency, slack = 10;
  const int usual = cycles_of("div.rn.f32 out, one, one;");
  EXPECT_NEAR(cycles_of("div.rn.f32 out, zero, one;") - usual, 3 * call, slack);
  EXPECT_NEAR(cycles_of("div.rn.f32 out, one, zero;") - usual, 3 * call, slack);
  EXPECT_NEAR(cycles_of("or.b32 r0, zero, 0x7f800000; div.rn.f32 out, one, r0;") - usual, 3 * call, slack);
  EXPECT_NEAR(cycles_of("sqrt.rn.f32 out, zero;") - cycles_of("sqrt.rn.f32 out, one;"), call, slack);
  EXPECT_NEAR(
      cycles_of("xor.b32 r0, one, 0x80000000; sqrt.rn.f32 out, r0;") - cycles_of("sqrt.rn.f32 out, one;"),
      call, slack);
}

std::string times(int count, const std::string& text) {
  return count == 0 ? "" : text + times(count - 1, text);
}

TEST(InstructionCosts, AWideProductTakesThreeSlots) {
  const std::string start =
      "mov.b32 r0, id; mov.b32 r1, id; xor.b32 r2, id, one; not.b32 r3, id; mov.b32 out, id;";
  const std::string sums = times(3,
                                 "add.f32 r0, r0, 0f3fc00000; add.f32 r2, r2, 0f3fc00000; add.f32 r3, r3, "
                                 "0f3fc00000; add.f32 out, out, 0f3fc00000;");
  const std::string end = "xor.b32 r0, r0, r1; xor.b32 r2, r2, r3; lop3.b32 out, out, r0, r2, 0x96;";
  constexpr int kCount = 16;
  const int with = cycles_of(start + times(kCount, sums + "mul.hi.u32 r1, r1, r1;") + end);
  EXPECT_NEAR(with - cycles_of(start + times(kCount, sums) + end), 3 * kCount, kCount / 2.0);
}

TEST(InstructionCosts, ASplitCostsEighteenCyclesMoreThanFallingThrough) {
  const auto skipping_from = [](const std::string& lane) {
    return cycles_of("mov.b32 out, one; add.u32 r0, id, zero; setp.ge.u32 p, r0, " + lane + "; @p bra done;" +
                     times(24, "fma.rn.f32 out, out, out, out;") + "done:");
  };
  EXPECT_EQ(skipping_from("16") - skipping_from("32"), 18);
}

TEST(InstructionCosts, TheFirstReadOfAFixedConstantsLineMisses) {
  const auto with_second_at = [](const std::string& offset) {
    return cycles_of("ld.const.u32 r0, [table]; ld.const.u32 r1, [table+" + offset +
                     "]; mad.lo.u32 out, id, r0, r1;");
  };
  const int far = h100().l1.latency + h100().l2.latency, same_line = with_second_at("8"), slack = 4;
  EXPECT_GT(same_line, far);
  EXPECT_NEAR(with_second_at("64") - same_line, h100().constant.outer_latency, slack);
  EXPECT_NEAR(with_second_at("256") - same_line, far, slack);
}

TEST(InstructionCosts, ShufflesOfDifferentValuesOverlap) {
  const std::string first = "shfl.sync.bfly.b32 r0, one, 1, 31, -1;", last = "xor.b32 out, r0, r1;";
  const int apart = cycles_of(first + "shfl.sync.bfly.b32 r1, zero, 1, 31, -1;" + last);
  const int chained = cycles_of(first + "shfl.sync.bfly.b32 r1, r0, 1, 31, -1;" + last);
  EXPECT_GE(chained - apart, h100().local.latency / 2);
}

TEST(InstructionCosts, AWorkItemsNumbersDoNotHoldUpOtherSpecialRegisters) {
  const auto reading = [](const std::string& name) {
    return cycles_of("mov.u32 r0, %" + name + ".x; mov.u32 r1, %" + name + ".y; mov.u32 r2, %" + name +
                     ".z; mad.lo.u32 out, r0, r1, r2;");
  };
  EXPECT_GE(reading("ctaid") - reading("tid"), 2 * (h100().pipe.system_interval - h100().pipe.alu_interval));
}

TEST(InstructionCosts, AWarpsOwnBarrierDoesNotWaitForItsAccesses) {
  const std::string store = "mov.u32 out, one; st.global.u32 [d+8], zero;";
  EXPECT_LT(cycles_of(store + "bar.warp.sync -1;"), cycles_of(store + "membar.cta;"));
}

}  // namespace
}  // namespace warpsim::timing
