// The command line of warpsim-microbench.
#include <charconv>
#include <iostream>
#include <stdexcept>

#include "suite.hpp"

namespace warpsim::microbenchmarks {
namespace {

constexpr const char* usage = R"(usage: warpsim-microbench [OPTION...] [NAME...]

Measures the first NVIDIA GPU, or under `warpsim run` the simulated one. NAME is a measurement, the
leading parts of one (l2.load), or a shell pattern. Without a NAME, everything runs.

  --list               print the names, and run nothing
  --repeats N          print the median of N runs (default 3; always 1 on warpsim)
  --cluster A,B,...    the cores of one cluster (GPC), by %smid; by default the largest set of
                       cores whose cycle counters agree
  --save-programs DIR  save each program's source and binary in DIR
)";

unsigned parse_number(const std::string& word) {
  unsigned number = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  if (error != std::errc{} || *end != '\0') throw std::runtime_error("'" + word + "' is not a number");
  return number;
}

void measure_device(Suite& suite) {
  suite.measure("device.cores", "cores", [](Gpu& gpu) { return gpu.cores(); });
  suite.measure("device.clock", "MHz", [](Gpu& gpu) { return gpu.clock_mhz(); });
  suite.measure("device.memory", "MiB", [](Gpu& gpu) { return double(gpu.memory_bytes()) / mib; });
}

Options parse_options(const std::vector<std::string>& words) {
  Options options;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    const auto value = [&] {
      if (++i == words.size()) throw std::runtime_error(word + " needs a value");
      return words[i];
    };
    if (word == "--list") {
      options.list = true;
    } else if (word == "--repeats") {
      options.repeats = parse_number(value());
      if (options.repeats == 0) throw std::runtime_error("--repeats must be at least 1");
    } else if (word == "--cluster") {
      std::istringstream list(value());
      for (std::string core; std::getline(list, core, ',');) options.cluster.push_back(parse_number(core));
    } else if (word == "--save-programs") {
      options.program_folder = value();
    } else if (word.starts_with("-")) {
      throw std::runtime_error("unknown option " + word + "; see --help");
    } else {
      options.patterns.push_back(word);
    }
  }
  return options;
}

int run(const std::vector<std::string>& words) {
  if (words == std::vector<std::string>{"--help"}) {
    std::cout << usage;
    return 0;
  }
  Suite suite(parse_options(words));
  for (const auto family : {measure_device,
                            measure_dispatch,
                            measure_launch,
                            measure_cold_code,
                            measure_l2_latency,
                            measure_l2_throughput,
                            measure_l2_working_set,
                            measure_l2_link,
                            measure_scheduler,
                            measure_atomics,
                            measure_dram,
                            measure_banks,
                            measure_l1,
                            measure_l1_sets,
                            measure_merging,
                            measure_ordering,
                            measure_synchronisation,
                            measure_arithmetic,
                            measure_control,
                            measure_read_only,
                            measure_images,
                            measure_transfers,
                            measure_energy})
    family(suite);
  if (suite.chosen() == 0) throw std::runtime_error("no measurement has such a name; see --list");
  return suite.failures() == 0 ? 0 : 1;
}

}  // namespace
}  // namespace warpsim::microbenchmarks

int main(int argc, char** argv) {
  try {
    return warpsim::microbenchmarks::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << "warpsim-microbench: " << error.what() << '\n';
    return 2;
  }
}
