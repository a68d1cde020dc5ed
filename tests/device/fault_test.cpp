// Faults that are always reported, and the limits on a launch.
#include "device/planted.hpp"

namespace warpsim::testing_support {
namespace {

class Fault : public Planted {
 protected:
  Fault()
      : Planted(R"(
#define ID ((int)get_global_id(0))
kernel void read_past(global int* out, global const int* in) {
  out[ID] = 1 + in[ID + 2];  // [read]
}
kernel void write_before(global int* out) {
  out[ID - 1] = ID;  // [write]
}
kernel void null_pointer(global int* out, global int* none) {
  atomic_inc(none + 3);  // [null]
}
kernel void local_past(global int* out, local int* first, local int* second) {
  second[get_local_id(0)] = 1;  // [local]
}
kernel void private_past(global int* out, int index) {
  volatile int mine[4];
  for (int i = 0; i < 4; ++i) mine[i] = i;
  out[ID] = mine[index];  // [private]
}
kernel void straddle(global int* out, global int4* in) {
  const int4 four = *in;
  *in = four.wzyx;
  out[0] = four.x + four.y + four.z + four.w;
}
kernel void padding(global int* out, volatile local int* tile) {
  tile[16 * ID] = 5;
  out[ID] = atomic_inc(tile + 16 * ID) + tile[16 * ID];
}
kernel void trap(global int* out) {
  if (ID == 70) __builtin_trap();  // [trap]
  out[ID] = 1;
}
int deep(int n) {
  return n == 0 ? 0 : deep(n - 1) * 3 / 2 + n;  // [deep]
}
kernel void overflow(global int* out, int depth) { out[ID] = deep(ID == 5 ? depth : 2); }
kernel void never_set(volatile global int* out) {
  if (get_local_id(0) < 32) while (out[0] == 0) {}  // [spin]
  barrier(CLK_GLOBAL_MEM_FENCE);  // [barrier]
  out[ID] = 1;
}
kernel void never_released(global int* out) {
  while (atomic_xchg(out, 1) != 0) {}  // [lock]
}
kernel void grid_barrier(global int* out) {
  if (get_local_id(0) == 0) {
    atomic_inc(out);
    while (atomic_or(out, 0) < get_num_groups(0)) {}
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
}
kernel void patient(volatile global int* out, int rounds) {
  for (int tries = 0; tries < rounds && out[1] == 0; ++tries) {}
  out[0] = 1;
}
kernel void runaway(global int* out, uint step) {
  uint x = 0;
  while (x != 1) x = x * x + step;  // [runaway]
  out[ID] = 1;
}
#line 7 "helpers.h"
void helper(global int* out) { out[99] = 1; }
#line 90 "source.cl"
kernel void in_header(global int* out) { helper(out); }
)") {}
};

INSTANTIATE_TEST_SUITE_P(, Fault, ::testing::ValuesIn(both_modes()), ::testing::PrintToStringParamName());

TEST_P(Fault, AReadOutOfBoundsGivesZeroAndIsReportedOnce) {
  const auto in = gpu().buffer(std::vector<int>(64, 5));
  const auto first = launch("read_past", 64, 32, {in});
  EXPECT_EQ(first.warnings,
            just("kernel read_past, [read]: read out of bounds: work-item (62) read 4 bytes at "
                 "offset 256 of argument 1 'in' (256 bytes); what lay outside read as zero"));
  EXPECT_FALSE(first.fault);
  EXPECT_EQ(read<int>(out), table(64, [](int id) { return id < 62 ? 6 : 1; }));

  const auto second = launch("read_past", 96, 32, {in});
  EXPECT_EQ(second.warnings, Lines());
  EXPECT_EQ(second.stats.out_of_bounds, 34);
}

TEST_P(Fault, AWriteOutOfBoundsIsDropped) {
  EXPECT_EQ(
      launch("write_before", 4, 4).warnings,
      just("kernel write_before, [write]: write out of bounds: work-item (0) wrote 4 bytes at offset -4 of "
           "argument 0 'out' (16 bytes); what lay outside was not written"));
  EXPECT_EQ(read<int>(out), (std::vector{1, 2, 3, 0}));
}

TEST_P(Fault, EachKindOfMemoryIsNamed) {
  EXPECT_EQ(
      launch("null_pointer", 1, 1, {device::BufferArgument{}}).warnings,
      just("kernel null_pointer, [null]: write out of bounds: work-item (0) updated 4 bytes at address 0xc, "
           "which is an offset from a null pointer; what lay outside was not written"));
  EXPECT_EQ(
      launch("local_past", 8, 8, {device::LocalArgument{4}, device::LocalArgument{24}}).warnings,
      just("kernel local_past, [local]: write out of bounds: work-item (6) wrote 4 bytes at offset 24 of "
           "local argument 2 'second' (24 bytes); the GPU's padding made it harmless"));
  EXPECT_EQ(
      launch("private_past", 1, 1, {value(9)}).warnings,
      just("kernel private_past, [private]: read out of bounds: work-item (0) read 4 bytes at offset 36 of "
           "its private memory (16 bytes); what lay outside read as zero"));
}

TEST_P(Fault, WhatAGpuWouldTolerateIsCarriedOut) {
  const auto nine_bytes = gpu().buffer(std::vector<char>{1, 0, 0, 0, 2, 0, 0, 0, 4});
  EXPECT_EQ(launch("straddle", 1, 1, {nine_bytes}).stats.out_of_bounds, 2);
  EXPECT_EQ(read<int>(out), std::vector{7});
  EXPECT_EQ(read<char>(nine_bytes), (std::vector<char>{0, 0, 0, 0, 4, 0, 0, 0, 2}));
  EXPECT_EQ(launch("padding", 3, 3, {device::LocalArgument{4}}).stats.out_of_bounds, 6);
  EXPECT_EQ(read<int>(out), (std::vector{11, 11, 0}));
}

TEST_P(Fault, ALineOfAHeaderIsNamedWithItsFile) {
  EXPECT_TRUE(
      launch("in_header", 1, 1).warnings.at(0).starts_with("kernel in_header, line 7 of helpers.h: write"));
}

TEST_P(Fault, ATrapFailsOnlyItsLaunch) {
  const auto trapped = launch("trap", 128, 64);
  EXPECT_EQ(trapped.fault, with_lines("kernel trap, [trap]: trap: work-item (70) ended the launch"));
  EXPECT_EQ(trapped.stats.fault, trapped.fault);
  EXPECT_FALSE(launch("trap", 64, 64).fault);
  EXPECT_EQ(read<int>(out), std::vector<int>(64, 1));
}

TEST_P(Fault, DeepRecursionOverflowsTheStack) {
  EXPECT_FALSE(launch("overflow", 8, 8, {value(40)}).fault);
  EXPECT_EQ(launch("overflow", 8, 8, {value(100'000)}).fault,
            with_lines("kernel overflow, [deep]: stack overflow: work-item (5) recursed too deeply"));
}

TEST_P(Fault, ADeadlockSaysWhereTheWarpsAre) {
  EXPECT_EQ(
      launch("never_set", 192, 96).fault,
      with_lines("kernel never_set: deadlock: every work-group on the GPU goes round a loop in which nothing "
                 "changes\n  4 warps at the barrier at [barrier], from work-item (32)\n"
                 "  2 warps at [spin], from work-item (0)"));
  EXPECT_NE(launch("never_released", 256, 256).fault.value_or("").find(with_lines("8 warps at [lock]")),
            std::string::npos);
}

TEST_P(Fault, ABarrierAcrossGroupsDeadlocksOnlyIfTheyDoNotFit) {
  settings.threads = 2;
  EXPECT_FALSE(launch("grid_barrier", 8 * 1024, 1024).fault);
  EXPECT_TRUE(launch("grid_barrier", 12 * 1024, 1024)
                  .fault.value_or("")
                  .starts_with("kernel grid_barrier: deadlock"));
  EXPECT_EQ(read<int>(out)[0], 8);
}

TEST_P(Fault, ALongWaitThatCountsIsNoDeadlock) {
  const auto completion = launch("patient", 32, 32, {value(100'000)});
  EXPECT_FALSE(completion.fault);
  EXPECT_GT(completion.stats.warp_instructions, 300'000);
}

TEST_P(Fault, ALimitOnInstructionsEndsARunawayLaunch) {
  settings.max_instructions = 5000;
  EXPECT_EQ(
      launch("runaway", 64, 64, {value(2)}).fault,
      with_lines(
          "kernel runaway: stopped by --max-instructions 5000\n  2 warps at [runaway], from work-item (0)"));
  EXPECT_FALSE(launch("runaway", 64, 64, {value(1)}).fault);
  EXPECT_TRUE(launch("runaway", 1 << 16, 64, {value(1)}).fault);
}

TEST_P(Fault, ALimitOnCyclesEndsATimedLaunch) {
  settings.max_cycles = 20'000;
  EXPECT_FALSE(launch("runaway", 64, 64, {value(1)}).fault);
  if (settings.mode == config::Mode::functional) return;
  EXPECT_EQ(launch("runaway", 64, 64, {value(2)}).fault,
            with_lines(
                "kernel runaway: stopped by --max-cycles 20000\n  2 warps at [runaway], from work-item (0)"));
}

}  // namespace
}  // namespace warpsim::testing_support
