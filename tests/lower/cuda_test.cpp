// The rules of lowering that are only for CUDA, or for what mostly CUDA's kernels do.
#include "device/module.hpp"
#include "exec/small_float.hpp"
#include "lower/lowered.hpp"

namespace warpsim::lower {
namespace {

exec::Program lower_for_cuda(const std::string& body, const std::string& directives = "",
                             const std::vector<std::string>& settings = {}) {
  const config::Config gpu = testing_support::settings_for(config::Mode::functional, settings).gpu;
  device::Module module(kernel_around(body, directives), gpu, device::AddressSpace(), {.is_cuda = true});
  return module.kernel("test")->code->program;
}

std::ptrdiff_t count_recipes(const exec::Program& program, const std::string& letters) {
  return std::ranges::count(program.annotations, letters,
                            [](const auto& note) { return note.recipe.text(); });
}

TEST(ChooseRegisterBudget, GivesUpAnEighthIfACoreThenHoldsAThirdMoreGroups) {
  const std::string body = repeat(64, "ld.volatile.global.u32 r{0}, [in+{1}];") +
                           repeat(64, "st.volatile.global.u32 [out+{1}], r{0};");
  const exec::Program squeezed = lower_for_cuda(body, ".maxntid 256");
  EXPECT_EQ(squeezed.registers, 64);
  EXPECT_EQ(squeezed.stack_bytes, 0);
  EXPECT_GT(lower_for_cuda(body).registers, 64);
  EXPECT_GT(lower_for_cuda(body, ".maxntid 256 .minnctapersm 1").registers, 64);
}

TEST(Schedule, KeepsASharedLoadBehindAStoreThatAnotherLaneMayMake) {
  const exec::Program program = lower_for_cuda(R"(mov.u32 i, tile; mad.lo.u32 i, id, 4, i;
      ld.global.u32 r0, [in]; st.shared.u32 [i], r0; ld.shared.u32 sum, [i+4];)");
  const auto space = [](const exec::Op& op) { return op.qualifiers.space; };
  EXPECT_EQ(std::ranges::find(program.ops, exec::Space::shared, space)->opcode, Opcode::store);
}

TEST(Translate, ReadsTheRankAgainWhereALaterBlockTakesASharedAddress) {
  const std::string body = R"(setp.lt.u32 p0, id, n; @p0 bra on; st.global.u32 [out], x;
      on: setp.lt.u32 p0, id, m; @p0 bra done; mov.u32 i, tile; st.shared.u32 [i], x; done:)";
  EXPECT_EQ(count_recipes(lower_for_cuda(body), "SUb"), 1);
  EXPECT_EQ(count_recipes(lower_for_cuda(body, "", {"device.compute_capability=8.0"}), "SUb"), 0);
  EXPECT_EQ(count_recipes(Lowered(body).program(), "SUb"), 0);
}

TEST(Contract, JoinsAProductAndASumOfHalvesThatNameNoRounding) {
  const auto controls = [](const std::string& body) {
    std::vector<u32> found;
    for (const exec::Op& op : lower_for_cuda(body).ops) {
      if (op.opcode == Opcode::fma_f16x2) found.push_back(op.qualifiers.control);
    }
    return found;
  };
  const auto flipped = [](unsigned source) { return u32{exec::kFlipSigns} << exec::modifiers_place(source); };
  EXPECT_EQ(controls("mul.f16x2 r0, x, y; add.f16x2 sum, r0, z;"), std::vector{0U});
  EXPECT_EQ(controls("mul.f16x2 r0, x, y; sub.f16x2 sum, r0, z;"), std::vector{flipped(2)});
  EXPECT_EQ(controls("mul.f16x2 r0, x, y; sub.f16x2 sum, z, r0;"), std::vector{flipped(0)});
  EXPECT_EQ(controls("mul.rn.f16x2 r0, x, y; add.f16x2 sum, r0, z;").size(), 2);
}

TEST(Schedule, LeavesTheLoadOfAFragmentBehindTheProductsBeforeIt) {
  const exec::Program program = lower_for_cuda(repeat(
      2,
      R"(wmma.load.a.sync.aligned.row.m16n16k16.shared.f16 {{r0, r1, r2, r3, r4, r5, r6, r7}}, [tile+512*{0}];
          wmma.mma.sync.aligned.row.row.m16n16k16.f16.f16 {{sum, x, y, z}}, {{r0, r1, r2, r3, r4, r5, r6, r7}},
              {{r0, r1, r2, r3, r4, r5, r6, r7}}, {{sum, x, y, z}};)"));
  const auto product = std::ranges::find(program.ops, Opcode::matrix_product, &exec::Op::opcode);
  EXPECT_EQ(std::ranges::count(program.ops.begin(), product, Opcode::load_matrix, &exec::Op::opcode), 1);
  EXPECT_EQ(std::ranges::count(product, program.ops.end(), Opcode::load_matrix, &exec::Op::opcode), 1);
}

}  // namespace
}  // namespace warpsim::lower
