// Launches, their limits and faults, and the order that streams give them.

struct Mixed {
  int* to;
  short step;
};

__global__ void reverse(char first, Mixed mixed) {
  extern __shared__ int staged[];
  __shared__ int own;
  own = first;
  staged[threadIdx.x] = threadIdx.x * mixed.step;
  __syncthreads();
  mixed.to[threadIdx.x] = own + staged[blockDim.x - 1 - threadIdx.x];
}

__global__ void __launch_bounds__(64) bounded() {}
__global__ void insist(int value) { assert(value == 1); }
__global__ void stop() { __trap(); }

void launches() {
  int* out = zeros<int>();
  reverse<<<1, 32, 128>>>(7, {out, 2});
  EQUAL(fetch(out), 69);
  const auto launch = [&](dim3 grid, dim3 block, size_t bytes) {
    reverse<<<grid, block, bytes>>>(0, {out, 0});
    return cudaPeekAtLastError();
  };
  const cudaError_t impossible = CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;
  FAILS(launch(0, 32, 128), impossible);
  FAILS(launch(1, 2048, 128), impossible);
  FAILS(launch(1, 32, 64 << 10), cudaErrorInvalidValue);
  FAILS(cudaFuncSetAttribute(reverse, cudaFuncAttributeMaxDynamicSharedMemorySize, 227 << 10), cudaErrorInvalidValue);
  OK(cudaFuncSetAttribute(reverse, cudaFuncAttributeMaxDynamicSharedMemorySize, 100 << 10));
  OK(launch(1, 32, 100 << 10));
  FAILS(cudaLaunchKernel(bounded, 1, 128, nullptr), cudaErrorInvalidValue);
  FAILS(cudaLaunchCooperativeKernel(bounded, 100'000, 32, nullptr), cudaErrorCooperativeLaunchTooLarge);

  cudaFuncAttributes attributes;
  OK(cudaFuncGetAttributes(&attributes, bounded));
  EQUAL(attributes.maxThreadsPerBlock, 64);
  EQUAL(attributes.ptxVersion, 90);
  int blocks = 0;
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, reverse, 256, 0));
  EQUAL(blocks, 8);
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, reverse, 256, 60 << 10));
  EQUAL(blocks, 3);
}

void streams() {
  int *a = zeros<int>(), *seen;
  OK(cudaMallocHost(&seen, 4));
  cudaStream_t blocking, apart;
  cudaEvent_t start, end, untimed;
  OK(cudaStreamCreate(&blocking));
  OK(cudaStreamCreateWithPriority(&apart, cudaStreamNonBlocking, -99));
  int priority = 0;
  OK(cudaStreamGetPriority(apart, &priority));
  EQUAL(priority, -5);
  OK(cudaEventCreate(&start));
  OK(cudaEventCreate(&end));
  OK(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
  add<<<1, 1>>>(a, 0);
  OK(cudaDeviceSynchronize());

  // A host function holds one stream up. The legacy stream waits for that, and one that doesn't block runs.
  static std::atomic<bool> is_open;
  OK(cudaEventRecord(start, blocking));
  OK(cudaLaunchHostFunc(blocking, [](void*) { while (!is_open) continue; }, nullptr));
  add<<<1, 1, 0, blocking>>>(a, 1);
  add<<<1, 1, 0, cudaStreamLegacy>>>(a, 10);
  OK(cudaEventRecord(end, cudaStreamLegacy));
  OK(cudaMemcpyAsync(seen, a, 4, cudaMemcpyDeviceToHost, apart));
  OK(cudaStreamSynchronize(apart));
  EQUAL(*seen, 0);
  float ms = 0;
  EQUAL(cudaStreamQuery(blocking), cudaErrorNotReady);
  EQUAL(cudaEventElapsedTime(&ms, start, end), cudaErrorNotReady);
  OK(cudaStreamWaitEvent(apart, end));
  OK(cudaMemcpyAsync(seen, a, 4, cudaMemcpyDeviceToHost, apart));
  OK(cudaEventRecord(untimed, apart));
  OK(cudaStreamDestroy(apart));
  is_open = true;
  while (cudaEventQuery(untimed) == cudaErrorNotReady) continue;
  EQUAL(*seen, 11);
  OK(cudaEventElapsedTime(&ms, start, end));
  EQUAL(ms > 0, true);
  OK(cudaGetLastError());
  FAILS(cudaEventElapsedTime(&ms, start, untimed), cudaErrorInvalidResourceHandle);

  // The host may watch its memory instead of asking.
  add<<<1, 1, 0, blocking>>>(seen, 1);
  while (*static_cast<volatile int*>(seen) != 12) continue;
  OK(cudaStreamDestroy(blocking));
}

/// A card can't be used again by the same process, so each of these is run alone.
void sticks(cudaError_t code) {
  void* memory = nullptr;
  FAILS(cudaDeviceSynchronize(), code);
  FAILS(cudaMalloc(&memory, 4), code);
}

void stray() {
  add<<<1, 1>>>(static_cast<int*>(nullptr), 1);
  sticks(cudaErrorIllegalAddress);
}

void trap() {
  stop<<<1, 1>>>();
  sticks(cudaErrorLaunchFailure);
}

void assertion() {
  insist<<<1, 1>>>(2);
  sticks(cudaErrorAssert);
}
