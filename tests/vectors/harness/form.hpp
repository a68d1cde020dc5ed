// An instruction form from forms/, and the kernel that wraps it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace warpsim::vectors {

/// A kernel runs one case in each thread. Its parameters are the inputs, the outputs and scratch memory.
/// Operand `i` of case `c` is the 64-bit word `i * case_count + c`.
inline constexpr std::size_t case_count = 1024;
inline constexpr std::size_t group_size = 64;
inline constexpr std::size_t scratch_bytes = 16 * case_count;

using Words = std::vector<std::uint64_t>;

struct Form {
  std::string text;
  std::string body;                 ///< The text, with its operands as registers.
  std::vector<std::string> inputs;  ///< The type of each.
  std::vector<std::string> outputs;
  double ulps = 0;  ///< An approximation is right if it is within either bound.
  double absolute = 0;
};

/// Every form of one file, with the alternatives expanded.
std::vector<Form> read_forms(const std::filesystem::path& file);

/// The names of the files in a folder of forms.
std::vector<std::string> form_files(const std::filesystem::path& folder);

/// The width of the register that holds an operand of this type.
unsigned register_bits(const std::string& type);

inline constexpr const char* module_header =
    ".version 8.7\n.target sm_90, texmode_independent\n.address_size 64\n";

std::string kernel_for(const Form& form, const std::string& name);

}  // namespace warpsim::vectors
