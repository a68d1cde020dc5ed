// Entry points that add nodes to graphs, and that change them.
#include "cuda/core/graph.hpp"
#include "cuda/core/stream.hpp"

namespace warpsim::cuda {
namespace {

/// The calls for one type of node are those for any type. A description that is missing gets no type.
template <typename T>
std::optional<AnyNode> any_node(NodeType type, T AnyNode::* member, const T* value) {
  if (value == nullptr) return std::nullopt;
  AnyNode node{type};
  node.*member = *value;
  return node;
}

std::optional<AnyNode> any_node(const KernelNode2* value) {
  return any_node(NodeType::kernel, &AnyNode::kernel, value);
}
std::optional<AnyNode> any_node(const Memset* value) {
  return any_node(NodeType::memset, &AnyNode::memset, value);
}
std::optional<AnyNode> any_node(const HostNode* value) {
  return any_node(NodeType::host, &AnyNode::host, value);
}
std::optional<AnyNode> any_node(NodeType type, Handle value) {
  return any_node(type, &AnyNode::handle, &value);
}

std::optional<AnyNode> any_node(const KernelNode* value) {
  if (value == nullptr) return std::nullopt;
  return AnyNode{.type = NodeType::kernel, .kernel = {*value}};
}

std::optional<AnyNode> any_node(const Copy3d* value) {
  if (value == nullptr) return std::nullopt;
  return AnyNode{.type = NodeType::copy, .memcpy = {{}, *value}};
}

Result add_node(Handle* node, Handle graph, const Handle* dependencies, Size count,
                std::optional<AnyNode> described) {
  return cuGraphAddNode(node, graph, dependencies, count, described ? &*described : nullptr);
}

/// With an executable graph, it is that one's copy of the node.
std::shared_ptr<Node> node_in(std::optional<Handle> executable, Handle node) {
  return executable ? get<Executable>(*executable, Result::invalid_value)->work.graph->copy_of(node)
                    : node_for(node);
}

Result set_node(std::optional<Handle> executable, Handle handle, std::optional<AnyNode> described) {
  return entry([&] {
    const auto node = node_in(executable, handle);
    require(described && described->type == node->type() && node->type() < NodeType::allocate);
    Work work = work_of(*described);
    if (auto* launch = std::get_if<KernelWork>(&work)) {
      launch->attributes = std::get<KernelWork>(*node->work).attributes;
      launch->check();
    }
    node->work = std::make_shared<const Work>(std::move(work));
  });
}

}  // namespace

extern "C" {

Result cuGraphAddNode(Handle* node, Handle graph, const Handle* dependencies, Size count,
                      AnyNode* described) {
  return answer(node, [&] {
    return get<Graph>(graph, Result::invalid_value)
        ->add(work_of(given(described)), list_of(dependencies, count))
        ->handle;
  });
}

Result cuGraphAddNode_v2(Handle* node, Handle graph, const Handle* dependencies, const Uint64* /*edges*/,
                         Size count, AnyNode* described) {
  return cuGraphAddNode(node, graph, dependencies, count, described);
}

Result cuGraphNodeSetParams(Handle node, const AnyNode* described) {
  return described != nullptr ? set_node({}, node, *described) : Result::invalid_value;
}

Result cuGraphExecNodeSetParams(Handle executable, Handle node, const AnyNode* described) {
  return described != nullptr ? set_node(executable, node, *described) : Result::invalid_value;
}

Result cuGraphAddMemAllocNode(Handle* node, Handle graph, const Handle* dependencies, Size count,
                              AllocationNode* value) {
  auto described = any_node(NodeType::allocate, &AnyNode::allocation, value);
  if (!described) return Result::invalid_value;
  const Result result = cuGraphAddNode(node, graph, dependencies, count, &*described);
  value->address = described->allocation.address;
  return result;
}

Result cuGraphAddEmptyNode(Handle* node, Handle graph, const Handle* after, Size count) {
  return add_node(node, graph, after, count, AnyNode{NodeType::empty});
}
Result cuGraphAddMemFreeNode(Handle* node, Handle graph, const Handle* after, Size count, Pointer address) {
  return add_node(node, graph, after, count, any_node(NodeType::free, &AnyNode::address, &address));
}
Result cuGraphAddKernelNode(Handle* node, Handle graph, const Handle* after, Size count,
                            const KernelNode* value) {
  return add_node(node, graph, after, count, any_node(value));
}
Result cuGraphKernelNodeSetParams(Handle node, const KernelNode* value) {
  return set_node({}, node, any_node(value));
}
Result cuGraphExecKernelNodeSetParams(Handle executable, Handle node, const KernelNode* value) {
  return set_node(executable, node, any_node(value));
}
Result cuGraphAddKernelNode_v2(Handle* node, Handle graph, const Handle* after, Size count,
                               const KernelNode2* value) {
  return add_node(node, graph, after, count, any_node(value));
}
Result cuGraphKernelNodeSetParams_v2(Handle node, const KernelNode2* value) {
  return set_node({}, node, any_node(value));
}
Result cuGraphExecKernelNodeSetParams_v2(Handle executable, Handle node, const KernelNode2* value) {
  return set_node(executable, node, any_node(value));
}
Result cuGraphAddMemcpyNode(Handle* node, Handle graph, const Handle* after, Size count, const Copy3d* value,
                            Handle /*context*/) {
  return add_node(node, graph, after, count, any_node(value));
}
Result cuGraphMemcpyNodeSetParams(Handle node, const Copy3d* value) {
  return set_node({}, node, any_node(value));
}
Result cuGraphExecMemcpyNodeSetParams(Handle executable, Handle node, const Copy3d* value,
                                      Handle /*context*/) {
  return set_node(executable, node, any_node(value));
}
Result cuGraphAddMemsetNode(Handle* node, Handle graph, const Handle* after, Size count, const Memset* value,
                            Handle /*context*/) {
  return add_node(node, graph, after, count, any_node(value));
}
Result cuGraphMemsetNodeSetParams(Handle node, const Memset* value) {
  return set_node({}, node, any_node(value));
}
Result cuGraphExecMemsetNodeSetParams(Handle executable, Handle node, const Memset* value,
                                      Handle /*context*/) {
  return set_node(executable, node, any_node(value));
}
Result cuGraphAddHostNode(Handle* node, Handle graph, const Handle* after, Size count,
                          const HostNode* value) {
  return add_node(node, graph, after, count, any_node(value));
}
Result cuGraphHostNodeSetParams(Handle node, const HostNode* value) {
  return set_node({}, node, any_node(value));
}
Result cuGraphExecHostNodeSetParams(Handle executable, Handle node, const HostNode* value) {
  return set_node(executable, node, any_node(value));
}
Result cuGraphAddChildGraphNode(Handle* node, Handle graph, const Handle* after, Size count, Handle child) {
  return add_node(node, graph, after, count, any_node(NodeType::graph, child));
}
Result cuGraphExecChildGraphNodeSetParams(Handle executable, Handle node, Handle child) {
  return set_node(executable, node, any_node(NodeType::graph, child));
}
Result cuGraphAddEventRecordNode(Handle* node, Handle graph, const Handle* after, Size count, Handle event) {
  return add_node(node, graph, after, count, any_node(NodeType::record, event));
}
Result cuGraphEventRecordNodeSetEvent(Handle node, Handle event) {
  return set_node({}, node, any_node(NodeType::record, event));
}
Result cuGraphExecEventRecordNodeSetEvent(Handle executable, Handle node, Handle event) {
  return set_node(executable, node, any_node(NodeType::record, event));
}
Result cuGraphAddEventWaitNode(Handle* node, Handle graph, const Handle* after, Size count, Handle event) {
  return add_node(node, graph, after, count, any_node(NodeType::wait, event));
}
Result cuGraphEventWaitNodeSetEvent(Handle node, Handle event) {
  return set_node({}, node, any_node(NodeType::wait, event));
}
Result cuGraphExecEventWaitNodeSetEvent(Handle executable, Handle node, Handle event) {
  return set_node(executable, node, any_node(NodeType::wait, event));
}

Result cuGraphNodeSetEnabled(Handle executable, Handle node, unsigned is_enabled) {
  return entry([&] {
    require(node_in(executable, node)->type() <= NodeType::memset);
    node_in(executable, node)->is_enabled = is_enabled != 0;
  });
}

Result cuGraphNodeGetEnabled(Handle executable, Handle node, unsigned* is_enabled) {
  return answer(is_enabled, [&] { return node_in(executable, node)->is_enabled ? 1 : 0; });
}

}  // extern "C"
}  // namespace warpsim::cuda
