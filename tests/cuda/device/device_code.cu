// What nvcc makes of ordinary C++. It prints its results, which device_code.txt has from an H200.
#include <alloca.h>
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include <cassert>
#include <cstdio>
#include <cuda/atomic>

namespace cg = cooperative_groups;

constexpr int kItems = 1024;
__device__ unsigned out[kItems];
__device__ int id() { return (blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x; }

struct Shape {
  __device__ virtual ~Shape() {}
  __device__ virtual int area(int scale) const = 0;
};
struct Square : Shape {
  int side;
  __device__ explicit Square(int size) : side(size) {}
  __device__ int area(int scale) const override { return side * side * scale; }
};
struct Pair : Shape {
  Shape *first, *second;
  __device__ Pair(Shape* a, Shape* b) : first(a), second(b) {}
  __device__ ~Pair() override { delete first, delete second; }
  __device__ int area(int scale) const override { return first->area(scale + 1) - second->area(scale); }
};
__device__ Shape* grow(int n) {
  return n < 2 ? static_cast<Shape*>(new Square(n + id())) : new Pair(grow(n - 1), grow(n - 2));
}
__global__ void virtual_calls() {
  Shape* shape = grow(id() % 6);
  out[id()] = shape->area(3);
  delete shape;
}

struct Big {
  int words[9];
  char tail;
};
__device__ Big twice(Big big, int at) { return big.words[at] *= 2, big; }
__device__ Big negated(Big big, int at) { return big.words[at] = -big.words[at], ++big.tail, big; }
__constant__ Big (*changes[2])(Big, int) = {twice, negated};
__device__ int table[4] = {5, 6, 7, 8};
__device__ int* middle = &table[2];
__constant__ const char* names[2] = {"left", "right"};
__device__ __noinline__ int pick(const int* words, int at) { return words[at]; }
__global__ void pointers(Big big, const __grid_constant__ Big fixed) {
  const Big changed = changes[id() % 2](big, id() % 9);
  out[id()] = changed.words[id() % 3] + changed.tail + pick(fixed.words, id() % 7) * *middle +
              names[id() % 2][3] +
              1000 * __isConstant(id() % 2 != 0 ? static_cast<const void*>(names) : table);
}

__device__ __noinline__ int stacked(int n) {
  int* own = static_cast<int*>(alloca(n * sizeof(int)));
  for (int i = 0; i < n; ++i) own[i] = i * n;
  return (n > 1 ? stacked(n - 1) : 0) + pick(own, n / 2);
}
__global__ void allocas() { out[id()] = stacked(id() % 5 + 1); }

__global__ void tiles() {
  const auto block = cg::this_thread_block();
  const auto wide = cg::tiled_partition<64>(block);
  unsigned sum =
      cg::reduce(wide, id(), cg::plus<int>()) + cg::inclusive_scan(cg::tiled_partition<8>(block), id());
  if (id() % 3 != 0) {
    const auto active = cg::coalesced_threads();
    sum += active.shfl_down(id(), 2) * (active.thread_rank() + 2 < active.size()) +
           cg::exclusive_scan(active, 1);
    cg::invoke_one(cg::labeled_partition(active, id() % 5), [&] { sum += 0; });
  }
  out[id()] = sum + __syncthreads_count(id() % 7 == 0) + __vsadu4(id() * 0x1234567, 0x80402010) +
              __vimax3_s16x2(id(), -id(), 9);
}

__global__ void __cluster_dims__(2, 2, 1) clusters() {
  extern __shared__ unsigned bins[];
  const auto cluster = cg::this_cluster();
  bins[threadIdx.x] = 0;
  cluster.sync();
  atomicAdd(cluster.map_shared_rank(bins, id() % 4) + id() * 7 % 64, id());
  cluster.sync();
  const unsigned* next = cluster.map_shared_rank(bins, (cluster.block_rank() + 1) % 4);
  out[id()] = next[threadIdx.x] + cluster.query_shared_rank(next) * 3 + cluster.block_index().y * 50 +
              cg::this_grid().cluster_rank();
  cluster.sync();
}

__global__ void whole_grid() {
  unsigned value = id();
  for (int round = 0; round < 3; ++round) {
    out[id()] = value;
    cg::this_grid().sync();
    value += out[(id() + 333) % kItems];
    cg::this_grid().sync();
  }
  out[id()] = value;
}

struct alignas(16) Wide {
  unsigned long long low, high;
};
__device__ Wide wide;
__device__ cuda::atomic<int, cuda::thread_scope_device> arrived;
__global__ void scoped_atomics() {
  if (threadIdx.x >= 4) return;
  for (Wide seen{}, old;; seen = old) {
    old = atomicCAS(&wide, seen, Wide{seen.low + 1, seen.high + id()});
    if (old.low == seen.low) break;
  }
  if (arrived.fetch_add(1, cuda::memory_order_acq_rel) == 4 * gridDim.x - 1) out[0] = wide.low + wide.high;
}

__global__ void prints(int n) {
  const int count = printf("%*d|%-6.2f|%s|%lld|%c|%p|%%|%hx\n", n, 42, 2.5, names[1], 1LL << 40, 'x',
                           static_cast<void*>(nullptr), 0x12345);
  printf("%d\n", count);
  assert(n == 0);
}

template <typename Launch>
void report(const char* name, Launch launch) {
  static unsigned got[kItems];
  cudaMemcpyToSymbol(out, got, sizeof got);
  launch();
  unsigned results[kItems], digest = 0;
  const cudaError_t status = cudaMemcpyFromSymbol(results, out, sizeof results);
  if (status != cudaSuccess) return static_cast<void>(printf("%s: %s\n", name, cudaGetErrorName(status)));
  for (const unsigned word : results) digest = digest * 31 + word;
  printf("%s: %u %u %u %08x\n", name, results[0], results[5], results[77], digest);
}

int main() {
  const Big big{{1, 2, 3, 4, 5, 6, 7, 8, 9}, 10};
  report("virtual calls", [] { virtual_calls<<<2, 64>>>(); });
  report("pointers", [&] { pointers<<<2, 64>>>(big, big); });
  report("alloca", [] { allocas<<<2, 64>>>(); });
  report("tiles", [] { tiles<<<2, 128>>>(); });
  report("clusters", [] { clusters<<<dim3(4, 4), 64, 256>>>(); });
  report("whole grid", [] { cudaLaunchCooperativeKernel(whole_grid, 16, 64, nullptr); });
  report("scoped atomics", [] { scoped_atomics<<<8, 64>>>(); });
  report("printf and assert", [] { prints<<<1, 1>>>(5); });
}
