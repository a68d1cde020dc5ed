// Random sequences of API calls from several threads: random_calls FIRST_SEED COUNT
//
// A seed fixes each thread's choices, but not how the threads interleave. After each sequence, every callback
// must have come once, every object must be gone, and the launches that each thread chained through the
// shared queues must have added up.
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <utility>

#include "world.hpp"

namespace warpsim::random_calls {
namespace {

constexpr unsigned kThreads = 4, kCallsPerThread = 400;

struct Tally {
  std::atomic<long> accepted = 0, refused = 0;
  std::atomic<const char*> failure = nullptr;

  void expect(bool holds, const char* otherwise) {
    if (!holds) failure = otherwise;
  }
};

void run_thread(World& world, Dice dice, Tally& tally) {
  cl_int expected = 0, counted = 0;
  cl_mem counter = clCreateBuffer(world.context, CL_MEM_USE_HOST_PTR, sizeof counted, &counted, nullptr);
  cl_program program = build_program(world);
  cl_kernel add = clCreateKernel(program, "add", nullptr);
  clSetKernelArg(add, 0, sizeof(cl_mem), static_cast<const void*>(&counter));
  cl_event last = clCreateUserEvent(world.context, nullptr);
  clSetUserEventStatus(last, CL_COMPLETE);

  for (cl_int call = 1; call <= cl_int{kCallsPerThread}; ++call) {
    ++(random_call(world, dice) == CL_SUCCESS ? tally.accepted : tally.refused);
    if (!dice.one_in(10)) continue;
    cl_event next = nullptr;
    clSetKernelArg(add, 1, sizeof call, &call);
    if (clEnqueueTask(world.queues.pick(dice), add, 1, &last, &next) != CL_SUCCESS) continue;
    clReleaseEvent(std::exchange(last, next));
    expected += call;
  }
  tally.expect(clWaitForEvents(1, &last) == CL_SUCCESS && counted == expected,
               "a chain of launches went wrong");
  clReleaseEvent(last);
  clReleaseProgram(program);
  clReleaseKernel(add);
  clReleaseMemObject(counter);
}

std::string compile_once(const World& world) {
  cl_program program = build_program(world);
  std::array<size_t, 2> sizes{};
  clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes.data(), nullptr);
  std::string binary(sizes[0], '\0');
  std::array<char*, 2> places{binary.data(), nullptr};
  clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof places, &places, nullptr);
  clReleaseProgram(program);
  return binary;
}

void run_sequence(World& world, std::uint64_t seed, Tally& tally) {
  world.context = clCreateContext(nullptr, 2, world.devices.data(), nullptr, nullptr, nullptr);
  if (world.binary.empty()) world.binary = compile_once(world);
  // Each object holds its context, so this comes last.
  ++world.callbacks_due;
  clSetContextDestructorCallback(
      world.context, [](cl_context, void* due) { --*static_cast<std::atomic<long>*>(due); },
      &world.callbacks_due);
  {
    std::vector<std::jthread> threads(kThreads);
    for (unsigned i = 0; i < kThreads; ++i) {
      threads[i] = std::jthread([&, i] { run_thread(world, Dice(seed * kThreads + i), tally); });
    }
  }
  clReleaseContext(world.context);
  const auto release = [&](auto&... pools) {
    (tally.expect(pools.release_all(), "a release was refused"), ...);
  };
  release(world.programs, world.memories, world.queues, world.kernels, world.events);
  for (int wait = 0; wait < 30'000 && world.callbacks_due != 0; ++wait) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  tally.expect(world.callbacks_due == 0, "an object leaked, or a callback was lost or repeated");
}

}  // namespace
}  // namespace warpsim::random_calls

int main(int argc, char** argv) {
  using namespace warpsim::random_calls;
  static World world;
  setenv("WARPSIM_DEVICES", "2", 1);
  setenv("WARPSIM_SET", "core.count=2", 0);
  if (argc != 3 ||
      clGetDeviceIDs(nullptr, CL_DEVICE_TYPE_GPU, 2, world.devices.data(), nullptr) != CL_SUCCESS) {
    std::fputs("Usage: random_calls FIRST_SEED COUNT\n", stderr);
    return 2;
  }
  Tally tally;
  const auto first = std::strtoull(argv[1], nullptr, 10), count = std::strtoull(argv[2], nullptr, 10);
  for (auto seed = first; seed < first + count; ++seed) {
    run_sequence(world, seed, tally);
    if (tally.failure == nullptr) continue;
    std::printf("seed %llu: %s\n", seed, tally.failure.load());
    return 1;
  }
  std::printf("%ld calls succeeded and %ld were refused\n", tally.accepted.load(), tally.refused.load());
  return tally.accepted > tally.refused / 2 ? 0 : 1;  // Or else the sequences test little.
}
