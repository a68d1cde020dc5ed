// The entry points of libcudart.so.13 whose parameters differ in the other release.
#include "cudart/frame.hpp"

namespace warpsim::cuda {

const int kRuntimeRelease = 13;

extern "C" Result cudaGraphAddNode(Handle* node, Handle graph, const Handle* after, const Uint64* /*edges*/,
                                   Size count, AnyNode* described) {
  return add_any_node(node, graph, after, count, described);
}

SAME(cudaGraphAddDependencies, cuGraphAddDependencies_v2, 5)
SAME(cudaGraphGetEdges, cuGraphGetEdges_v2, 5)
SAME(cudaGraphNodeGetDependencies, cuGraphNodeGetDependencies_v2, 4)
SAME(cudaGraphNodeGetDependentNodes, cuGraphNodeGetDependentNodes_v2, 4)
SAME(cudaGraphRemoveDependencies, cuGraphRemoveDependencies_v2, 5)
SAME(cudaMemAdvise, cuMemAdvise_v2, 4)
SAME_WITH_STREAM(cudaMemPrefetchAsync, cuMemPrefetchAsync_v2, 5)
SAME_WITH_STREAM(cudaStreamUpdateCaptureDependencies, cuStreamUpdateCaptureDependencies_v2, 5)
SAME_WITH_STREAM(cudaStreamGetCaptureInfo, cuStreamGetCaptureInfo_v3, 7)

}  // namespace warpsim::cuda
