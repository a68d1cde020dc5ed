// The passes that work on values: simplify, remove_dead_code, fuse, share_reciprocals, predicate_selections
// and charge_constants.
#include "lowered.hpp"

namespace warpsim::lower {
namespace {

struct Rewriting {
  const char* body;
  Opcode kept;     ///< There is one such operation afterwards,
  Opcode removed;  ///< and none of this.
};

void check(std::initializer_list<Rewriting> cases) {
  for (const auto& [body, kept, removed] : cases) {
    const Lowered lowered(body);
    EXPECT_EQ(lowered.count(kept), 1) << body << '\n' << lowered.listing();
    EXPECT_EQ(lowered.count(removed), 0) << body << '\n' << lowered.listing();
    EXPECT_TRUE(lowered.agrees(7, -3)) << body;
  }
}

TEST(Simplify, FoldsConstantsAndRepeatedWork) {
  check({
      {"mov.u32 r0, 6; popc.b32 r1, r0; xor.b32 sum, x, r1;", Opcode::bit_xor, Opcode::count_ones},
      {"popc.b32 r0, x; popc.b32 r1, x; mov.u32 r2, r1; xor.b32 sum, r0, r2;", Opcode::count_ones,
       Opcode::move},
      {"add.u32 r0, x, 5; sub.u32 r1, r0, 5; popc.b32 sum, r1;", Opcode::count_ones, Opcode::add},
      {"shr.u32 r0, x, 24; and.b32 sum, r0, 255;", Opcode::shift_right_u, Opcode::bit_and},
      {"prmt.b32 r0, x, 0, 0x4441; and.b32 sum, r0, 255;", Opcode::permute, Opcode::bit_and},
      {"and.b32 r0, x, 255; prmt.b32 sum, y, r0, 0x3410;", Opcode::permute, Opcode::bit_and},
      {"prmt.b32 r0, x, 0, 0x4442; cvt.s32.s8 sum, r0;", Opcode::permute, Opcode::sign_extend},
      {"shr.u32 r0, x, 16; cvt.s32.s16 sum, r0;", Opcode::shift_right_s, Opcode::sign_extend},
      {"cvt.rmi.f32.f32 r0, x; cvt.rzi.s32.f32 sum, r0;", Opcode::f32_to_s32, Opcode::round_f32},
      {"setp.lt.u32 p0, x, y; selp.b32 r0, 1, 0, p0; setp.eq.s32 p1, r0, 0; selp.b32 sum, 3, 5, p1;",
       Opcode::select, Opcode::compare_s32},
      {"mov.b64 d1, {x, y}; setp.ge.s64 p0, d1, 0; selp.b32 sum, 3, 5, p0;", Opcode::compare_s32,
       Opcode::compare_s64},
  });
}

TEST(Simplify, KeepsTheMasksThatMatter) {
  for (const char* body : {"prmt.b32 r0, x, 0, 0x4421; and.b32 sum, r0, 255;",
                           "and.b32 r0, x, 255; prmt.b32 sum, y, r0, 0x3510;"})
    check({{body, Opcode::bit_and, Opcode::move}});
}

TEST(Simplify, FoldsAProductOfLiteralsButNoFusedOne) {
  check({{"mul.f32 r0, 0f40400000, 0f40400000; fma.rn.f32 sum, r0, r0, r0;", Opcode::fma_f32,
          Opcode::mul_f32}});
}

TEST(RemoveDeadCode, DropsUnreadResultsAndHighWords) {
  check({
      {"popc.b32 r0, x; ld.global.u32 r1, [in]; brev.b32 sum, y;", Opcode::reverse_bits, Opcode::load},
      {"mov.b64 d1, {id, y}; mov.b64 d2, {n, x}; sub.s64 d3, d1, d2; cvt.u32.u64 sum, d3;", Opcode::sub,
       Opcode::sub64},
  });
}

TEST(Fuse, JoinsWhatIsOneInstruction) {
  check({
      {"add.u32 r0, x, y; popc.b32 r1, z; sub.u32 sum, r1, r0;", Opcode::add3, Opcode::add},
      {"shl.b32 r0, x, 3; add.u32 sum, r0, y;", Opcode::shift_add, Opcode::add},
      {"shr.s32 r0, x, 3; add.u32 sum, r0, y;", Opcode::shift_right_add_s, Opcode::add},
      {"shf.l.wrap.b32 r0, x, z, 7; add.u32 sum, r0, y;", Opcode::funnel_add, Opcode::funnel_left},
      {"shf.r.wrap.b32 r0, x, z, 7; add.u32 sum, r0, y;", Opcode::funnel_add, Opcode::funnel_right},
      {"and.b32 r0, x, y; xor.b32 sum, r0, z;", Opcode::logic3, Opcode::bit_and},
      {"not.b32 r0, x; or.b32 r1, r0, y; xor.b32 sum, r1, z;", Opcode::logic3, Opcode::bit_xor},
      {"min.s32 r0, x, y; min.s32 sum, r0, z;", Opcode::min_max3, Opcode::min_s},
      {"max.u32 r0, x, y; max.u32 sum, z, r0;", Opcode::min_max3, Opcode::max_u},
      {"add.s32 r0, x, y; max.s32 sum, r0, z;", Opcode::min_max3, Opcode::add},
      {"add.s32 r0, x, y; min.u32 sum, z, r0;", Opcode::min_max3, Opcode::add},
      {"and.b32 r0, x, 12; setp.ne.s32 p0, r0, 0; selp.b32 sum, 3, 5, p0;", Opcode::test_bits,
       Opcode::bit_and},
      {"shr.u32 r0, x, 9; and.b32 r1, r0, 1; setp.eq.b32 p0, r1, 1; selp.b32 sum, 3, 5, p0;",
       Opcode::test_bits, Opcode::shift_right_u},
      {"setp.lt.s32 p0, x, y; setp.lt.u32 p1, y, z; or.pred p2, p0, !p1; selp.b32 sum, 3, 5, p2;",
       Opcode::compare_u32, Opcode::predicate_logic},
      {"neg.f32 r0, x; mul.f32 sum, r0, y;", Opcode::mul_f32, Opcode::copy_f32},
      {"mov.b64 d1, {x, y}; mov.b64 d2, {z, n}; mad.lo.u64 d3, d1, d2, d1; st.global.u64 [out], d3;",
       Opcode::add, Opcode::add64},
      {"mul.lo.u32 r0, x, y; sub.u32 sum, r0, z;", Opcode::mul_sub, Opcode::sub},
      {"shl.b32 r0, x, 3; sub.u32 r1, z, r0; popc.b32 sum, r1;", Opcode::count_ones, Opcode::sub},
      {"mul.lo.u32 r0, x, 10; sub.u32 r1, z, r0; popc.b32 sum, r1;", Opcode::count_ones, Opcode::sub},
      {"setp.lt.f32 p0, x, y; selp.f32 sum, 0f3f800000, 0f00000000, p0;", Opcode::set_f32, Opcode::select},
      {"setp.lt.f32 p0, x, y; selp.f32 sum, 0f00000000, 0f3f800000, p0;", Opcode::set_f32, Opcode::select},
      {"neg.ftz.f32 r0, x; mul.ftz.f32 sum, r0, y;", Opcode::mul_f32, Opcode::copy_f32},
      {"neg.f16x2 r0, x; abs.f16x2 r1, y; mul.f16x2 sum, r0, r1;", Opcode::fma_f16x2, Opcode::bit_and},
      {"shr.u32 r0, x, 16; prmt.b32 r1, r0, r0, 0x5410; neg.f16x2 r2, r1; add.f16x2 sum, y, r2;",
       Opcode::fma_f16x2, Opcode::shift_right_u},
      {"setp.lt.f16x2 p0|p1, x, y; selp.b32 sum, 3, 5, p1;", Opcode::test_bits, Opcode::bit_and},
      {"set.lt.f16x2.f16x2 sum, x, y;", Opcode::compare_halves, Opcode::bit_and},
      {"bfind.shiftamt.u32 sum, x;", Opcode::highest_bit, Opcode::select},
  });
}

TEST(Fuse, RotatesSixtyFourBitsInTwoInstructions) {
  for (const int count : {1, 13, 33, 63}) {
    const std::string body = fmt::format(
        "mov.b64 d1, {{x, y}}; shl.b64 d2, d1, {}; shr.b64 d3, d1, {}; add.u64 d4, d2, d3; st.global.u64 "
        "[out], d4;",
        count, 64 - count);
    check({{body.c_str(), Opcode::rotate_left64, Opcode::shift_right_u}});
  }
}

TEST(Fuse, KeepsAnInnerResultThatOthersRead) {
  const Lowered lowered("add.u32 r0, x, y; st.global.u32 [out], r0; add.u32 sum, r0, z;");
  EXPECT_EQ(lowered.count(Opcode::add3), 0);
}

TEST(Fuse, ADistanceIsOneInstruction) {
  check({{"sad.u32 sum, x, y, z;", Opcode::distance_u, Opcode::max_u},
         {"sad.s32 sum, x, y, 0;", Opcode::distance_s, Opcode::min_s}});
}

TEST(Fuse, CountingAConditionNeedsNoSelectionInTheAlu) {
  const Lowered lowered("setp.lt.u32 p0, x, y; selp.u32 r0, 1, 0, p0; add.u32 sum, id, r0;");
  EXPECT_EQ(lowered.recipes(Opcode::select), std::vector<std::string>{"E"});
}

TEST(ShareReciprocals, ChargesOnceForEachDivisor) {
  const Lowered floats(
      "div.full.f32 r0, x, y; div.full.f32 r1, z, y; div.full.f32 r2, r0, 0f40400000; xor.b32 sum, r1, r2;");
  std::vector<std::string> recipes = floats.recipes(Opcode::div_full_f32);
  std::ranges::sort(recipes);
  EXPECT_EQ(recipes, (std::vector<std::string>{"F", "FFF", "FFF"}));
  EXPECT_EQ(floats.recipes(Opcode::bit_or), std::vector<std::string>{"PpFFX"});
  EXPECT_TRUE(floats.agrees());
}

TEST(ShareReciprocals, FindsAnInvariantOneBeforeAnInnermostLoop) {
  const auto in_outer_loop = [](const char* divisor, const char* more = "") {
    const Lowered lowered(fmt::format(R"(mov.u32 i, 1;
      top: .pragma "nounroll"; div.u32 r0, x, {}; xor.b32 x, r0, y; add.u32 sum, sum, x; {}
      add.u32 i, i, 1; setp.lt.u32 p0, i, n; @p0 bra top;)",
                                      divisor, more));
    EXPECT_TRUE(lowered.agrees(5));
    return lowered.in_loops(Opcode::bit_or).back();
  };
  EXPECT_EQ(in_outer_loop("z"), 0);
  EXPECT_EQ(in_outer_loop("i"), 1);
  EXPECT_EQ(in_outer_loop("z", "inner: shr.u32 sum, sum, 1; setp.gt.u32 p1, sum, 999; @p1 bra inner;"), 1);
}

TEST(PredicateSelections, GuardsAnUpdateInPlace) {
  check({{"ld.global.u32 r0, [in]; setp.lt.s32 p0, x, y; popc.b32 r1, r0; selp.b32 sum, r0, r1, p0;",
          Opcode::count_ones, Opcode::select}});
}

TEST(ChargeConstants, CountsLoadsOfParametersAndMovesOfLiterals) {
  const auto fillers = [](const std::string& body) {
    std::size_t length = 0;
    for (const std::string& recipe : Lowered(body).recipes(Opcode::filler)) length += recipe.size();
    return length;
  };
  const std::size_t base = fillers("fma.rn.f32 sum, x, 0f40400000, y;");
  EXPECT_EQ(fillers("fma.rn.f32 sum, x, 0f40400000, 0f40a00000;"), base + 1);
  EXPECT_EQ(fillers("fma.rn.f32 sum, x, n, m;"), base + 1);  // Both come with one load.
  EXPECT_EQ(fillers("mov.b64 d1, {x, y}; mul.f64 d2, d1, 0d3FB999999999999A; cvt.rn.f32.f64 sum, d2;"),
            base + 2);
}

}  // namespace
}  // namespace warpsim::lower
