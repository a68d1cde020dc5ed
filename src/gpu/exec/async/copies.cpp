// The handlers of asynchronous copies. Each reads its source at once. A bulk copy to shared memory writes
// there when it completes, and the others write at once too.
#include "exec/async/box.hpp"
#include "exec/async/copy.hpp"
#include "exec/async/global_bytes.hpp"
#include "exec/async/handlers.hpp"
#include "exec/async/shared_bytes.hpp"
#include "exec/observer.hpp"
#include "exec/ops/memory.hpp"
#include "exec/ops/remote.hpp"
#include "exec/small_float.hpp"

namespace warpsim::exec::ops {
namespace {

constexpr u32 kChunk = 16;
using Image = std::vector<std::byte>;  ///< A box's rows, one after another.

/// Where a box lies in a group's shared memory.
struct Placement {
  u32 address, row_bytes, pitch, swizzle, bytes;

  /// Calls `visit(shared address, place in the image, bytes)` for each part whose bytes are neighbours in
  /// both.
  template <typename Visit>
  void each_part(Visit visit) const {
    if (swizzle == 0) return visit(address, 0U, bytes);
    for (u32 done = 0, row = address; done < bytes; row += pitch) {
      for (u32 at = row; at < row + row_bytes; at += kChunk, done += kChunk)
        visit(at ^ (at >> 3 & swizzle), done, kChunk);
    }
  }

  /// The first address of a part that is out of bounds.
  std::optional<u32> outside(WorkGroup& group) const {
    std::optional<u32> found;
    each_part([&](u32 at, u32, u32 size) {
      if (!found && find_shared(group, at, size) == nullptr) found = at;
    });
    return found;
  }
};

/// What one lane's copy_bulk does.
class BulkCopier {
 public:
  BulkCopier(Context& context, const Op& op, unsigned lane)
      : context_(context),
        op_(op),
        lane_(lane),
        group_(*context.warp().group),
        sources_(context.grid().program().sources_of(op)),
        copy_{BulkForm::of(op.qualifiers.control)} {}

  void run() {
    using enum BulkForm::Direction;
    const BulkForm form = copy_.form;
    if (!find_box()) return;
    copy_.bytes = box_.bytes();
    if (form.direction == store) {
      store_rows(take_from_shared());
    } else if (form.direction == between_groups) {
      put_in_shared(take_from_shared(), source(BulkForm::kFar));
    } else if (form.direction == load) {
      put_in_shared(load_rows(), source(BulkForm::kNear));
    } else {
      for (const std::optional<Address>& row : box_.rows) {
        if (row && context_.grid().memory().find(*row, inside()) != nullptr) note_run(*row, inside());
      }
    }
    start_copy(context_, std::move(copy_));
  }

 private:
  u32 source(unsigned index) const { return context_.row(sources_[index])[lane_]; }
  u32 inside() const { return box_.end - box_.first; }

  /// False if the copy can't be made. That ends the launch.
  bool find_box() {
    const BulkForm form = copy_.form;
    const Address far = join_words(source(BulkForm::kFar), source(BulkForm::kFar + 1));
    constexpr u32 kMostBytes = 1 << 24;
    std::optional<Box> box;
    map_.type = form.type;
    if (form.rank == 0) {
      const u32 bytes = source(BulkForm::kRest);
      if (bytes % kChunk == 0 && bytes <= kMostBytes) box = {bytes, 0, bytes, {far}, bytes};
    } else if (read_global(context_, op_, lane_, far, sizeof map_, reinterpret_cast<std::byte*>(&map_)) &&
               map_.is_valid() && map_.rank() == form.rank && map_.is_im2col == form.is_im2col) {
      std::vector<i32> place(sources_.size() - BulkForm::kRest);
      for (unsigned i = 0; i < place.size(); ++i) place[i] = static_cast<i32>(source(BulkForm::kRest + i));
      box = box_of(map_, place, kMostBytes);
    }
    if (!box && !context_.findings().trap)
      context_.findings().trap = {context_.work_item(lane_), context_.pc_of(op_)};
    if (box) box_ = std::move(*box);
    return box.has_value();
  }

  Placement placed_at(u32 address) const {
    return {address & kOwnAddressBits, box_.row_bytes, box_.pitch, box_.swizzle, box_.bytes()};
  }

  void note_run(Address address, u32 bytes) {
    if (context_.copies != nullptr && bytes != 0) copy_.runs.push_back({address, bytes});
  }

  void tell_observer(const Placement& placement, u32 rank, bool writes, u32 barrier) const {
    if (Observer* observer = group_.observer()) {
      placement.each_part([&](u32 at, u32, u32 size) {
        observer->copy_starts(context_, op_, lane_, {rank, at, size, writes, barrier});
      });
    }
  }

  Image load_rows() {
    Image image(box_.bytes());
    for (u32 at = 0; map_.fills_with_nan != 0 && at < image.size(); at += 2)
      write_as<std::uint16_t>(&image[at], kFilledHalf);
    const bool rounds = copy_.form.rank != 0 && map_.type >= TensorMap::Type::tf32;
    for (std::size_t row = 0; row < box_.rows.size() && inside() != 0; ++row) {
      const std::optional<Address>& address = box_.rows[row];
      std::byte* const to = &image[row * box_.row_bytes + box_.first];
      if (!address || !read_global(context_, op_, lane_, *address, inside(), to)) continue;
      note_run(*address, inside());
      for (u32 at = 0; rounds && at < inside(); at += 4)
        write_as<u32>(to + at, narrowed(read_as<float>(to + at), kTensorFloat) << (32 - kTensorFloat.bits()));
    }
    return image;
  }

