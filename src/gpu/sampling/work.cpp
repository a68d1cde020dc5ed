#include "sampling/work.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "stats/breakdown.hpp"
#include "warpsim/addresses.hpp"

namespace warpsim::sampling {

using stats::ratio;

void Mix::add(std::uint32_t stretch, double weight, double more_warps, double more_lanes) {
  lanes[timing::scatter(stretch, kParts)] += weight * more_lanes;
  warps += weight * more_warps;
}

Mix& Mix::operator+=(const Mix& more) {
  for (unsigned part = 0; part < kParts; ++part) lanes[part] += more.lanes[part];
  warps += more.warps;
  return *this;
}

Mix Mix::operator-(const Mix& earlier) const {
  Mix between = *this;
  for (unsigned part = 0; part < kParts; ++part) between.lanes[part] -= earlier.lanes[part];
  between.warps -= earlier.warps;
  return between;
}

double Mix::distance(const Mix& other) const {
  double apart = 0, both = 0;
  for (unsigned part = 0; part < kParts; ++part) {
    const double ours = ratio(lanes[part], warps), theirs = ratio(other.lanes[part], other.warps);
    apart += std::abs(ours - theirs);
    both += ours + theirs;
  }
  return ratio(apart, both);
}

double Sketch::share_at_hand() const {
  constexpr double kFewSectors = 0.1;
  return ratio(near_sectors - far_sectors,
               std::max(near_sectors + far_sectors + cold_sectors, kFewSectors * work.sectors));
}

Work Census::between(std::uint64_t first, std::uint64_t end) const {
  Work sum;
  double start = 0;
  for (const Work& segment : segments) {
    const double inside = std::min<double>(end, start + segment.groups) - std::max<double>(first, start);
    if (inside > 0) sum += segment * (inside / segment.groups);
    start += segment.groups;
  }
  return sum;
}

Load::Load(const Work& work, const Sketch& sketch)
    : parts_{work.instructions / 500, work.sectors / 100,
             work.sectors * ratio(sketch.cold_sectors, sketch.work.sectors) / 100,
             work.instructions * ratio(sketch.passes, sketch.work.instructions) / 130, work.groups / 2} {}

Load::Load(const Work& work, const Sketch& sketch, double path) : Load(work, sketch) {
  const std::array more{1000 + 8 * path, work.sectors * ratio(sketch.far_sectors, sketch.work.sectors) / 200,
                        work.sectors * sketch.novel_share / 100,
                        6 * work.instructions * ratio(sketch.queued_atomics, sketch.work.instructions)};
  std::ranges::copy(more, parts_.end() - more.size());
}

double Load::total() const { return std::accumulate(parts_.begin(), parts_.end(), 0.0); }

double Load::distance(const Load& other) const {
  double apart = 0, larger = 0;
  for (std::size_t kind = 0; kind < parts_.size(); ++kind) {
    apart += std::abs(parts_[kind] - other.parts_[kind]);
    larger += std::max(parts_[kind], other.parts_[kind]);
  }
  return ratio(apart, larger);
}

double Load::shape_distance(const Load& other) const {
  Load scaled = other;
  for (double& part : scaled.parts_) part *= ratio(total(), other.total());
  return distance(scaled);
}

}  // namespace warpsim::sampling
