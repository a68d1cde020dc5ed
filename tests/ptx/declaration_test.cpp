// Variables, initialisers, parameters and functions.
#include "programs.hpp"

namespace warpsim::ptx {
namespace {

using testing::ElementsAre;

Symbol last_symbol(const std::string& text) {
  const Module module = parse(in_module(text));
  return module.symbols[module.symbols.size() - 1];
}

TEST(Declaration, HasSizeAndAlignment) {
  const Symbol tile = last_symbol(".shared .v2 .f32 k_$_tile[4][3];");
  EXPECT_EQ(tile.name, "k_$_tile");
  EXPECT_EQ(tile.space, Space::shared);
  EXPECT_EQ(tile.size, 96);
  EXPECT_EQ(tile.alignment, 8);

  const Symbol open = last_symbol(".extern .shared .align 128 .b8 rest[];");
  EXPECT_TRUE(open.is_extern);
  EXPECT_EQ(open.size, 0);
  EXPECT_EQ(open.alignment, 128);
}

TEST(Initializer, MayBeShortNestedOrGiveTheSize) {
  const Symbol text = last_symbol(".visible .const .b8 text[8] = {104, -1};");
  EXPECT_EQ(text.size, 8);
  EXPECT_THAT(text.initializer, ElementsAre(104, 255));
  EXPECT_THAT(last_symbol(".const .u8 rows[2][3] = {{1}, {2, 3}};").initializer, ElementsAre(1, 0, 0, 2, 3));
  EXPECT_EQ(last_symbol(".global .u16 open[][2] = {{1, 2}, {3}, {4}};").size, 12);
}

TEST(Initializer, ConvertsToTheVariablesType) {
  EXPECT_THAT(last_symbol(".const .f32 x[3] = {1.5, 2, -0f3F800000};").initializer,
              ElementsAre(0, 0, 0xc0, 0x3f, 0, 0, 0, 0x40, 0, 0, 0x80, 0xbf));
  EXPECT_THAT(last_symbol(".const .f64 x = 0d3FF8000000000000;").initializer,
              ElementsAre(0, 0, 0, 0, 0, 0, 0xf8, 0x3f));
}

TEST(Initializer, HoldsAddresses) {
  const auto whole =
      last_symbol(".const .b8 s[3]; .const .u64 table[3] = {0, s+1, generic(s)+2};").relocations;
  ASSERT_EQ(whole.size(), 2);
  EXPECT_THAT(whole[0], testing::FieldsAre(8, 0, 1, std::nullopt, false, ""));
  EXPECT_THAT(whole[1], testing::FieldsAre(16, 0, 2, std::nullopt, true, ""));

  const auto bytes =
      last_symbol(".const .b8 s[3]; .const .u8 packed[9] = {1, 0xFF(s), 0xFF00(generic(s)+2)};").relocations;
  ASSERT_EQ(bytes.size(), 2);
  EXPECT_THAT(bytes[0], testing::FieldsAre(1, 0, 0, 0U, false, ""));
  EXPECT_THAT(bytes[1], testing::FieldsAre(2, 0, 2, 1U, true, ""));
}

TEST(Initializer, OfASamplerHasFields) {
  const Symbol sampler =
      last_symbol(".global .samplerref s = { filter_mode = linear, force_unnormalized_coords = 1 };");
  EXPECT_EQ(sampler.type, Type::samplerref);
  EXPECT_THAT(sampler.fields, ElementsAre(testing::Pair("filter_mode", "linear"),
                                          testing::Pair("force_unnormalized_coords", "1")));
}

TEST(Function, KernelHasParametersAndLimits) {
  const Module module = parse(in_module(R"(
    .visible .entry k(.param .u64 .ptr .const .align 4 table, .param .align 16 .b8 record[48],
                      .param .u64 .ptr .texref image) .reqntid 16, 4 .maxnreg 40 .minnctapersm 2 { ret; })"));
  const FunctionInfo& kernel = *module.find_function("k");
  EXPECT_TRUE(kernel.is_kernel);
  EXPECT_THAT(*kernel.required_threads, ElementsAre(16, 4, 1));
  EXPECT_EQ(kernel.max_registers, 40U);
  ASSERT_EQ(kernel.parameters.size(), 3);
  const Symbol& table = module.symbols[kernel.parameters[0]];
  EXPECT_EQ(table.pointee, Space::constant);
  EXPECT_EQ(table.pointee_alignment, 4);
  EXPECT_EQ(table.alignment, 8);
  EXPECT_EQ(module.symbols[kernel.parameters[1]].size, 48);
  EXPECT_EQ(module.symbols[kernel.parameters[2]].type, Type::texref);
}

TEST(Function, DefinitionReplacesDeclaration) {
  const Module module = parse(in_module(R"(
    .extern .func (.param .b32 r) vprintf(.param .b64 a, .param .b64 b);
    .func (.param .b32 r) f(.param .b32 x);
    .func (.param .b32 r) f(.param .b32 x) { ret; })"));
  ASSERT_EQ(module.functions.size(), 2);
  EXPECT_FALSE(module.find_function("vprintf")->is_defined);
  EXPECT_TRUE(module.find_function("f")->is_defined);
  EXPECT_EQ(module.find_function("f")->results.size(), 1);
  EXPECT_EQ(module.find_function("g"), nullptr);
}

TEST(Module, SkipsSectionsAndFinalNulBytes) {
  const Module module = parse(in_module(R"(
    .section .debug_info { .b32 .debug_abbrev
      $L__x: .b8 1 // }
    }
    .metadata_section { .metadata 0 { "a}", "b" } }
    .file 1 "/work" "k\303\251.cl" .file 2 "b.cl", 0, 0)") +
                              std::string(3, '\0'));
  EXPECT_EQ(module.version, "7.8");
  EXPECT_EQ(module.target, "sm_80");
  EXPECT_THAT(module.files, ElementsAre(testing::Pair(1, "/work/k\u00e9.cl"), testing::Pair(2, "b.cl")));
}

}  // namespace
}  // namespace warpsim::ptx
