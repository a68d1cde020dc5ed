// Random kernels leave the same whether they are compiled or not. scripts/random-kernels runs many more.
#include "native/both_ways.hpp"
#include "random/generators.hpp"
#include "random/grammar.hpp"

namespace warpsim::native {
namespace {

using namespace random_kernels;

// Accesses of every size and space, in patterns that are known or not, aligned or not, in bounds or not. They
// race, which on one thread has one outcome.
// NOLINTBEGIN(bugprone-suspicious-missing-comma)
const Rules kAccessRules{
    {"id", {"%x", "%x", "%y", "%flat", "%flat", "%global", "%group", "%hidden", "%hidden", "%r`4`", "%n"}},
    {"factor", {"0", "1", "1", "2", "3", "8", "16", "17", "-1", "%n"}},
    {"index",
     {"mov.b32 %i, `id`", "mov.b32 %i, `id`", "mad.lo.s32 %i, `id`, `factor`, `id`", "xor.b32 %i, `id`, `40`",
      "and.b32 %i, `id`, `64`", "shr.u32 %i, `id`, `6`", "sub.s32 %i, `id`, `40`", "add.s32 %i, `id`, `500`",
      "and.b32 %i, %r`4`, 15", "and.b32 %i, %r`4`, 255", "or.b32 %i, `id`, `9`",
      "mad.lo.s32 %i, `id`, `factor`, `99`; and.b32 %i, %i, 127"}},
    {"skew", {"0", "0", "0", "0", "0", "0", "16", "-16", "64", "1", "2", "4"}},
    {"guard", {"", "", "@%p`2` ", "@!%p`2` "}},
    {"narrow", {"u", "s"}},
    {"read", {"global @ %in", "global @ %out", "shared @ %tile", "local @ %mine", " @ %any", "global @ %in"}},
    {"written", {"global @ %out", "global @ %out", "shared @ %tile", "local @ %mine", " @ %any"}},
    {"access",
     {"`index`; LOAD `read` 1 `guard`|`narrow`8 %t|`skew`\n",
      "`index`; LOAD `read` 2 `guard`|`narrow`16 %t|`skew`\n",
      "`index`; LOAD `read` 4 `guard`|b32 %t|`skew`\n", "`index`; LOAD `read` 4 `guard`|b32 %t|`skew`\n",
      "`index`; LOAD `read` 8 `guard`|v2.b32 {%t, %r`4`}|`skew`\n",
      "`index`; LOAD `read` 16 `guard`|v4.b32 {%t, %r0, %r2, %r3}|`skew`\n",
      "`index`; STORE `written` 1 `guard`|b8 %r`4`|`skew`\n",
      "`index`; STORE `written` 2 `guard`|b16 %r`4`|`skew`\n",
      "`index`; STORE `written` 4 `guard`|b32 %r`4`|`skew`\n",
      "`index`; STORE `written` 4 `guard`|b32 `id`|`skew`\n",
      "`index`; STORE `written` 8 `guard`|v2.b32 {%r`4`, %t}|`skew`\n",
      "`index`; STORE `written` 16 `guard`|v4.b32 {%r0, %r1, %t, %x}|`skew`\n"}},
    {"test", {"setp.lt.u32 %p`2`, `id`, `40`;\n", "and.b32 %i, `id`, `9`; setp.eq.b32 %p`2`, %i, 0;\n"}},
    {"step",
     {"`access`mad.lo.s32 %r`4`, %r`4`, 33, %t;\n", "`access`xor.b32 %r1, %r1, %t;\n`access`", "`test``step`",
      "`step``step`", "@%p`2` bra $A`#`;\n`step`$A`#`:\n", "`step`bar.sync 0;\n"}},
    {"stack", {"64", "512", "2048"}},
    {"anywhere", {"cvta.shared.u64 %any, %tile", "cvta.local.u64 %any, %mine", "mov.b64 %any, %out"}}};
// NOLINTEND(bugprone-suspicious-missing-comma)

constexpr const char* kAccessStart = R"(.version 7.8 .target sm_90 .address_size 64
.entry k(.param .u64 out, .param .u64 in) {
.reg .b32 %r<4>, %x, %y, %flat, %global, %group, %hidden, %n, %i, %t, %lap; .reg .pred %p<3>;
.reg .b64 %in, %out, %tile, %mine, %any, %a; .shared .align 16 .b8 tile[1500]; .local .align 16 .b8 mine[`stack`];
ld.param.u64 %out, [out]; ld.param.u64 %in, [in]; mov.u64 %tile, tile; mov.u64 %mine, mine; `anywhere`;
mov.u32 %x, %tid.x; mov.u32 %y, %tid.y; mov.u32 %t, %ntid.x; mad.lo.u32 %flat, %y, %t, %x; mov.u32 %n, %nctaid.x;
mov.u32 %group, %ctaid.x; mov.u32 %i, %ntid.y; mul.lo.u32 %t, %t, %i; mad.lo.u32 %global, %group, %t, %flat;
mad.wide.u32 %a, %global, 16, %in; ld.global.v4.b32 {%r0, %r1, %r2, %r3}, [%a];
setp.eq.b32 %p0, %r0, 77; selp.b32 %hidden, 0, %flat, %p0; mov.b32 %lap, 0; setp.lt.s32 %p0, %r1, 0; setp.lt.u32 %p1, %x, 5;
$Again:
)";
constexpr const char* kAccessEnd = R"(add.u32 %lap, %lap, 1; setp.lt.u32 %p2, %lap, %n; @%p2 bra $Again;
mad.wide.u32 %a, %global, 16, %out; st.global.v4.b32 [%a+2048], {%r0, %r1, %r2, %r3}; })";

