// Saved samples: all that sampled mode needs to time an application's launches again, on another GPU and
// without the application. A run saves them in the folder of Settings::samples_path (docs/sampling.md).
#pragma once

#include <functional>
#include <initializer_list>

#include "config/settings.hpp"
#include "stats/launch_stats.hpp"

namespace warpsim::device {

/// The application has learnt the values of these keys, so its samples hold only where they are the same.
void note_keys_asked(const config::Settings& settings, std::initializer_list<const char*> keys);
/// Likewise, of those that decide how many work-groups a core holds.
void note_occupancy_asked(const config::Settings& settings);
/// It has learnt a simulated time.
void note_time_asked(const config::Settings& settings);

/// Why samples can't stand for the application on some GPU.
class UnfitSamples : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The paths of the files in a folder of samples, one for each process, in the order in which they began.
std::vector<std::string> sample_files(const std::string& folder);
/// Throws UnfitSamples if the application asked about something in which the GPU differs.
void check_answers(const std::string& folder, const config::Config& config);
/// Gives the statistics of each launch of one file, in the order in which they end. Throws UnfitSamples.
void time_samples(const std::string& file, const config::Settings& settings,
                  const std::function<void(stats::LaunchStats)>& report);

}  // namespace warpsim::device
