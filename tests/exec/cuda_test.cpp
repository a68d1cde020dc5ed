// What only CUDA's kernels do: clusters, cooperative launches, pointers to functions, alloca and the heap.
#include <gmock/gmock.h>

#include <set>

#include "device/module.hpp"
#include "exec/every_way.hpp"

namespace warpsim::testing_support {
namespace {

using testing::HasSubstr;

struct CudaRun {
  std::vector<int> out;
  device::Completion completion;
};

/// Runs the body in `groups` groups of 64, with %id as the work-item's number in the launch.
CudaRun run_cuda(const config::Settings& settings, const std::string& body, const std::string& before,
                 std::uint64_t groups, device::Launch launch = {}) {
  device::AddressSpace memory;
  device::Module module(ptx_kernel("mad.lo.u32 %id, %ctaid.x, 64, %id;" + body, before), settings.gpu, memory,
                        {.is_cuda = true});
  const device::BufferArgument out{memory.allocate(groups * 64 * sizeof(int))};
  const auto heap = memory.allocate(66000);
  launch.kernel = module.kernel("k");
  launch.arguments = {out};
  launch.global_size = {groups * 64, 1, 1};
  launch.local_size = {64, 1, 1};
  launch.heap = {heap->address(), heap->size()};
  device::Device gpu(settings, {});
  gpu.start(std::move(launch), {});
  device::Completion completion = gpu.advance().value();
  return {read<int>(out), std::move(completion)};
}

class Cuda : public testing::TestWithParam<Way> {
 protected:
  static config::Settings settings(bool checks = false) {
    static const config::Config gpu =
        config::load(config::default_preset, {"core.count=4", "crossbar.clusters=1"});
    return {.gpu = gpu, .mode = GetParam().mode, .threads = checks ? 1 : GetParam().threads, .check = checks};
  }

  /// Nothing may go wrong, also under --check.
  static std::vector<int> run(const std::string& body, const std::string& before, std::uint64_t groups,
                              const device::Launch& launch = {}) {
    const CudaRun done = run_cuda(settings(GetParam().threads == 1), body, before, groups, launch);
    EXPECT_EQ(done.completion.fault.value_or(""), "");
    EXPECT_EQ(done.completion.warnings, std::vector<std::string>());
    return done.out;
  }
};

const std::string kCells = ".shared .b32 cells[64];";
/// %r1 is the address of the work-item's own cell, and %r2 that of the one in the next of three groups.
const std::string kNextCell = R"(
  mov.u32 %r1, cells;  mad.lo.u32 %r1, %tid.x, 4, %r1;  add.u32 %r2, %cluster_ctarank, 1;  rem.u32 %r2, %r2, 3;
  mapa.shared::cluster.u32 %r2, %r1, %r2;  st.shared.u32 [%r1], %id;)";
const std::string kClusterSync = "barrier.cluster.arrive;  barrier.cluster.wait;";

TEST_P(Cuda, AClustersGroupsReadAndUpdateEachOthersMemory) {
  const std::string body =
      kNextCell + kClusterSync + "red.shared::cluster.add.u32 [%r2], 10000;" + kClusterSync +
      "cvt.u64.u32 %rd0, %r2;  cvta.shared::cluster.u64 %rd0, %rd0;  ld.u32 %out, [%rd0];" + kClusterSync;
  EXPECT_EQ(run(body, kCells, 150, {.cluster_size = Dim3{3, 1, 1}}),
            table(150 * 64, [](int id) { return 10000 + id / 192 * 192 + (id + 64) % 192; }));
}

TEST_P(Cuda, ReadingAnotherGroupsMemoryWithoutABarrierIsARace) {
  const std::string body = kNextCell + "bar.sync 0;  ld.shared::cluster.u32 %out, [%r2];" + kClusterSync;
  EXPECT_THAT(run_cuda(settings(true), body, kCells, 3, {.cluster_size = Dim3{3, 1, 1}}).completion.warnings,
              testing::Contains(HasSubstr("data race")));
}

TEST_P(Cuda, AClustersBarrierDoesNotWaitForAGroupThatHasEnded) {
  const std::string body =
      "setp.lt.u32 %p0, %id, 96;  @%p0 exit;" + kClusterSync + "mov.u32 %out, %cluster_nctarank;";
  EXPECT_EQ(run(body, "", 3, {.cluster_size = Dim3{3, 1, 1}}),
            table(192, [](int id) { return id < 96 ? 0 : 3; }));
}

TEST(CudaClusters, RacingGroupsGetTheSameResultsAndCyclesOnAnyNumberOfThreads) {
  const std::string body = kNextCell + R"(mov.u32 %r0, 0;
    again: atom.shared::cluster.exch.b32 %out, [%r2], %id;  red.shared.add.u32 [%r1], %out;
    add.u32 %r0, %r0, 1;  setp.lt.u32 %p0, %r0, 9;  @%p0 bra again;)" +
                           kClusterSync;
  const auto run = [&](unsigned threads) {
    config::Settings settings =
        settings_for(config::Mode::performance, {"core.count=12", "crossbar.clusters=2"});
    settings.threads = threads;
    const CudaRun done = run_cuda(settings, body, kCells, 300, {.cluster_size = Dim3{3, 1, 1}});
    return std::pair(done.out, done.completion.end);
  };
  EXPECT_EQ(run(1), run(3));
}

