#include "lower/passes/lifter.hpp"

#include <algorithm>

namespace warpsim::lower {

BlockId Lifter::lift(Pair value, BlockId from, BlockId to) {
  constexpr unsigned kDeepest = 5;
  const BlockId place = last_before(from, to);
  std::vector<const Inst*> moving;
  if (place == kNone || flow_.loop_of(place) != flow_.loop_of(to) ||
      !gather(value.low, place, kDeepest, moving) || !gather(value.high, place, kDeepest, moving))
    return kNone;
  for (const Inst* inst : moving) {
    moves_.push_back({inst, place});
    places_[inst->results[0]] = place;
  }
  return place;
}

// Any way back from a block passes all that dominate it, the nearest first.
BlockId Lifter::last_before(BlockId a, BlockId b) const {
  constexpr unsigned kFarthest = 32;
  BlockId place = a;
  for (unsigned steps = 0; !flow_.dominates(place, a) || !flow_.dominates(place, b); ++steps) {
    if (steps == kFarthest) return kNone;
    place = *std::ranges::find_if(flow_.predecessors(place),
                                  [&](BlockId before) { return !flow_.goes_back(before, place); });
  }
  return place;
}

bool Lifter::gather(Value value, BlockId place, unsigned depth, std::vector<const Inst*>& moving) const {
  const Inst* inst = definitions_.of(value);
  const auto moved = inst == nullptr ? places_.end() : places_.find(inst->results[0]);
  const BlockId home = moved == places_.end() ? definitions_.block_of(value) : moved->second;
  if (home == kNone || flow_.dominates(home, place) || std::ranges::count(moving, inst) != 0) return true;
  constexpr std::size_t kLongestRecipe = 3;
  if (inst == nullptr || depth == 0 || !is_pure(*inst) || inst->issued().size() > kLongestRecipe)
    return false;
  if (!std::ranges::all_of(inst->sources,
                           [&](Value source) { return gather(source, place, depth - 1, moving); }))
    return false;
  moving.push_back(inst);
  return true;
}

void Lifter::finish(Function& function) {
  if (moves_.empty()) return;
  std::vector<std::pair<BlockId, Inst>> arrivals;
  for (const auto& [inst, place] : moves_) {
    if (places_.at(inst->results[0]) == place) arrivals.emplace_back(place, *inst);
  }
  for (Block& block : function.blocks) {
    std::erase_if(block.code, [&](const Inst& inst) {
      return !inst.results.empty() && places_.contains(inst.results[0]);
    });
  }
  for (const auto& [place, inst] : arrivals) function.blocks[place].code.push_back(inst);
}

}  // namespace warpsim::lower
