// Instructions, operands, scopes and labels.
#include "programs.hpp"

namespace warpsim::ptx {
namespace {

using testing::ElementsAre;
using Kind = Operand::Kind;

class Body : public testing::Test {
 protected:
  const std::vector<Instruction>& body(const std::string& text) {
    module_ = parse(in_kernel(text));
    return module_.functions.back().body;
  }
  const std::vector<Operand>& operands(const std::string& text) { return body(text).back().operands; }
  const Symbol& symbol(const Operand& operand) const { return module_.symbols[operand.symbol]; }

  Module module_;
};

TEST_F(Body, InstructionHasGuardModifiersAndPlace) {
  const Instruction load = body("  @!%p1 ld.global.L1::no_allocate.v2.u32 {%r1, _}, [%rd1+-8];")[0];
  EXPECT_EQ(load.opcode, "ld");
  EXPECT_THAT(load.modifiers, ElementsAre("global", "L1::no_allocate", "v2", "u32"));
  EXPECT_TRUE(load.guard->negated);
  EXPECT_EQ(symbol(*load.guard).name, "%p1");
  EXPECT_THAT(load.location, testing::FieldsAre(3, 9));
  EXPECT_EQ(load.operands[0].parts[1].kind, Kind::sink);
  EXPECT_EQ(load.operands[1].kind, Kind::address);
  EXPECT_EQ(load.operands[1].value, -8ULL);
  EXPECT_EQ(load.operands[1].parts[0].value, 0);
  EXPECT_THAT(body("ld .global .u32 %r1, [%rd1];")[0].modifiers, ElementsAre("global", "u32"));
}

TEST_F(Body, Literals) {
  const std::pair<const char*, std::uint64_t> cases[] = {{"18446744073709551615", ~0ULL},
                                                         {"-9223372036854775808", 1ULL << 63},
                                                         {"0xFFU", 255},
                                                         {"017", 15},
                                                         {"0b101", 5},
                                                         {"0", 0},
                                                         {"(1 << 4) | 2 * 3 - 1", 21},
                                                         {"(7)", 7},
                                                         {"~0", ~0ULL},
                                                         {"0f3F800000", 0x3f800000},
                                                         {"0dBFF0000000000000", 0xbff0000000000000},
                                                         {"-1.0", 0xbff0000000000000},
                                                         {"5e-1", 0x3fe0000000000000},
                                                         {"0.5", 0x3fe0000000000000}};
  for (const auto& [text, bits] : cases)
    EXPECT_EQ(operands(std::string("mov.b64 %rd1, ") + text + ";")[1].value, bits) << text;
  EXPECT_EQ(operands("mov.f32 %r1, 0f00000000;")[1].kind, Kind::float32);
  EXPECT_EQ(operands("mov.f32 %r1, 1.0;")[1].kind, Kind::float64);
}

TEST_F(Body, SpecialRegistersPairsAndTextures) {
  EXPECT_EQ(operands("mov.u32 %r1, %tid.x;")[1].name, "%tid.x");
  EXPECT_EQ(operands("mov.u32 %r1, %envreg3;")[1].kind, Kind::special);
  const auto compare = operands("setp.lt.and.s32 %p1|%p2, %r1, 0, !%p3;");
  EXPECT_EQ(compare[0].kind, Kind::pair);
  EXPECT_TRUE(compare[3].negated);
  const auto fetch = operands("tex.2d.v4.u32.s32 {%r1, %r2, %r3, %r4}, [%rd1, %rd2, {%r5, 0}];");
  ASSERT_EQ(fetch[1].parts.size(), 3);
  EXPECT_EQ(fetch[1].parts[2].kind, Kind::vector);
}

TEST_F(Body, VariableTakesAnOffsetOrAnIndex) {
  EXPECT_EQ(operands(".local .u32 a[4]; mov.u64 %rd1, a+4;")[1].value, 4);
  EXPECT_EQ(operands(".local .u32 a[4]; mov.u64 %rd1, a[2];")[1].value, 8);
  EXPECT_EQ(operands(".local .u32 a[4]; ld.local.u32 %r1, a[2];")[1].kind, Kind::address);
}

TEST_F(Body, InnerScopeHidesOuter) {
  const auto code = body("mov.b32 %r1, 0; { .reg .b64 %r1, t; mov.b64 %r1, t; } mov.b32 %r1, 0;");
  EXPECT_EQ(symbol(code[1].operands[0]).type, Type::b64);
  EXPECT_EQ(code[0].operands[0].symbol, code[2].operands[0].symbol);
}

TEST_F(Body, RangeCostsOnlyWhatIsUsed) {
  EXPECT_EQ(symbol(operands(".reg .f32 %f1<2000000000>; mov.f32 %f11999999999, 0;")[0]).type, Type::f32);
  EXPECT_EQ(module_.symbols.size(), 1);
}

TEST_F(Body, VectorRegisterIsItsComponents) {
  const auto code = body(".reg .v4 .f32 v; ld.v4.f32 v, [%rd1]; mov.f32 v.z, v.a;");
  const auto& parts = code[0].operands[0].parts;
  ASSERT_EQ(parts.size(), 4);
  EXPECT_EQ(symbol(parts[2]).size, 4);
  EXPECT_EQ(code[1].operands[0].symbol, parts[2].symbol);
  EXPECT_EQ(code[1].operands[1].symbol, parts[3].symbol);
}

TEST_F(Body, LabelsBelongToTheirBlock) {
  const auto code = body("bra end; { again: bra again; } { again: bra again; bra end; } end:");
  std::vector<std::uint64_t> targets;
  targets.reserve(code.size());
  for (const Instruction& branch : code) targets.push_back(branch.operands[0].value);
  EXPECT_THAT(targets, ElementsAre(4, 1, 2, 4));
}

TEST(SourceLines, InlinedAtMeansTheLatestDirectiveOfThatPlace) {
  const Module module = parse(R"(.version 8.0
    .target sm_90
    .entry k() {
      .loc 3 10 5, function_name f, inlined_at 1 21 3
      .loc 3 10 5, function_name f, inlined_at 1 27 3
      .loc 2 15 3, function_name g, inlined_at 3 10 5
      ret;
    })");
  const SourceLine caller = module.callers[module.functions[0].body[0].source.caller];
  EXPECT_EQ(caller.line, 10);
  EXPECT_THAT(module.callers[caller.caller], testing::FieldsAre(1, 27, 0));
  EXPECT_EQ(module.source_file(module.functions[0]), 1);
}

TEST_F(Body, SourceLinesAndPragmas) {
  const auto code = body(R"(
    ret;
    .loc 1 9 14
    .pragma "nounroll";
    ret;
    .loc 2 5 3, function_name $L__name+4, inlined_at 1 9 2
    ret;)");
  EXPECT_EQ(code[0].source.line, 0);
  EXPECT_THAT(code[1].source, testing::FieldsAre(1, 9, 0));
  EXPECT_THAT(code[2].source, testing::FieldsAre(2, 5, 1));
  EXPECT_TRUE(code[1].no_unroll);
  EXPECT_FALSE(code[2].no_unroll);
}

TEST_F(Body, CallOverSeveralLinesWithADebugLabel) {
  const auto call =
      operands("{ .param .b32 in; .param .b32 out;\ncall.uni (out),\n$L__tmp3:\nk,\n(\nin\n); }");
  ASSERT_EQ(call.size(), 3);
  EXPECT_EQ(call[0].kind, Kind::list);
  EXPECT_EQ(call[1].kind, Kind::function);
  EXPECT_EQ(symbol(call[2].parts[0]).name, "in");
  EXPECT_TRUE(operands("call k, ();")[1].parts.empty());
}

TEST_F(Body, MayBeVeryLong) {
  constexpr int count = 100'000;
  std::string text = ".reg .b32 %x<100000>;";
  for (int i = 0; i < count; i += 2) {
    const std::string n = std::to_string(i);
    text.append("L")
        .append(n)
        .append(": add.s32 %x")
        .append(n)
        .append(", %r1, 1; @%p1 bra L")
        .append(n)
        .append(";\n");
  }
  ASSERT_EQ(body(text).size(), count);
  EXPECT_EQ(module_.functions[0].body.back().operands[0].value, count - 2);
}

}  // namespace
}  // namespace warpsim::ptx