/// Writes out each "LOAD space @ base size guard|type data|offset", and each STORE.
std::string spell_accesses(const std::string& text) {
  std::istringstream lines(text);
  std::string result;
  for (std::string line; std::getline(lines, line);) {
    const std::size_t start = std::min(line.find("LOAD "), line.find("STORE "));
    result += line.substr(0, start);
    if (start != std::string::npos) {
      std::istringstream parts(line.substr(start));
      std::string verb, space, base, size, guard, type, data, offset;
      parts >> verb >> space;
      if (space == "@") {
        space.clear();
      } else {
        space.insert(0, 1, '.');
        parts >> base;
      }
      std::getline(std::getline(std::getline(parts >> base >> size, guard, '|') >> type, data, '|'), offset);
      const std::string address = "[%a+" + offset + "]";
      result.append("mad.wide.s32 %a, %i, ").append(size).append(", ").append(base).append(";").append(guard);
      result.append(verb == "LOAD" ? "ld" : "st").append(space).append(".").append(type).append(" ");
      result.append(verb == "LOAD" ? data : address)
          .append(", ")
          .append(verb == "LOAD" ? address : data)
          .append(";");
    }
    result += '\n';
  }
  return result;
}

Trial access_trial(u64 seed) {
  constexpr std::array<Dim3, 8> kSizes{
      {{32, 2, 1}, {64, 1, 1}, {16, 4, 1}, {8, 8, 1}, {4, 10, 1}, {7, 9, 1}, {50, 1, 1}, {1, 64, 1}}};
  Grammar grammar(kAccessRules, seed, 4);
  Trial trial{grammar.expand(kAccessStart), {3, 1, 1}, kSizes[grammar.below(kSizes.size())]};
  for (unsigned i = 0; i < 8; ++i) trial.text += spell_accesses(grammar.expand("`step`"));
  trial.text += kAccessEnd;
  trial.out_words = 1200 + grammar.below(200);
  trial.out_address -= grammar.below(3) * 512;  // Its addresses may differ in their high words.
  return trial;
}

Trial trial_of(const Case& kernel) {
  return {.text = kernel.text,
          .groups = {kernel.groups, 1, 1},
          .local_size = {kernel.group_size, 1, 1},
          .out_words = kOutputWords,
          .in_words = kInputWords};
}

using CompiledRandomKernels = BothWays;

TEST_F(CompiledRandomKernels, OfAccesses) {
  each_seed(12, [this](u64 seed) { compare(access_trial(seed), seed); });
}

TEST_F(CompiledRandomKernels, InPtx) {
  each_seed(6, [this](u64 seed) { compare(trial_of(ptx_case(seed)), seed); });
}

// One of its gates has lanes waiting further on only when the warp comes by one of several ways.
TEST_F(CompiledRandomKernels, WhoseWaysDifferInWhatWaits) { compare(trial_of(ptx_case(137))); }

// LLVM goes round in circles on this one if it can see that a selection's masks were integers.
TEST_F(CompiledRandomKernels, ThatSelectByLogicOnMasks) { compare(trial_of(ptx_case(7014))); }

TEST_F(CompiledRandomKernels, InOpenCl) {
  each_seed(1, [this](u64 seed) { compare(trial_of(opencl_case(seed)), seed); });
}

}  // namespace
}  // namespace warpsim::native
