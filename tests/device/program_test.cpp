// Loading programs, and refusing them.
#include <fmt/core.h>

#include "common/kernels.hpp"

namespace warpsim::testing_support {
namespace {

const std::string kHeader = ".version 7.8 .target sm_90 .address_size 64\n";

std::string refusal(const std::string& text) {
  try {
    Gpu().load(kHeader + text);
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "no error";
}

TEST(Program, AnInstructionThatWeLackIsNamedWithItsLine) {
  const std::pair<const char*, const char*> cases[] = {
      {"tcgen05.wait::ld.sync;", "the instruction 'tcgen05.wait::ld.sync' is not supported"},
      {"add.rz.bf16 %r, %r, %r;", "the instruction 'add.rz.bf16' is not supported"},
      {"add.relu.s32 %r, %r, %r;", "the instruction 'add.relu.s32' is not supported"},
      {"bar.sync 1, 48;", "in 'bar.sync': a barrier is for a multiple of 32 work-items"},
      {"mov.u32 %r, %pm0;", "in 'mov.u32': the special register %pm0 is not supported"},
      {"add.s32 %r, %r;", "in 'add.s32': it needs more operands"},
      {"min.f32 %r, %r, %r, %r;", "in 'min.f32': it has too many operands"},
      {"popc.b16 %r, %r;", "the instruction 'popc.b16' is not supported"},
      {"min.xorsign.f32 %r, %r, %r;", "the instruction 'min.xorsign.f32' is not supported"},
      {"cvt.s32.f32 %r, %r;", "the instruction 'cvt.s32.f32' is not supported"},
      {"cvt.rzi.f32.s32 %r, %r;", "the instruction 'cvt.rzi.f32.s32' is not supported"},
      {"ld.nc.b32 %r, [%r];", "the instruction 'ld.nc.b32' is not supported"},
      {"add.s64 %r, %r, %r;", "in 'add.s64': operand 1 has the wrong type or size"},
      {"add.s32 %r, %r, 1.5;", "in 'add.s32': operand 3 has the wrong type or size"},
      {"ld.global.b32 %r, [s];", "in 'ld.global.b32': 's' is in another state space"},
      {"call missing;", "in 'call': the function 'missing' is not defined"},
  };
  for (const auto& [instruction, message] : cases) {
    EXPECT_EQ(
        refusal(fmt::format(".extern .func missing(); .entry k() {{ .reg .b32 %r; .shared .b32 s;\n{} }}",
                            instruction)),
        fmt::format("line 3, column 1: {}", message));
  }
}

TEST(Program, CallsThatWouldInlineWithoutEndAreRefused) {
  const auto chain = [](int depth, int calls) {
    std::string text = ".func f0() {}\n";
    for (int i = 1; i <= depth; ++i) {
      text += fmt::format(".func f{}() {{ call f{}; {} }}\n", i, i - 1,
                          calls == 2 ? fmt::format("call f{};", i - 1) : "");
    }
    return text + fmt::format(".entry k() {{ call f{}; }}", depth);
  };
  EXPECT_EQ(refusal(chain(150, 1)), "no error");
  EXPECT_TRUE(refusal(chain(300, 1)).ends_with("calls nest more than 200 deep"));
  EXPECT_TRUE(refusal(chain(60, 2)).ends_with("the kernel has more than 2000000 operations"));
}

TEST(Program, TwoMayHoldDifferentKernelsOfOneName) {
  Gpu gpu;
  const auto load = [&](int number) {
    return gpu.load(kHeader +
                    fmt::format(R"(.global .b32 number = {}; .entry k(.param .u64 out) {{ .reg .b64 %to;
      .reg .b32 %r; ld.param.u64 %to, [out]; ld.global.b32 %r, [number]; st.global.b32 [%to], %r; }})",
                                number))[0];
  };
  const std::array kernels{load(10), load(11)};
  const auto out = gpu.buffer<int>(1);
  for (const int index : {0, 1, 0}) {
    gpu.run(kernels[index], {1}, {1}, {out});
    EXPECT_EQ(read<int>(out)[0], 10 + index);
  }
}

}  // namespace
}  // namespace warpsim::testing_support
