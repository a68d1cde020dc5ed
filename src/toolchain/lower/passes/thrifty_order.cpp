#include "lower/passes/thrifty_order.hpp"

#include <algorithm>
#include <limits>

#include "lower/passes/dependences.hpp"

namespace warpsim::lower {
namespace {

/// The most operations that go together, such as a load, its address and its use, and the most that they
/// pass.
constexpr u32 kLargestBundle = 6, kMostPassed = 96;

class Thrift {
 public:
  Thrift(const Function& function, const std::vector<Inst>& code, Pressure pressure)
      : function_(function),
        code_(code),
        pressure_(std::move(pressure)),
        before_(code.size()),
        is_placed_(code.size()) {
    const std::vector<Dependences> graph = find_dependences(code);
    for (u32 index = 0; index < code.size(); ++index) {
      for (const auto& edge : graph[index].successors) before_[edge.successor].push_back(index);
    }
  }

  std::vector<Inst> run() {
    std::vector<Inst> order;
    while (oldest_ < code_.size()) {
      for (const u32 index : choose()) {
        order.push_back(code_[index]);
        pressure_.issue(index, oldest_);
        is_placed_[index] = true;
      }
      while (oldest_ < code_.size() && is_placed_[oldest_]) ++oldest_;
    }
    return order;
  }

 private:
  using Bundle = boost::container::small_vector<u32, kLargestBundle>;

  /// The first bundle that takes no register, or else the one that takes fewest.
  Bundle choose() {
    Bundle best{oldest_};
    int least = std::numeric_limits<int>::max();
    while (first_use_ < code_.size() && (is_placed_[first_use_] || pressure_.growth(first_use_) > 0))
      ++first_use_;
    const u32 end = std::min<std::size_t>(first_use_ + kMostPassed, code_.size());
    for (u32 index = std::max(oldest_ + kMostPassed, first_use_) - kMostPassed; index < end && least > 0;
         ++index) {
      Bundle bundle;
      if (is_placed_[index] || (index != oldest_ && sets_predicate(code_[index])) ||
          pressure_.growth(index) > 0 || !gather(index, bundle))
        continue;
      int growth = 0;
      for (const u32 member : bundle) growth += pressure_.growth(member);
      if (growth >= least) continue;
      least = growth;
      best = bundle;
    }
    std::ranges::sort(best);
    return best;
  }

  bool sets_predicate(const Inst& inst) const {
    return !inst.results.empty() && function_.is_predicate[inst.results[0]];
  }

  /// Adds an operation and all that it still waits for. False if they are too many.
  bool gather(u32 index, Bundle& bundle) {
    if (std::ranges::count(bundle, index) != 0) return true;
    if (bundle.size() == kLargestBundle) return false;
    bundle.push_back(index);
    std::vector<u32>& before = before_[index];
    while (!before.empty() && is_placed_[before.back()]) before.pop_back();
    return std::all_of(before.rbegin(), before.rend(),
                       [&](u32 earlier) { return is_placed_[earlier] || gather(earlier, bundle); });
  }

  const Function& function_;
  const std::vector<Inst>& code_;
  Pressure pressure_;
  std::vector<std::vector<u32>> before_;
  std::vector<bool> is_placed_;
  u32 oldest_ = 0;
  u32 first_use_ = 0;  ///< What is left before it took a register, when it was last looked at.
};

}  // namespace

std::vector<Inst> thrifty_order(const Function& function, const std::vector<Inst>& code, Pressure pressure) {
  return Thrift(function, code, std::move(pressure)).run();
}

}  // namespace warpsim::lower
