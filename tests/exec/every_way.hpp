// A fixture that runs a test in each of the ways that a kernel can be run.
#pragma once

#include "common/kernels.hpp"

namespace warpsim::testing_support {

class EveryWay : public ::testing::TestWithParam<Way> {
 protected:
  device::Completion launch(const std::string& text, const std::string& name, const Gpu::Sizes& global,
                            const Gpu::Sizes& local, std::vector<device::Argument> arguments) {
    return gpu.run(kernel_named(build(gpu, text), name), global, local, std::move(arguments));
  }

  /// Runs a kernel whose first argument has an int for each work-item, and returns those. Nothing may go
  /// wrong.
  std::vector<int> run(const std::string& text, const std::string& name, std::uint64_t global,
                       std::uint64_t local, std::vector<device::Argument> more = {}) {
    const auto out = gpu.buffer<int>(global);
    more.insert(more.begin(), out);
    const device::Completion completion = launch(text, name, {global}, {local}, more);
    EXPECT_EQ(completion.fault.value_or(""), "");
    EXPECT_EQ(completion.warnings, std::vector<std::string>());
    return read<int>(out);
  }

  Gpu gpu{GetParam().settings()};
};

/// A kernel `k` in PTX. Before the body, %id is the work-item's number; after it, %out is stored to its int.
inline std::string ptx_kernel(const std::string& body, const std::string& before = "",
                              const std::string& parameters = "") {
  return ".version 7.8 .target sm_90 .address_size 64 " + before + " .entry k(.param .u64 out" + parameters +
         ") { .reg .b32 %id, %out, %r<9>; .reg .b64 %to, %rd<9>; .reg .pred %p<4>; mov.u32 %id, %tid.x;\n" +
         body + "\nld.param.u64 %to, [out]; mad.wide.u32 %to, %id, 4, %to; st.global.b32 [%to], %out; }";
}

}  // namespace warpsim::testing_support
