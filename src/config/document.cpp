// Reads TOML as people type it.
#include "config/document.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <map>

#include "config/config.hpp"
#include "config/text.hpp"

namespace warpsim::config {
namespace {

constexpr std::size_t max_file_bytes = 1 << 20;
constexpr std::size_t max_line_bytes = 4096;  // This also bounds how deeply tables nest.

/// Windows' "Unicode". Code points beyond 16 bits can only be in comments, so surrogates aren't paired.
std::string from_utf16(std::string_view bytes, bool big_endian) {
  std::string text;
  for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
    const auto byte = [&](bool second) { return static_cast<unsigned char>(bytes[i + second]); };
    const unsigned code = byte(!big_endian) << 8U | byte(big_endian);
    const auto continuation = [&](unsigned shift) {
      return static_cast<char>(0x80 | (code >> shift & 0x3f));
    };
    if (code < 0x80) {
      text += static_cast<char>(code);
    } else if (code < 0x800) {
      text += {static_cast<char>(0xc0 | code >> 6), continuation(0)};
    } else {
      text += {static_cast<char>(0xe0 | code >> 12), continuation(6), continuation(0)};
    }
  }
  return text;
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
}

/// Makes one line strict TOML: `size = 64 kb  # note` becomes `size = '64 kb'`.
std::string tidy_line(std::string line) {
  replace_all(line, "\u00a0", " ");
  for (const char* curly_quote : {"\u201c", "\u201d"}) replace_all(line, curly_quote, "\"");
  // A comment is dropped unread, so that its encoding doesn't matter.
  char quote = 0;
  auto equals = std::string::npos;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (quote != 0) {
      if (line[i] == quote) quote = 0;
      if (line[i] == '\\' && quote == '"') ++i;
    } else if (line[i] == '"' || line[i] == '\'') {
      quote = line[i];
    } else if (line[i] == '=') {
      equals = std::min(equals, i);
    } else if (line[i] == '#') {
      line.resize(i);
    }
  }
  if (equals == std::string::npos) return line;
  const std::string_view value = trim(std::string_view(line).substr(equals + 1));
  if (value.find_first_of("\"'[{") != std::string_view::npos) return line;
  return fmt::format("{}= '{}'", line.substr(0, equals), value);
}

std::string tidy(std::string_view text, const std::string& file_name) {
  if (text.starts_with("\ufeff")) text.remove_prefix(3);
  std::string result;
  for (unsigned number = 1; !text.empty(); ++number) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    if (end > max_line_bytes) {
      throw Error(fmt::format("{}:{}: the line is longer than {} bytes", file_name, number, max_line_bytes));
    }
    result += tidy_line(std::string(text.substr(0, end))) + "\n";
    text.remove_prefix(end);
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
  }
  return result;
}

using AssignmentsByLine = std::multimap<unsigned, Assignment>;

void collect(const toml::table& table, const std::string& prefix, const std::string& file_name,
             AssignmentsByLine& found) {
  for (const auto& [name, node] : table) {
    const std::string key = prefix + std::string(name.str());
    if (node.is_table()) {
      collect(*node.as_table(), key + ".", file_name, found);
      continue;
    }
    const unsigned line = node.source().begin.line;
    Assignment assignment{key, "", fmt::format("{}:{}", file_name, line)};
    if (node.is_string()) {
      assignment.value = node.as_string()->get();
    } else if (node.is_boolean()) {
      assignment.value = node.as_boolean()->get() ? "true" : "false";
    } else if (node.is_integer()) {
      assignment.value = std::to_string(node.as_integer()->get());
    } else if (node.is_floating_point()) {
      assignment.value = fmt::format("{}", node.as_floating_point()->get());
    } else {
      throw Error(fmt::format("{}: {} takes a single number or word", assignment.origin, key));
    }
    found.emplace(line, std::move(assignment));
  }
}

}  // namespace

std::string read_text_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text(max_file_bytes + 1, '\0');
  if (file) file.read(text.data(), static_cast<std::streamsize>(text.size()));
  if (!file.is_open() || file.bad()) throw Error(fmt::format("{}: {}", path.string(), std::strerror(errno)));
  text.resize(file.gcount());
  if (text.size() > max_file_bytes)
    throw Error(fmt::format("{}: the file is larger than 1 MiB", path.string()));
  if (text.starts_with("\xff\xfe")) return from_utf16(text, false);
  if (text.starts_with("\xfe\xff")) return from_utf16(text, true);
  return text;
}

std::vector<Assignment> parse_document(std::string_view text, const std::string& file_name) {
  AssignmentsByLine found;
  try {
    collect(toml::parse(tidy(text, file_name)), "", file_name, found);
  } catch (const toml::parse_error& error) {
    throw Error(fmt::format("{}:{}: {}", file_name, error.source().begin.line, error.description()));
  }
  std::vector<Assignment> assignments;
  for (auto& [line, assignment] : found) assignments.push_back(std::move(assignment));
  return assignments;
}

}  // namespace warpsim::config
