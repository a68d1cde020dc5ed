// Reading a subcommand's options, and the options that subcommands share.
#include "cli/options.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/program_options/parsers.hpp>
#include <boost/program_options/value_semantic.hpp>
#include <filesystem>
#include <iostream>

#include "cli/environment.hpp"
#include "config/gpgpusim.hpp"
#include "config/nearest.hpp"
#include "config/presets.hpp"
#include "plugins/plugins.hpp"
#include "stats/statistics_file.hpp"

namespace warpsim::cli {
namespace {

constexpr unsigned help_width = 100;

po::typed_value<std::string>* text_value(const char* name) {
  return po::value<std::string>()->value_name(name);
}

/// Counts the arguments that are options or their values. The application's own options come after them.
std::size_t count_options(const Arguments& arguments, const po::options_description& options) {
  std::size_t count = 0;
  while (count < arguments.size() && arguments[count].starts_with('-') && arguments[count] != "--") {
    const std::string& word = arguments[count++];
    const auto* option = word.starts_with("--") ? options.find_nothrow(word.substr(2), false) : nullptr;
    if (option == nullptr || option->semantic()->min_tokens() == 0) continue;
    if (count == arguments.size() || arguments[count].starts_with("--"))
      throw Failure(word + " needs a value");
    ++count;
  }
  return count;
}

}  // namespace

std::optional<std::string> CommandLine::operator[](const char* option) const {
  if (values.count(option) == 0) return std::nullopt;
  const auto& value = values[option].as<std::string>();
  if (value.empty()) throw Failure(std::string("--") + option + " needs a value");
  return value;
}

Arguments CommandLine::list(const char* option) const {
  return has(option) ? values[option].as<Arguments>() : Arguments{};
}

std::optional<CommandLine> read_command_line(const Arguments& arguments, po::options_description options,
                                             const char* usage) {
  options.add_options()("help,h", "Print this help");
  const auto end = arguments.begin() + count_options(arguments, options);
  CommandLine line;
  line.rest.assign(end + (end != arguments.end() && *end == "--"), arguments.end());
  try {
    // An abbreviation that works today would break when an option is added.
    const int style = po::command_line_style::default_style & ~po::command_line_style::allow_guessing;
    po::store(po::command_line_parser({arguments.begin(), end}).options(options).style(style).run(),
              line.values);
  } catch (const po::unknown_option& error) {
    std::vector<std::string> names;
    for (const auto& option : options.options()) names.push_back("--" + option->long_name());
    const std::string typed = error.get_option_name().substr(0, error.get_option_name().find('='));
    throw Failure("unknown option " + typed + "; did you mean " + config::nearest(typed, names) + "?");
  }
  if (line.values.count("help") == 0) return line;
  po::options_description layout("Options", help_width);
  for (const auto& option : options.options()) layout.add(option);
  std::cout << "Usage: " << usage << "\n\n" << layout;
  return std::nullopt;
}

std::optional<CommandLine> read_with_operands(Arguments arguments, const po::options_description& options,
                                              const char* usage) {
  Arguments named, operands;
  while (!arguments.empty()) {
    const auto end = arguments.begin() + count_options(arguments, options);
    named.insert(named.end(), arguments.begin(), end);
    if (end == arguments.end()) break;
    const auto next = *end == "--" ? arguments.end() : end + 1;
    operands.insert(operands.end(), end + (*end == "--"), next);
    arguments.erase(arguments.begin(), next);
  }
  auto line = read_command_line(named, options, usage);
  if (line) line->rest = operands;
  return line;
}

void add_gpu_options(po::options_description& options) {
  const std::string gpu_help = fmt::format("A TOML file, a gpgpusim.config, or a preset: {} (default: {})",
                                           fmt::join(config::preset_names(), ", "), config::default_preset);
  options.add_options()                                     //
      ("gpu", text_value("PRESET|FILE"), gpu_help.c_str())  //
      ("set", po::value<Arguments>()->value_name("KEY=VALUE"),
       "Change a key, such as l1.size=64KiB; may be repeated")  //
      ("plugin", po::value<Arguments>()->value_name("FILE"),
       "Add the mechanisms of a .cpp or .so file; may be repeated");
}

void add_simulation_options(po::options_description& options) {
  options.add_options()  //
      ("mode", text_value("MODE"),
       "performance (default) models time; sampled times only a part, and estimates the rest; functional "
       "only computes results")                                                                  //
      ("threads", text_value("N"), "Host threads that simulate (default: the cores available)")  //
      ("devices", text_value("N"), "Simulated GPUs (default: 1)")                                //
      ("stats", text_value("FILE"),
       "Write a line of JSON for each launch to FILE, replacing what it held")                          //
      ("stats-format", text_value("FORMAT"), "json (default), or gpgpusim for that simulator's lines")  //
      ("no-profile", "Leave the counts for each source line out of the statistics");
}

void check_gpu_file(const std::string& gpu) {
  std::error_code ignored;
  if (std::filesystem::is_fifo(gpu, ignored) || stats::is_stream(gpu))
    throw Failure("the configuration is read more than once, so save " + gpu + " in an ordinary file");
  const auto imported = config::import_if_gpgpusim(gpu);
  if (!imported) return;
  std::string text;
  if (!imported->unmapped.empty()) {
    text = fmt::format("warpsim: ignoring {} of GPGPU-Sim's options: {}\n", imported->unmapped.size(),
                       fmt::join(imported->unmapped, " "));
  }
  for (const std::string& note : imported->notes) text += fmt::format("warpsim: {}\n", note);
  print_to_standard_error(text);
}

void export_plugins(const Arguments& files) {
  for (const std::string& file : files) {
    if (file.empty()) throw Failure("--plugin needs a value");
    plugins::load(file);
  }
  plugins::load_from_environment();
  for (const auto& [name, value] : plugins::variables()) set_variable(name, value);
}

config::Settings export_settings(const CommandLine& line) {
  export_plugins(line.list("plugin"));
  std::string gpu = line["gpu"].value_or(get_variable("WARPSIM_GPU"));
  if (!gpu.empty()) {
    // The application may change its folder before it first calls OpenCL.
    std::error_code ignored;
    if (!config::preset_text(boost::to_lower_copy(gpu)) && std::filesystem::exists(gpu, ignored)) {
      gpu = std::filesystem::absolute(gpu);
    }
    set_variable("WARPSIM_GPU", gpu);
  }
  for (const std::string& text : line.list("set"))
    set_variable("WARPSIM_SET", joined(get_variable("WARPSIM_SET"), ',', text));
  if (const auto mode = line["mode"])
    set_variable("WARPSIM_MODE", config::name_of(config::parse_mode(*mode, "--mode")));
  if (const auto threads = line["threads"]) {
    set_variable("WARPSIM_THREADS", std::to_string(config::parse_threads(*threads, "--threads")));
  }
  if (const auto devices = line["devices"]) {
    set_variable("WARPSIM_DEVICES", std::to_string(config::parse_devices(*devices, "--devices")));
  }
  if (const auto stats = line["stats"]) set_variable("WARPSIM_STATS", *stats);
  if (const auto format = line["stats-format"])
    set_variable("WARPSIM_STATS_FORMAT", config::parse_stats_format(*format, "--stats-format"));
  if (line.has("no-profile")) set_variable("WARPSIM_PROFILE", "off");
  config::Settings settings = config::settings_from_environment();
  if (!settings.stats_path.empty()) set_variable("WARPSIM_STATS", settings.stats_path);
  return settings;
}

}  // namespace warpsim::cli
