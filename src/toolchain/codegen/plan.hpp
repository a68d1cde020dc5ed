// How a warp can go through a kernel, and the shapes of its variables on the way.
//
// The earliest path runs (exec/paths.hpp), so a warp passes the blocks in their order but for loops. Lanes
// that branch ahead wait at that block's gate. When the warp comes to a gate it takes them in, and if it then
// has no lanes it goes on to the next gate at which some may wait. A variable that no waiting lane needs is
// written whole, and so keeps its shape.
#pragma once

#include <set>

#include "codegen/operations.hpp"

namespace warpsim::codegen {

/// A block has two nodes: its gate, and its operations. Loops and the interpreter enter at the second.
constexpr u32 gate_of(u32 block) { return 2 * block; }
constexpr u32 body_of(u32 block) { return 2 * block + 1; }

struct Node {
  bool is_reached = false;
  bool may_be_empty = false;  ///< Of a gate: the warp may come with no lanes.
  bool is_entry = false;
  std::vector<u32> waiting;  ///< The blocks at which lanes may wait, in rising order.
  Facts facts;               ///< Of what these lanes and the running ones need.
};

/// The gate that the warp goes to when all its running lanes go to a later block.
inline u32 next_gate(const Node& from, u32 target) {
  return gate_of(from.waiting.empty() ? target : std::min(target, from.waiting[0]));
}

class Plan {
 public:
  explicit Plan(Subject& subject);

  /// Empty if the kernel's paths are too tangled to be worth compiling.
  const std::vector<Node>& nodes() const { return nodes_; }
  /// What the lanes at a node and those that wait need.
  llvm::BitVector needed_at(u32 node) const;

 private:
  using Waiting = std::vector<u32>;

  void pass_gate(u32 block);
  void pass_body(u32 block);
  void pass_branch(u32 block, const Op& op, const Waiting& waiting);
  void pass_interpreted(u32 block, const Op& op, const Waiting& waiting);
  void skip(const Waiting& waiting);
  void flow(u32 to, const Waiting& waiting, bool may_be_empty = false);

  Subject& subject_;
  const std::vector<Block>& blocks_;
  Registers registers_;
  std::vector<Node> nodes_;
  std::set<u32> due_;
  u32 part_ = 0;  ///< Of the node that is being passed.
};

}  // namespace warpsim::codegen
