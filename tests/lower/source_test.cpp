// What LLVM's passes leave of OpenCL C, and `warpsim compile`, which shows it.
#include <fmt/core.h>
#include <gtest/gtest.h>
#include <sys/wait.h>

#include "common/gpu.hpp"
#include "common/scratch.hpp"
#include "compiler/compiler.hpp"

namespace warpsim::lower {
namespace {

std::size_t occurrences(std::string_view text, std::string_view part) {
  std::size_t count = 0;
  for (std::size_t at = text.find(part); at != text.npos; at = text.find(part, at + 1)) ++count;
  return count;
}

class Source : public testing::Test {
 protected:
  Source() { setenv("WARPSIM_CACHE_DIR", scratch_.path("cache").c_str(), 1); }

  /// The PTX of a kernel whose body is this, once it is known to compute what it does without optimisation.
  static std::string checked_ptx(const std::string& body) {
    const std::string source = "kernel void k(global const int* a, global int* out, int n) {" +
                               ("a += 2048; int x = get_global_id(0), sum = 0;" + body) + "out[x] = sum; }";
    std::string ptx = compiler::build(source, "").binary.code;
    const std::string plain = compiler::build(source, "-cl-opt-disable").binary.code;
    for (const int n : {0, 3, 4, 13}) EXPECT_EQ(outputs(ptx, n), outputs(plain, n)) << body << n;
    return ptx;
  }

  static std::vector<int> outputs(const std::string& ptx, int n) {
    testing_support::Gpu gpu;
    std::vector<int> input(4096);
    for (std::size_t i = 0; i < input.size(); ++i) input[i] = i * i % 1009;
    const auto out = gpu.buffer<int>(32);
    EXPECT_TRUE(gpu.run(gpu.load(ptx).at(0), {32}, {32}, {gpu.buffer(input), out, testing_support::value(n)})
                    .warnings.empty());
    return testing_support::read<int>(out);
  }

  /// The text from the first load to the branch after it.
  static std::string first_loop(const std::string& ptx) {
    const std::size_t start = ptx.find("ld.global");
    return ptx.substr(start, ptx.find("bra", start) - start);
  }

  /// How many indices the block of the first load extends.
  static std::size_t indices_in(const std::string& ptx) {
    const std::size_t start = ptx.rfind("$L__BB", ptx.find("ld.global"));
    return occurrences(ptx.substr(start, ptx.find("bra", start) - start), "mul.wide");
  }

  int compile(const std::string& arguments) {
    const int status =
        std::system(("cd '" + scratch_.folder() + "' && '" WARPSIM_BINARY_DIR "/bin/warpsim' compile " +
                     arguments + " >out 2>&1")
                        .c_str());
    out_ = scratch_.read("out");
    return WEXITSTATUS(status);
  }

