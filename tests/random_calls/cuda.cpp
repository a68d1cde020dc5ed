// Random sequences of CUDA calls from several threads: random_cuda_calls FIRST_SEED COUNT
//
// After each sequence, every host function must have run once, the launches that each thread chained through
// the shared streams must have added up, and all the memory must be back.
#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "cuda/abi/driver.hpp"
#include "cuda/kernels.hpp"
#include "cudart/types.hpp"
#include "dice.hpp"

namespace warpsim::cuda {

extern "C" {
Result cudaMalloc3D(PitchedPointer*, Extent);
Result cudaMallocArray(Handle*, const Channels*, Size, Size, unsigned);
Result cudaMemset3DAsync(PitchedPointer, int, Extent, Handle);
Result cudaMemcpy3DAsync(const RuntimeCopy*, Handle);
Result cudaMemcpyArrayToArray(Handle, Size, Size, Handle, Size, Size, Size, Direction);
Result cudaCreateTextureObject(Pointer*, const RuntimeResource*, const RuntimeSampling*, const void*);
}

namespace {

using random_calls::Dice;

/// The latest things of one kind that any thread has made. They may have been destroyed since.
template <typename T>
struct Recent {
  T pick(Dice& dice) {
    const std::lock_guard lock(mutex);
    return every.empty() || dice.one_in(40) ? T()
                                            : every.rbegin()[dice.below(std::min<Size>(every.size(), 4))];
  }

  template <typename Make>
  Result make(const Make& maker) {
    T made{};
    const Result result = maker(&made);
    const std::lock_guard lock(mutex);
    if (result == Result::success) every.push_back(made);
    return result;
  }

