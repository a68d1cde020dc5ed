// The runtime API as a program sees it. It passes on a real GPU too. Usage: main [stray | trap | assertion]
#include <cuda.h>
#include <cuda_runtime.h>

#include <atomic>
#include <cassert>
#include <cstdio>
#include <cstring>
#include <numeric>
#include <string>
#include <vector>

int failures = 0;

void expect(long long got, long long wanted, const char* what, const char* file, int line) {
  if (got == wanted) return;
  printf("%s:%d: %s is %lld, not %lld\n", file, line, what, got, wanted);
  ++failures;
}
#define EQUAL(got, wanted) expect((long long)(got), (long long)(wanted), #got, __FILE__, __LINE__)
#define OK(call) EQUAL(call, cudaSuccess)
/// The error is also the thread's last, until that is read.
#define FAILS(call, code) (EQUAL(call, code), EQUAL(cudaGetLastError(), code), OK(cudaGetLastError()))

namespace sums {
template <typename T>
__global__ void add(T* to, T value) {
  to[threadIdx.x] += value;
}
}  // namespace sums
using sums::add;

template <typename T>
T* zeros(size_t count = 32) {
  T* made = nullptr;
  OK(cudaMalloc(&made, count * sizeof(T)));
  OK(cudaMemset(made, 0, count * sizeof(T)));
  OK(cudaDeviceSynchronize());
  return made;
}

template <typename T>
T fetch(const T* place) {
  T value{};
  OK(cudaMemcpy(&value, place, sizeof value, cudaMemcpyDefault));
  return value;
}

#include "graphs.cuh"
#include "kernels.cuh"
#include "layouts.cuh"
#include "memory.cuh"

int main(int argc, char** argv) {
  const std::string fault = argc > 1 ? argv[1] : "";
  if (fault == "stray") stray();
  if (fault == "trap") trap();
  if (fault == "assertion") assertion();
  if (fault.empty()) {
    for (const auto part : {properties, memory, symbols, arrays, launches, streams, capture, graphs}) part();
  }
  puts(failures == 0 ? "ok" : "FAILED");
  return failures != 0;
}
