#include "cuda/core/graph.hpp"

#include "cuda/core/stream.hpp"

namespace warpsim::cuda {

NodeType Node::type() const {
  if (std::holds_alternative<AllocateWork>(*work)) return NodeType::allocate;
  return std::holds_alternative<FreeWork>(*work) ? NodeType::free : static_cast<NodeType>(work->index());
}

Graph::~Graph() {
  for (const auto& node : nodes) retire(*node);
}

std::shared_ptr<Node> Graph::add(Work work, std::span<const Handle> dependencies) {
  require(std::set(dependencies.begin(), dependencies.end()).size() == dependencies.size());
  for (Handle earlier : dependencies) require(get<Node>(earlier, Result::invalid_value)->graph == handle);
  const auto node = std::make_shared<Node>();
  node->work = std::make_shared<const Work>(std::move(work));
  node->dependencies.assign(dependencies.begin(), dependencies.end());
  node->graph = handle;
  publish(nodes.emplace_back(node));
  return node;
}

std::shared_ptr<Graph> Graph::clone() const {
  auto made = make_graph();
  std::map<Handle, Handle> copies;
  for (const auto& node : nodes) {
    const auto copy = made->nodes.emplace_back(std::make_shared<Node>(*node));
    if (const auto* child = std::get_if<GraphWork>(node->work.get()))
      copy->work = std::make_shared<const Work>(embed(*child->graph));
    copy->graph = made->handle;
    copy->original = node->handle;
    copies[node->handle] = publish(copy);
  }
  for (const auto& copy : made->nodes) {
    for (Handle& earlier : copy->dependencies) earlier = copies.at(earlier);
  }
  return made;
}

std::vector<std::shared_ptr<Node>> Graph::in_order() const {
  std::map<Handle, std::vector<Size>> dependents;
  std::vector<Size> unmet;
  std::set<Size> ready;
  for (const auto& node : nodes) {
    for (Handle earlier : node->dependencies) dependents[earlier].push_back(unmet.size());
    if (node->dependencies.empty()) ready.insert(unmet.size());
    unmet.push_back(node->dependencies.size());
  }
  std::vector<std::shared_ptr<Node>> ordered;
  while (!ready.empty()) {
    ordered.push_back(nodes[ready.extract(ready.begin()).value()]);
    for (const Size later : dependents[ordered.back()->handle]) {
      if (--unmet[later] == 0) ready.insert(later);
    }
  }
  require(ordered.size() == nodes.size());
  return ordered;
}

std::shared_ptr<Node> Graph::copy_of(Handle original) const {
  for (const auto& node : nodes) {
    if (node->original == original && original != nullptr) return node;
  }
  fail(Result::invalid_value);
}

std::shared_ptr<Graph> make_graph() {
  auto graph = std::make_shared<Graph>();
  publish(graph);
  return graph;
}

GraphWork embed(const Graph& graph) {
  auto copy = graph.clone();
  copy->is_child = true;
  return {{copy.get(), [](const Graph* unneeded) { retire(*unneeded); }}};
}

AllocateWork graph_allocation(int ordinal, Size size) {
  require(size > 0);
  const auto block = allocate_from(pool_in(&Device::graph_pool, ordinal), size);
  const std::shared_ptr<Block> held(block.get(), [kept = block](Block*) mutable {
    if (const auto last = std::exchange(kept, nullptr); !last->is_live) release(*last);
  });
  block->graph = held;
  free_block(*block);
  return {held};
}

Work work_of(AnyNode& described) {
  switch (described.type) {
    case NodeType::kernel: {
      KernelNode call = described.kernel.node;
      if (call.function == nullptr) call.function = described.kernel.kernel;
      KernelWork work(call,
                      *context_for(described.kernel.node.function ? nullptr : described.kernel.context));
      work.check();
      return work;
    }
    case NodeType::copy: return CopyWork(described.memcpy.copy);
    case NodeType::memset: return FillWork(described.memset);
    case NodeType::host: require(described.host.function != nullptr); return HostWork{described.host};
    case NodeType::graph: return embed(*get<Graph>(described.handle, Result::invalid_value));
    case NodeType::empty: return EmptyWork();
    case NodeType::wait: return WaitWork{get<Event>(described.handle, Result::invalid_value)};
    case NodeType::record: return RecordWork{get<Event>(described.handle, Result::invalid_value)};
    case NodeType::allocate: {
      AllocateWork work = graph_allocation(described.allocation.pool.location.id, described.allocation.size);
      described.allocation.address = work.block->address();
      return work;
    }
    case NodeType::free: {
      FreeWork work{block_from(described.address)};
      require(work.block->pool == pool_in(&Device::graph_pool, work.block->ordinal));
      return work;
    }
  }
  unsupported("a graph's node that is conditional, or for semaphores or batches");
}

}  // namespace warpsim::cuda
