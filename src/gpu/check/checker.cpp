#include "check/checker.hpp"

#include "exec/generic_address.hpp"

namespace warpsim::check {
namespace {

using exec::Opcode;
using exec::Space;

Use use_of(const exec::Op& op) {
  if (op.opcode == Opcode::load_matrix) return Use::read;
  if (op.opcode == Opcode::atomic) return Use::shared_write;
  if (op.qualifiers.ordering != exec::Ordering::weak)
    return op.opcode == Opcode::load ? Use::shared_read : Use::shared_write;
  return op.opcode == Opcode::load ? Use::read : Use::write;
}

bool needs_old_value(const exec::Op& op) {
  return op.opcode == Opcode::load || op.opcode == Opcode::load_matrix ||
         (op.opcode == Opcode::atomic && op.qualifiers.as<exec::AtomicKind>() != exec::AtomicKind::exchange);
}

}  // namespace

std::vector<Defect> Checker::defects() const {
  std::vector<Defect> list;
  list.reserve(defects_.size());
  for (const auto& entry : defects_) list.push_back(entry.second);
  return list;
}

void Checker::group_starts(const exec::WorkGroup& group) {
  const u32 size = grid_.cluster_size();
  const u64 turn = grid_.turn_of_group(group.number());
  Cluster& cluster =
      clusters_.try_emplace(turn / size, Cluster{{size, grid_.warps_per_group()}, {}, size}).first->second;
  groups_[group.number()] = {.first_item = group.number() * group_size_, .turn = turn, .cluster = &cluster};
}

void Checker::group_ends(const exec::WorkGroup& group) {
  const Group ended = std::move(groups_.extract(group.number()).mapped());
  if (--ended.cluster->unfinished == 0) clusters_.erase(ended.turn / grid_.cluster_size());
}

void Checker::releases(const exec::Warp& warp, u32 rank, exec::Token token) {
  const Group& group = groups_.at(warp.group->number());
  group.cluster->clocks.release(warp.group->rank() * grid_.warps_per_group() + warp.index, {rank, token},
                                group.last_barrier, ++now_);
}

void Checker::acquires(const exec::Warp& warp, u32 rank, exec::Token token) {
  groups_.at(warp.group->number())
      .cluster->clocks.acquire(warp.group->rank() * grid_.warps_per_group() + warp.index, {rank, token});
}

void Checker::barrier_opens(const exec::WorkGroup& group) {
  groups_.at(group.number()).last_barrier = ++now_;
  groups_.at(group.number()).cluster->clocks.meet(group.rank());
  // CUDA lets work-items end before a barrier, and come to one at different places.
  if (grid_.program().is_cuda) return;
  std::map<u32, exec::WorkItem> places;
  for (const exec::Warp& warp : group.warps()) {
    exec::Mask ended = grid_.lanes(warp.index);
    const auto note = [&](u32 pc, exec::Mask lanes, exec::Paths::State) {
      places.try_emplace(pc, group.number(), warp.index * exec::kWarpSize + exec::first_lane(lanes));
      ended &= ~lanes;
    };
    warp.paths.each(note);
    if (ended != 0) note(Defect::kNowhere, ended, {});
  }
  if (places.size() == 1) return;
  const auto first = places.begin(), second = std::next(first);
  report({Defect::Kind::divergent_barrier, {first->second, first->first}, {second->second, second->first}});
}

void Checker::before_fence(const exec::Context& context, const exec::Op& op, exec::Mask lanes) {
  Group& group = groups_.at(context.warp().group->number());
  group.last_fence = ++now_;
  if (op.qualifiers.scope == exec::Scope::device) group.last_device_fence = now_;
  if (!op.qualifiers.waits_for_members) return;
  group.last_warp_barrier.resize(std::size_t{grid_.warps_per_group()} * exec::kWarpSize);
  exec::Mask members = 0;
  exec::each_lane(lanes, [&](unsigned lane) { members |= context.row(op.sources[0])[lane]; });
  exec::each_lane(members,
                  [&](unsigned lane) { group.last_warp_barrier[context.work_item(lane).item] = now_; });
}

void Checker::before_access(const exec::Context& context, const exec::Op& op, exec::Mask lanes) {
  const u64 number = context.warp().group->number();
  Group& group = groups_.at(number);
  const Use use = use_of(op);
  if (use == Use::shared_write) {
    group.released = group.last_fence;
    if (group.last_device_fence != 0) released_[number] = group.last_device_fence;
  }
  // The write that it reads may be observed after it, if another core made that in the same window.
  if (use >= Use::shared_read && op.result_count != 0) group.acquired = ++now_;

  // The lanes move a matrix together, so that is a meeting of them all, before and after.
  const auto meet = [&] {
    if (!has_trait(op.opcode, exec::kWholeWarp)) return;
    group.last_warp_barrier.resize(std::size_t{grid_.warps_per_group()} * exec::kWarpSize);
    std::fill_n(&group.last_warp_barrier[context.work_item(0).item], exec::kWarpSize, ++now_);
  };
  meet();
  const unsigned first_data = exec::address_words(op.qualifiers.space);
  exec::each_lane(lanes, [&](unsigned lane) {
    const Touch touch{group.first_item + context.work_item(lane).item, context.pc_of(op), now_};
    Visit visit{group, use, touch, exec::generic_address(op.qualifiers.space, context.access.address(lane)),
                op.qualifiers.size};
    for (unsigned i = first_data; i < op.source_count && i < first_data + visit.data.size(); ++i) {
      visit.data[i - first_data] = context.row(op.sources[i])[lane];
    }
    check_lane(visit, op);
  });
  meet();
}

void Checker::check_lane(Visit visit, const exec::Op& op) {
  const Space space = exec::space_of(visit.address);
  if (visit.address % visit.size != 0)
    report({Defect::Kind::misaligned, party_of(visit.touch), {}, visit.address});
  // What is out of bounds has been reported, and touches nothing.
  const auto low = static_cast<u32>(visit.address);
  const u32 rank = exec::rank_of(low, visit.group.turn % grid_.cluster_size());
  const u32 offset = (low & exec::kOwnAddressBits) - exec::kSharedStart;
  const bool is_local =
      space == Space::shared && u64{offset} + visit.size <= grid_.shared_bytes() &&
      (low <= exec::kOwnAddressBits || (grid_.program().maps_addresses && rank < grid_.cluster_size()));
  if (!is_local && (space != Space::global || op.qualifiers.space == Space::constant ||
                    grid_.memory().find(visit.address, visit.size) == nullptr)) {
    return;
  }

  if (is_local && check_unawaited(visit.group, party_of(visit.touch), rank, low & exec::kOwnAddressBits,
                                  visit.size, writes(visit.use)))
    return;

  bool was_written = false;
  for (u32 done = 0; done < visit.size;) {
    const Address address = (is_local ? exec::join_words(offset, rank) : visit.address) + done;
    ShadowPage& page = (is_local ? visit.group.cluster->local : global_).page(address);
    if ((visit.address | visit.size) % 4 != 0) page.split_into_bytes();
    const u32 word = visit.data[done / 4];
    visit.touch.value = page.piece_size() == 4 ? word : word >> done % 4 * 8 & 0xff;
    was_written |= check_piece(visit, page, address % ShadowPage::kBytes);
    keep_touch(visit, page, address % ShadowPage::kBytes);
    done += page.piece_size();
  }
  // A wide load may cover padding, so one written byte excuses it.
  if (is_local && !was_written && needs_old_value(op)) {
    report({Defect::Kind::uninitialised_read, party_of(visit.touch), {}, visit.address});
  }
}

bool Checker::check_piece(const Visit& visit, const ShadowPage& page, u32 offset) {
  bool was_written = false;
  for (const Use use : kUses) {
    for (unsigned slot = 0; slot < ShadowPage::kSlots; ++slot) {
      const Touch* earlier = page.find(use, slot, offset);
      if (earlier == nullptr) break;
      was_written |= writes(use);
      const bool agree = use == Use::write && visit.use == Use::write && earlier->value == visit.touch.value;
      if (conflicts(use, *earlier, visit) && !agree && !is_ordered(*earlier, visit)) {
        report({Defect::Kind::race, party_of(visit.touch), party_of(*earlier), visit.address});
      }
    }
  }
  return was_written;
}

// A touch replaces one that it is ordered after. Otherwise, two of different groups are the best to keep.
void Checker::keep_touch(const Visit& visit, ShadowPage& page, u32 offset) const {
  for (unsigned slot = 0; slot < ShadowPage::kSlots; ++slot) {
    const Touch* kept = page.find(visit.use, slot, offset);
    const auto shares_group_with_first = [&] {
      return kept->item / group_size_ == page.find(visit.use, 0, offset)->item / group_size_;
    };
    if (kept == nullptr || is_ordered(*kept, visit) || (slot > 0 && shares_group_with_first())) {
      page.set(visit.use, slot, offset, visit.touch);
      break;
    }
  }
}

bool Checker::conflicts(Use use, const Touch& earlier, const Visit& visit) const {
  if (!writes(use) && !writes(visit.use)) return false;
  if (std::min(use, visit.use) < Use::shared_read) return true;
  const auto is_for_group = [&](const Touch& touch) {
    return grid_.program().ops[touch.pc].qualifiers.scope == exec::Scope::group;
  };
  return earlier.item - visit.group.first_item >= group_size_ &&
         (is_for_group(earlier) || is_for_group(visit.touch));
}

bool Checker::is_ordered(const Touch& earlier, const Visit& visit) const {
  const Group& group = visit.group;
  if (earlier.item == visit.touch.item) return true;
  if (const auto warp = warp_in_cluster(group, earlier.item);
      warp && earlier.time < group.cluster->clocks.known(*warp_in_cluster(group, visit.touch.item), *warp))
    return true;
  if (const u64 other = earlier.item - group.first_item; other < group_size_) {
    const u64 own = visit.touch.item - group.first_item;
    const std::vector<u32>& met = group.last_warp_barrier;
    if (!met.empty() && other / exec::kWarpSize == own / exec::kWarpSize &&
        earlier.time < std::min(met[other], met[own]))
      return true;
    return earlier.time < std::max(group.last_barrier, std::min(group.acquired, group.released));
  }
  if (earlier.time >= group.acquired) return false;
  const auto released = released_.find(earlier.item / group_size_);
  return released != released_.end() && earlier.time < released->second;
}

std::optional<u32> Checker::warp_in_cluster(const Group& group, u64 item) const {
  const u32 size = grid_.cluster_size();
  const u64 turn = size == 1 ? item / group_size_ : grid_.turn_of_group(item / group_size_);
  if (turn / size != group.turn / size) return std::nullopt;
  return turn % size * grid_.warps_per_group() + item % group_size_ / exec::kWarpSize;
}

Party Checker::party_of(const Touch& touch) const {
  return {{touch.item / group_size_, static_cast<u32>(touch.item % group_size_)}, static_cast<u32>(touch.pc)};
}

}  // namespace warpsim::check
