// What a stream can be asked to do, and what a node of a graph holds.
#pragma once

#include "cuda/core/module.hpp"

namespace warpsim::cuda {

struct Event;
struct Graph;

struct KernelWork {
  /// In a launch's `extra` list.
  static constexpr std::uintptr_t kPointerKey = 1, kSizeKey = 2;

  /// It copies the arguments, and doesn't yet check the shape.
  KernelWork(const KernelNode& call, Context& context);

  void set_attribute(int id, const LaunchAttribute::Value& value);
  std::optional<Dim3> cluster_size() const;
  /// Fails if the device can't run it.
  void check() const;
  runtime::Command command(Context& context, int stream_priority) const;

  std::shared_ptr<Function> function;
  LaunchShape shape;
  std::vector<device::ValueArgument> arguments;
  std::map<int, LaunchAttribute::Value> attributes;
};

/// How many of a function's blocks a core holds, and how many of its clusters the device does.
unsigned blocks_per_core(Function& function, Size threads, Size dynamic_shared);
unsigned clusters_at_once(Function& function, const LaunchShape& shape, Size cluster_blocks);
Size largest_cluster(Function& function);

/// Bytes that a copy or a memset touches.
struct Place {
  runtime::Box box;
  std::shared_ptr<Block> block;  ///< Null for the host's pageable memory.

  bool is_on_host() const { return !block || block->is_on_host(); }
  bool host_can_touch() const { return !block || block->host_can_touch(); }
};

struct CopyWork {
  explicit CopyWork(const Copy3d& asked);
  runtime::Command command() const;

  Copy3d copy;
  Place from, to;
  std::shared_ptr<const void> staged;
};

struct FillWork {
  explicit FillWork(const Memset& asked);
  runtime::Command command() const;

  Memset memset;
  Place to;
};

struct HostWork {
  HostNode call;
  StreamCallback callback = nullptr;  ///< In place of the function. It is called even after a fault.
  Handle stream = nullptr;
};

struct GraphWork {
  std::shared_ptr<Graph> graph;
};

struct WaitWork {
  std::shared_ptr<Event> event;
};

struct RecordWork {
  std::shared_ptr<Event> event;
};

struct AllocateWork {
  std::shared_ptr<Block> block;
};

struct FreeWork {
  std::shared_ptr<Block> block;
};

struct EmptyWork {};

/// In the order of NodeType.
using Work = std::variant<KernelWork, CopyWork, FillWork, HostWork, GraphWork, EmptyWork, WaitWork,
                          RecordWork, AllocateWork, FreeWork>;

/// Where work goes, and what it must wait for there.
struct Slot {
  Context& context;
  std::shared_ptr<runtime::Stream> stream;
  std::vector<runtime::Dependency> after;
  Nanoseconds latency{}, gap{};
  int priority = 0;
};

/// Returns the task whose end is the work's.
runtime::TaskPtr submit(const Work& work, const Slot& slot);

}  // namespace warpsim::cuda
