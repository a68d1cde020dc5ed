// Building, compiling and linking, and what is told of a program.
#include "compiler/kernels.hpp"
#include "compiler/toolchain.hpp"

namespace warpsim::compiler {
namespace {

using Building = CompilerTest;

TEST_F(Building, AnErrorGivesClangsLog) {
  const Result result = build("kernel void k() {\n  missing = 1;\n}", "");
  EXPECT_EQ(result.status, Result::Status::failure);
  EXPECT_PRED2(contains, result.log, "source.cl:2:3: error: use of undeclared identifier 'missing'");
  EXPECT_EQ(build("", "-unheard-of").status, Result::Status::invalid_options);
}

TEST_F(Building, AnUndefinedFunctionIsNamed) {
  const Result result = build("int absent(int); kernel void k(global int* p) { *p = absent(1); }", "");
  EXPECT_EQ(result.status, Result::Status::failure);
  EXPECT_PRED2(contains, result.log, "'absent'");
}

TEST_F(Building, ACrashOfTheCompilerIsAFailedBuild) {
  const Result result = build("#pragma clang __debug crash\n", "");
  EXPECT_EQ(result.status, Result::Status::failure);
  EXPECT_PRED2(contains, result.log, "the compiler ended without a result (");
}

TEST_F(Building, AMissingHelperIsNamed) {
  try {
    Toolchain(scratch.folder()).run("");
    ADD_FAILURE() << "it ran";
  } catch (const std::runtime_error& error) {
    EXPECT_PRED2(contains, error.what(), "cannot start " + scratch.path("warpsim-compiler"));
  }
}

TEST_F(Building, DescribesKernelsAndKeepsThatInBinaries) {
  const Result result = build(R"(
    typedef float4 colour;
    kernel __attribute__((reqd_work_group_size(8, 4, 1), vec_type_hint(uint2)))
    void k(global const colour* restrict in, local volatile int* work, write_only image2d_t picture, ulong n) {})",
                              "");
  const std::string bytes = serialize(result.binary);
  const KernelInfo kernel = deserialize(bytes).value().kernels.at(0);
  EXPECT_EQ(kernel.attributes, "reqd_work_group_size(8,4,1) vec_type_hint(uint2)");
  EXPECT_EQ(kernel.required_group_size, (std::array<std::uint64_t, 3>{8, 4, 1}));
  ASSERT_EQ(kernel.arguments.size(), 4);
  const ArgumentInfo &in = kernel.arguments[0], &work = kernel.arguments[1];
  EXPECT_EQ(in.name + " " + in.type_name + " " + in.base_type, "in colour* float4*");
  EXPECT_TRUE(in.space == AddressSpace::global && in.is_const && in.is_restrict && !in.is_volatile);
  EXPECT_TRUE(work.space == AddressSpace::local && work.is_volatile);
  EXPECT_EQ(kernel.arguments[2].access, Access::write_only);
  EXPECT_EQ(kernel.arguments[3].type_name, "ulong");

  EXPECT_FALSE(deserialize(bytes.substr(0, bytes.size() - 1)));
  EXPECT_FALSE(deserialize(result.binary.code));
}

TEST_F(Building, PtxNamesTheLinesOfTheSourceAndOfItsHeaders) {
  const std::string header = scratch.write("store.h", "\n\nvoid store(global int* p) { p[1] = 1; }");
  const std::string ptx =
      build("#include <store.h>\nkernel void k(global int* p) {\n store(p);\n p[9] = 2;\n}",
            "-I" + scratch.folder())
          .binary.code;
  EXPECT_PRED2(contains, ptx, ".loc\t1 4 ");
  EXPECT_PRED2(contains, ptx, ".loc\t2 3 ");
  EXPECT_PRED2(contains, ptx, ".file\t1 \"source.cl\"");
  EXPECT_PRED2(contains, ptx, ".file\t2 \"" + header + "\"");
}

TEST_F(Building, LinksObjectsAndLibraries) {
  const Binary caller = compile("#include \"sub/api.h\"\nkernel void k(global int* p) { *p = twice(base); }",
                                "", {{"sub/api.h", "int twice(int); extern constant int base;"}})
                            .binary;
  const Binary callee =
      compile("constant int base = B; int twice(int x) { return 2 * x; }", "-DB=21", {}).binary;
  const Binary library = link({callee}, "-create-library").binary;
  EXPECT_EQ(library.kind, BinaryKind::library);
  EXPECT_EQ(outputs(link({caller, library}, ""), 1)[0], 42);
  EXPECT_PRED2(contains, link({caller}, "").log, "'twice'");
  EXPECT_PRED2(contains, link({callee, library}, "").log, "multiply defined");
}

TEST_F(Building, OptionsChooseTheArithmetic) {
  const std::string source = "kernel void k(global float* p) { p[0] = sqrt(p[1]) / sin(p[2]); }";
  const std::string plain = build(source, "").binary.code;
  EXPECT_PRED2(contains, plain, "sqrt.approx.f32");
  EXPECT_PRED2(contains, plain, "div.full.f32");
  const std::string exact = build(source, "-cl-fp32-correctly-rounded-divide-sqrt").binary.code;
  EXPECT_PRED2(contains, exact, "sqrt.rn.f32");
  EXPECT_PRED2(contains, exact, "div.rn.f32");
  const std::string fast = build(source, "-cl-unsafe-math-optimizations").binary.code;
  EXPECT_PRED2(contains, fast, "sin.approx.ftz.f32");
  EXPECT_PRED2(contains, fast, "div.approx.ftz.f32");
}

}  // namespace
}  // namespace warpsim::compiler
