// `warpsim config`: prints the resolved configuration.
#include <fmt/core.h>

#include "cli/options.hpp"
#include "config/print.hpp"

namespace warpsim::cli {

void config_command(const Arguments& arguments) {
  po::options_description options;
  add_gpu_options(options);
  const auto line = read_command_line(arguments, options, "warpsim config [OPTION]...");
  if (!line) return;
  if (!line->rest.empty())
    throw Failure("unexpected '" + line->rest.front() + "'; a GPU is named with --gpu");
  fmt::print("{}", config::to_toml(export_settings(*line).gpu));
}

}  // namespace warpsim::cli
