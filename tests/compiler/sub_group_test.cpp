// Sub-groups and integer dot products, against loops that do the same one value at a time.
#include "compiler/kernels.hpp"

namespace warpsim::compiler {
namespace {

/// Each work-item counts its checks in out[0], and can work out the value of any lane of its sub-group.
constexpr const char* kLanes = R"(
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define VALUE(T, lane) (T)((int)((lane) * 7 + get_sub_group_id()) % 11 - 4)
#define SUM(a, b) ((a) + (b))
#define EXPECTED(T, combine, identity, wanted) ({ \
    T total = identity; \
    for (uint i = 0; i < get_sub_group_size(); ++i) if (wanted) total = combine(total, VALUE(T, i)); \
    total; })
#define SCANS(prefix, T, name, combine, identity, present) \
  CHECK(prefix##_reduce_##name(VALUE(T, lane)) == EXPECTED(T, combine, identity, present)) \
  CHECK(prefix##_scan_inclusive_##name(VALUE(T, lane)) == EXPECTED(T, combine, identity, present && i <= lane)) \
  CHECK(prefix##_scan_exclusive_##name(VALUE(T, lane)) == EXPECTED(T, combine, identity, present && i < lane))
#line 1
kernel void k(global int* out) {
  const uint lane = get_sub_group_local_id(), size = get_sub_group_size();
  const uint id = get_local_id(1) * 9 + get_local_id(0);
)";

class SubGroups : public CompilerTest {
 protected:
  /// In a work-group of 9 by 5, whose second sub-group has 13 work-items, and in both modes.
  static void expect_in_each_lane(const std::string& body, const std::string& options = "") {
    const Result result = build(kChecks + (kLanes + body) + "}", options);
    ASSERT_EQ(result.status, Result::Status::success) << result.log;
    for (const config::Mode mode : {config::Mode::functional, config::Mode::performance}) {
      Gpu device(testing_support::settings_for(mode));
      const auto out = device.buffer<int>(2);
      EXPECT_EQ(device.run(device.load(result.binary.code).at(0), {9, 5}, {9, 5}, {out}).fault, std::nullopt);
      EXPECT_GT(read<int>(out)[0], 0) << "nothing was checked";
      EXPECT_EQ(read<int>(out)[1], 0) << "is the line of a check that failed";
    }
  }
};

TEST_F(SubGroups, AreWarpsInEveryVersionOfTheLanguage) {
  for (const char* options : {"-cl-std=CL1.2", "-cl-std=CL2.0", "-cl-std=CL3.0 -cl-opt-disable"}) {
    expect_in_each_lane(R"(
      #if __OPENCL_C_VERSION__ >= 200
      #pragma OPENCL EXTENSION cl_khr_subgroups : enable
      #endif
      #pragma OPENCL EXTENSION cl_khr_subgroup_ballot : enable
      CHECK(lane == id % 32 && get_sub_group_id() == id / 32 && size == (id < 32 ? 32 : 13))
      CHECK(get_num_sub_groups() == 2 && get_max_sub_group_size() == 32)
      CHECK(sub_group_all(lane < size) && sub_group_any(lane == 20) == (id < 32))
      local int shared[45];
      shared[id] = id;
      sub_group_barrier(CLK_LOCAL_MEM_FENCE);
      CHECK(shared[id - lane + 3] == sub_group_broadcast(id, 3)))",
                        options + std::string(" -Werror"));
  }
}

TEST_F(SubGroups, ScanAndReduceAllTheirWorkItems) {
  expect_in_each_lane(R"(
    SCANS(sub_group, int, add, SUM, 0, true)
    SCANS(sub_group, uchar, min, min, UCHAR_MAX, true)
    SCANS(sub_group, half, add, SUM, 0, true)
    SCANS(sub_group, double, max, max, -INFINITY, true))");
}

TEST_F(SubGroups, TheNonUniformBuiltinsSeeOnlyActiveWorkItems) {
  expect_in_each_lane(R"(
    const uint chosen = opaque(0x9c30a6d4u), active = lane < 32 && chosen >> lane & 1 ? chosen : ~chosen;
    #define PRESENT (active >> i & 1)
    #define IN_BRANCH \
      const uint members = active & UINT_MAX >> (32 - size), first = 31 - clz(members & -members); \
      CHECK(sub_group_ballot(1).x == members && sub_group_ballot_bit_count((uint4)active) == popcount(members)) \
      CHECK(sub_group_elect() == (lane == first)) \
      CHECK(sub_group_broadcast_first(lane) == first) \
      SCANS(sub_group_non_uniform, long, add, SUM, 0, PRESENT) \
      SCANS(sub_group_non_uniform, short, max, max, SHRT_MIN, PRESENT) \
      CHECK(sub_group_clustered_reduce_add(VALUE(float, lane), 8) == EXPECTED(float, SUM, 0, PRESENT && i / 8 == lane / 8))
    if (active == chosen) { IN_BRANCH } else { IN_BRANCH })");
}

TEST_F(SubGroups, ShuffleValuesOfAnySize) {
  expect_in_each_lane(R"(
    const long up = sub_group_shuffle_up(VALUE(long, lane), 2);
    const half down = sub_group_shuffle_down(VALUE(half, lane), 3);
    const char across = sub_group_shuffle_xor(VALUE(char, lane), 5);
    CHECK(lane < 2 || up == VALUE(long, lane - 2))
    CHECK(lane + 3 >= size || down == VALUE(half, lane + 3))
    CHECK((lane ^ 5) >= size || across == VALUE(char, lane ^ 5))
    CHECK(sub_group_shuffle(VALUE(double, lane), size - 1 - lane) == VALUE(double, size - 1 - lane))
    CHECK(all(sub_group_broadcast((float3)(lane, 1, 2 * lane), 4) == (float3)(4, 1, 8))))");
}

// The other lanes run on while one spins, and must not take its value before it is back.
TEST_F(SubGroups, WaitForALaneThatWaitsForAnotherSubGroup) {
  expect_in_each_lane(R"(
    local atomic_int flag;
    atomic_init(&flag, 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    int seen = 0;
    if (id == 0) while ((seen = atomic_load(&flag)) == 0) {}
    if (id == 40) atomic_store(&flag, seen = 7);
    CHECK(sub_group_reduce_add((float)seen) == 7))",
                      "-cl-std=CL3.0");
}

TEST_F(SubGroups, DotProductsOfBytesAreOneInstruction) {
  const std::string source = R"(kernel void k(global int* out) {
    const char4 s = opaque((char4)(-128, 2, -3, 4));
    const uchar4 u = opaque((uchar4)(255, 1, 2, 3));
    CHECK(dot(s, s) == 16413 && dot(u, u) == 65039 && dot(s, u) == -32632 && dot(u, s) == -32632)
    CHECK(dot_acc_sat(u, u, UINT_MAX - 5) == UINT_MAX && dot_acc_sat(s, s, 7) == 16420)
    CHECK(dot_acc_sat_4x8packed_su_int(as_uint(s), as_uint(u), INT_MIN + 5) == INT_MIN) })";
  expect_checks_hold(source);
  EXPECT_PRED2(contains, build(kChecks + source, "").binary.code, "dp4a.s32.u32");
}

}  // namespace
}  // namespace warpsim::compiler
