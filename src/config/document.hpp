// One configuration file, as a list of assignments that remember their lines.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace warpsim::config {

struct Assignment {
  std::string key;  ///< With its sections, joined by points.
  std::string value;
  std::string origin;  ///< Where it was written: "file:line".
};

/// The text of a file that a person edits, as UTF-8. Throws Error.
std::string read_text_file(const std::filesystem::path& path);

/// Reads TOML, in which a value needs no quotes, in the order of its lines. Throws Error.
std::vector<Assignment> parse_document(std::string_view text, const std::string& file_name);

}  // namespace warpsim::config
