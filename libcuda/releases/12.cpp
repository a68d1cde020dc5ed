// The entry points of libcudart.so.12 whose parameters differ in the other release.
#include "cudart/frame.hpp"

namespace warpsim::cuda {

const int kRuntimeRelease = 12;

extern "C" Result cudaGraphAddNode(Handle* node, Handle graph, const Handle* after, Size count,
                                   AnyNode* described) {
  return add_any_node(node, graph, after, count, described);
}
extern "C" Result cudaGraphAddNode_v2(Handle* node, Handle graph, const Handle* after,
                                      const Uint64* /*edges*/, Size count, AnyNode* described) {
  return add_any_node(node, graph, after, count, described);
}

SAME(cudaGraphAddDependencies, cuGraphAddDependencies, 4)
SAME(cudaGraphAddDependencies_v2, cuGraphAddDependencies_v2, 5)
SAME(cudaGraphGetEdges, cuGraphGetEdges, 4)
SAME(cudaGraphGetEdges_v2, cuGraphGetEdges_v2, 5)
SAME(cudaGraphNodeGetDependencies, cuGraphNodeGetDependencies, 3)
SAME(cudaGraphNodeGetDependencies_v2, cuGraphNodeGetDependencies_v2, 4)
SAME(cudaGraphNodeGetDependentNodes, cuGraphNodeGetDependentNodes, 3)
SAME(cudaGraphNodeGetDependentNodes_v2, cuGraphNodeGetDependentNodes_v2, 4)
SAME(cudaGraphRemoveDependencies, cuGraphRemoveDependencies, 4)
SAME(cudaGraphRemoveDependencies_v2, cuGraphRemoveDependencies_v2, 5)
SAME(cudaMemAdvise, cuMemAdvise, 4)
SAME(cudaMemAdvise_v2, cuMemAdvise_v2, 4)
SAME_WITH_STREAM(cudaMemPrefetchAsync, cuMemPrefetchAsync, 4)
SAME_WITH_STREAM(cudaMemPrefetchAsync_v2, cuMemPrefetchAsync_v2, 5)
SAME_WITH_STREAM(cudaStreamUpdateCaptureDependencies, cuStreamUpdateCaptureDependencies, 4)
SAME_WITH_STREAM(cudaStreamUpdateCaptureDependencies_v2, cuStreamUpdateCaptureDependencies_v2, 5)
SAME_WITH_STREAM(cudaStreamGetCaptureInfo, cuStreamGetCaptureInfo, 3)
SAME_WITH_STREAM(cudaStreamGetCaptureInfo_v2, cuStreamGetCaptureInfo_v2, 6)
SAME_WITH_STREAM(cudaStreamGetCaptureInfo_v3, cuStreamGetCaptureInfo_v3, 7)

}  // namespace warpsim::cuda
