#include <gtest/gtest.h>

#include "common/gpu.hpp"

namespace warpsim::testing_support {
namespace {

TEST(LaunchOverhead, GrowsWithEachImage) {
  Gpu gpu(settings_for(config::Mode::functional,
                       {"dispatch.launch_overhead=1000", "dispatch.image_overhead=300"}));
  const auto kernel = gpu.load(R"(.version 7.8
.target sm_90
.address_size 64
.entry k(.param .surfref first, .param .u64 words, .param .surfref second) { ret; })")
                          .at(0);
  const image::Layout layout{.format = {0x10B5, 0x10DA}, .row_pitch = 4};  // RGBA, of bytes.
  const device::ImageArgument picture{gpu.buffer<int>(1), layout};
  const device::Completion completion = gpu.run(kernel, {1}, {1}, {picture, gpu.buffer<int>(1), picture});
  EXPECT_EQ(completion.end - completion.start, Nanoseconds(1000 + 2 * 300));
}

}  // namespace
}  // namespace warpsim::testing_support