TEST(CudaClusters, SpreadOverTheCoresThatAnH100Uses) {
  const config::Settings settings = settings_for(config::Mode::performance, {});
  const auto cores_used = [&](std::uint64_t size, std::uint64_t clusters) {
    const std::vector<int> cores =
        run_cuda(settings, "mov.u32 %out, %smid;", "", size * clusters, {.cluster_size = Dim3{size, 1, 1}})
            .out;
    return std::set(cores.begin(), cores.end()).size();
  };
  EXPECT_EQ(cores_used(2, 66), 132U);
  EXPECT_EQ(cores_used(4, 10), 40U);
  EXPECT_EQ(cores_used(8, 40), 124U);
}

TEST(CudaClusters, AllOfAnAtomicsLanesTakeTheLongWayIfOneDoes) {
  const auto end = [](const std::string& interval) {
    const std::string body = kNextCell + R"(setp.eq.u32 %p0, %laneid, 0;  selp.u32 %r2, %r2, %r1, %p0;
        atom.shared::cluster.add.u32 %out, [%r2], %id;)" +
                             kClusterSync;
    const config::Settings settings =
        settings_for(config::Mode::performance, {"core.clock_mhz=1000", interval});
    return run_cuda(settings, body, kCells, 3, {.cluster_size = Dim3{3, 1, 1}}).completion.end.count();
  };
  EXPECT_GT(end("local.remote_interval=101") - end("local.remote_interval=1"), 32 * 100);
}

TEST(CudaLaunches, EndWhenTheLastStoresAnswerIsBack) {
  const auto end = [](const std::string& latency) {
    return run_cuda(settings_for(config::Mode::performance, {"core.clock_mhz=1000", latency}), "", "", 1)
        .completion.end.count();
  };
  EXPECT_EQ(end("l2.latency=1300") - end("l2.latency=300"), 1000);
}

TEST(CudaFences, EightWarpsShareOneRoundTripAndNineNeedTwo) {
  const auto cycles = [](std::uint64_t warps) {
    Gpu gpu(settings_for(config::Mode::performance, {}));
    const auto kernel = gpu.load(ptx_kernel("bar.sync 0;  fence.acq_rel.gpu;")).at(0);
    return *gpu.run(kernel, {32 * warps}, {32 * warps}, {gpu.buffer<int>(32 * warps)}).stats.cycles;
  };
  EXPECT_LT(cycles(8), cycles(1) + 150);
  EXPECT_GT(cycles(9), cycles(8) + 350);
}

TEST(OldPtx, HasItsImpliedRoundingAndFlushesOnTheFirstTargets) {
  const auto result = [](const std::string& header) {
    Gpu gpu;
    std::string text = ptx_kernel("mov.b32 %r0, 0x00400000;  mad.f32 %out, %r0, 0f3f800000, %r0;");
    const auto out = gpu.buffer<int>(1);
    gpu.run(gpu.load(text.replace(0, text.find(" .address_size"), header)).at(0), {1}, {1}, {out});
    return read<int>(out)[0];
  };
  EXPECT_EQ(result(".version 3.1 .target sm_20"), 0x00800000);
  EXPECT_EQ(result(".version 8.0 .target sm_13"), 0);
  EXPECT_ANY_THROW(result(".version 3.2 .target sm_20"));
}

