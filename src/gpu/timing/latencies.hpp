// A histogram of latencies, for their mean and percentiles.
#pragma once

#include <array>
#include <bit>

#include "support/preload.hpp"
#include "warpsim/time.hpp"

namespace warpsim::timing {

/// Each power of two has 16 buckets, so the middle of a bucket is within 4% of all that it holds.
class Latencies {
 public:
  void add(Cycle latency) {
    sum_ += latency;
    const unsigned shift = std::bit_width(latency >> (kBits + 1));
    last_ = std::min<Cycle>((shift << kBits) + (latency >> shift), buckets_.size() - 1);
    ++buckets_[last_];
  }
  void preload_likely() const { preload(&buckets_[last_]); }
  Latencies& operator+=(const Latencies& more) {
    sum_ += more.sum_;
    if (more.sum_ == 0) return *this;
    for (std::size_t bucket = 0; bucket < buckets_.size(); ++bucket)
      buckets_[bucket] += more.buckets_[bucket];
    return *this;
  }

  std::uint64_t count() const {
    std::uint64_t all = 0;
    for (const std::uint64_t some : buckets_) all += some;
    return all;
  }
  std::uint64_t sum() const { return sum_; }

  /// The least latency that this share of them are within, or 0 if there are none.
  Cycle percentile(double share) const {
    if (sum_ == 0) return 0;
    const double wanted = share * static_cast<double>(count());
    std::size_t bucket = 0;
    for (std::uint64_t seen = buckets_[0]; static_cast<double>(seen) < wanted;) seen += buckets_[++bucket];
    const unsigned shift = std::max<unsigned>(bucket >> kBits, 1) - 1;
    return (Cycle{bucket - (shift << kBits)} << shift) + (Cycle{1} << shift) / 2;
  }

 private:
  static constexpr unsigned kBits = 4, kPowers = 20;

  std::uint64_t sum_ = 0;
  std::size_t last_ = 0;  ///< The bucket last added to.
  std::array<std::uint64_t, kPowers << kBits> buckets_{};
};

}  // namespace warpsim::timing
