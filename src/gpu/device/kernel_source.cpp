#include "device/kernel_source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <span>

#include "config/document.hpp"
#include "ptx/module.hpp"

namespace warpsim::device {
namespace {

std::string hash_of_text(std::string_view text) {
  return fmt::format("{:016x}", std::hash<std::string_view>()(text));
}

/// The compiler writes a backslash as two, and other awkward bytes as one and two hexadecimal digits.
std::string unescaped(std::string_view line) {
  std::string text;
  for (std::size_t at = 0; at < line.size(); ++at) {
    unsigned char byte = line[at];
    if (line.substr(at, 2) == "\\\\") {
      ++at;
    } else if (byte == '\\' && at + 2 < line.size()) {
      std::from_chars(&line[at + 1], &line[at + 1] + 2, byte, 16);
      at += 2;
    }
    text += static_cast<char>(byte);
  }
  return text;
}

/// PTX can name any file, and statistics get passed around. So only what looks like source is read.
std::string source_on_disk(const std::filesystem::path& path) try {
  constexpr std::string_view kEndings[] = {".c",  ".cc",  ".cl",  ".cpp", ".cu",  ".cuh", ".cxx", ".h",
                                           ".hh", ".hpp", ".hxx", ".inc", ".inl", ".py",  ".tcc"};
  const bool is_source = std::ranges::count(kEndings, path.extension().string()) != 0;
  return is_source && is_regular_file(path) ? config::read_text_file(path) : "";
} catch (const std::runtime_error&) {
  return "";
}

}  // namespace

std::string KernelSource::line_of(const exec::Program& program, exec::u32 pc) const {
  const exec::Annotation& annotation = program.annotations[pc];
  if (!program.source_file || annotation.site == 0) return fmt::format("PTX line {}", annotation.ptx_line);
  const stats::Site& site = code_.sites[annotation.site];
  const std::string& name = code_.files[site.file].name;
  if (name.empty() || name == stats::program_file) return fmt::format("line {}", site.line);
  return fmt::format("line {} of {}", site.line, name);
}

void KernelSource::describe(const exec::Program& program, stats::LaunchStats& stats) const {
  std::call_once(listing_, [&] {
    constexpr std::size_t kMaxListed = 20'000;
    stats::Code code = code_;
    for (std::size_t pc = 0; pc < program.ops.size() && program.ops.size() <= kMaxListed; ++pc) {
      const exec::Annotation& annotation = program.annotations[pc];
      code.instructions.push_back({annotation.site, exec::disassemble(program, program.ops[pc]),
                                   static_cast<unsigned>(annotation.recipe.size())});
    }
    listed_ = std::make_shared<const stats::Code>(std::move(code));
  });
  stats.build_options = build_options_;
  stats.code_hash = hash_;
  stats.code = listed_;
}

std::shared_ptr<const KernelSource> KernelSources::of(const exec::Program& program) {
  stats::Code code{{file(program.source_file)}, {stats::Site()}};
  std::map<exec::u32, unsigned> places{{program.source_file.value_or(0), 0}};
  for (const exec::Site& site : std::span(program.sites).subspan(1)) {
    const auto [place, is_new] = places.emplace(site.file, code.files.size());
    if (is_new) code.files.push_back(file(site.file));
    code.sites.push_back({place->second, site.line, site.caller});
  }
  std::string identity =
      fmt::format("{} {} {} {}", ptx_hash_, program.name, program.ops.size(), program.registers);
  for (const stats::SourceFile& one : code.files) identity += one.hash;
  return std::make_shared<const KernelSource>(std::move(code), hash_of_text(identity),
                                              std::string(provenance_.build_options));
}

const stats::SourceFile& KernelSources::file(std::optional<exec::u32> number) {
  const auto [known, is_new] = files_.try_emplace(number);
  stats::SourceFile& found = known->second;
  if (!is_new || (number && !module_.files.contains(*number))) return found;
  found.name = number ? module_.files.at(*number) : "PTX";
  std::string text = number ? text_of(*number, found.name) : std::string(ptx_.substr(0, ptx_.find('\0')));
  if (text.empty()) return found;
  found.hash = hash_of_text(text);
  found.text = std::make_shared<const std::string>(std::move(text));
  return found;
}

std::string KernelSources::text_of(exec::u32 number, const std::string& name) const {
  const std::string opening = fmt::format("\n// text of file {}: ", number);
  if (const std::size_t at = ptx_.rfind(opening); at != ptx_.npos) {
    const std::string_view rest = ptx_.substr(at + opening.size());
    return unescaped(rest.substr(0, rest.find('\n')));
  }
  return name == stats::program_file ? std::string(provenance_.source) : source_on_disk(name);
}

}  // namespace warpsim::device
