// What kernels compute with the parts of the language that we add to Clang and libclc.
#include "compiler/kernels.hpp"

namespace warpsim::compiler {
namespace {

using Language = CompilerTest;

TEST_F(Language, AcceptsWhatVendorsAccept) {
  const std::string source = R"(
    kernel void inner(global int* out);
    inline int without_external_definition(int x) { return x + 1; }
    float fract(float x) { return -1; }
    kernel void outer(global int* out) {
      for (int i = 0; i < 2; ++i) {
        local int nested[2];
        nested[opaque(i)] = 5;
        if (i == 1) { local int nested[2]; constant int table[] = {7, 8}; nested[0] = table[opaque(1)]; }
        CHECK(nested[0] == 5)
      }
      CHECK(without_external_definition(1) == 2 && fract(0.5f) == -1)
      int unset, sum = select(unset, 1, opaque(1));
      CHECK(sum == 1 && (float)(opaque(3UL) * 0x100000000ULL >> 32) == 3)
      asm("add.s32 %0, %1, 3;" : "=r"(sum) : "r"(opaque(4)));
      CHECK(sum == 7)
      inner(out);
      CHECK(out[2] == 9 && __OPENCL_VERSION__ == 300 && __IMAGE_SUPPORT__ && cl_khr_fp64)
    #ifdef __CUDA_ARCH__
      CHECK(false)
    #endif
    }
    kernel void inner(global int* out) { out[2] = 9; })";
  expect_checks_hold(source);
  expect_checks_hold(source, "-cl-opt-disable");
}

// NVIDIA's compiler accepts each of these as OpenCL C 1.2.
TEST_F(Language, AddressSpacesMayBeLeftOut) {
  const std::string kernel =
      "\nkernel void k(global int* out) { out[2] = 3; CHECK(f(out + 2) == 5) CHECK(__OPENCL_C_VERSION__ == "
      "120) }";
  expect_checks_hold(
      "int f(int* p) { float whole; modf(2.5f, &whole); return vload2(0, p).x + whole; }" + kernel,
      "-Werror");
  expect_checks_hold(
      "const int n = 1; static const int t[] = {0, 1, 2, 4}; int f(global int* p) { return n + t[*p]; }" +
      kernel);
  expect_checks_hold("int f(global int* p) { static const int t[] = {0, 1, 2, 5}; return t[*p]; }" + kernel);
  EXPECT_PRED2(contains, build("kernel void k(global int* p) { local int* q = p; }", "").log,
               "changes address space");
}

TEST_F(Language, AnOverloadInAHeaderLeavesTheBuiltinsVisible) {
  scratch.write(
      "pair.h",
      "typedef struct { int a, b; } Pair; __attribute__((overloadable)) int min(Pair p) { return p.a; }");
  expect_checks_hold(
      "#include <pair.h>\nkernel void k(global int* out) { CHECK(min((Pair){3, 4}) == min(3, 5)) }",
      "-I" + scratch.folder());
}

TEST_F(Language, ConversionsRoundAndSaturate) {
  expect_checks_hold(R"(kernel void k(global int* out) {
    CHECK(all(convert_int4_rte(opaque((float4)(0.5f, 1.5f, 2.5f, -1.5f))) == (int4)(0, 2, 2, -2)))
    CHECK(convert_int_rtp(opaque(0.1f)) == 1 && convert_long_rtn(opaque(-0.1)) == -1)
    CHECK(all(convert_uchar3_sat(opaque((int3)(-1, 256, 7))) == (uchar3)(0, 255, 7)))
    CHECK(convert_int_sat(opaque(ULONG_MAX)) == INT_MAX && convert_ulong_sat(opaque(-1)) == 0)
    CHECK(convert_int_sat(opaque(NAN)) == 0 && convert_long_sat(opaque((double)NAN)) == 0)
    CHECK(convert_short_sat_rte(opaque(1e30f)) == SHRT_MAX && convert_uint_sat(opaque(-1e30)) == 0)
    CHECK(convert_float_rtz(opaque(INT_MAX)) == 0x1.fffffep30f && convert_float_rtp(opaque(1 + 1e-12)) > 1)
    global half* bits = (global half*)(out + 2);
    vstore_half_rtp(opaque(1.0001f), 0, bits);
    CHECK(vload_half(0, bits) == 1 + 0x1p-10f)
    vstore_half_rtz(opaque(1e9), 0, bits);
    CHECK(vload_half(0, bits) == 65504)
  })");
}

