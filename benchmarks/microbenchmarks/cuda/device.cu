// Measures what only CUDA has: matches and reductions in a warp, clusters, grid barriers, sleeps and the
// heap. Prints a name, a number and a unit on each line, as warpsim-microbench does. Arguments select by
// prefix.
#include <cooperative_groups.h>

#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

namespace cg = cooperative_groups;

namespace {

constexpr unsigned kAll = ~0U;
__device__ unsigned results[2], global_words[1 << 16];
__shared__ unsigned long long cells[1024];
__shared__ float reals[1024];
std::vector<std::string> wanted;

// Each Step gets its last result, and a number that the compiler can't know.
template <typename Step>
__global__ void repeat(Step step, int steps, unsigned given) {
  for (unsigned i = threadIdx.x; i < 1024; i += blockDim.x) reals[i] = cells[i] = 0;
  unsigned value = 0;
  long long times[3];
  cg::this_cluster().sync();
  for (int round = 0; round < 3; ++round) {
    __syncthreads();
    const long long start = clock64();
#pragma unroll 1
    for (int i = 0; i < (round == 2 ? 2 : 1) * steps; ++i) value = step(value, given);
    __syncthreads();
    times[round] = clock64() - start;
  }
  cg::this_cluster().sync();
  if (value == 0x12345) results[1] = value;
  if (threadIdx.x == 0 && blockIdx.x == 0) results[0] = times[2] - times[1];
}

struct Shape {
  unsigned warps = 1, groups = 1, cluster = 1;
  bool is_cooperative = false;
  int steps = 16;
};

bool is_wanted(const std::string& name) {
  const auto selects = [&](const std::string& prefix) { return name.rfind(prefix, 0) == 0; };
  return wanted.empty() || std::any_of(wanted.begin(), wanted.end(), selects);
}

template <typename Step>
void measure(std::string name, Shape shape, unsigned given, Step step) {
  name += ".warps_" + std::to_string(shape.warps);
  if (shape.groups > 1) name += ".groups_" + std::to_string(shape.groups);
  if (!is_wanted(name)) return;
  cudaLaunchAttribute attribute{cudaLaunchAttributeClusterDimension};
  attribute.val.clusterDim = {shape.cluster, 1, 1};
  if (shape.is_cooperative) attribute = {cudaLaunchAttributeCooperative}, attribute.val.cooperative = 1;
  const bool is_plain = shape.cluster == 1 && !shape.is_cooperative;
  const cudaLaunchConfig_t config{shape.groups, shape.warps * 32, 0, nullptr, &attribute, is_plain ? 0U : 1U};
  int cycles = 0;
  cudaLaunchKernelEx(&config, repeat<Step>, step, shape.steps, given);
  const cudaError_t status = cudaMemcpyFromSymbol(&cycles, results, sizeof cycles);
  if (status != cudaSuccess) std::fprintf(stderr, "%s: %s\n", name.c_str(), cudaGetErrorString(status));
  std::printf("%s %.1f cycles\n", name.c_str(), static_cast<double>(cycles) / shape.steps);
}

#define STEP [] __device__([[maybe_unused]] unsigned value, [[maybe_unused]] unsigned given) -> unsigned

__device__ unsigned lane() { return threadIdx.x % 32; }
__device__ unsigned team_of(unsigned size) { return kAll >> (32 - size) << (lane() & -size); }
__device__ unsigned* words() { return reinterpret_cast<unsigned*>(cells); }
__device__ unsigned* neighbours() {
  return cg::this_cluster().map_shared_rank(words(), cg::this_cluster().block_rank() ^ 1);
}

void within_a_core(unsigned warps) {
  const Shape shape{warps};
  measure("loop", shape, 1, STEP { return value * given + 1; });
  for (const unsigned size : {32, 16, 8, 4, 2, 1}) {
    const std::string teams = std::to_string(32 / size);
    measure(
        "match.values_" + teams, shape, size,
        STEP { return __match_any_sync(kAll, (value == 5) + (lane() & -given)); });
    measure(
        "reduce.teams_" + teams, shape, size,
        STEP { return __reduce_add_sync(team_of(given), value + lane()); });
    if (size != 32 && size != 8 && size != 1) continue;
    measure(
        "shuffle.teams_" + teams, shape, size,
        STEP { return __shfl_sync(team_of(given), value + lane(), lane()); });
    measure(
        "ballot.teams_" + teams, shape, size, STEP { return __ballot_sync(team_of(given), value > lane()); });
    measure(
        "shared_add.u32.addresses_" + teams, shape, size,
        STEP { return atomicAdd(words() + (threadIdx.x & -given), value + lane()); });
    measure(
        "shared_add.f32.addresses_" + teams, shape, size,
        STEP { return atomicAdd(&reals[threadIdx.x & -given], 1.5F + lane() + (value == 3)); });
    measure(
        "shared_add.u64.addresses_" + teams, shape, size,
        STEP { return atomicAdd(cells + (threadIdx.x & -given), value + lane() + 1); });
  }
  measure(
      "match.all", shape, 0, STEP {
        int same;
        return __match_all_sync(kAll, value + lane(), &same);
      });
  measure("reduce.whole", shape, 0, STEP { return __reduce_add_sync(kAll, value + lane()); });
  measure(
      "barrier.plain", shape, 0, STEP {
        __syncthreads();
        return value;
      });
  measure("barrier.vote", shape, 0, STEP { return __syncthreads_or(value > lane()); });
}

/// All of a group's warps add to the same few floats.
void shared_sums(Shape shape) {
  for (const unsigned sums : {1, 4, 32, 256, 1024}) {
    measure(
        "shared_sum.random_of_" + std::to_string(sums), shape, sums, STEP {
          value = (value + threadIdx.x) * 1664525 + 1013904223;
          atomicAdd(&reals[value >> 16 & (given - 1)], 1.5F);
          return value;
        });
  }
  measure(
      "shared_sum.first_lanes", shape, 0, STEP {
        if (lane() == 0) atomicAdd(&reals[given], 1.5F);
        __syncwarp();
        return value;
      });
  measure(
      "shared_sum.one_for_each_lane", shape, 0, STEP {
        atomicAdd(&reals[lane()], 1.5F);
        return value;
      });
}

void fences(Shape shape) {
  measure(
      "fence.bare", shape, 0, STEP {
        __threadfence();
        return value;
      });
  measure(
      "fence.release", shape, 0, STEP {
        asm volatile("fence.acq_rel.gpu;" ::: "memory");
        return value;
      });
  measure(
      "fence.system", shape, 0, STEP {
        __threadfence_system();
        return value;
      });
  measure(
      "fence.after_store", shape, 0, STEP {
        global_words[(blockIdx.x * blockDim.x + threadIdx.x) & 0xffff] = given;
        asm volatile("fence.acq_rel.gpu;" ::: "memory");
        return value;
      });
  measure(
      "fence.then_load", shape, 0, STEP {
        asm volatile("fence.acq_rel.gpu;" ::: "memory");
        return __ldca(global_words + value + lane());
      });
}

void clusters(Shape shape) {
  const std::string size = std::to_string(shape.cluster);
  measure(
      "cluster.barrier.size_" + size, shape, 0, STEP {
        asm volatile("barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::: "memory");
        return value;
      });
  measure(
      "cluster.sync.size_" + size, shape, 0, STEP {
        cg::this_cluster().sync();
        return value;
      });
  measure(
      "cluster.sync_after_load.size_" + size, shape, 0, STEP {
        words()[threadIdx.x] = threadIdx.x == 0 ? neighbours()[value] : given;
        cg::this_cluster().sync();
        return words()[0];
      });
  measure("cluster.load.size_" + size, shape, 0, STEP { return neighbours()[value + threadIdx.x]; });
  measure("cluster.load_one.size_" + size, shape, 0, STEP { return neighbours()[value]; });
  measure(
      "cluster.store.size_" + size, shape, 0, STEP {
        neighbours()[threadIdx.x] = given;
        asm volatile("" ::: "memory");
        return value;
      });
  measure(
      "cluster.atomic.size_" + size, shape, 0, STEP {
        atomicAdd(neighbours() + lane() * 37 % 256, given);
        return value;
      });
  measure(
      "cluster.random_atomic.size_" + size, shape, 1, STEP {
        value = (value + threadIdx.x) * 1664525 + 1013904223;
        const unsigned rank = value >> 28 & (cg::this_cluster().num_blocks() - 1);
        atomicAdd(cg::this_cluster().map_shared_rank(words(), rank) + (value >> 16 & 1023), given);
        return value;
      });
}

__global__ void nothing() {}

/// How many clusters fit at once, if a core holds one block.
void resident_clusters() {
  constexpr int kSharedBytes = 200 << 10;
  cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, kSharedBytes);
  cudaFuncSetAttribute(nothing, cudaFuncAttributeNonPortableClusterSizeAllowed, 1);
  for (const unsigned size : {2, 3, 4, 6, 8, 16}) {
    cudaLaunchAttribute attribute{cudaLaunchAttributeClusterDimension};
    attribute.val.clusterDim = {size, 1, 1};
    const cudaLaunchConfig_t config{size, 32, kSharedBytes, nullptr, &attribute, 1};
    int count = 0;
    cudaOccupancyMaxActiveClusters(&count, nothing, &config);
    if (is_wanted("cluster.resident")) std::printf("cluster.resident.size_%u %d clusters\n", size, count);
  }
}

}  // namespace