TEST_P(Cuda, ACooperativeLaunchsGroupsMeetInItsWorkspace) {
  const std::string body = R"(
    mov.u32 %r0, %envreg2;  mov.u32 %r1, %envreg1;  mov.b64 %rd0, {%r0, %r1};  red.release.gpu.add.u32 [%rd0+4], 1;
    wait: ld.acquire.gpu.u32 %out, [%rd0+4];  setp.lt.u32 %p0, %out, 1280;  @%p0 bra wait;)";
  EXPECT_EQ(run(body, "", 20, {.cooperative = true}), std::vector(1280, 1280));
}

const std::string kFunctions = R"(
  .func (.param .b32 result) triangle(.param .b32 n);
  .func (.param .b32 result) square(.param .b32 n) {
    .reg .b32 %n;  ld.param.b32 %n, [n];  mul.lo.u32 %n, %n, %n;  st.param.b32 [result], %n;
  }
  .global .u64 functions[3] = {square, triangle, 0};
  .func (.param .b32 result) triangle(.param .b32 n) {
    .reg .b32 %n, %rest;  .reg .b64 %own, %self;  .reg .pred %p;  .param .b32 in;  .param .b32 out;
    ld.param.b32 %n, [n];  st.param.b32 [result], 0;  setp.eq.u32 %p, %n, 0;  @%p ret;
    alloca.u64 %own, 24;  st.local.b32 [%own+20], %n;
    sub.u32 %n, %n, 1;  st.param.b32 [in], %n;  ld.global.u64 %self, [functions+8];
    type : .callprototype (.param .b32 _) _ (.param .b32 _);
    call (out), %self, (in), type;
    ld.param.b32 %rest, [out];  ld.local.b32 %n, [%own+20];  add.u32 %n, %n, %rest;  st.param.b32 [result], %n;
  })";

std::string call_of(const std::string& index, const std::string& argument) {
  return "mov.u64 %rd0, functions;  mad.wide.u32 %rd0, " + index + R"(, 8, %rd0;  ld.global.u64 %rd0, [%rd0];
    type : .callprototype (.param .b32 _) _ (.param .b32 _);  call (%out), %rd0, ()" +
         argument + "), type;";
}

TEST_P(Cuda, FunctionsAreCalledThroughPointersAndRecurseWithAlloca) {
  EXPECT_EQ(run("and.b32 %r0, %id, 1;" + call_of("%r0", "%id"), kFunctions, 1),
            table(64, [](int id) { return id % 2 == 0 ? id * id : id * (id + 1) / 2; }));
}

TEST_P(Cuda, BadCallsFailTheLaunchUnlessTheStacksLimitIsRaised) {
  const auto fault = [&](const std::string& body, std::uint64_t limit) {
    return run_cuda(settings(), body, kFunctions, 1, {.stack_limit = limit}).completion.fault.value_or("");
  };
  EXPECT_THAT(fault(call_of("2", "5"), 1024), HasSubstr("bad call"));
  EXPECT_THAT(fault(call_of("1", "900"), 1024), HasSubstr("stack overflow"));
  EXPECT_EQ(fault(call_of("1", "900"), 8192), "");
}

TEST_P(Cuda, FreedBlocksAreJoinedAndAFullHeapGivesNull) {
  const std::string system =
      ".extern .func (.param .b64 p) malloc(.param .b64 n);  .extern .func free(.param .b64 p);";
  const std::string body = R"(
    call (%rd0), malloc, (1000);  st.u32 [%rd0+996], %id;  bar.sync 0;  ld.u32 %out, [%rd0+996];
    call (%rd1), malloc, (1000);  setp.ne.u64 %p0, %rd1, 0;  @%p0 mov.u32 %out, -1;  bar.sync 0;
    call free, (%rd0);  call free, (%rd1);  bar.sync 0;
    call (%rd2), malloc, (64000);  setp.ne.u64 %p0, %rd2, 0;  bar.red.popc.u32 %r0, 0, %p0;
    mad.lo.u32 %out, %r0, 100, %out;)";
  EXPECT_EQ(run(body, system, 1), table(64, [](int id) { return 100 + id; }));
}

