// libFuzzer's entry points. FUZZ_TARGET names the target, and the first argument is the corpus's folder.
#include <cstdlib>
#include <fstream>

#include "fuzz/targets.hpp"
#include "vectors/harness/form.hpp"

namespace {

const warpsim::fuzz::Target& chosen_target() {
  static const auto target = warpsim::fuzz::targets().at(std::getenv("FUZZ_TARGET"));
  return target;
}

/// A kernel for every tenth form of the test vectors, which between them use each instruction.
void add_instruction_seeds(std::vector<std::string>& seeds) {
  using namespace warpsim::vectors;
  const std::filesystem::path folder = WARPSIM_SOURCE_DIR "/tests/vectors/forms";
  for (const std::string& file : form_files(folder)) {
    const std::vector<Form> forms = read_forms(folder / file);
    for (std::size_t i = 0; i < forms.size(); i += 10)
      seeds.push_back(module_header + kernel_for(forms[i], "k"));
  }
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  if (*count < 2 || !std::filesystem::is_directory((*arguments)[1])) return 0;
  std::vector<std::string> seeds = chosen_target().seeds;
  if (std::getenv("FUZZ_TARGET") == std::string("ptx")) add_instruction_seeds(seeds);
  for (std::size_t i = 0; i < seeds.size(); ++i) {
    std::ofstream(std::filesystem::path((*arguments)[1]) / std::to_string(i), std::ios::binary) << seeds[i];
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  chosen_target().accepts({data, size});
  return 0;
}