  std::mutex mutex;
  std::vector<T> every;
};

struct Shared {
  Handle context = nullptr, function = nullptr;
  Pointer scratch = 0;
  std::array<Handle, 3> lanes{};  ///< Streams that are never destroyed or captured.
  Recent<Handle> streams, events, graphs, nodes, executables, arrays, modules;
  Recent<Pointer> memory;
  std::atomic<long> due = 0, accepted = 0, refused = 0, wrong = 0;
};

Result add(const Shared& all, Pointer to, Handle stream) {
  char one = 1;
  std::array<void*, 2> arguments{&one, &to};
  return cuLaunchKernel(all.function, 1, 1, 1, 1, 1, 1, 0, stream, arguments.data(), nullptr);
}

Result random_memory_call(Shared& all, Dice& dice) {
  static thread_local std::array<char, 256> own;
  const auto host = reinterpret_cast<Pointer>(own.data());
  const Pointer memory = all.memory.pick(dice), other = all.memory.pick(dice) + dice.below(8);
  Handle stream = all.streams.pick(dice), array = all.arrays.pick(dice);
  const Size a = dice.size(), b = dice.size(), c = dice.size();
  const Channels channels{{8, dice.one_in(2) ? 8 : 0}};
  PitchedPointer volume;
  switch (dice.below(16)) {
    case 0: return all.memory.make([&](Pointer* made) { return cuMemAlloc_v2(made, 16 * a); });
    case 1: return all.memory.make([&](Pointer* made) { return cuMemAllocHost_v2(made, 16 * a); });
    case 2: return all.memory.make([&](Pointer* made) { return cuMemAllocManaged(made, 16 * a, 1); });
    case 3: return all.memory.make([&](Pointer* made) { return cuMemAllocAsync(made, 16 * a, stream); });
    case 4: return cudaMalloc3D(&volume, {a, b, c});
    case 5: return dice.one_in(2) ? cuMemFree_v2(memory) : cuMemFreeHost(memory);
    case 6: return cuMemFreeAsync(memory, stream);
    case 7: return cuMemcpyHtoD_v2(memory, host, a);
    case 8: return cuMemcpyDtoH_v2(host, memory, a);
    case 9: return cuMemcpyDtoDAsync_v2(memory, other, a, stream);
    case 10: return cudaMemset3DAsync({memory, a, a, dice.below(4)}, 1, {b, dice.below(3), c}, stream);
    case 11:
      return all.arrays.make([&](Handle* made) { return cudaMallocArray(made, &channels, 4 * a, b, 0); });
    case 12: return cudaMemcpyArrayToArray(array, a, 0, all.arrays.pick(dice), b, 0, c, Direction::inferred);
    case 13: {
      const RuntimeCopy copy{
          {array, {a, dice.below(2)}}, {.memory = {all.scratch, 32, 32, b}}, {c, dice.below(3), 1}};
      return cudaMemcpy3DAsync(&copy, stream);
    }
    case 14: {
      const RuntimeResource resource{Resource::pitched, memory, channels, a, b, c};
      const RuntimeSampling sampling;
      const Result result = cudaCreateTextureObject(&volume.address, &resource, &sampling, nullptr);
      return result == Result::success ? cuTexObjectDestroy(volume.address) : result;
    }
    default: return cuArrayDestroy(array);
  }
}

Result random_order_call(Shared& all, Dice& dice) {
  Handle stream = all.streams.pick(dice), event = all.events.pick(dice), graph = all.graphs.pick(dice);
  Handle executable = all.executables.pick(dice), node = all.nodes.pick(dice), other = all.nodes.pick(dice);
  const Memset memset{all.memory.pick(dice), 0, 1, 1, dice.size()};
  UpdateResult update;
  float time = 0;
  switch (dice.below(26)) {
    case 0:
    case 1:
      return all.streams.make([&](Handle* made) { return cuStreamCreate(made, dice.one_in(8) ? 0 : 1); });
    case 2: return cuStreamDestroy_v2(stream);
    case 3: return all.events.make([&](Handle* made) { return cuEventCreate(made, dice.below(3)); });
    case 4:
      return dice.one_in(3) ? cuEventDestroy_v2(event)
                            : cuEventElapsedTime_v2(&time, event, all.events.pick(dice));
    case 5: return cuEventRecord(event, stream);
    case 6: return cuStreamWaitEvent(stream, event, 0);
    case 7: return dice.one_in(2) ? cuEventQuery(event) : cuEventSynchronize(event);
    case 8: return dice.one_in(2) ? cuStreamQuery(stream) : cuStreamSynchronize_ptsz(stream);
    case 9:
    case 10: return add(all, all.scratch, stream);
    case 11: {
      const Result result = cuStreamAddCallback(
          stream, [](Handle, Result, void* due) { --*static_cast<std::atomic<long>*>(due); }, &all.due, 0);
      all.due += result == Result::success ? 1 : 0;
      return result;
    }
    case 12: return cuStreamBeginCapture_v2(stream, 2);
    case 13:
    case 14: return all.graphs.make([&](Handle* made) { return cuStreamEndCapture(stream, made); });
    case 15:
      return all.graphs.make([&](Handle* made) {
        return graph != nullptr ? cuGraphClone(made, graph) : cuGraphCreate(made, 0);
      });
    case 16:
      return all.nodes.make([&](Handle* made) {
        return cuGraphAddMemsetNode(made, graph, &node, dice.below(2), &memset, nullptr);
      });
    case 17:
      return all.nodes.make([&](Handle* made) {
        return cuGraphAddChildGraphNode(made, graph, nullptr, 0, all.graphs.pick(dice));
      });
    case 18: return cuGraphAddDependencies(graph, &node, &other, 1);
    case 19: return dice.one_in(2) ? cuGraphDestroyNode(node) : cuGraphDestroy(graph);
    case 20:
      return all.executables.make([&](Handle* made) { return cuGraphInstantiateWithFlags(made, graph, 0); });
    case 21: return cuGraphLaunch(executable, stream);
    case 22:
      return dice.one_in(3) ? cuGraphExecDestroy(executable)
                            : cuGraphExecUpdate_v2(executable, graph, &update);
    case 23: return cuGraphExecMemsetNodeSetParams(executable, node, &memset, nullptr);
    case 24: return all.modules.make([&](Handle* made) { return cuModuleLoadData(made, kSums.c_str()); });
    default: return cuModuleUnload(all.modules.pick(dice));
  }
}

void run_thread(Shared& all, Dice dice, Pointer counter, Handle last) {
  int expected = 0;
  cuCtxSetCurrent(all.context);
  for (int call = 0; call < 400; ++call) {
    const Result result = dice.one_in(3) ? random_memory_call(all, dice) : random_order_call(all, dice);
    ++(result == Result::success ? all.accepted : all.refused);
    all.wrong += result == Result::unknown ? 1 : 0;
    if (!dice.one_in(10)) continue;
    Handle lane = all.lanes[dice.below(all.lanes.size())];
    cuStreamWaitEvent(lane, last, 0);
    add(all, counter, lane);
    cuEventRecord(last, lane);
    ++expected;
  }
  // NOLINTNEXTLINE(*-no-int-to-ptr)
  if (cuEventSynchronize(last) != Result::success || *reinterpret_cast<int*>(counter) != expected)
    ++all.wrong;
}

/// Returns whether all that should hold does.
bool run_sequence(std::uint64_t seed, long& accepted, long& refused) {
  Shared all;
  Handle module = nullptr;
  cuDevicePrimaryCtxRetain(&all.context, 0);
  cuCtxSetCurrent(all.context);
  cuModuleLoadData(&module, kSums.c_str());
  cuModuleGetFunction(&all.function, module, kAdd);
  cuMemAlloc_v2(&all.scratch, 4096);
  for (Handle& lane : all.lanes) cuStreamCreate(&lane, 1);
  {
    // These come first, or they might get the address of something freed, which another thread would then
    // use.
    std::array<Pointer, 4> counters{};
    std::array<Handle, 4> lasts{};
    for (Pointer& counter : counters) cuMemAllocManaged(&counter, sizeof(int), 1);
    for (Handle& last : lasts) cuEventCreate(&last, 0);
    std::array<std::jthread, 4> threads;
    for (Size i = 0; i < threads.size(); ++i)
      threads[i] =
          std::jthread(run_thread, std::ref(all), Dice(seed * threads.size() + i), counters[i], lasts[i]);
  }
  cuDevicePrimaryCtxReset_v2(0);
  // Graphs belong to no context, and hold memory.
  for (Handle graph : all.graphs.every) cuGraphDestroy(graph);
  Size free = 0, total = 1;
  cuMemGetInfo_v2(&free, &total);
  accepted += all.accepted;
  refused += all.refused;
  if (all.wrong == 0 && all.due == 0 && free == total) return true;
  std::printf("seed %lu: %ld results were wrong, %ld callbacks are due, and %zu bytes leaked\n", seed,
              all.wrong.load(), all.due.load(), total - free);
  return false;
}

}  // namespace
}  // namespace warpsim::cuda

int main(int argc, char** argv) {
  using namespace warpsim::cuda;
  setenv("WARPSIM_SET", "core.count=2", 0);
  if (argc != 3 || cuInit(0) != Result::success) {
    std::fputs("Usage: random_cuda_calls FIRST_SEED COUNT\n", stderr);
    return 2;
  }
  long accepted = 0, refused = 0;
  const auto first = std::strtoull(argv[1], nullptr, 10), count = std::strtoull(argv[2], nullptr, 10);
  for (auto seed = first; seed < first + count; ++seed) {
    if (!run_sequence(seed, accepted, refused)) return 1;
  }
  std::printf("%ld calls succeeded and %ld were refused\n", accepted, refused);
  return accepted > refused / 2 ? 0 : 1;  // Or else the sequences test little.
}
