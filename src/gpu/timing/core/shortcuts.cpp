#include "timing/core/shortcuts.hpp"

namespace warpsim::timing {
namespace {

void mark_plain_steps(std::span<Step> steps) {
  for (std::size_t at = 0; at + 1 < steps.size(); ++at) {
    Step& step = steps[at];
    const Step& next = steps[at + 1];
    step.is_plain = step.action == Step::Action::none && !step.ends_stretch && !step.next_waits &&
                    step.results[2] == kNeverRead && step.results[3] == kNeverRead && !next.needs_more &&
                    !next.may_miss;
  }
}

void mark_followers(std::span<Step> steps) {
  // Tensor cores make the whole core pause, at times that aren't known ahead.
  if (std::ranges::any_of(steps, [](const Step& step) { return step.route.first == Pipe::tensor; })) return;
  for (std::size_t at = 1; at < steps.size(); ++at) {
    const Step& before = steps[at - 1];
    Step& step = steps[at];
    const bool shares_pipe = step.route.first == step.route.second &&
                             step.route.number == before.route.number && before.interval > 1;
    step.may_follow = step.is_plain && !shares_pipe && std::ranges::count(step.needs, before.results[0]) == 0;
  }
}

/// A long stretch may be performed windows after it began, so the last steps before that preload its rows.
void spread_preloads(Steps& out) {
  for (std::size_t pc = 0; pc < out.ops.size(); pc = out.ops[pc].stretch_last + 1) {
    const auto begin = out.steps.begin() + out.ops[pc].stretch_first;
    auto step = std::find_if(begin, out.steps.end(), [](const Step& each) {
      return each.ends_stretch || each.action == Step::Action::access;
    });
    for (std::uint64_t rows = out.ops[pc].rows; step != begin && rows != 0; rows &= rows - 1)
      (--step)->row_to_preload = std::countr_zero(rows);
  }
}

}  // namespace

void mark_shortcuts(Steps& steps) {
  mark_plain_steps(steps.steps);
  mark_followers(steps.steps);
  spread_preloads(steps);
}

}  // namespace warpsim::timing
