// Entry points for whole graphs: their structure, and instantiating, updating and launching them.
#include <fmt/core.h>

#include <fstream>

#include "cuda/core/graph.hpp"
#include "cuda/core/stream.hpp"

namespace warpsim::cuda {
namespace {

std::shared_ptr<Graph> graph_for(Handle handle) { return get<Graph>(handle, Result::invalid_value); }
std::shared_ptr<Executable> executable_for(Handle handle) {
  return get<Executable>(handle, Result::invalid_value);
}

/// With no list, it says how many there are. Every edge is a whole dependency, which is all zeros.
void put_handles(const std::vector<Handle>& handles, Handle* list, Size* count, Uint64* edges = nullptr) {
  const Size room = std::exchange(given(count), handles.size());
  if (list == nullptr) return;
  *count = std::min(room, handles.size());
  std::fill_n(list, room, nullptr);
  std::copy_n(handles.begin(), *count, list);
  if (edges != nullptr) std::fill_n(edges, *count, 0);
}

template <typename Predicate>
std::vector<Handle> nodes_of(const Graph& graph, const Predicate& is_wanted) {
  std::vector<Handle> handles;
  for (const auto& node : graph.nodes) {
    if (is_wanted(*node)) handles.push_back(node->handle);
  }
  return handles;
}

Result change_edges(Handle graph, const Handle* from, const Handle* to, Size count, bool adds) {
  return entry([&] {
    graph_for(graph);
    for (Size index = 0; index < count; ++index) {
      const auto earlier = node_for(list_of(from, count)[index]), later = node_for(list_of(to, count)[index]);
      require(earlier->graph == graph && later->graph == graph && earlier != later);
      require(std::ranges::count(later->dependencies, earlier->handle) == (adds ? 0 : 1));
      if (std::erase(later->dependencies, earlier->handle) == 0)
        later->dependencies.push_back(earlier->handle);
    }
  });
}

/// Nodes are paired in the order of their making.
UpdateResult compare(const Graph& old, const Graph& changed) {
  if (old.nodes.size() != changed.nodes.size()) return {UpdateResult::topology_changed};
  std::map<Handle, Handle> pairs;
  for (Size index = 0; index < old.nodes.size(); ++index)
    pairs[old.nodes[index]->handle] = changed.nodes[index]->handle;
  for (Size index = 0; index < old.nodes.size(); ++index) {
    const Node &before = *old.nodes[index], &after = *changed.nodes[index];
    if (!std::ranges::equal(before.dependencies, after.dependencies, {},
                            [&](Handle node) { return pairs[node]; }))
      return {UpdateResult::topology_changed, after.handle};
    if (before.type() != after.type()) return {UpdateResult::type_changed, after.handle};
  }
  return {};
}

}  // namespace

extern "C" {

Result cuGraphCreate(Handle* graph, unsigned flags) {
  return answer(graph, [&] {
    require(flags == 0);
    return make_graph()->handle;
  });
}

Result cuGraphDestroy(Handle handle) {
  return entry([&] {
    const auto graph = graph_for(handle);
    require(!graph->is_child);
    retire(*graph);
  });
}

Result cuGraphClone(Handle* clone, Handle graph) {
  return answer(clone, [&] { return graph_for(graph)->clone()->handle; });
}

Result cuGraphNodeFindInClone(Handle* copy, Handle node, Handle clone) {
  return answer(copy, [&] { return graph_for(clone)->copy_of(node)->handle; });
}

Result cuGraphGetNodes(Handle graph, Handle* nodes, Size* count) {
  return entry(
      [&] { put_handles(nodes_of(*graph_for(graph), [](const Node&) { return true; }), nodes, count); });
}

Result cuGraphGetRootNodes(Handle graph, Handle* nodes, Size* count) {
  const auto is_root = [](const Node& node) { return node.dependencies.empty(); };
  return entry([&] { put_handles(nodes_of(*graph_for(graph), is_root), nodes, count); });
}

Result cuGraphGetEdges_v2(Handle handle, Handle* from, Handle* to, Uint64* edges, Size* count) {
  return entry([&] {
    const auto graph = graph_for(handle);
    std::vector<Handle> earlier, later;
    for (const auto& node : graph->nodes) {
      earlier.insert(earlier.end(), node->dependencies.begin(), node->dependencies.end());
      later.resize(earlier.size(), node->handle);
    }
    Size room = given(count);
    put_handles(earlier, from, &room);
    put_handles(later, to, count, edges);
  });
}

Result cuGraphGetEdges(Handle graph, Handle* from, Handle* to, Size* count) {
  return cuGraphGetEdges_v2(graph, from, to, nullptr, count);
}

Result cuGraphNodeGetDependencies_v2(Handle node, Handle* nodes, Uint64* edges, Size* count) {
  return entry([&] { put_handles(node_for(node)->dependencies, nodes, count, edges); });
}

Result cuGraphNodeGetDependencies(Handle node, Handle* nodes, Size* count) {
  return cuGraphNodeGetDependencies_v2(node, nodes, nullptr, count);
}

Result cuGraphNodeGetDependentNodes_v2(Handle node, Handle* nodes, Uint64* edges, Size* count) {
  const auto follows = [&](const Node& other) { return std::ranges::count(other.dependencies, node) != 0; };
  return entry(
      [&] { put_handles(nodes_of(*graph_for(node_for(node)->graph), follows), nodes, count, edges); });
}

Result cuGraphNodeGetDependentNodes(Handle node, Handle* nodes, Size* count) {
  return cuGraphNodeGetDependentNodes_v2(node, nodes, nullptr, count);
}

Result cuGraphAddDependencies(Handle graph, const Handle* from, const Handle* to, Size count) {
  return change_edges(graph, from, to, count, true);
}

Result cuGraphAddDependencies_v2(Handle graph, const Handle* from, const Handle* to, const Uint64* /*edges*/,
                                 Size count) {
  return change_edges(graph, from, to, count, true);
}

Result cuGraphRemoveDependencies(Handle graph, const Handle* from, const Handle* to, Size count) {
  return change_edges(graph, from, to, count, false);
}

Result cuGraphRemoveDependencies_v2(Handle graph, const Handle* from, const Handle* to,
                                    const Uint64* /*edges*/, Size count) {
  return change_edges(graph, from, to, count, false);
}

Result cuGraphDestroyNode(Handle handle) {
  return entry([&] {
    const auto node = node_for(handle);
    const auto graph = graph_for(node->graph);
    std::erase(graph->nodes, node);
    for (const auto& other : graph->nodes) std::erase(other->dependencies, handle);
    retire(*node);
  });
}

Result cuGraphDebugDotPrint(Handle handle, const char* path, unsigned /*flags*/) {
  return entry([&] {
    constexpr std::array kLabels{"",      "MEMCPY", "MEMSET", "HOST",  "GRAPH",
                                 "EMPTY", "WAIT",   "RECORD", "ALLOC", "FREE"};
    const auto graph = graph_for(handle);
    std::ofstream file(&given(path));
    file << "digraph {\n";
    for (const auto& node : graph->nodes) {
      const auto* launch = std::get_if<KernelWork>(node->work.get());
      file << fmt::format("\"{}\" [label=\"{}\"];\n", node->handle,
                          launch != nullptr ? launch->function->entry : kLabels.at(node->work->index()));
      for (Handle earlier : node->dependencies)
        file << fmt::format("\"{}\" -> \"{}\";\n", earlier, node->handle);
    }
    require((file << "}\n").flush().good(), Result::file_not_found);
  });
}

Result cuGraphInstantiateWithFlags(Handle* executable, Handle graph, Uint64 flags) {
  return answer(executable, [&] {
    constexpr Uint64 kDeviceLaunch = 4;
    if ((flags & kDeviceLaunch) != 0) unsupported("launching a graph from a kernel");
    const auto made = std::make_shared<Executable>();
    made->work = embed(*graph_for(graph));
    made->work.graph->in_order();
    made->flags = flags;
    return publish(made, healthy_context().get());
  });
}

Result cuGraphInstantiate_v2(Handle* executable, Handle graph, Handle* /*error_node*/, char* /*log*/,
                             Size /*room*/) {
  return cuGraphInstantiateWithFlags(executable, graph, 0);
}

Result cuGraphInstantiateWithParams(Handle* executable, Handle graph, Instantiation* parameters) {
  if (parameters == nullptr) return Result::invalid_value;
  const Result result = cuGraphInstantiateWithFlags(executable, graph, parameters->flags);
  parameters->error_node = nullptr;
  parameters->result = result == Result::success ? 0 : 1;
  return result;
}

Result cuGraphExecGetFlags(Handle executable, Uint64* flags) {
  return answer(flags, [&] { return executable_for(executable)->flags; });
}

Result cuGraphExecDestroy(Handle executable) {
  return entry([&] { retire(*executable_for(executable)); });
}

Result cuGraphExecUpdate_v2(Handle executable, Handle handle, UpdateResult* result) {
  return entry([&] {
    const auto old = executable_for(executable)->work.graph, changed = graph_for(handle);
    given(result) = compare(*old, *changed);
    require(result->kind == UpdateResult::success, Result::graph_exec_update_failure);
    const GraphWork copy = embed(*changed);
    for (Size index = 0; index < old->nodes.size(); ++index)
      old->nodes[index]->work = copy.graph->nodes[index]->work;
  });
}

Result cuGraphExecUpdate(Handle executable, Handle graph, Handle* error_node, int* kind) {
  UpdateResult result;
  const Result code = cuGraphExecUpdate_v2(executable, graph, &result);
  store(error_node, result.node);
  store(kind, result.kind);
  return code;
}

Result cuGraphUpload(Handle executable, Handle stream) {
  return entry([&] {
    stream_for(stream);
    executable_for(executable);
  });
}

Result cuGraphLaunch(Handle handle, Handle stream_handle) {
  return entry([&] {
    const auto stream = stream_for(stream_handle);
    const auto executable = executable_for(handle);
    if (stream->capture) return stream->enqueue(embed(*executable->work.graph));
    stream->enqueue(executable->work, executable->last_launch);
    executable->last_launch = stream->last;
  });
}

}  // extern "C"
}  // namespace warpsim::cuda
