// Entry points that say what a graph's nodes hold, and the attributes of its kernels.
#include "cuda/core/graph.hpp"
#include "cuda/core/stream.hpp"

namespace warpsim::cuda {
namespace {

template <typename Kind>
const Kind& work_in(Handle node) {
  return given(std::get_if<Kind>(node_for(node)->work.get()));
}

void replace_kernel(Handle node, KernelWork work) {
  work.check();
  node_for(node)->work = std::make_shared<const Work>(std::move(work));
}

}  // namespace

extern "C" {

Result cuGraphNodeGetType(Handle node, NodeType* type) {
  return answer(type, [&] { return node_for(node)->type(); });
}

Result cuGraphKernelNodeGetParams(Handle node, KernelNode* value) {
  return answer(value, [&] {
    const auto& work = work_in<KernelWork>(node);
    std::vector<void*>& pointers = node_for(node)->argument_pointers;
    pointers.clear();
    for (const auto& argument : work.arguments) pointers.push_back(const_cast<std::byte*>(argument.data()));
    return KernelNode{work.function->handle, work.shape, pointers.data()};
  });
}

Result cuGraphKernelNodeGetParams_v2(Handle node, KernelNode2* value) {
  store(value, KernelNode2());
  return cuGraphKernelNodeGetParams(node, value != nullptr ? &value->node : nullptr);
}

Result cuGraphMemcpyNodeGetParams(Handle node, Copy3d* value) {
  return answer(value, [&] { return work_in<CopyWork>(node).copy; });
}

Result cuGraphMemsetNodeGetParams(Handle node, Memset* value) {
  return answer(value, [&] { return work_in<FillWork>(node).memset; });
}

Result cuGraphHostNodeGetParams(Handle node, HostNode* value) {
  return answer(value, [&] { return work_in<HostWork>(node).call; });
}

Result cuGraphChildGraphNodeGetGraph(Handle node, Handle* value) {
  return answer(value, [&] { return work_in<GraphWork>(node).graph->handle; });
}

Result cuGraphEventRecordNodeGetEvent(Handle node, Handle* value) {
  return answer(value, [&] { return work_in<RecordWork>(node).event->handle; });
}

Result cuGraphEventWaitNodeGetEvent(Handle node, Handle* value) {
  return answer(value, [&] { return work_in<WaitWork>(node).event->handle; });
}

Result cuGraphMemFreeNodeGetParams(Handle node, Pointer* value) {
  return answer(value, [&] { return work_in<FreeWork>(node).block->address(); });
}

Result cuGraphMemAllocNodeGetParams(Handle node, AllocationNode* value) {
  return answer(value, [&] {
    const Block& block = *work_in<AllocateWork>(node).block;
    return AllocationNode{.pool = {.location = {Location::device, block.ordinal}},
                          .size = block.size(),
                          .address = block.address()};
  });
}

Result cuGraphKernelNodeGetAttribute(Handle node, int id, LaunchAttribute::Value* value) {
  return answer(value, [&] {
    const auto& attributes = work_in<KernelWork>(node).attributes;
    return attributes.contains(id) ? attributes.at(id) : LaunchAttribute::Value();
  });
}

Result cuGraphKernelNodeSetAttribute(Handle node, int id, const LaunchAttribute::Value* value) {
  return entry([&] {
    KernelWork work = work_in<KernelWork>(node);
    work.set_attribute(id, given(value));
    replace_kernel(node, std::move(work));
  });
}

Result cuGraphKernelNodeCopyAttributes(Handle to, Handle from) {
  return entry([&] {
    KernelWork work = work_in<KernelWork>(to);
    work.attributes = work_in<KernelWork>(from).attributes;
    replace_kernel(to, std::move(work));
  });
}

}  // extern "C"
}  // namespace warpsim::cuda