TEST_F(Language, VectorFormsOfScalarBuiltinsWorkElementByElement) {
  expect_checks_hold(R"(kernel void k(global int* out) {
    CHECK(all(clamp(opaque((int3)(-5, 1, 5)), 0, 2) == (int3)(0, 1, 2)))
    CHECK(all(ldexp(opaque((double2)(1, 3)), (int2)(1, -1)) == (double2)(2, 1.5)))
    CHECK(all(mad_hi(opaque((ulong2)(1UL << 63, 2)), (ulong2)4, (ulong2)1) == (ulong2)(3, 1)))
    CHECK(all(abs(opaque((char2)(-128, 3))) == (uchar2)(128, 3)))
    int2 quotient;
    CHECK(all(remquo(opaque((float2)(7, -9)), (float2)2, &quotient) == (float2)(-1, -1)))
    CHECK(all(quotient == (int2)(4, -4)))
    float16 cosine;
    CHECK(all(sincos(opaque((float16)0), &cosine) == 0) && all(cosine == 1))
  })");
}

TEST_F(Language, VloadNeedsOnlyTheAlignmentOfAnElement) {
  expect_checks_hold(R"(kernel void k(global int* out) {
    char bytes[40];
    for (int i = 0; i < opaque(40); ++i) bytes[i] = i;
    volatile char16 sixteen = vload16(1, bytes + opaque(1));
    CHECK(sixteen.s0 == 17 && sixteen.sf == 32)
    vstore3((char3)(-1), 1, bytes + opaque(2));
    CHECK(all(vload8(0, bytes + 3) == (char8)(3, 4, -1, -1, -1, 8, 9, 10)))
  })");
}

TEST_F(Language, LengthsNeitherOverflowNorUnderflow) {
  expect_checks_hold(R"(kernel void k(global int* out) {
    CHECK(length(opaque((float2)(0x3p120f, 0x4p120f))) == 0x5p120f)
    CHECK(length(opaque((double3)(0x3p-1070, 0, -0x4p-1070))) == 0x5p-1070 && length(opaque((float4)0)) == 0)
    CHECK(length(opaque((float2)(1, -INFINITY))) == INFINITY && isnan(length(opaque((float2)(1, NAN)))))
    CHECK(all(normalize(opaque((float3)(0, 1e-42f, 0))) == (float3)(0, 1, 0)))
    CHECK(all(normalize(opaque((float2)(5, -INFINITY))) == (float2)(0, -1)))
    CHECK(all(normalize(opaque((float2)0)) == 0) && all(isnan(normalize(opaque((float2)(0, NAN))))))
  })");
}

TEST_F(Language, AtomicsOfBothGenerations) {
  expect_checks_hold(R"(kernel void k(global int* out) {
    global long* wide = (global long*)(out + 2);
    CHECK(atom_add(wide, 1L << 40) == 0 && atom_min(wide, -1L) == 1L << 40 && atom_cmpxchg(wide, -1, 6) == -1)
    CHECK(atom_dec(wide) == 6 && atomic_max((global uint*)out + 4, 0x80000000) == 0 && out[4] == INT_MIN)
    local atomic_int counter;
    atomic_init(&counter, 3);
    CHECK(atomic_fetch_sub_explicit(&counter, 1, memory_order_relaxed, memory_scope_work_group) == 3)
    int expected = 0;
    CHECK(!atomic_compare_exchange_strong_explicit(&counter, &expected, 8, memory_order_acq_rel,
                                                   memory_order_relaxed, memory_scope_work_group))
    CHECK(expected == 2)
  })",
                     "-cl-std=CL3.0");
}

