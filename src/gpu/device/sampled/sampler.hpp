// Sampled mode. Each launch runs functionally, which alone gives its outputs. On the way, slices of it are
// timed on the real memory, and their writes undone.
#pragma once

#include "device/escort.hpp"
#include "device/sampled/sample_writer.hpp"
#include "device/sampled/timekeeper.hpp"
#include "sampling/census_taker.hpp"

namespace warpsim::device {

class Sampler : public Escort {
 public:
  Sampler(const config::Settings& settings, sampling::Recency& recency, ModelEngine& engine);

  /// A launch that can't be tried and undone goes to the model's engine, to be timed as in performance mode.
  void equip(std::unique_ptr<Job>& job, functional::Options& options) override;
  void conclude(const Job& job, Completion& completion) override;

  void note_transfer(const Transfer& transfer) override;

 private:
  /// A launch that is running.
  struct Pass {
    Job& job;
    Dossier dossier;
    std::vector<sampling::Slice> slices;
    sampling::CensusTaker census;
    std::function<bool(double)> progress;
    std::size_t next_slice = 0;
    std::vector<SavedSlice> saved;
  };

  void before_group(Pass& pass, std::uint64_t group);
  /// Returns the uses that it has given L2.
  std::vector<sampling::LineUse> warm_up(const Dossier& dossier);
  void time_slice(Pass& pass, sampling::Slice slice);

  const config::Settings& settings_;
  ModelEngine& engine_;
  Timekeeper timekeeper_;
  std::map<LaunchId, Pass> passes_;
  std::optional<SampleWriter> writer_;
};

}  // namespace warpsim::device
