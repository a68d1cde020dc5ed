// Random PTX. Registers are written many times, so lowering meets shapes that a compiler would have removed.
#include "random/generators.hpp"
#include "random/grammar.hpp"

namespace warpsim::random_kernels {
namespace {

// NOLINTBEGIN(bugprone-suspicious-missing-comma)
const Rules kPtxRules{
    {"edge", {"0", "1", "-1", "2", "4", "8", "16", "31", "32", "255", "65535", "0x7fffffff", "0x80000000"}},
    {"r", {"%r`6`", "%r`6`", "%r`6`", "`edge`", "`100`", "%lid", "%id", "%same", "%r`6`"}},
    {"l", {"%l`3`", "%l`3`", "`edge`", "-`9`", "`18446744073709551615`", "%l`3`"}},
    {"f", {"%f`3`", "%f`3`", "`9`.`4`", "0f80000000", "%f`3`"}},
    {"p", {"%p`3`", "!%p`3`"}},
    {"s", {"s", "u"}},
    {"less", {"lt", "le", "eq", "ne", "gt", "ge"}},
    {"logic", {"and", "or", "xor"}},
    {"sum", {"add", "sub", "add", "mul.lo", "mul.lo", "mul.hi", "min", "max", "div", "rem"}},
    {"narrow", {"u8", "s8", "u16", "s16"}},
    {"op",
     {"`sum`.`s`32 %r`6`, %r`6`, `r`",
      "`sum`.`s`32 %r`6`, `r`, `r`",
      "`logic`.b32 %r`6`, %r`6`, `r`",
      "not.b32 %r`6`, `r`",
      "mov.b32 %r`6`, `r`",
      "neg.s32 %r`6`, `r`",
      "mad.lo.s32 %r`6`, `r`, `r`, `r`",
      "shl.b32 %r`6`, `r`, `34`",
      "shr.`s`32 %r`6`, %r`6`, `34`",
      "shr.`s`32 %r`6`, `r`, `r`",
      "bfe.`s`32 %r`6`, `r`, `34`, `17`",
      "shf.l.wrap.b32 %r`6`, `r`, `r`, `r`",
      "prmt.b32 %r`6`, `r`, `r`, `65536`",
      "selp.b32 %r`6`, `r`, `r`, %p`3`",
      "cvt.`s`32.`narrow` %r`6`, %r`6`",
      "cvt.u32.u64 %r`6`, %l`3`",
      "cvt.`s`64.`s`32 %l`3`, %r`6`",
      "`sum`.`s`64 %l`3`, %l`3`, `l`",
      "`logic`.b64 %l`3`, %l`3`, `l`",
      "shl.b64 %l`3`, %l`3`, `66`",
      "shr.`s`64 %l`3`, %l`3`, `66`",
      "shl.b64 %l`3`, `l`, %r`6`",
      "mul.wide.`s`32 %l`3`, %r`6`, `r`",
      "mad.wide.`s`32 %l`3`, %r`6`, `r`, `l`",
      "mov.b64 %l`3`, {%r`6`, %r`6`}",
      "selp.b64 %l`3`, `l`, `l`, %p`3`",
      "setp.`less`.`s`32 %p`3`, %r`6`, `r`",
      "setp.`less`.`logic`.`s`32 %p`3`, `r`, `r`, `p`",
      "setp.`less`.`s`64 %p`3`, %l`3`, `l`",
      "setp.`less`.f32 %p`3`, `f`, `f`",
      "setp.`less`u.f32 %p`3`, `f`, `f`",
      "`logic`.pred %p`3`, %p`3`, %p`3`",
      "not.pred %p`3`, %p`3`",
      "add.rn.f32 %f`3`, `f`, `f`",
      "sub.rn.f32 %f`3`, `f`, `f`",
      "mul.rn.f32 %f`3`, `f`, `f`",
      "fma.rn.f32 %f`3`, `f`, `f`, `f`",
      "neg.f32 %f`3`, `f`",
      "abs.f32 %f`3`, `f`",
      "min.f32 %f`3`, `f`, `f`",
      "cvt.rn.f32.`s`32 %f`3`, %r`6`",
      "cvt.rzi.`s`32.f32 %r`6`, %f`3`",
      "cvt.sat.f32.f32 %f`3`, %f`3`",
      "selp.f32 %f`3`, `f`, `f`, %p`3`",
      "ld.global.b32 %r`6`, [%own+4*`4`]",
      "st.global.b32 [%own+4*`4`], `r`",
      "st.global.b8 [%own+`16`], %r`6`",
      "ld.global.`narrow` %r`6`, [%own+2*`8`]",
      "ld.local.b32 %r`6`, [mine+4*`8`]",
      "st.local.b32 [mine+4*`8`], `r`",
      "st.local.b16 [mine+2*`16`], %r`6`",
      "ld.shared.b32 %r`6`, [tile+4*`8`]",
      "red.global.add.u32 [%out+4*`8`], `r`"}},
    {"simple",
     {"`op`;\n", "`op`;\n`op`;\n", "`op`;\n`op`;\n`op`;\n`op`;\n", "@`p` `op`;\n",
      "add.s32 %r`6`, %r`6`, %id;\n`op`;\n",
      "and.b32 %t, %r`6`, 127; add.s32 %t, %t, `9`; mul.wide.`s`32 %a, %t, 4; add.s64 %a, %in, %a; "
      "ld.global.nc.b32 %r`6`, [%a+4*`99`];\n",
      "and.b32 %t, %r`6`, 28; mov.u64 %a, mine; cvt.u64.u32 %b, %t; add.s64 %a, %a, %b; `stack`;\n",
      "and.b32 %t, %r`6`, 7; cvt.u64.u32 %a, %t; shl.b64 %a, %a, `scale`; mov.u64 %b, tile; add.s64 %a, %a, "
      "%b; "
      "ld.shared.b32 %r`6`, [%a]; `op`; ld.shared.b32 %r`6`, [%a+4*`4`]; ld.shared.b32 %r`6`, [%a+4];\n",
      "add.cc.u32 %r`6`, %r`6`, `r`; addc.u32 %r`6`, `r`, `r`;\n"}},
    {"scale", {"2", "3", "4"}},
    {"stack", {"ld.local.b32 %r`6`, [%a]", "st.local.b32 [%a], %r`6`"}},
    {"block",
     {"`simple`", "`simple``block`", "`block``block`", "@`p` bra $A`#`;\n`block`$A`#`:\n",
      "@`p` bra $A`#`;\n`block`bra $B`#`;\n$A`#`:\n`block`$B`#`:\n",
      "@`p` bra $A`#`;\n`block`@`p` bra $B`#`;\n$A`#`:\n`block`$B`#`:\n",
      "{ .reg .b32 %n`#`; and.b32 %n`#`, `r`, 3;\n$A`#`:\n`block`@`p` bra $B`#`;\n`block`"
      "sub.s32 %n`#`, %n`#`, 1; setp.ge.s32 %again, %n`#`, 0; @%again bra $A`#`;\n$B`#`: }\n",
      "{ .reg .b32 %n`#`; mov.b32 %n`#`, 0; @`p` bra $B`#`;\n$A`#`:\n`block`$B`#`:\n`simple`"
      "add.s32 %n`#`, %n`#`, 1; setp.lt.s32 %again, %n`#`, `4`; @%again bra $A`#`; }\n",
      "{ .reg .b32 %n`#`; mov.b32 %n`#`, 0;\n$A`#`:\nadd.s32 %r`6`, %r`6`, %n`#`;\n`simple`"
      "add.s32 %n`#`, %n`#`, 1; setp.ne.s32 %again, %n`#`, 1`9`; @%again bra $A`#`; }\n"}},
    {"together",
     {"`block`", "bar.sync 0; st.shared.b32 [%slot], %r`6`; bar.sync 0;\n", "`block`", "`block`", "`block`"}},
};
// NOLINTEND(bugprone-suspicious-missing-comma)

constexpr const char* kPtxStart =
    R"((.param .u64 .ptr .global .align 16 out, .param .u64 .ptr .global .align 16 in) {
.reg .b32 %r<6>, %id, %lid, %same, %t; .reg .b64 %l<3>, %out, %in, %own, %slot, %a, %b;
.reg .f32 %f<3>; .reg .pred %p<3>, %again; .local .align 4 .b32 mine[8]; .shared .align 16 .b32 tile[128];
mov.u32 %lid, %tid.x; mov.u32 %same, %ctaid.x; mov.u32 %t, %ntid.x; mad.lo.u32 %id, %same, %t, %lid;
ld.param.u64 %out, [out]; ld.param.u64 %in, [in]; mad.wide.u32 %own, %id, 96, %out; add.s64 %own, %own, 32;
mov.u64 %slot, tile; mad.wide.u32 %slot, %lid, 4, %slot; mad.wide.u32 %a, %lid, 8, %in;
ld.global.v2.b32 {%r0, %r1}, [%a]; mov.b32 %r2, %id; mov.b32 %r3, %same; mov.b32 %r4, `edge`; ld.global.b32 %r5, [%in];
ld.global.b64 %l0, [%a+8]; cvt.s64.s32 %l1, %r0; mov.b64 %l2, `edge`;
cvt.rn.f32.s32 %f0, %r1; cvt.rn.f32.s32 %f1, %lid; mov.f32 %f2, 0.5;
setp.lt.s32 %p0, %r0, 0; setp.lt.u32 %p1, %lid, `64`; setp.eq.u32 %p2, %same, 1;
)";

// The addition gives every NaN the same bits.
constexpr const char* kPtxEnd =
    R"(st.global.v4.b32 [%own+16], {%r0, %r1, %r2, %r3}; st.global.v2.b32 [%own+32], {%r4, %r5};
st.global.b64 [%own+40], %l0; st.global.v2.b64 [%own+48], {%l1, %l2}; @`p` ret;
add.rn.f32 %f0, %f0, %f1; st.global.f32 [%own+64], %f0; mul.rn.f32 %f2, %f2, 0.5; st.global.f32 [%own+68], %f2;
selp.b32 %t, 1, 2, %p0; @%p1 add.s32 %t, %t, 4; @%p2 add.s32 %t, %t, 8; st.global.b32 [%own+72], %t;
}
)";

}  // namespace

Case ptx_case(std::uint64_t seed, unsigned statements) {
  Grammar grammar(kPtxRules, seed, 6);
  Case made{std::to_string(seed).insert(0, 1, 'k'), ".version 7.8 .target sm_90 .address_size 64\n.entry ",
            1 + grammar.below(3), 1 + grammar.below(100)};
  made.text += made.name + grammar.expand(kPtxStart);
  for (unsigned i = 0; i < statements; ++i) made.text += grammar.expand("`together`");
  made.text += grammar.expand(kPtxEnd);
  return made;
}

}  // namespace warpsim::random_kernels
