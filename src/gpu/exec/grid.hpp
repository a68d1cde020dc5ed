// Everything that a launch's work-groups have in common. It doesn't change while they run.
#pragma once

#include <span>
#include <vector>

#include "exec/address_map.hpp"
#include "exec/program.hpp"
#include "image/image.hpp"

namespace warpsim::exec {

/// An image's handle is its place in the launch's list of these.
struct BoundImage {
  image::Layout layout;
  Address address = 0;
  const std::byte* data = nullptr;
};

struct GridShape {
  unsigned dimensions = 1;
  Dim3 offset{0, 0, 0};
  Dim3 groups{1, 1, 1};
  Dim3 local_size{1, 1, 1};
  Dim3 cluster{1, 1, 1};  ///< In groups. It divides `groups`.
  bool has_explicit_cluster = false;
  bool is_cooperative = false;  ///< All its groups are under way at once, and may wait for each other.
};

class Observer;

/// Told before a launch touches bytes of global memory, by any thread. It lets a launch be tried and undone.
class Witness {
 public:
  virtual ~Witness() = default;
  virtual void before_access(Address address, std::byte* host, u64 bytes, bool writes) = 0;
};

/// What a launch's arguments come to.
struct Bindings {
  std::vector<u32> launch_words;  ///< With the parameters in place.
  AddressMap memory;
  std::vector<BoundImage> images;
  u32 shared_bytes = 0;
  std::vector<u32> shared_arguments;  ///< The address of each, in rising order.
  Region variables;                   ///< The program's own, which are in `memory` too.
  Region heap;          ///< For malloc. It is in `memory` too, and all zero before its first use.
  u32 stack_limit = 0;  ///< As CUDA counts it, in bytes for each work-item.
  double cycle_ns = 1;
};

class Grid {
 public:
  Grid(const Program& program, const GridShape& shape, Bindings bindings, u32 core_count);
  Grid(const Grid&) = delete;
  Grid& operator=(const Grid&) = delete;

  const Program& program() const { return program_; }
  const GridShape& shape() const { return shape_; }
  const AddressMap& memory() const { return bindings_.memory; }
  std::span<const BoundImage> images() const { return bindings_.images; }
  const Region& heap() const { return bindings_.heap; }
  u32 shared_bytes() const { return bindings_.shared_bytes; }
  /// For a generic address. Shared memory is allocated in whole rows, as on the GPU.
  bool is_in_shared_allocation(Address address, u32 size) const {
    return address >> 32 == kSharedWindow &&
           ((address - kSharedStart) & UINT32_MAX) + size <= round_up<u64>(shared_bytes(), sizeof(Row));
  }
  /// Whether the address is of a parameter or one of the program's variables, rather than of a buffer.
  bool is_in_constant_bank(Address address) const {
    return address - bindings_.variables.address < bindings_.variables.size ||
           address - kLaunchWordsAddress < bindings_.launch_words.size() * 4;
  }
  /// Where the buffer, local variable or local argument that holds a generic address starts.
  Address object_at(Address address) const;
  const Row* constants() const { return constants_.data(); }

  /// Null unless the launch is watched. Set it before any group starts.
  Observer* observer() const { return observer_; }
  void set_observer(Observer* observer) { observer_ = observer; }
  /// Likewise. With one, every operation goes through its handler.
  Witness* witness() const { return witness_; }
  void set_witness(Witness* witness) { witness_ = witness; }

  u64 group_count() const { return volume(shape_.groups); }
  u32 cluster_size() const { return cluster_size_; }
  /// The number of the group that starts so many after the first. A cluster's follow each other, by rank.
  u64 group_in_turn(u64 turn) const { return cluster_size_ == 1 ? turn : clustered_group(turn); }
  /// The reverse.
  u64 turn_of_group(u64 number) const;
  u32 warps_per_group() const { return local_ids_.size(); }
  /// The lanes of a group's warp that hold work-items.
  Mask lanes(u32 warp) const { return warp + 1 < warps_per_group() ? kAllLanes : last_lanes_; }
  const Row& local_id(u32 warp, unsigned dimension) const { return local_ids_[warp][dimension]; }

 private:
  void fill_extra_words(std::span<u32> words) const;
  void number_work_items();
  u64 clustered_group(u64 turn) const;

  const Program& program_;
  GridShape shape_;
  Bindings bindings_;
  std::vector<Row> constants_;
  std::vector<std::array<Row, 3>> local_ids_;
  Mask last_lanes_ = kAllLanes;
  u32 cluster_size_ = volume(shape_.cluster);
  std::array<u32, 8> workspace_{};
  Observer* observer_ = nullptr;
  Witness* witness_ = nullptr;
};

}  // namespace warpsim::exec