TEST_P(Cuda, SixteenBytesAreComparedAndSwappedAtOnce) {
  const std::string body = R"(.reg .b128 %seen, %new, %old;  mov.u64 %rd0, 0;
    again: add.u64 %rd1, %rd0, 1;  mov.b128 %seen, {%rd0, %rd0};  mov.b128 %new, {%rd1, %rd1};
    atom.global.cas.b128 %old, [pair], %seen, %new;  mov.b128 {%rd2, %rd3}, %old;
    setp.ne.u64 %p0, %rd3, %rd0;  mov.u64 %rd0, %rd2;  @%p0 bra again;  cvt.u32.u64 %out, %rd0;)";
  std::vector<int> tickets = run(body, ".global .align 16 .b8 pair[16];", 2);
  std::ranges::sort(tickets);
  EXPECT_EQ(tickets, table(128, [](int id) { return id; }));
}

TEST(CudaTurns, AMatchTakesATurnForEachValue) {
  const auto cycles = [](const std::string& bits) {
    const std::string body = "and.b32 %r0, %laneid, " + bits +
                             ";  setp.lt.u32 %p0, %id, 32;  @%p0 match.any.sync.b32 %out, %r0, -1;";
    return run_cuda(settings_for(config::Mode::performance), body, "", 1).completion.stats.cycles.value_or(0);
  };
  EXPECT_EQ(cycles("31") - cycles("15"), 16 * config::load().turns.match_latency);
}

TEST(CudaTurns, AFenceWaitsForTheCoresLastUnlessTheyComeTogether) {
  const auto cycles = [](const std::string& sleep, const std::string& interval) {
    const std::string body = "setp.ge.u32 %p0, %id, 32;  @%p0 nanosleep.u32 " + sleep + ";  membar.gl;";
    const auto settings =
        settings_for(config::Mode::performance,
                     {"turns.sleep_latency=" + sleep, "control.device_fence_interval=" + interval});
    return run_cuda(settings, body, "", 1).completion.stats.cycles.value_or(0);
  };
  EXPECT_EQ(cycles("0", "900"), cycles("0", "400"));
  EXPECT_EQ(cycles("100", "900") - cycles("100", "400"), 500);
}

TEST(CudaLowering, ProductsAreContractedUnlessTheyNameARounding) {
  const auto residue = [](const std::string& rounding) {
    const std::string body =
        "ld.global.f32 %r0, [x];  mul" + rounding + ".f32 %r1, %r0, %r0;  sub.f32 %out, 0f3F800002, %r1;";
    return std::bit_cast<float>(run_cuda(settings_for(), body, ".global .b32 x = 0x3F800001;", 1).out[0]);
  };
  EXPECT_EQ(residue(""), -0x1p-46F);
  EXPECT_EQ(residue(".rn"), 0);
}

TEST(CudaLowering, AlignedNeighboursAreReadAtOnce) {
  const auto loads = [](const std::string& base) {
    const std::string body =
        base + R"(ld.shared.u32 %r1, [%r0];  ld.shared.u32 %r2, [%r0+4];  ld.const.u32 %r3, [taps+4];
      ld.const.u32 %r4, [taps];  mad.lo.u32 %out, %r3, 10, %r4;  mad.lo.u32 %out, %r1, %r2, %out;)";
    const std::string before = ".shared .b32 cells[256];  .const .b32 taps[2] = {3, 4};";
    EXPECT_EQ(run_cuda(settings_for(), body, before, 1).out, std::vector(64, 43));
    const config::Config gpu = settings_for().gpu;
    device::Module module(ptx_kernel(body, before), gpu, device::AddressSpace(), {.is_cuda = true});
    return device::disassemble(*module.kernel("k"));
  };
  EXPECT_THAT(loads("mov.u32 %r0, cells;  mad.lo.u32 %r0, %id, 8, %r0;"),
              testing::AllOf(HasSubstr("load.shared.64"), HasSubstr("load.constant.64")));
  EXPECT_THAT(loads("mov.u32 %r0, cells;  mad.lo.u32 %r0, %id, 12, %r0;"),
              testing::Not(HasSubstr("load.shared.64")));
}

INSTANTIATE_TEST_SUITE_P(Ways, Cuda,
                         testing::Values(both_modes()[0], both_modes()[1],
                                         Way{.name = "threads", .threads = 3}),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace warpsim::testing_support
