// Graphs, by capture and by hand.

__global__ void twice(int* value) { *value *= 2; }

void capture() {
  int *a = zeros<int>(), *scratch;
  cudaStream_t origin, side;
  cudaEvent_t fork, join;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  for (cudaStream_t* each : {&origin, &side}) OK(cudaStreamCreate(each));
  for (cudaEvent_t* each : {&fork, &join}) OK(cudaEventCreate(each));
  const auto begin_both = [&] {
    OK(cudaStreamBeginCapture(origin, cudaStreamCaptureModeRelaxed));
    add<<<1, 1, 0, origin>>>(a, 1);
    OK(cudaEventRecord(fork, origin));
    OK(cudaStreamWaitEvent(side, fork));
    twice<<<1, 1, 0, side>>>(a);
  };
  begin_both();
  OK(cudaEventRecord(join, side));
  OK(cudaMallocAsync(&scratch, 4, origin));
  OK(cudaStreamWaitEvent(origin, join));
  OK(cudaMemcpyAsync(scratch, a, 4, cudaMemcpyDefault, origin));
  OK(cudaMemcpyAsync(a + 1, scratch, 4, cudaMemcpyDefault, origin));
  OK(cudaFreeAsync(scratch, origin));
  OK(cudaStreamEndCapture(origin, &graph));
  size_t nodes = 0;
  OK(cudaGraphGetNodes(graph, nullptr, &nodes));
  EQUAL(nodes, 6);
  EQUAL(fetch(a), 0);
  OK(cudaGraphInstantiate(&executable, graph));
  OK(cudaGraphDestroy(graph));
  for (cudaStream_t each : {origin, side, origin}) OK(cudaGraphLaunch(executable, each));
  OK(cudaGraphExecDestroy(executable));
  OK(cudaStreamSynchronize(origin));
  EQUAL(fetch(a + 1), 14);

  begin_both();
  FAILS(cudaStreamEndCapture(origin, &graph), cudaErrorStreamCaptureUnjoined);
  OK(cudaStreamBeginCapture(origin, cudaStreamCaptureModeRelaxed));
  FAILS(cudaStreamSynchronize(origin), cudaErrorStreamCaptureUnsupported);
  FAILS(cudaMemsetAsync(a, 0, 4, origin), cudaErrorStreamCaptureInvalidated);
  FAILS(cudaStreamEndCapture(origin, &graph), cudaErrorStreamCaptureInvalidated);
  OK(cudaStreamBeginCapture(origin, cudaStreamCaptureModeRelaxed));
  FAILS(cudaMemsetAsync(a, 0, 4, cudaStreamLegacy), cudaErrorStreamCaptureImplicit);
  FAILS(cudaStreamEndCapture(origin, &graph), cudaErrorStreamCaptureInvalidated);
  FAILS(cudaStreamBeginCapture(cudaStreamLegacy, cudaStreamCaptureModeRelaxed), cudaErrorStreamCaptureUnsupported);
}

void graphs() {
  int *a = zeros<int>(), *result, step = 3;
  static int last;
  OK(cudaMallocHost(&result, 4));
  cudaGraph_t graph, child, clone;
  cudaGraphNode_t set, sum, inner, copy, host, same;
  OK(cudaGraphCreate(&graph, 0));
  OK(cudaGraphCreate(&child, 0));
  void* arguments[] = {&a, &step};
  const cudaMemsetParams four{.dst = a, .value = 4, .elementSize = 4, .width = 1, .height = 1};
  cudaKernelNodeParams adding{(void*)add<int>, 1, 1, 0, arguments}, doubling{(void*)twice, 1, 1, 0, arguments};
  const cudaHostNodeParams noting{[](void* place) { last = *static_cast<int*>(place); }, result};
  OK(cudaGraphAddKernelNode(&inner, child, nullptr, 0, &doubling));
  OK(cudaGraphAddMemsetNode(&set, graph, nullptr, 0, &four));
  OK(cudaGraphAddKernelNode(&sum, graph, &set, 1, &adding));
  OK(cudaGraphAddChildGraphNode(&inner, graph, &sum, 1, child));
  OK(cudaGraphAddMemcpyNode1D(&copy, graph, &inner, 1, result, a, 4, cudaMemcpyDeviceToHost));
  OK(cudaGraphAddHostNode(&host, graph, &copy, 1, &noting));
  cudaGraphExec_t executable;
  OK(cudaGraphInstantiate(&executable, graph));
  const auto run = [&] {
    OK(cudaGraphLaunch(executable, 0));
    OK(cudaStreamSynchronize(0));
    return last;
  };
  step = 5;
  EQUAL(run(), 14);
  OK(cudaGraphExecKernelNodeSetParams(executable, sum, &adding));
  EQUAL(run(), 18);

  OK(cudaGraphClone(&clone, graph));
  OK(cudaGraphNodeFindInClone(&same, sum, clone));
  cudaKernelNodeParams read;
  OK(cudaGraphKernelNodeGetParams(same, &read));
  EQUAL(read.func, adding.func);
  EQUAL(*static_cast<int*>(read.kernelParams[1]), 3);
  cudaGraphExecUpdateResultInfo outcome;
  OK(cudaGraphExecUpdate(executable, clone, &outcome));
  EQUAL(run(), 14);
  OK(cudaGraphNodeSetEnabled(executable, sum, 0));
  EQUAL(run(), 8);
  OK(cudaGraphDestroyNode(same));
  FAILS(cudaGraphExecUpdate(executable, clone, &outcome), cudaErrorGraphExecUpdateFailure);
  EQUAL(outcome.result, cudaGraphExecUpdateErrorTopologyChanged);
}
