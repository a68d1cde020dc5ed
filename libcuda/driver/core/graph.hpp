// Graphs of work, and the copies of them that are launched.
#pragma once

#include "cuda/core/work.hpp"

namespace warpsim::cuda {

struct Node : Object {
  NodeType type() const;

  std::shared_ptr<const Work> work;  ///< Copies of the node share it, so it is only ever replaced.
  std::vector<Handle> dependencies;
  Handle graph = nullptr;
  Handle original = nullptr;  ///< The node that it is a copy of.
  bool is_enabled = true;
  std::vector<void*> argument_pointers;  ///< For the application to read.
};

struct Graph : Object {
  Graph() = default;
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  ~Graph() override;

  /// The dependencies must be its own nodes.
  std::shared_ptr<Node> add(Work work, std::span<const Handle> dependencies);
  /// It has a handle, as do the copies of its child graphs.
  std::shared_ptr<Graph> clone() const;
  /// Each after its dependencies. Fails if there is a cycle.
  std::vector<std::shared_ptr<Node>> in_order() const;
  std::shared_ptr<Node> copy_of(Handle original) const;

  std::vector<std::shared_ptr<Node>> nodes;  ///< In the order of their making.
  bool is_child = false;                     ///< The application can't destroy it.
};

struct Executable : Object {
  GraphWork work;
  Uint64 flags = 0;
  runtime::TaskPtr last_launch;
};

std::shared_ptr<Graph> make_graph();
inline std::shared_ptr<Node> node_for(Handle handle) { return get<Node>(handle, Result::invalid_value); }
/// A copy that loses its handle when nothing needs it.
GraphWork embed(const Graph& graph);
/// Memory with a fixed address, which is allocated each time that the work is done.
AllocateWork graph_allocation(int ordinal, Size size);
/// Fails if the description is not valid. The address of an allocation is written into it.
Work work_of(AnyNode& described);

}  // namespace warpsim::cuda