TEST_F(Language, GenericPointersKnowTheirSpace) {
  expect_checks_hold(R"(
  global int counter = 7;
  kernel void k(global int* out) {
    local int shared;
    int own;
    int* pointers[] = {out + 2, &shared, &own};
    for (int i = opaque(0); i < opaque(3); ++i) {
      int* p = pointers[i];
      *p = counter++;
      CHECK((to_global(p) != NULL) == (i == 0) && (to_private(p) != NULL) == (i == 2))
      CHECK(to_local(p) == (i == 1 ? &shared : NULL))
      CHECK((get_fence(p) == CLK_LOCAL_MEM_FENCE) == (i == 1))
    }
    CHECK(out[2] == 7 && shared == 8 && own == 9)
  })",
                     "-cl-std=CL2.0");
}

TEST_F(Language, WorkGroupFunctionsSpanWholeAndPartialWarps) {
  const Result result = build(R"(kernel void k(global int* wrong) {
    const int i = get_local_linear_id(), n = get_local_size(0) * get_local_size(1);
    wrong[i] = (work_group_reduce_add(i + 1) != n * (n + 1) / 2) |
               (work_group_scan_inclusive_add((long)i << 31) != (long)i * (i + 1) << 30) << 1 |
               (work_group_scan_exclusive_max((float)i) != (i == 0 ? -INFINITY : i - 1)) << 2 |
               (work_group_reduce_min(5.0 - i) != 6 - n) << 3 |
               (work_group_broadcast(i, 0, get_local_size(1) - 1) != n - get_local_size(0)) << 4 |
               (!work_group_any(i == n - 1) || work_group_all(i)) << 5;
  })",
                              "-cl-std=CL2.0");
  const auto kernel = load(result).at(0);
  for (const Gpu::Sizes& size : {Gpu::Sizes{1, 1}, {32, 1}, {25, 3}, {64, 16}}) {
    const auto wrong = gpu.buffer(std::vector<int>(size[0] * size[1], -1));
    gpu.run(kernel, size, size, {wrong});
    EXPECT_EQ(read<int>(wrong), std::vector<int>(size[0] * size[1])) << size[0];
  }
}

TEST_F(Language, DimensionsBeyondTheLaunchHaveOneWorkItem) {
  expect_checks_hold(R"(kernel void k(global int* out) {
    CHECK(get_work_dim() == 1)
    for (uint d = opaque(1); d < 5; ++d) {
      CHECK(get_global_size(d) == 1 && get_local_size(d) == 1 && get_num_groups(d) == 1)
      CHECK(get_global_id(d) + get_local_id(d) + get_group_id(d) + get_global_offset(d) == 0)
    }
  })");
}

TEST_F(Language, DenormalsAreKeptUnlessAnOptionSaysOtherwise) {
  const std::string source =
      "kernel void k(global int* out) { CHECK(as_int(opaque(FLT_MIN) * 0.5f) == BITS) }";
  expect_checks_hold(source, "-DBITS=0x400000");
  expect_checks_hold(source, "-DBITS=0 -cl-denorms-are-zero");
}

TEST_F(Language, PrintfPassesEveryKindOfArgument) {
  const Result result = build(R"(kernel void k() {
    printf("%d %c %s %.1f %v3hhd %v2hlg %ld\n", (short)-1, 'x', "text", 0.5f, (char3)(1, 2, 3), (float2)(4, 5), 1L << 40);
    printf("%d\n", printf("plain "));
  })",
                              "");
  EXPECT_EQ(gpu.run(load(result).at(0), {1}, {1}, {}).output,
            "-1 x text 0.5 1,2,3 4,5 1099511627776\nplain 0\n");
}

}  // namespace
}  // namespace warpsim::compiler
