// Measures what CUDA's commands cost, for the `cuda` keys. Each figure is a median.
#include <cuda_runtime.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr int kRun = 100;
cudaStream_t stream;
cudaEvent_t start, stop;
int repeats = 21;

__global__ void nothing() {}

/// Keeps the device busy while the host enqueues, so that the host's pace doesn't count.
__global__ void hold(long long cycles) {
  for (const long long first = clock64(); clock64() - first < cycles;) __nanosleep(1000);
}

template <typename Measure>
void report(const char* name, const char* unit, Measure measure) {
  std::vector<double> values;
  for (int i = 0; i <= repeats; ++i) values.push_back(measure());
  std::sort(values.begin() + 1, values.end());
  printf("%-28s %8.1f %s\n", name, values[1 + repeats / 2], unit);
}

template <typename Work>
double host_ns(Work work) {
  cudaStreamSynchronize(stream);
  const auto first = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - first).count();
}

template <typename Work>
double device_ns(bool is_held, Work work) {
  if (is_held) hold<<<1, 1, 0, stream>>>(2'000'000);
  cudaEventRecord(start, stream);
  work();
  cudaEventRecord(stop, stream);
  cudaEventSynchronize(stop);
  float ms = 0;
  cudaEventElapsedTime(&ms, start, stop);
  return ms * 1e6;
}

template <typename Work>
auto run_of(Work work) {
  return [=] {
    for (int i = 0; i < kRun; ++i) work();
  };
}

int main(int argc, char** argv) {
  if (argc > 1) repeats = atoi(argv[1]);
  constexpr size_t kBytes = 16 << 20;
  char *device, *pinned;
  std::vector<char> pageable(kBytes);
  cudaMalloc(&device, kBytes);
  cudaMallocHost(&pinned, kBytes);
  cudaStreamCreate(&stream);
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  const auto launch = [] { nothing<<<1, 32, 0, stream>>>(); };
  const auto copy = [](void* to, void* from, size_t size) {
    return [=] { cudaMemcpyAsync(to, from, size, cudaMemcpyDefault, stream); };
  };
  cudaGraph_t graph;
  cudaGraphExec_t chain;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  run_of(launch)();
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&chain, graph);

  const auto each = [](auto work) { return [=] { return device_ns(true, run_of(work)) / kRun; }; };
  const auto rate = [](auto work) { return [=] { return kBytes / device_ns(false, work); }; };
  report("launch.call", "ns", [&] { return host_ns(run_of(launch)) / kRun; });
  report("launch.and_wait", "ns",
         [&] { return host_ns(run_of([&] { launch(), cudaStreamSynchronize(stream); })) / kRun; });
  report("launch.between_events", "ns", [&] { return device_ns(false, launch); });
  report("launch.queued", "ns", each(launch));
  report("graph.node", "ns", [&] { return device_ns(true, [&] { cudaGraphLaunch(chain, stream); }) / kRun; });
  report("events.queued", "ns", [&] { return device_ns(true, [] {}); });
  report("memset.queued", "ns", each([&] { cudaMemsetAsync(device, 0, 4, stream); }));
  report("copy.on_device.queued", "ns", each(copy(device, device + 512, 4)));
  report("copy.to_device.queued", "ns", each(copy(device, pinned, 4)));
  report("copy.to_host.queued", "ns", each(copy(pinned, device, 4)));
  report("copy.to_host.and_wait", "ns",
         [&] { return host_ns(run_of(copy(pageable.data(), device, 4))) / kRun; });
  report("pinned.to_device", "GB/s", rate(copy(device, pinned, kBytes)));
  report("pinned.to_host", "GB/s", rate(copy(pinned, device, kBytes)));
  report("pageable.to_device", "GB/s", rate(copy(device, pageable.data(), kBytes)));
  report("pageable.to_host", "GB/s", rate(copy(pageable.data(), device, kBytes)));
  return cudaDeviceSynchronize() != cudaSuccess || cudaGetLastError() != cudaSuccess;
}
