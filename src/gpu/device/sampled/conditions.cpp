#include "device/sampled/conditions.hpp"

#include <fmt/core.h>

#include <fstream>
#include <mutex>
#include <set>

#include "config/digest.hpp"
#include "config/keys.hpp"
#include "support/descriptors.hpp"

namespace warpsim::device {
namespace {

constexpr std::string_view kKeyCondition = "key\t", kUnfitCondition = config::unfit_condition;

/// It follows from several keys, which may change without changing it.
constexpr const char* kLocalPerCore = "local memory per core";

std::string condition_on(const std::string& name, const config::Config& config) {
  const config::Key* key = config::find_key(name);
  const config::Value value =
      key != nullptr ? key->get(config) : config::Value(local_memory_per_core(config));
  const auto text = std::visit([](const auto& held) { return fmt::format("{}", held); }, value);
  return fmt::format("{}{}\t{}", kKeyCondition, name, config::digest(text));
}

/// The samples are of no use without their conditions, so if one can't be written the whole file goes.
void note_condition(const config::Settings& settings, const std::string& line) {
  static std::mutex mutex;
  static std::set<std::string> noted;
  const std::lock_guard lock(mutex);
  if (!noted.insert(line).second) return;
  const std::string path = settings.samples_path + "/" + config::conditions_file;
  try {
    append_to_file(path, line + "\n");
  } catch (const std::runtime_error&) {
    std::remove(path.c_str());
  }
}

}  // namespace

void note_keys_asked(const config::Settings& settings, std::initializer_list<const char*> keys) {
  if (settings.samples_path.empty()) return;
  for (const char* key : keys) note_condition(settings, condition_on(key, settings.gpu));
}

void note_occupancy_asked(const config::Settings& settings) {
  note_keys_asked(
      settings, {"core.max_warps", "core.max_groups", "core.registers", "core.register_unit", "core.subcores",
                 "local.reserved_per_group", "local.allocation_unit", kLocalPerCore});
}

void note_time_asked(const config::Settings& settings) {
  if (!settings.samples_path.empty()) note_condition(settings, config::times_condition);
}

void note_limits(const config::Settings& settings) {
  note_keys_asked(settings,
                  {"core.max_group_size", "local.max_per_group", "constant.max_buffer", "dram.size"});
  for (const config::Section& section : config::sections()) {
    if (section.name != "device" && section.name != "transfer" && section.name != "cuda") continue;
    for (const config::Key& key : section.keys) note_keys_asked(settings, {key.name.c_str()});
  }
}

void note_unfit(const config::Settings& settings, const std::string& why) {
  note_condition(settings, std::string(kUnfitCondition) + why.substr(0, why.find('\n')));
}

std::string lowered_digest(const Kernel& kernel) {
  return config::digest(
      fmt::format("{} {} {}", kernel.max_group_size, kernel.registers, disassemble(kernel)));
}

void check_answers(const std::string& folder, const config::Config& config) {
  std::ifstream file(folder + "/" + config::conditions_file);
  if (!file) throw UnfitSamples("they could not all be written");
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(kUnfitCondition)) throw UnfitSamples(line.substr(kUnfitCondition.size()));
    if (!line.starts_with(kKeyCondition)) continue;
    const std::string name = line.substr(kKeyCondition.size(), line.rfind('\t') - kKeyCondition.size());
    if (line != condition_on(name, config))
      throw UnfitSamples("the application depends on " + name + ", which differs");
  }
}

}  // namespace warpsim::device
