// The optimisers assume no more than OpenCL C promises.
#include <fmt/core.h>

#include "compiler/kernels.hpp"

namespace warpsim::compiler {
namespace {

using testing_support::value;

class Assumptions : public CompilerTest {
 protected:
  void expect_checks_hold_with(std::initializer_list<const char*> choices, const std::string& source) {
    for (const char* options : choices) expect_checks_hold(source, std::string("-w ") + options);
  }
};

TEST_F(Assumptions, ADivisionThatFailsSpoilsOnlyItsOwnValue) {
  expect_checks_hold_with({"", "-cl-opt-disable"}, R"(
    #define DIVIDE(T, op) {                                                               \
      const T n = opaque((T)5), zero = opaque((T)0);                                      \
      const bool have = opaque(0) > 0;                                                    \
      const T divisor = have ? n : 0;                                                     \
      volatile T sink = n op divisor;                                                     \
      CHECK(!have && divisor == 0)                                                        \
      sink = n op zero;                                                                   \
      CHECK(zero == 0)                                                                    \
      const T any = n op zero;                                                            \
      CHECK(opaque((long)any) == (T)opaque((long)any) && (any < zero) == (opaque(any) < zero)) \
      CHECK(all((opaque((T##4)(17)) op (T##4)(2, 4, 8, 0)).xyz == (T##3)(17 op 2, 17 op 4, 17 op 8))) \
      CHECK(((T##2)(17) op (T##2)(0, 5)).y == 17 op 5)                                    \
      T sum = 0;                                                                          \
      for (T i = 0; i < 4; ++i) { const T q = n op i; sink = q; sum += i ? q : 0; }       \
      CHECK(sum == 5 op 1 + 5 op 2 + 5 op 3)                                              \
      if (n op 0 > 1) sink = 1; else opaque(2);                                           \
      if ((T)7 op (T)0 > n) sink = 1; else opaque(2);                                     \
    }
    #define BOTH(T) DIVIDE(T, /) DIVIDE(T, %)
    kernel void k(global int* out) {
      BOTH(char) BOTH(uchar) BOTH(ushort) BOTH(int) BOTH(uint) BOTH(long) BOTH(ulong)
      int lowest = INT_MIN, minus = -1;
      CHECK(clamp(lowest / minus, 0, 9) < 10u && clamp(INT_MIN % -1, 0, 9) < 10u && clamp(INT_MIN / -1, 0, 9) < 10u)
      const int negated = opaque(INT_MIN) / -1;
      CHECK((negated < 0) == (opaque(negated) < 0))
      CHECK(((long2)(LONG_MIN, 8) / (long2)(-1, 2)).y == 4 && max((opaque(9) & 15) / (opaque(0) & 15), 0) >= opaque(0))
    })");
}

TEST_F(Assumptions, LanesInLockstepSeeEachOthersStores) {
  for (const char* steps :
       {"for (T k = 1; k < 32; k *= 2) s[t] += s[t ^ k];", "for (T k = n; k > 0; k >>= 1) s[t] += s[t ^ k];",
        "for (T k = n; k > 0; k >>= 1) s[t] += s[t + k];",
        "s[t] += s[t ^ 1]; s[t] += s[t ^ 1]; s[t] += s[t ^ 1]; s[t] += 3 * s[t ^ 1];"}) {
    for (const char* options : {"-DT=int", "-DT=uint", "-DT=size_t"}) {
      const Result result = build(fmt::format(R"(kernel void k(global int* out, int n) {{
          local int s[64];
          const T t = get_local_id(0);
          s[t] = out[t] + 1, s[t + 32] = 0;
          barrier(CLK_LOCAL_MEM_FENCE);
          {}
          out[t] = s[t];
        }})",
                                              steps),
                                  options);
      const auto out = gpu.buffer<int>(32);
      gpu.run(load(result).at(0), {32}, {32}, {out, value(16)});
      EXPECT_EQ(read<int>(out)[0], 32) << steps << options;
    }
  }
}

TEST_F(Assumptions, AConversionOutOfRangeGivesAValueOfItsType) {
  expect_checks_hold_with({"", "-cl-opt-disable", "-cl-fast-relaxed-math"}, R"(
    #define FITS(T, x) { const long wide = x; CHECK(opaque(wide) == (T)opaque(wide) && clamp(wide, 0L, 9L) < 10ul) }
    #define FROM(T, x) FITS(T, (T)x) FITS(T, convert_##T(x)) FITS(T, convert_##T##_rte(x)) FITS(T, convert_##T##4((float4)x).z)
    #define TO(T) FROM(T, 1e30f) FROM(T, -1e30) FROM(T, NAN) FROM(T, opaque(70000.5f)) FROM(T, opaque(-300.0))
    kernel void k(global int* out) {
      TO(char) TO(uchar) TO(short) TO(ushort) TO(int) TO(uint) TO(long)
      CHECK((ushort)opaque(1e6f) == USHRT_MAX && (short)opaque(-1e6) == SHRT_MIN && (uchar)opaque(451.5f) == 195)
      float best = INFINITY;
      int limit = 1e10f;
      CHECK(limit == INT_MAX && convert_int(best) == INT_MAX && (uint)-best == 0 && (int)opaque(best) == INT_MAX)
    })");
}

TEST_F(Assumptions, SignedDataWraps) {
  expect_checks_hold_with({""}, R"(kernel void k(global int* out) {
    int x = opaque(1);
    for (int j = 0; j < 10; ++j) x = x * x + j;
    CHECK(opaque(x) == 1709902218)
  })");
}

TEST_F(Assumptions, IntegersTravelInFloatsUnchanged) {
  expect_checks_hold_with({"", "-cl-opt-disable", "-cl-fast-relaxed-math"}, R"(
    float pick(bool first, float a, float b) { return first ? a : b; }
    #define BITS(F, U, top, bits) {                                                       \
      const F x = opaque(as_##F((U)bits));                                                \
      CHECK(opaque(as_##U(x) ^ top) == ((U)bits ^ top) && opaque(as_##U(x) & ~top) == ((U)bits & ~top)) \
      CHECK(as_##U(opaque(as_##F(as_##U(x) ^ top))) == ((U)bits ^ top))                   \
      CHECK(as_##U(opaque(as_##F(as_##U(x) & ~top))) == ((U)bits & ~top))                 \
      CHECK(as_##U(opaque(as_##F(as_##U(x) | top))) == ((U)bits | top))                   \
      CHECK(as_##U(opaque(as_##F(as_##U(x) + top))) == ((U)bits ^ top))                   \
      CHECK(as_##U(opaque(as_##F##2(as_##U##2((F##2)x) ^ top)).y) == ((U)bits ^ top))     \
      CHECK(as_##U(opaque(bitselect(x, (F)0, as_##F(top)))) == ((U)bits & ~top))          \
      CHECK(as_##U(opaque(select((F)1, x, opaque((U)1)))) == (U)bits)                     \
      CHECK(as_##U(opaque(opaque(1) ? as_##F((U)bits) : (F)0)) == (U)bits)                \
      CHECK(((as_##U(x) & ~top) == 0) == (((U)bits & ~top) == 0) && as_##U(x) == (U)bits) \
    }
    #define EACH(F, U, top) BITS(F, U, top, -2) BITS(F, U, top, 37) BITS(F, U, top, (top | 37)) BITS(F, U, top, top)
    kernel void k(global int* out) {
      EACH(float, uint, 0x80000000u) EACH(double, ulong, 0x8000000000000000ul)
      CHECK(as_int(opaque(pick(opaque(true), as_float(-1), opaque(1.0f)))) == -1)
      CHECK(as_int(copysign(opaque(NAN), opaque(-1.0f))) == -1 && copysign(opaque(-2.0), 0.0) == 2)
      float least = INFINITY;
      for (int i = 0; i < 3; ++i) if (opaque(5.0f - i) < least) least = 5.0f - i;
      CHECK(least == 3)
    })");
}

TEST_F(Assumptions, WhatIsNotSetSpoilsNothingElse) {
  expect_checks_hold_with({"", "-cl-opt-disable"}, R"(
    void branch_on(int flag) { if (flag > 3) opaque(1); else opaque(2.0f); }
    kernel void k(global int* out) {
      int unset, sometimes;
      if (unset) opaque(1); else opaque(2.0f);
      branch_on(unset);
      if (opaque(0)) sometimes = opaque(4);
      opaque(hadd(sometimes, 1));
      CHECK((as_uint((uchar3)(1, 2, 3)) & 0xffffff) == 0x30201)
      union { uchar3 three; uint word; } colour = {(uchar3)(opaque(1), 2, 3)};
      CHECK((colour.word & 0xffffff) == 0x30201)
      union { int3 three; long2 two; } wide;
      wide.three = (int3)(4, 5, 6);
      CHECK((int)wide.two.y == 6 && ((int3)(4, 5, 6)).hi.x == 6)
      out[2] = 1;
    })");
}

TEST_F(Assumptions, RestrictSaysNothingOfOtherWorkItems) {
  const device::Program program = load(build(R"(
    #define EXCHANGE(p, MEET) {          \
      const int before = p[0];           \
      MEET;                              \
      if (get_local_id(0) == 0) p[0] = before + 41; \
      MEET;                              \
      out[get_local_id(0)] = p[0];       \
    }
    #define PARAMETERS global int* restrict p, global int* restrict out, global int* restrict flag
    __attribute__((noinline)) void meet(void) { barrier(CLK_GLOBAL_MEM_FENCE); }
    void helper(PARAMETERS) EXCHANGE(p, barrier(CLK_GLOBAL_MEM_FENCE))
    __attribute__((noinline)) void apart(PARAMETERS) EXCHANGE(p, meet())
    kernel void direct(PARAMETERS) EXCHANGE(p, barrier(CLK_GLOBAL_MEM_FENCE))
    kernel void by_call(PARAMETERS) EXCHANGE(p, meet())
    kernel void in_helper(global int* p, global int* out, global int* flag) { helper(p, out, flag); }
    kernel void in_function(global int* p, global int* out, global int* flag) { apart(p, out, flag); }
    #define HAND_OVER(FENCE, WAIT) {                                \
      const int before = p[0];                                      \
      if (get_local_id(0) >= 32) {                                  \
        atomic_inc(flag + 1);                                       \
        while (WAIT(flag) == 0) {}                                  \
        FENCE;                                                      \
        out[get_local_id(0)] = out[get_local_id(0) - 32] = p[0] + before - 1; \
      } else if (get_local_id(0) == 0) {                            \
        while (WAIT(flag + 1) < 32) {}                              \
        p[0] = 42;                                                  \
        mem_fence(CLK_GLOBAL_MEM_FENCE);                            \
        atomic_inc(flag);                                           \
      }                                                             \
    }
    #define ATOMIC(at) atomic_add(at, 0)
    #define VOLATILE(at) *(volatile global int*)(at)
    void handing(PARAMETERS) HAND_OVER(, ATOMIC)
    kernel void fenced(PARAMETERS) HAND_OVER(mem_fence(CLK_GLOBAL_MEM_FENCE), VOLATILE)
    kernel void by_atomics(PARAMETERS) HAND_OVER(, ATOMIC)
    kernel void atomics_in_helper(PARAMETERS) { handing(p, out, flag); }
  )",
                                             ""));
  ASSERT_EQ(program.size(), 7);
  for (const auto& kernel : program) {
    const auto out = gpu.buffer<int>(64);
    gpu.run(kernel, {64}, {64}, {gpu.buffer(std::vector{1}), out, gpu.buffer<int>(2)});
    EXPECT_EQ(read<int>(out), std::vector(64, 42)) << kernel->name;
  }
}

TEST_F(Assumptions, RestrictStillHoldsBetweenBarriers) {
  const std::string ptx =
      build(R"(kernel void k(global const int* restrict in, global int* restrict a, global int* restrict b) {
    barrier(CLK_LOCAL_MEM_FENCE);
    *a = *in, *b = 2, *b += *a;
  })",
            "")
          .binary.code;
  EXPECT_PRED2(contains, ptx, "ld.global.nc");
  EXPECT_FALSE(contains(ptx, "ld.global.u32"));
}

// Each kernel reads one byte near either end of 4 GiB, of which the host commits only those pages.
TEST_F(Assumptions, IndicesOfOneArrayMayBeAnyDistanceApart) {
  const char* const bodies[] = {
      "*out = middle[low] + middle[low + half_way + half_way];",
      "*out = middle[low] + middle[low + 2 * HALF_WAY - 1 + 1 + 0u];",
      "*out = middle[-low - 1] + middle[(int)(-low - 1 + 2u)];",
      "*out = bytes[(long)low + (1L << 31)] + bytes[(long)(low + half_way + half_way) + (1L << 31)];",
      "_Pragma(\"nounroll\") for (uint i = -low - 1, n = 0; n < two; ++n, i += 2) *out += middle[(int)i];",
      "for (int n = 0; n < two; ++n) *out += middle[low + n * half_way + n * half_way];",
      "for (int n = 0; n < two - 1; ++n) *out += middle[low + n] + middle[low + n + half_way + half_way];"};
  std::string source = "#define HALF_WAY 0x7fffffffu\n";
  for (const char* const& body : bodies) {
    source += fmt::format(
        "kernel void k{}(global uchar* bytes, global int* out, int low, int half_way, int two) {{\n"
        "global uchar* middle = bytes + (1L << 31) + get_global_id(0); {} }}\n",
        &body - bodies, body);
  }
  const auto bytes = gpu.buffer<char>(std::size_t{1} << 32);
  std::byte* data = bytes.allocation->data();
  data[0] = data[1] = std::byte{100};
  data[0xffff'fffe] = data[0xffff'ffff] = std::byte{7};
  for (const auto& kernel : load(build(source, ""))) {
    const auto out = gpu.buffer<int>(1);
    const auto completion =
        gpu.run(kernel, {1}, {1}, {bytes, out, value(-0x7fff'ffff), value(0x7fff'ffff), value(2)});
    EXPECT_EQ(completion.warnings, std::vector<std::string>()) << kernel->name;
    EXPECT_EQ(read<int>(out)[0], 107) << kernel->name;
  }
}

}  // namespace
}  // namespace warpsim::compiler
