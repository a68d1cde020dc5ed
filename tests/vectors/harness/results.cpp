// Writes, reads and compares results.
#include "vectors/harness/results.hpp"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <fstream>
#include <sstream>

namespace warpsim::vectors {
namespace {

/// An approximation has no use for a digest, so more of its cases are kept.
std::size_t cases_kept(const Form& form) { return form.ulps > 0 ? 256 : 6; }

/// PTX leaves a NaN's sign and payload open, so all NaNs count as one.
std::uint64_t canonical(const std::string& type, std::uint64_t bits) {
  if (!type.starts_with('f') && type != "bf16") return bits;
  const std::uint64_t magnitude = ~0ULL >> (65 - register_bits(type));
  const std::uint64_t infinity = type == "f16"    ? 0x7c00
                                 : type == "bf16" ? 0x7f80
                                 : type == "f32"  ? 0x7f800000
                                                  : 0x7ffULL << 52;
  return (bits & magnitude) > infinity ? magnitude : bits;
}

std::uint64_t digest_of(const Form& form, const Words& outputs) {
  std::uint64_t digest = 0;
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    digest = (digest ^ canonical(form.outputs[i / case_count], outputs[i])) * 0x9e3779b97f4a7c15 + 1;
    digest ^= digest >> 29;
  }
  return digest;
}

bool agree(const Form& form, const std::string& type, std::uint64_t got, std::uint64_t recorded) {
  if (canonical(type, got) == canonical(type, recorded)) return true;
  if (form.ulps == 0) return false;
  const std::uint64_t ulps = std::max(got, recorded) - std::min(got, recorded);
  if (register_bits(type) == 16) return ulps <= form.ulps;
  const auto number = [&](std::uint64_t bits) {
    return type == "f64" ? std::bit_cast<double>(bits)
                         : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  };
  const double error = std::abs(number(got) - number(recorded));
  return !std::isnan(error) && (ulps <= form.ulps || error < form.absolute);
}

}  // namespace

std::string result_line(const Form& form, const Words& outputs, bool all_cases) {
  std::string line = fmt::format("{}\t{:x}\t", form.text, digest_of(form, outputs));
  for (std::size_t index = 0; index < (all_cases ? case_count : cases_kept(form)); ++index) {
    for (std::size_t i = 0; i < form.outputs.size(); ++i)
      line += fmt::format("{:x} ", outputs[i * case_count + index]);
  }
  line.back() = '\n';
  return line;
}

std::map<std::string, Record> read_results(const std::filesystem::path& file) {
  std::ifstream lines(file);
  std::string line;
  if (!std::getline(lines, line) || line != results_header)
    throw std::runtime_error("can't read " + file.string());
  std::map<std::string, Record> records;
  while (std::getline(lines, line)) {
    if (line.starts_with('#')) continue;
    const std::size_t tab = line.find('\t');
    Record& record = records[line.substr(0, tab)];
    std::istringstream numbers(line.substr(tab));
    numbers >> std::hex >> record.digest;
    for (std::uint64_t value = 0; numbers >> value;) record.values.push_back(value);
  }
  return records;
}

std::optional<std::string> mismatch(const Form& form, const Words& inputs, const Words& outputs,
                                    const Record& record) {
  constexpr unsigned cases_shown = 4;
  std::string text;
  unsigned wrong = 0;
  for (std::size_t n = 0; n < record.values.size(); ++n) {
    const std::size_t index = n / form.outputs.size(), output = n % form.outputs.size();
    const std::uint64_t got = outputs[output * case_count + index];
    if (agree(form, form.outputs[output], got, record.values[n]) || ++wrong > cases_shown) continue;
    text += fmt::format("\n  case {}:", index);
    for (std::size_t i = 0; i < form.inputs.size(); ++i)
      text += fmt::format(" {:x}", inputs[i * case_count + index]);
    text += fmt::format(" gives {:x} as output {}, not {:x}", got, output, record.values[n]);
  }
  if (wrong > 0) return fmt::format("{} of {} values differ{}", wrong, record.values.size(), text);
  if (form.ulps == 0 && digest_of(form, outputs) != record.digest)
    return "a case that is kept only in the digest differs";
  return std::nullopt;
}

}  // namespace warpsim::vectors
