// Entry points for the nodes of graphs that the runtime describes otherwise than the driver: kernels and
// copies.
#include <algorithm>

#include "cudart/frame.hpp"

namespace warpsim::cuda {
namespace {

AnyNode kernel_node(const KernelNode* value) {
  AnyNode node{.type = NodeType::kernel, .kernel = {given(value)}};
  node.kernel.node.function = kernel_for(value->function);
  return node;
}

AnyNode copy_node(const Copy3d& copy) { return {.type = NodeType::copy, .memcpy = {{}, copy}}; }

AnyNode driver_node(const AnyNode* node) {
  if (given(node).type == NodeType::kernel) return kernel_node(&node->kernel.node);
  if (node->type != NodeType::copy) return *node;
  return copy_node(driver_copy(*reinterpret_cast<const RuntimeCopy*>(&node->memcpy.copy)));
}

template <typename Describe>
Result add_as(Handle* node, Handle graph, const Handle* after, Size count, const Describe& describe) {
  return call([&] {
    AnyNode described = describe();
    check(cuGraphAddNode(node, graph, after, count, &described));
  });
}

/// With no executable graph, it changes the node itself.
template <typename Describe>
Result set_as(const Handle* executable, Handle node, const Describe& describe) {
  return call([&] {
    const AnyNode described = describe();
    check(executable != nullptr ? cuGraphExecNodeSetParams(*executable, node, &described)
                                : cuGraphNodeSetParams(node, &described));
  });
}

}  // namespace

Result add_any_node(Handle* node, Handle graph, const Handle* after, Size count, AnyNode* described) {
  if (described != nullptr && described->type == NodeType::allocate)
    return call([&] { check(cuGraphAddNode(node, graph, after, count, described)); });
  return add_as(node, graph, after, count, [&] { return driver_node(described); });
}

extern "C" {

Result cudaGraphNodeSetParams(Handle node, const AnyNode* value) {
  return set_as(nullptr, node, [&] { return driver_node(value); });
}
Result cudaGraphExecNodeSetParams(Handle executable, Handle node, const AnyNode* value) {
  return set_as(&executable, node, [&] { return driver_node(value); });
}

Result cudaGraphAddKernelNode(Handle* node, Handle graph, const Handle* after, Size count,
                              const KernelNode* value) {
  return add_as(node, graph, after, count, [&] { return kernel_node(value); });
}
Result cudaGraphKernelNodeSetParams(Handle node, const KernelNode* value) {
  return set_as(nullptr, node, [&] { return kernel_node(value); });
}
Result cudaGraphExecKernelNodeSetParams(Handle executable, Handle node, const KernelNode* value) {
  return set_as(&executable, node, [&] { return kernel_node(value); });
}

Result cudaGraphAddMemcpyNode(Handle* node, Handle graph, const Handle* after, Size count,
                              const RuntimeCopy* value) {
  return add_as(node, graph, after, count, [&] { return copy_node(driver_copy(given(value))); });
}
Result cudaGraphMemcpyNodeSetParams(Handle node, const RuntimeCopy* value) {
  return set_as(nullptr, node, [&] { return copy_node(driver_copy(given(value))); });
}
Result cudaGraphExecMemcpyNodeSetParams(Handle executable, Handle node, const RuntimeCopy* value) {
  return set_as(&executable, node, [&] { return copy_node(driver_copy(given(value))); });
}

Result cudaGraphAddMemcpyNode1D(Handle* node, Handle graph, const Handle* after, Size count, Pointer to,
                                Pointer from, Size size, Direction direction) {
  return add_as(node, graph, after, count, [&] { return copy_node(linear_copy(to, from, size, direction)); });
}
Result cudaGraphMemcpyNodeSetParams1D(Handle node, Pointer to, Pointer from, Size size, Direction direction) {
  return set_as(nullptr, node, [&] { return copy_node(linear_copy(to, from, size, direction)); });
}
Result cudaGraphExecMemcpyNodeSetParams1D(Handle executable, Handle node, Pointer to, Pointer from, Size size,
                                          Direction direction) {
  return set_as(&executable, node, [&] { return copy_node(linear_copy(to, from, size, direction)); });
}

Result cudaGraphAddMemcpyNodeToSymbol(Handle* node, Handle graph, const Handle* after, Size count,
                                      const void* to, Pointer from, Size size, Size offset,
                                      Direction direction) {
  return add_as(node, graph, after, count,
                [&] { return copy_node(copy_to_symbol(to, from, size, offset, direction)); });
}
Result cudaGraphMemcpyNodeSetParamsToSymbol(Handle node, const void* to, Pointer from, Size size, Size offset,
                                            Direction direction) {
  return set_as(nullptr, node, [&] { return copy_node(copy_to_symbol(to, from, size, offset, direction)); });
}
Result cudaGraphExecMemcpyNodeSetParamsToSymbol(Handle executable, Handle node, const void* to, Pointer from,
                                                Size size, Size offset, Direction direction) {
  return set_as(&executable, node,
                [&] { return copy_node(copy_to_symbol(to, from, size, offset, direction)); });
}

Result cudaGraphAddMemcpyNodeFromSymbol(Handle* node, Handle graph, const Handle* after, Size count,
                                        Pointer to, const void* from, Size size, Size offset,
                                        Direction direction) {
  return add_as(node, graph, after, count,
                [&] { return copy_node(copy_from_symbol(to, from, size, offset, direction)); });
}
Result cudaGraphMemcpyNodeSetParamsFromSymbol(Handle node, Pointer to, const void* from, Size size,
                                              Size offset, Direction direction) {
  return set_as(nullptr, node,
                [&] { return copy_node(copy_from_symbol(to, from, size, offset, direction)); });
}
Result cudaGraphExecMemcpyNodeSetParamsFromSymbol(Handle executable, Handle node, Pointer to,
                                                  const void* from, Size size, Size offset,
                                                  Direction direction) {
  return set_as(&executable, node,
                [&] { return copy_node(copy_from_symbol(to, from, size, offset, direction)); });
}

Result cudaGraphAddMemsetNode(Handle* node, Handle graph, const Handle* after, Size count,
                              const Memset* value) {
  return add_as(node, graph, after, count,
                [&] { return AnyNode{.type = NodeType::memset, .memset = given(value)}; });
}
Result cudaGraphMemsetNodeSetParams(Handle node, const Memset* value) {
  return set_as(nullptr, node, [&] { return AnyNode{.type = NodeType::memset, .memset = given(value)}; });
}
Result cudaGraphExecMemsetNodeSetParams(Handle executable, Handle node, const Memset* value) {
  return set_as(&executable, node, [&] { return AnyNode{.type = NodeType::memset, .memset = given(value)}; });
}

Result cudaGraphKernelNodeGetParams(Handle node, KernelNode* value) {
  return call([&] {
    check(cuGraphKernelNodeGetParams(node, value));
    value->function = host_function_of(value->function);
  });
}

Result cudaGraphMemcpyNodeGetParams(Handle node, RuntimeCopy* value) {
  return call([&] {
    Copy3d copy;
    check(cuGraphMemcpyNodeGetParams(node, &copy));
    const auto end_of = [](const CopyEnd& end) {
      const Pointer address = end.type == MemoryType::host ? end.host : end.device;
      return RuntimeCopyEnd{end.array,
                            {end.x / element_size_of(end.array), end.y, end.z},
                            {address, end.pitch, end.pitch, end.height}};
    };
    const Size element = std::max(element_size_of(copy.from.array), element_size_of(copy.to.array));
    given(value) = {end_of(copy.from), end_of(copy.to), {copy.width / element, copy.height, copy.depth}};
  });
}

}  // extern "C"
}  // namespace warpsim::cuda
