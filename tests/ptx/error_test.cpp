// What the parser refuses, and how it says so.
#include <random>

#include "programs.hpp"

namespace warpsim::ptx {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

TEST(ParseError, GivesLineColumnAndCause) {
  const std::pair<std::string, const char*> cases[] = {
      {"", "line 1, column 1: syntax error, unexpected end of file, expecting .version"},
      {in_kernel("mov.b32 %r9, 0;"), "line 3, column 9: %r9 is not declared"},
      {in_kernel("mov.b32 %r01, 0;"), "line 3, column 9: %r01 is not declared"},
      {in_kernel("{ .reg .b32 t; } mov.b32 t, 0;"), "line 3, column 26: t is not declared"},
      {in_kernel("call missing;"), "line 3, column 6: missing is not declared"},
      {in_kernel("{ in: } bra in;"), "line 3, column 13: there is no label in"},
      {in_kernel("a: a:"), "line 3, column 4: the label a is already defined"},
      {in_kernel(".reg .b32 %r1;"), "line 3, column 11: %r1 is already declared"},
      {in_kernel("@%r1 ret;"), "line 3, column 2: %r1 is not a predicate"},
      {in_kernel("mov.b32 %r1, %r2+4;"), "line 3, column 14: a register takes an offset only in [ ]"},
      {in_kernel("mov.b32 %r1.x, 0;"), "line 3, column 9: %r1 has no component .x"},
      {in_kernel("mov.b32 %r1, 1/0;"), "line 3, column 15: division by zero"},
      {in_kernel("mov.b64 %rd1, 18446744073709551616;"), "line 3, column 15: the number is malformed"},
      {in_kernel("mov.b32 %r1, 0\nret;"), "line 4, column 1: syntax error, unexpected name"},
      {in_kernel("/* a\n*/ #"), "line 4, column 4: unexpected character '#'"},
      {in_kernel(std::string("// \0", 4)), "line 3, column 4: unexpected NUL byte"},
      {in_kernel("/* open"), "line 3, column 1: the comment doesn't end"},
      {in_kernel(".reg .b256 q;"), "line 3, column 6: unknown or unsupported type .b256"},
      {in_kernel("mov.b32 %r1, -%r2;"), "line 3, column 14: only a video instruction takes a register with"},
      {in_module(".address_size 32"), "line 2, column 15: only 64-bit addresses are supported"},
      {in_module(".const .u8 a[1] = {1, 2};"), "line 2, column 12: the initialiser of a has too many values"},
      {in_module(".const .align 3 .u8 a;"), "line 2, column 15: an alignment is a power of two"},
      {in_module(".func f() {} .func f() {}"), "line 2, column 20: f is already defined"},
  };
  for (const auto& [text, message] : cases) EXPECT_THAT(error_of(text), StartsWith(message));
}

TEST(ParseError, BeyondTheLimits) {
  EXPECT_EQ(error_of(in_kernel(std::string(max_nesting - 1, '{') + std::string(max_nesting - 1, '}'))),
            "no error");
  EXPECT_THAT(error_of(in_kernel(std::string(100'000, '{'))), HasSubstr("nest more than"));
  EXPECT_THAT(error_of(in_module(".global .b64 a[4294967296][4294967296];")), HasSubstr("a is larger than"));
  EXPECT_THAT(error_of(in_module(".global .b8 a[2][4294967296] = {{1}, {1}};")), HasSubstr("data beyond"));
  EXPECT_THAT(error_of(std::string(max_text_bytes + 1, ' ')), HasSubstr("longer than"));
}

TEST(ParseError, IsTheOnlyOutcomeOfDamage) {
  const std::string whole = in_module(R"(
    .const .b8 s[2][2] = {{1}, {2, 3}}; .const .u64 t[] = {generic(s)+1, 0xff00(s)};
    .func (.reg .v2 .b32 r) f(.param .align 8 .b8 p[8]) { ld.param.v2.b32 r, [p+0]; ret; }
    .entry k(.param .u64 .ptr .global a) .reqntid 1, 2 { .reg .pred %p<2>; .reg .b32 %r<3>;
      top: setp.lt.s32 %p0|%p1, %r1, (1 << 2); @!%p1 bra top; { .param .b8 q[8]; call (%r1, %r2), f, (q); } })");
  ASSERT_EQ(error_of(whole), "no error");
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string text = whole;
    const std::string piece = whole.substr(random() % whole.size(), random() % 6);
    const std::size_t at = random() % whole.size();
    text.replace(at, random() % 6, piece);
    refused += error_of(text).starts_with("line ");
  }
  EXPECT_GT(refused, 1000);
}

}  // namespace
}  // namespace warpsim::ptx