  testing_support::Scratch scratch_;
  std::string out_;
};

TEST_F(Source, ALocalWordIsLoadedAgainAfterItWasCopied) {
  const std::string ptx = checked_ptx(
      "local int s[64]; s[x] = a[x]; barrier(CLK_LOCAL_MEM_FENCE); s[x + 32 + n / 64] = s[x]; sum = s[x];"
      "barrier(CLK_LOCAL_MEM_FENCE); sum += s[63 - x];");
  EXPECT_EQ(occurrences(ptx, "ld.shared"), 3U);
}

TEST_F(Source, ALocalIdIsComparedInAllItsBits) {
  EXPECT_EQ(occurrences(checked_ptx("if (get_local_id(0) < (uint)n) sum = a[x];"), "u64 \t%p"), 1U);
}

TEST_F(Source, UnrollsFourTimesAndStepsPointers) {
  const std::string loop =
      first_loop(checked_ptx("for (int k = 0; k < n; ++k) sum += a[x * n + k] * a[x - k * n];"));
  EXPECT_EQ(occurrences(loop, "ld.global"), 8) << loop;
  EXPECT_EQ(occurrences(loop, "mul.wide"), 0) << loop;
}

TEST_F(Source, LetsAnIndexWrapWhereItIsNotAlwaysUsed) {
  checked_ptx("for (uint k = 0; k < n; ++k) { int i = k * 0x80000001u; if (i >= 0 && i < 99) sum += a[i]; }");
}

TEST_F(Source, DistributesAShiftOverACounter) {
  const std::string ptx =
      checked_ptx("uint h = x; for (int k = 0; k < n; ++k) { h = h * 77 + k; h ^= h << 5; } sum = h;");
  EXPECT_NE(occurrences(ptx, std::to_string(77 << 5)), 0) << ptx;
}

TEST_F(Source, SharesAnAddressBetweenNeighbours) {
  const std::string ptx =
      checked_ptx("int row = n * n; sum = a[row + (x - 1)] * a[row + x] - a[row + (x + 1)];");
  EXPECT_EQ(occurrences(ptx, "mul.wide"), 1) << ptx;
}

TEST_F(Source, GivesEachNeighbourInAMarchItsOwnIndex) {
  const std::string ptx = checked_ptx(R"(a -= 2048;
      for (int z = 1; z < n; ++z) {
        int i = (z * n + 1) * (n + 1) + x;
        sum += a[i] * a[i - n] + a[i - n * (n + 1)] * a[i + n * (n + 1)];
      })");
  EXPECT_EQ(indices_in(ptx), 3) << ptx;
}

TEST_F(Source, StepsAnIndexThatAnUnrolledLoopCarries) {
  const std::string ptx =
      checked_ptx("a -= 2048; for (int z = 0, at = x + n; z < n; ++z, at += n) sum += a[at] * a[at + x];");
  EXPECT_EQ(indices_in(ptx), 2) << ptx;
}

TEST_F(Source, GivesTheSecondOfTwoCopiesIndicesOfItsOwn) {
  const std::string ptx = checked_ptx(R"(a -= 2048;
      _Pragma("unroll 2") for (int z = 0, at = x + n; z < 16; ++z, at += n) sum += a[at] * a[at + x];)");
  EXPECT_EQ(indices_in(ptx), 3) << ptx;  // Not at + n.
}

TEST_F(Source, PutsOffALoadInALoopUnlessAStoreIsInTheWay) {
  for (const std::string store : {"", "out[x] = v;"}) {
    const std::string loop = first_loop(
        checked_ptx("_Pragma(\"unroll 1\") for (int k = 0; k < n; ++k) { int u = a[k], v = sum * sum;" +
                    store + "sum = (u ^ v) & 255; }"));
    EXPECT_EQ(occurrences(loop, "mul.lo"), store.empty() ? 0 : 1) << loop;
  }
}

TEST_F(Source, GivesTheNeighboursOfAnIdAddressesOfTheirOwn) {
  EXPECT_EQ(occurrences(checked_ptx("sum = a[x - 1] * a[x + 2];"), "shr.s64"), 2);
  EXPECT_EQ(occurrences(checked_ptx("for (int k = 0; k < 4; ++k) sum += a[x + k];"), "shr.s64"), 3);
  EXPECT_EQ(occurrences(checked_ptx("sum = a[2 * x + 1] * a[x * n + 1];"), "shr.s64"), 0);
}

TEST_F(Source, PassesValuesInLockstepBetweenNeighboursOfAnIntId) {
  const std::string ptx = checked_ptx(R"(local int s[64];
      const int t = get_local_id(0);
      s[t] = 1, s[t + 32] = 0;
      s[t] += s[t + 16], s[t] += s[t + 8], s[t] += s[t + 4], s[t] += s[t + 2], s[t] += s[t + 1];
      sum = s[t];)");
  EXPECT_EQ(outputs(ptx, 0)[0], 32);
}

TEST_F(Source, UnrollsFullyUpToASizeWithoutWhatBecomesConstant) {
  for (const auto& [index, most] : {std::pair("k", 25), {"n + k", 22}}) {
    for (const int products : {most, most + 1}) {
      const std::string ptx = checked_ptx(
          fmt::format("float v = n; for (int k = 0; k < 16; ++k) {{ out[{}] = as_int(v); {} }} sum = v > 9;",
                      index, repeat(products, "v = v * v + v;")));
      EXPECT_EQ(occurrences(ptx, "bra") == 0, products == most) << index << ' ' << products;
    }
  }
}

TEST_F(Source, LeavesALoopWithAnUnsignedIndexUnrolledOnlyOnce) {
  for (const auto& [type, loops] : {std::pair("int", 1), {"uint", 2}, {"size_t", 2}}) {
    const std::string ptx = checked_ptx(fmt::format("for ({} k = 0; k < n; ++k) sum += a[k * n + x];", type));
    EXPECT_EQ(occurrences(ptx, "nounroll"), loops) << ptx;
  }
}

TEST_F(Source, TestsTheCounterOfAnUnrolledLoopAfterItsStep) {
  const std::string ptx =
      checked_ptx("a -= 2048 - 64; float v = 0; for (int k = -n; k <= n; ++k) v += a[k]; sum = v;");
  const std::string last = first_loop(ptx.substr(ptx.rfind("$L__BB", ptx.rfind("ld.global"))));
  EXPECT_EQ(occurrences(last, "ld.global"), 4) << last;
  EXPECT_EQ(occurrences(last, ", 3;"), 0) << last;
}

TEST_F(Source, UnrollsAWindowUnlessItEndsOneAfterItsCentre) {
  for (const auto& [range, loads] : {std::pair("k = x - 1; k <= x + 1", 1),
                                     {"k = x - 2; k <= x + 2", 5},
                                     {"k = x - 3; k < x + 3", 6},
                                     {"k = x * 8; k < (x + 1) * 8", 8}}) {
    const std::string ptx = checked_ptx(fmt::format("for (int {}; ++k) sum += a[k] * k;", range));
    EXPECT_EQ(occurrences(ptx, "ld.global"), loads) << ptx;
    EXPECT_EQ(occurrences(ptx, "nounroll"), loads == 1) << ptx;
  }
}

TEST_F(Source, UnrollsACountedLoopThatBreaksOff) {
  const std::string ptx = checked_ptx("for (; sum < 8; ++sum) if (a[sum] < x * n) break;");
  EXPECT_EQ(occurrences(ptx, "ld.global"), 8) << ptx;
}

TEST_F(Source, SelectsWhatIsCheapAndBranchesRoundADivision) {
  EXPECT_EQ(occurrences(checked_ptx("ulong v = a[x]; v <<= n; v = v & 8 ? 3 * v + 1 : v / 2; sum = v >> 3;"),
                        "bra"),
            0);
  EXPECT_EQ(
      occurrences(checked_ptx("int v = a[x]; if (v < n || (v == 77 && x * n + 1 < v)) sum = 5;"), "bra"), 0);
  EXPECT_NE(occurrences(checked_ptx("double v = a[x]; if (v > 500) v /= n + 1; sum = v;"), "bra"), 0);
}

TEST_F(Source, CopiesALoopOnlyForATestThatAllWorkItemsShare) {
  for (const auto& [test, loops] : {std::pair("n > 3", 2), {"x > 3", 1}}) {
    const std::string ptx = checked_ptx(fmt::format(
        "\n#pragma unroll 1\nfor (int k = 0; k < n; ++k) if ({}) sum += a[k]; else out[x] = sum ^= k;",
        test));
    EXPECT_EQ(occurrences(ptx, "nounroll"), loops) << ptx;
  }
}

TEST_F(Source, CopiesALoopForEachSideOfASelectionThatAllShare) {
  const std::string ptx =
      checked_ptx("\n#pragma unroll 1\nfor (int k = 0; k < n; ++k) sum += a[n > 3 ? k * n : x + k];");
  EXPECT_EQ(occurrences(ptx, "nounroll"), 2) << ptx;
}

TEST_F(Source, KeepsABranchThatEndsAnotherIfItsArmHadALoad) {
  EXPECT_EQ(occurrences(checked_ptx("sum = 500; if (x < n) { if (a[x] < sum * n) sum = a[x]; }"), "selp"), 0);
  EXPECT_EQ(
      occurrences(checked_ptx("sum = 500; if (x < n) { int v = a[x]; if (v < sum * n) sum = v; }"), "selp"),
      1);
}

TEST_F(Source, LeavesALoadBeforeABranchThatItDoesNotNeed) {
  const std::string ptx = checked_ptx("const int v = a[x]; sum = v + (sin((float)x * n) > 0);");
  EXPECT_LT(ptx.find("ld.global"), ptx.find("bra")) << ptx;
}

TEST_F(Source, ComputesEqualCallsOfABuiltinOnce) {
  const auto branches = [&](const char* second) {
    return occurrences(checked_ptx(fmt::format(
                           "const double v = a[x] / 99; sum = exp(v) * n; out[x] = sum; sum += {};", second)),
                       "bra");
  };
  EXPECT_EQ(branches("exp(v)"), branches("v"));
}

TEST_F(Source, SimplifiesFloatsAsNvidiasCompilerDoes) {
  const std::string ptx = checked_ptx(
      "const float v = a[x] / 512.f - 0.5f; sum = 64 * clamp(v, 0.f, 1.f) * sqrt(4.f) + fabs(v) + fabs(-v);");
  EXPECT_EQ(occurrences(ptx, "cvt.sat"), 1) << ptx;
  EXPECT_EQ(occurrences(ptx, "sqrt"), 0) << ptx;
  EXPECT_EQ(occurrences(ptx, "abs.f32"), 2) << ptx;
}

TEST_F(Source, WidensACounterThatIsAddedToLongData) {
  const std::string ptx =
      checked_ptx("ulong h = x; for (int k = 0; k < n; ++k) h = (h ^ h >> 9) * h + k; sum = h >> 20;");
  EXPECT_LE(occurrences(ptx, "cvt.u64.u32"), 2) << ptx;
}

TEST_F(Source, MovesAPrivateArrayIntoRegisters) {
  const std::string ptx = checked_ptx(R"(int v[40];
      for (int i = 0; i < 40; ++i) v[i] = a[x + i];
      for (int i = 0; i < 40; ++i) sum += v[i] * v[39 - i] + i;)");
  EXPECT_EQ(occurrences(ptx, ".local"), 0);
}

TEST_F(Source, WeighsALoopWithTheArraysThatItHad) {
  const auto copies = [&](const std::string& update) {
    return occurrences(
        first_loop(checked_ptx("int v[12] = {0}; for (int k = 0; k < n; ++k) { const int w = a[x + k];" +
                               update + "} for (int i = 0; i < 12; ++i) sum = sum * 3 + v[i];")),
        "ld.global");
  };
  EXPECT_EQ(copies(repeat(12, "v[{0}] = v[{0}] * w + 1{0};")), 4);
  EXPECT_EQ(copies("for (int i = 0; i < 12; ++i) v[i] = v[i] * w + 10 + i;"), 2);
}

TEST_F(Source, UnrollsALoopOfSinesToKeepAnArrayInRegisters) {
  const std::string ptx = checked_ptx(R"(float v[8];
      for (int i = 0; i < 8; ++i) v[i] = a[x + i];
      for (int i = 1; i < 8; ++i) v[i] = v[i] * sin((float)x * i) + cos((float)x * i);
      for (int i = 0; i < 8; ++i) sum += v[i] > 9;)");
  EXPECT_EQ(occurrences(ptx, ".local"), 0);
}

TEST_F(Source, OverlapsGuardedReadsOfAnImageThatFillATile) {
  scratch_.write("k.cl", R"(kernel void k(read_only image2d_t in, local float* tile, int n) {
      const int x = get_local_id(0);
      if (x < n) tile[x] = read_imagef(in, (int2)(x, 0)).x;
      if (x + 64 < n * n) tile[x + 64] = read_imagef(in, (int2)(x, 1)).x;
      barrier(CLK_LOCAL_MEM_FENCE); })");
  ASSERT_EQ(compile("--show program k.cl"), 0);
  EXPECT_EQ(occurrences(out_, "image_read"), 2);
  EXPECT_LT(out_.rfind("image_read"), out_.find("store")) << out_;
}

TEST_F(Source, KeepsNoRegistersForEachOfManyParameters) {
  const auto registers = [&](int tables) {
    std::string parameters, gathers;
    for (int i = 0; i < tables; ++i) {
      parameters += fmt::format(", global const int* t{}", i);
      gathers += fmt::format("x = t{}[x];", i);
    }
    scratch_.write("k.cl",
                   fmt::format("kernel void k(global int* out{0}) {{ int x = *out; {1} {1} *out = x; }}",
                               parameters, gathers));
    EXPECT_EQ(compile("--show summary k.cl"), 0);
    return std::stoi(out_.substr(out_.find("registers") + std::strlen("registers")));
  };
  EXPECT_EQ(registers(10), registers(4));
}

TEST_F(Source, CompileShowsEachPart) {
  scratch_.write("k.cl",
                 "kernel void a(global int* p) { *p = N; } kernel void b(global int* p) { *p += 1; }");
  ASSERT_EQ(compile("--options -DN=77 k.cl"), 0) << out_;
  for (const char* part : {".entry a(", "store.global.32", "0x4d", "kernel b\n  registers       16", "100%"})
    EXPECT_EQ(occurrences(out_, part) != 0, true) << part << '\n' << out_;

  ASSERT_EQ(compile("--options -DN=1 --show ptx k.cl"), 0);
  scratch_.write("k.ptx", out_);
  ASSERT_EQ(compile("--show summary --kernel b --group-size 64 --local-bytes 32768 k.ptx"), 0) << out_;
  EXPECT_TRUE(out_.starts_with("kernel b\n")) << out_;
  EXPECT_TRUE(out_.ends_with("6 on a core, limited by local_memory\n")) << out_;
}

TEST_F(Source, CompileExplainsWhatIsWrong) {
  scratch_.write("bad.cl", "kernel void a() { oops; }");
  scratch_.write("good.cl", "kernel void a() {}");
  scratch_.write("bad.ptx", "what");
  for (const auto& [arguments, status, message] :
       std::initializer_list<std::tuple<const char*, int, const char*>>{
           {"bad.cl", 1, "oops"},
           {"bad.ptx", 1, "bad.ptx"},
           {"none.cl", 2, "No such file"},
           {"", 2, "one file"},
           {"--kernel b good.cl", 2, "there are: a"},
           {"--show all good.cl", 2, "--show takes"},
           {"--group-size 0 good.cl", 2, "--group-size takes"}}) {
    EXPECT_EQ(compile(arguments), status) << arguments;
    EXPECT_NE(occurrences(out_, message), 0) << out_;
  }
}

}  // namespace
}  // namespace warpsim::lower