  /// An H100 writes whole chunks, even where a row of the tensor ends within one.
  void store_rows(const Image& image) {
    const Combiner combiner(copy_.form.update, map_.type);
    for (std::size_t row = 0; row < box_.rows.size() && inside() != 0; ++row) {
      const std::optional<Address>& address = box_.rows[row];
      if (address && write_global(context_, op_, lane_, *address, inside(), -box_.end % kChunk,
                                  &image[row * box_.row_bytes + box_.first], combiner))
        note_run(*address, inside());
    }
  }

  Image take_from_shared() {
    Image image(box_.bytes());
    const Placement placement = placed_at(source(BulkForm::kNear));
    if (const std::optional<u32> outside = placement.outside(group_)) {
      report_outside(context_, op_, lane_, *outside);
      return image;
    }
    placement.each_part([&](u32 at, u32 place, u32 size) {
      std::copy_n(find_shared(group_, at, size), size, image.begin() + place);
    });
    if (copy_.form.direction == BulkForm::Direction::store) tell_observer(placement, group_.rank(), false, 0);
    return image;
  }

  void put_in_shared(Image image, u32 address) {
    const BulkForm form = copy_.form;
    const u32 barrier = source(BulkForm::kBarrier) & kOwnAddressBits,
              cluster_size = context_.grid().cluster_size();
    const u32 named = rank_of(address, group_.rank());
    const Mask ranks =
        form.is_multicast != 0 ? source(BulkForm::kRanks) & UINT16_MAX : 1U << std::min(named, 31U);
    if (ranks >> cluster_size != 0 || find_shared(group_, barrier, sizeof(u64)) == nullptr)
      return report_outside(context_, op_, lane_, ranks >> cluster_size != 0 ? address : barrier);
    const Placement placement = placed_at(address);
    const std::optional<u32> outside = placement.outside(group_);
    if (outside) report_outside(context_, op_, lane_, *outside);

    const auto land = [data = std::make_shared<const Image>(std::move(image)), placement, barrier,
                       fits = !outside, combiner = Combiner(form.update, form.type)](WorkGroup& group) {
      placement.each_part([&](u32 at, u32 place, u32 size) {
        if (fits && size != 0)
          combiner.write(find_shared(group, at, size), data->data() + place, size, nullptr, false);
      });
      update_mbarrier(group, barrier, 0, -static_cast<i32>(placement.bytes));
    };
    each_lane(ranks, [&](unsigned rank) {
      if (!outside) tell_observer(placement, rank, true, barrier);
      copy_.completions.push_back({rank, land});
    });
  }

  Context& context_;
  const Op& op_;
  unsigned lane_;
  WorkGroup& group_;
  std::span<const Slot> sources_;
  AsyncCopy copy_;
  TensorMap map_;
  Box box_;
};

}  // namespace

void copy_async(Context& context, const Op& op, Mask lanes) {
  take_addresses(context, op);
  Access& access = context.access;
  WorkGroup& group = *context.warp().group;
  const u32 size = op.qualifiers.size;
  const Row &addresses = context.row(op.sources[2]), &wanted = context.row(op.sources[3]);
  std::array<std::byte*, kWarpSize> places;
  Mask whole = 0;
  each_lane(lanes, [&](unsigned lane) {
    const u32 address = addresses[lane] + op.qualifiers.control;
    places[lane] = find_shared(group, address, size);
    if (places[lane] == nullptr) return report_outside(context, op, lane, address);
    if (group.observer() != nullptr)
      group.observer()->copy_starts(context, op, lane, {group.rank(), address, size, true, 0});
    whole |= kLaneBit[lane] & ones_if(wanted[lane] >= size);
    if (wanted[lane] >= size) return;
    std::memset(places[lane], 0, size);
    if (wanted[lane] != 0) read_global(context, op, lane, access.address(lane), wanted[lane], places[lane]);
  });

  access.lanes = 0;
  access.writes = false;
  const Mask missed = locate(context, Space::global, whole, [&](const Span& span) {
    each_lane(span.lanes, [&](unsigned lane) {
      const std::byte* from = span.base + span.offset(lane);
      if (context.log != nullptr && context.log->may_store_to(from, size)) {
        read_global(context, op, lane, access.address(lane), size, places[lane]);
      } else {
        size == kChunk ? std::memcpy(places[lane], from, kChunk) : std::memcpy(places[lane], from, size);
      }
    });
  });
  each_lane(missed, [&](unsigned lane) {
    std::memset(places[lane], 0, size);
    report_outside(context, op, lane, access.address(lane), Space::global);
  });
  access.lanes &= ~missed;
}

void copy_bulk(Context& context, const Op& op, Mask lanes) {
  each_lane(lanes, [&](unsigned lane) { BulkCopier(context, op, lane).run(); });
}

}  // namespace warpsim::exec::ops
