// Divergence, barriers, calls and waiting.
#include "exec/every_way.hpp"

namespace warpsim::testing_support {
namespace {

const std::string kControl = R"(
#define ID ((int)get_global_id(0))
#define LID ((int)get_local_id(0))
kernel void collatz(global int* out) {
  int steps = 0;
  for (int n = ID + 1; n != 1; ++steps) {
    if (n & 1) n = 3 * n + 1; else n /= 2;
    if (steps == 100) { out[ID] = -1; return; }
  }
  out[ID] = steps;
}
kernel void tangled(global int* out) {
  int n = ID, sum = 0;
  if (n & 1) goto second;
first:
  sum += n--;
second:
  sum ^= 5;
  if (n > 0) goto first;
  out[ID] = sum;
}
kernel void rotate_group(global int* out, local int* ring) {
  int value = ID;
  for (int round = 0; round < 5; ++round) {
    ring[LID] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    value = ring[(LID + 37) % get_local_size(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[ID] = value;
}
kernel void leave_early(global int* out) {
  local int last;
  if (LID >= 40) return;
  if (LID == 39) last = ID;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[ID] = last;
}
kernel void lockstep_sum(global int* out) {
  volatile local int sums[64];
  sums[LID] = LID;
  for (int distance = 16; distance > 0; distance /= 2) {
    if (LID % 32 < distance) sums[LID] += sums[LID + distance];
  }
  out[ID] = sums[LID & 32];
}
kernel void locked_count(global int* out, global int* lock, volatile global int* count) {
  while (atomic_cmpxchg(lock, 0, 1) != 0) {}
  out[(*count)++] = 1;
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  atomic_xchg(lock, 0);
}
kernel void local_lock(global int* out) {
  volatile local int lock, count;
  if (LID == 0) lock = count = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  while (atomic_xchg(&lock, 1) != 0) {}
  count += LID;
  atomic_xchg(&lock, 0);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[ID] = count;
}
kernel void wait_for_next(volatile global int* out) {
  const int group = get_group_id(0), size = get_local_size(0);
  if (group + 1 < get_num_groups(0)) while (out[ID + size] == 0) {}
  out[ID] = get_num_groups(0) - group;
}
kernel void wait_behind_barrier(global int* out, global int* arrived) {
  local int seen;
  if (LID == 0) atomic_inc(arrived);
  int count;
  do {
    if (LID == 0) seen = atomic_or(arrived, 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    count = seen;
    barrier(CLK_LOCAL_MEM_FENCE);
  } while (count < get_num_groups(0));
  out[ID] = count;
}
kernel void shuffle_after_polling(global int* out, volatile global int* zero) {
  int value = LID, other;
  if (LID & 1) while (value < 1000) value += 10 + *zero;
  asm volatile("shfl.sync.bfly.b32 %0, %1, 1, 31, -1;" : "=r"(other) : "r"(value));
  out[ID] = other;
}
int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
kernel void recurse(global int* out) { out[ID] = fibonacci(ID % 13) + 100 * fibonacci(ID % 3); }
int odd(int n, int* outer);
__attribute__((noinline)) int even(int n, int* outer) {
  int own[3] = {n, outer[n % 3], 2 * n};
  return n == 0 ? 0 : odd(n - 1, own) * 3 + own[n % 3];
}
__attribute__((noinline)) int odd(int n, int* outer) { return n == 0 ? 1 : even(n - 1, outer) - outer[0]++; }
kernel void recurse_mutually(global int* out) { int first[3] = {7, 8, 9}; out[ID] = even(ID % 9, first); }
typedef struct { char tag; short parts[5]; long total; } Record;
__attribute__((noinline)) Record change(Record record, int index) { record.total += record.parts[index]++; return record; }
kernel void pass_struct(global int* out, Record given) {
  const Record changed = change(change(given, ID % 5), ID % 5);
  out[ID] = changed.total + changed.tag + given.parts[ID % 5];
}
)";

int odd(int n, int* outer);
int even(int n, int* outer) {
  int own[3] = {n, outer[n % 3], 2 * n};
  if (n == 0) return 0;
  const int inner = odd(n - 1, own);
  return inner * 3 + own[n % 3];
}
int odd(int n, int* outer) {
  if (n == 0) return 1;
  const int inner = even(n - 1, outer);
  return inner - outer[0]++;
}

INSTANTIATE_TEST_SUITE_P(, EveryWay, ::testing::ValuesIn(all_ways()), ::testing::PrintToStringParamName());

TEST_P(EveryWay, LanesLoopAndLeaveApart) {
  EXPECT_EQ(run(kControl, "collatz", 150, 50), table(150, [](int id) {
              int steps = 0;
              for (int n = id + 1; n != 1; ++steps) n = n % 2 != 0 ? 3 * n + 1 : n / 2;
              return steps > 100 ? -1 : steps;
            }));
}

TEST_P(EveryWay, ALoopMayHaveTwoEntries) {
  EXPECT_EQ(run(kControl, "tangled", 40, 40), table(40, [](int n) {
              int sum = n % 2 != 0 ? 5 : 0;
              do sum = (sum + n--) ^ 5;
              while (n > 0);
              return sum;
            }));
}

TEST_P(EveryWay, BarriersHoldAGroupThatEndsInAPartialWarp) {
  EXPECT_EQ(run(kControl, "rotate_group", 3000, 100, {device::LocalArgument{400}}),
            table(3000, [](int id) { return id / 100 * 100 + (id + 5 * 37) % 100; }));
}

TEST_P(EveryWay, ABarrierDoesNotWaitForThoseThatHaveEnded) {
  EXPECT_EQ(run(kControl, "leave_early", 256, 128),
            table(256, [](int id) { return id % 128 < 40 ? id / 128 * 128 + 39 : 0; }));
}

TEST_P(EveryWay, AWarpRunsInLockstepWithoutBarriers) {
  EXPECT_EQ(run(kControl, "lockstep_sum", 64, 64), table(64, [](int id) { return id < 32 ? 496 : 1520; }));
}

TEST_P(EveryWay, LanesOfOneWarpTakeTurnsAtALock) {
  EXPECT_EQ(run(kControl, "locked_count", 120, 40, {gpu.buffer<int>(1), gpu.buffer<int>(1)}),
            std::vector<int>(120, 1));
  EXPECT_EQ(run(kControl, "local_lock", 64, 64), std::vector<int>(64, 2016));
}

TEST_P(EveryWay, AGroupMayWaitForALaterOne) {
  EXPECT_EQ(run(kControl, "wait_for_next", 640, 32), table(640, [](int id) { return 20 - id / 32; }));
  EXPECT_EQ(run(kControl, "wait_behind_barrier", 128, 64, {gpu.buffer<int>(1)}), std::vector<int>(128, 2));
}

TEST_P(EveryWay, AShuffleWaitsForLanesThatPoll) {
  EXPECT_EQ(run(kControl, "shuffle_after_polling", 32, 32, {gpu.buffer<int>(1)}),
            table(32, [](int id) { return id % 2 != 0 ? id - 1 : 1000 + (id + 1) % 10; }));
}

TEST_P(EveryWay, FunctionsMayRecurse) {
  const std::array fibonacci{0, 1, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144};
  EXPECT_EQ(run(kControl, "recurse", 39, 39),
            table(39, [&](int id) { return fibonacci[id % 13] + 100 * fibonacci[id % 3]; }));
  EXPECT_EQ(run(kControl, "recurse_mutually", 36, 36), table(36, [](int id) {
              int first[3] = {7, 8, 9};
              return even(id % 9, first);
            }));
}

TEST_P(EveryWay, StructsArePassedByValue) {
  const struct {
    char tag = 3;
    short parts[5] = {10, 20, 30, 40, 50};
    long total = 1000;
  } record;
  EXPECT_EQ(run(kControl, "pass_struct", 10, 10, {value(record)}),
            table(10, [](int id) { return 1004 + 30 * (id % 5 + 1); }));
}

TEST_P(EveryWay, JumpTablesAreFollowed) {
  const std::string text =
      ptx_kernel(R"(rem.u32 %r0, %id, 5; $T: .branchtargets $A, $B, $C, $A, $C; brx.idx %r0, $T;
    $A: mov.b32 %out, 10; bra $E; $B: mov.b32 %out, 20; bra $E; $C: mov.b32 %out, 30; $E:)");
  EXPECT_EQ(run(text, "k", 7, 7), (std::vector{10, 20, 30, 10, 30, 10, 20}));
}

TEST_P(EveryWay, OnlyActiveLanesVote) {
  const std::string text =
      ptx_kernel(R"(mov.b32 %out, 0; and.b32 %r0, %id, 2; setp.ne.b32 %p0, %r0, 0; @%p0 bra $E;
    activemask.b32 %out; $E:)");
  EXPECT_EQ(run(text, "k", 6, 6), (std::vector{0x33, 0x33, 0, 0, 0x33, 0x33}));
}

TEST_P(EveryWay, TheClockAdvances) {
  const std::string text =
      ptx_kernel(R"(mov.u64 %rd0, %clock64; $L: mov.u64 %rd1, %clock64; sub.s64 %rd1, %rd1, %rd0;
    setp.lt.s64 %p0, %rd1, 500; @%p0 bra $L; setp.lt.s64 %p0, %rd1, 2000; selp.b32 %out, 1, 0, %p0;)");
  EXPECT_EQ(run(text, "k", 32, 32), std::vector<int>(32, 1));
}

}  // namespace
}  // namespace warpsim::testing_support
