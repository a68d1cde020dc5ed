// Random kernels give the same outputs however they are run. scripts/random-kernels runs many more.
#include "common/kernels.hpp"
#include "random/pocl.hpp"
#include "random/seeds.hpp"

namespace warpsim::random_kernels {
namespace {

using namespace testing_support;

class RandomKernels : public testing::Test {
 protected:
  /// Runs it in every way, and once under the checker, which must be silent. Returns the output.
  Words run_everywhere(const Case& kernel, bool may_check) {
    Words first;
    for (auto& [name, gpu] : gpus_) {
      if (name == "checked" && !may_check) continue;
      const auto out = gpu.buffer<std::uint32_t>(kOutputWords);
      const auto completion = gpu.run(build(gpu, kernel.text).at(0), {kernel.groups * kernel.group_size},
                                      {kernel.group_size}, {out, gpu.buffer(input_words())});
      EXPECT_EQ(completion.warnings, std::vector<std::string>()) << name;
      EXPECT_EQ(completion.fault.value_or(""), "") << name;
      if (first.empty()) first = read<std::uint32_t>(out);
      expect_same(read<std::uint32_t>(out), first, name);
    }
    return first;
  }

  void compare_with_pocl(std::uint64_t seed) {
    const Case kernel = shown(opencl_case(seed));
    const Words ours = run_everywhere(kernel, true);
    // PoCL optimises a few wrongly.
    if (run_on_pocl(kernel, kReferenceOptions) != ours)
      expect_same(run_on_pocl(kernel, (kReferenceOptions + std::string(" -cl-opt-disable")).c_str()), ours,
                  "PoCL");
  }

  static void expect_same(const Words& got, const Words& first, const std::string& name) {
    const auto [wrong, right] = std::ranges::mismatch(got, first);
    if (wrong != got.end())
      ADD_FAILURE() << name << " gives " << *wrong << " as word " << wrong - got.begin() << ", not "
                    << *right;
  }

  static Case shown(Case kernel) {
    if (number_from("SEEDS", 0) == 1)
      std::printf("// %zu groups of %zu\n%s", kernel.groups, kernel.group_size, kernel.text.c_str());
    return kernel;
  }

  void SetUp() override {
    for (const Way& way : all_ways()) {
      if (way.threads == 1) gpus_.try_emplace(way.name, way.settings());
    }
    config::Settings checked = Way().settings();
    checked.check = true;
    gpus_.try_emplace("checked", checked);
  }

 private:
  std::map<std::string, Gpu> gpus_;
};

TEST_F(RandomKernels, InOpenClAgreeWithPocl) {
  each_seed(3, [this](std::uint64_t seed) { compare_with_pocl(seed); });
}

TEST_F(RandomKernels, InPtxAgreeWithAndWithoutOptimisation) {
  each_seed(60, [this](std::uint64_t seed) { run_everywhere(shown(ptx_case(seed)), false); });
}

}  // namespace
}  // namespace warpsim::random_kernels
