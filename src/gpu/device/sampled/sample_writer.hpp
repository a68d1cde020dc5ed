// Saves what sampled mode learns of an application, so that other GPUs can be timed without it.
#pragma once

#include "device/sampled/samples_file.hpp"
#include "device/sampled/timekeeper.hpp"

namespace warpsim::device {

/// What it can't write makes the samples unfit, and doesn't disturb the run.
class SampleWriter {
 public:
  explicit SampleWriter(const config::Settings& settings);

  /// The samples serve GPUs of up to this much L2, and of up to as many cores as this one or its preset has.
  std::uint64_t largest_l2() const { return 2 * std::max(settings_.gpu.l2.size, preset_.l2.size); }

  /// After the slice's trial, and before its groups have run.
  SavedSlice save_slice(const Job& job, const Dossier& dossier, sampling::Slice slice,
                        std::span<const sampling::LineUse> uses);
  SavedSlice save_straggler(const Job& job, const Dossier& dossier, std::uint64_t group,
                            std::span<const sampling::LineUse> uses);
  void save_launch(const Job& job, const sampling::Sketch& sketch, const sampling::Census& census,
                   std::vector<SavedSlice> slices, const Completion& completion);
  void save_transfer(const Transfer& transfer);
  void give_up(const std::string& why);

 private:
  template <typename Write>
  void write(Write write);
  SavedSlice save_groups(const Job& job, const sampling::Subject& subject, sampling::Slice groups,
                         std::span<const sampling::LineUse> uses);
  void save_memory(const Job& job, const sampling::Subject& subject, SavedSlice& saved);
  std::size_t number_of(const Kernel& kernel, const stats::LaunchStats& stats);

  const config::Settings& settings_;
  config::Config preset_;
  std::optional<SamplesOut> file_;
  std::map<std::weak_ptr<const KernelCode>, std::size_t, std::owner_less<>> kernels_;
};

/// Neighbouring lines are written as small differences, which compress well.
std::string packed_uses(std::span<const sampling::LineUse> uses);
std::vector<sampling::LineUse> unpacked_uses(std::string_view bytes);

}  // namespace warpsim::device
