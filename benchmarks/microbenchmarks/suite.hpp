// Chooses, repeats and prints measurements. Each family of benchmarks is a function that declares its own.
#pragma once

#include <functional>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "gpu.hpp"

namespace warpsim::microbenchmarks {

struct Options {
  std::vector<std::string> patterns;  ///< Shell patterns of the names to run; none means all.
  unsigned repeats = 3;
  bool list = false;
  std::vector<unsigned> cluster;  ///< The cores of one cluster (GPC), if the user knows them.
  std::string program_folder;
};

/// Named results of one experiment.
using Values = std::vector<std::pair<std::string, double>>;

/// Some of the device's cores, and their name in a measurement.
struct NamedCores {
  std::string name;
  std::function<std::vector<unsigned>()> members;
};

class Suite {
 public:
  explicit Suite(Options options) : options_(std::move(options)) {}

  /// If `name` is chosen, prints the median of the repeats of `experiment`.
  void measure(const std::string& name, const std::string& unit,
               const std::function<double(Gpu&)>& experiment);
  /// The same for an experiment with several results, each printed as `name.key`.
  void measure_several(const std::string& name, const std::string& unit,
                       const std::function<Values(Gpu&)>& experiment) {
    run(name, unit, experiment, options_.repeats);
  }

  /// For means over a long time, which are taken only once. Each key is also its result's unit.
  void measure_once(const std::string& name, const std::function<Values(Gpu&)>& experiment) {
    run(name, "", experiment, 1);
  }

  /// One core, two that are neighbours, the largest cluster, and all.
  std::vector<NamedCores> core_sets();

  unsigned chosen() const { return chosen_; }
  unsigned failures() const { return failures_; }

 private:
  void run(const std::string& name, const std::string& unit, const std::function<Values(Gpu&)>& experiment,
           unsigned repeats);
  bool is_chosen(const std::string& name) const;
  Gpu& gpu();

  Options options_;
  std::unique_ptr<Gpu> gpu_;
  unsigned chosen_ = 0;
  unsigned failures_ = 0;
};

template <typename... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream out;
  (out << ... << parts);
  return out.str();
}

template <typename Value>
std::string define(const std::string& name, const Value& value) {
  return text("#define ", name, " ", value, "\n");
}

/// The OpenCL C type of 4, 8 or 16 bytes.
inline std::string word_type(unsigned bytes) { return bytes == 4 ? "uint" : text("uint", bytes / 4); }

/// 0, 1, ... count - 1.
std::vector<unsigned> first(unsigned count);

double mean(const std::vector<double>& samples);
double quantile(std::vector<double> samples, double fraction);
inline double median(std::vector<double> samples) { return quantile(std::move(samples), 0.5); }

/// The median event time of several launches after a first.
double steady_ns(Gpu& gpu, const Source& source, Grid grid, const Arguments& arguments, unsigned launches);

/// The same less an empty launch, in cycles.
double cycles_beyond_empty(Gpu& gpu, const Source& source, Grid grid, const Arguments& arguments);

/// The cores of each cluster (GPC), largest first, told by the cycle counter that a cluster's cores share.
std::vector<std::vector<unsigned>> clusters(Gpu& gpu);

void measure_dispatch(Suite& suite);
void measure_launch(Suite& suite);
void measure_cold_code(Suite& suite);
void measure_l2_latency(Suite& suite);
void measure_l2_throughput(Suite& suite);
void measure_l2_working_set(Suite& suite);
void measure_l2_link(Suite& suite);
void measure_scheduler(Suite& suite);
void measure_atomics(Suite& suite);
void measure_dram(Suite& suite);
void measure_banks(Suite& suite);
void measure_l1(Suite& suite);
void measure_l1_sets(Suite& suite);
void measure_merging(Suite& suite);
void measure_ordering(Suite& suite);
void measure_synchronisation(Suite& suite);
void measure_arithmetic(Suite& suite);
void measure_control(Suite& suite);
void measure_read_only(Suite& suite);
void measure_images(Suite& suite);
void measure_transfers(Suite& suite);
void measure_energy(Suite& suite);

}  // namespace warpsim::microbenchmarks
