// Which kernels a device compiles, and what becomes of that with the cache in any state.
#include "common/scratch.hpp"
#include "native/both_ways.hpp"

namespace warpsim::native {
namespace {

using namespace testing_support;

constexpr const char* kMixer =
    R"(.version 7.8 .target sm_90 .address_size 64 .entry k(.param .u64 out, .param .u32 n) {
  .reg .b32 %r<4>; .reg .b64 %a; .reg .pred %p; ld.param.u64 %a, [out]; ld.param.u32 %r1, [n];
  mov.u32 %r0, %tid.x; mov.u32 %r2, %ctaid.x; mad.lo.u32 %r0, %r2, 32, %r0; mad.wide.u32 %a, %r0, 4, %a;
  $Lap: .pragma "nounroll"; mad.lo.u32 %r0, %r0, 5, 1; sub.u32 %r1, %r1, 1; setp.ne.u32 %p, %r1, 0; @%p bra $Lap;
  st.global.b32 [%a], %r0; })";
constexpr u32 kCold = 10, kWarm = 4'000, kHot = 300'000;

class Choosing : public BothWays {
 protected:
  Choosing() { setenv(kCacheVariable, cache.folder().c_str(), 1); }
  ~Choosing() override { before_ ? setenv(kCacheVariable, before_->c_str(), 1) : unsetenv(kCacheVariable); }

  /// Loads the kernel anew, runs it, and checks its result.
  static bool is_compiled(u32 laps, const config::Settings& settings = settings_for(),
                          unsigned launches = 1) {
    Gpu gpu(settings);
    const auto kernel = gpu.load(kMixer).at(0);
    const auto out = gpu.buffer<u32>(2048);
    for (unsigned i = 0; i < launches; ++i) gpu.run(kernel, {2048}, {32}, {out, value(laps)});
    u32 last = 2047;
    for (u32 lap = 0; lap < laps; ++lap) last = last * 5 + 1;
    EXPECT_EQ(read<u32>(out).back(), last);
    return kernel->code->compiled.has_any();
  }

  Scratch cache;

 private:
  static constexpr const char* kCacheVariable = "WARPSIM_CACHE_DIR";
  std::optional<std::string> before_ = std::getenv(kCacheVariable) != nullptr
                                           ? std::optional<std::string>(std::getenv(kCacheVariable))
                                           : std::nullopt;
};

TEST_F(Choosing, OnlyAHotKernelIsCompiledAndAWarmOneIsLoaded) {
  EXPECT_FALSE(is_compiled(kWarm));
  EXPECT_TRUE(is_compiled(kHot));
  EXPECT_TRUE(is_compiled(kWarm));
  EXPECT_FALSE(is_compiled(kCold));
  EXPECT_TRUE(is_compiled(kCold, settings_for(), 100));
}

TEST_F(Choosing, SeveralThreadsShareTheCode) {
  config::Settings settings = settings_for();
  settings.threads = 3;
  EXPECT_TRUE(is_compiled(kHot, settings));
}

TEST_F(Choosing, SomeSettingsRuleItOut) {
  ASSERT_TRUE(is_compiled(kHot));
  std::vector<config::Settings> all(3, settings_for());
  all[0].native = "never";
  all[1].check = true;
  all[2].simd = "portable";
  for (const config::Settings& settings : all) EXPECT_FALSE(is_compiled(kWarm, settings));
}

TEST_F(Choosing, DamagedCodeIsNeverRun) {
  ASSERT_TRUE(is_compiled(kHot));
  for (const auto& entry : std::filesystem::recursive_directory_iterator(cache.folder())) {
    if (!entry.is_regular_file()) continue;
    std::string bytes = read_file(entry.path());
    bytes[bytes.size() / 2] ^= 1;
    std::ofstream(entry.path(), std::ios::binary) << bytes;
  }
  EXPECT_FALSE(is_compiled(kWarm));
  EXPECT_TRUE(is_compiled(kHot));
  EXPECT_TRUE(is_compiled(kWarm));
}

TEST_F(Choosing, ItNeedsNoCache) {
  setenv("WARPSIM_CACHE_DIR", cache.write("file", "").c_str(), 1);
  EXPECT_TRUE(is_compiled(kHot));
}

}  // namespace
}  // namespace warpsim::native
