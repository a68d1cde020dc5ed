// What is kept of a form's outputs: the first cases in full, and a digest of them all.
#pragma once

#include <map>
#include <optional>

#include "vectors/harness/form.hpp"

namespace warpsim::vectors {

inline constexpr const char* results_header = "# schema 1";

struct Record {
  std::uint64_t digest = 0;
  Words values;  ///< Case by case, with a value for each output.
};

/// The form, its digest, and the values of its first cases or of all, separated by tabs.
std::string result_line(const Form& form, const Words& outputs, bool all_cases);

/// By the form's text.
std::map<std::string, Record> read_results(const std::filesystem::path& file);

/// Describes the first cases in which the outputs aren't the recorded ones, if any.
std::optional<std::string> mismatch(const Form& form, const Words& inputs, const Words& outputs,
                                    const Record& record);

}  // namespace warpsim::vectors
