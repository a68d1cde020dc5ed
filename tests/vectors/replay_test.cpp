// Every form gives what the H100 gave: with and without optimisation, and on each of the host's instruction
// sets.
#include <gtest/gtest.h>

#include "common/gpu.hpp"
#include "exec/handlers.hpp"
#include "vectors/harness/operands.hpp"
#include "vectors/harness/results.hpp"

namespace warpsim::vectors {
namespace {

using testing_support::Gpu;

const std::filesystem::path kFolder = WARPSIM_SOURCE_DIR "/tests/vectors";

config::Settings settings_with(const std::string& simd, bool optimize) {
  config::Settings settings = testing_support::settings_for();
  settings.simd = simd;
  settings.gpu.lower.optimize = optimize;
  return settings;
}

Words run_form(Gpu& gpu, const device::Program& program, const Form& form, const Words& inputs) {
  const auto outputs = gpu.buffer<std::uint64_t>(form.outputs.size() * case_count);
  const auto completion = gpu.run(program.at(0), {case_count}, {group_size},
                                  {gpu.buffer(inputs), outputs, gpu.buffer<char>(scratch_bytes)});
  EXPECT_EQ(completion.stats.out_of_bounds, 0) << form.text;
  return testing_support::read<std::uint64_t>(outputs);
}

class Vectors : public testing::TestWithParam<std::string> {};

TEST_P(Vectors, MatchTheH100OnEveryInstructionSet) {
  const auto records = read_results(kFolder / "h100" / GetParam());
  Gpu best(settings_with("auto", true)), plain(settings_with("auto", false));
  std::map<std::string, Gpu> others;
  for (const char* simd : {"avx512", "avx2", "portable"}) {
    const exec::Handlers* handlers = exec::find_handlers(simd);
    RecordProperty(simd, handlers != nullptr ? "tested" : "absent");
    if (handlers != nullptr && handlers != exec::find_handlers("auto"))
      others.try_emplace(simd, settings_with(simd, true));
  }

  for (const Form& form : read_forms(kFolder / "forms" / GetParam())) {
    const std::string text = module_header + kernel_for(form, "form");
    const Words inputs = inputs_for(form);
    const device::Program program = best.load(text);
    const Words outputs = run_form(best, program, form, inputs);
    for (auto& [simd, gpu] : others) {
      EXPECT_TRUE(run_form(gpu, program, form, inputs) == outputs) << form.text << ": " << simd << " differs";
    }
    EXPECT_TRUE(run_form(plain, plain.load(text), form, inputs) == outputs)
        << form.text << ": optimisation changes it";
    const auto record = records.find(form.text);
    const auto wrong = record == records.end() ? "it has not been recorded"
                                               : mismatch(form, inputs, outputs, record->second);
    if (wrong) ADD_FAILURE() << form.text << ": " << *wrong;
  }
}

INSTANTIATE_TEST_SUITE_P(, Vectors, testing::ValuesIn(form_files(kFolder / "forms")),
                         [](const auto& file) { return file.param.substr(0, file.param.find('.')); });

}  // namespace
}  // namespace warpsim::vectors