int main(int argc, char** argv) {
  wanted.assign(argv + 1, argv + argc);
  for (const unsigned warps : {1, 32}) within_a_core(warps);
  for (const unsigned warps : {1, 2, 4, 8, 32}) shared_sums({warps, 1, 1, false, 4});
  shared_sums({8, 1056, 1, false, 4});
  for (const Shape shape : {Shape{1}, {8}, {32}, {1, 132}, {8, 264}}) fences(shape);
  for (const Shape shape : {Shape{1, 2, 2}, {8, 2, 2}, {32, 2, 2}, {1, 8, 8}, {8, 4, 4}, {8, 240, 4}})
    clusters(shape);
  resident_clusters();
  for (const unsigned late : {0, 20, 40, 80, 160, 240, 400, 800}) {
    for (const unsigned fences : {0, 1})
      measure(
          "fence.late_" + std::to_string(late) + ".earlier_" + std::to_string(fences), {2}, 2 * late + fences,
          STEP {
            __syncthreads();
            for (const long long until = clock64() + threadIdx.x / 32 * (given / 2); clock64() < until;)
              continue;
            if (threadIdx.x >= 32 || given % 2 != 0) __threadfence();
            return value;
          });
  }
  for (const unsigned groups : {2, 132, 264, 528})
    measure(
        "grid.sync", {8, groups, 1, true, 8}, 0, STEP {
          cg::this_grid().sync();
          return value;
        });
  for (const unsigned time : {0, 20, 50, 100, 200, 350, 500, 700, 1000, 1500, 3000}) {
    measure(
        "sleep.ns_" + std::to_string(time), {}, time, STEP {
          __nanosleep(given);
          return value;
        });
    measure(
        "sleep.after_work.ns_" + std::to_string(time), {1, 1, 1, false, 64}, time, STEP {
          __nanosleep(given);
          for (const long long until = clock64() + (value >> 20); clock64() < until;) continue;
          return value * 1664525 + 1013904223;
        });
  }
  for (const unsigned warps : {1, 8})
    measure(
        "heap", {warps, 1, 1, false, 4}, 64, STEP {
          void* block = malloc(given);
          free(block);
          return block == nullptr;
        });
}
