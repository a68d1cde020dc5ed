// Builds OpenCL C for the compiler's tests, with a cache of their own.
#pragma once

#include <gtest/gtest.h>

#include "common/gpu.hpp"
#include "common/scratch.hpp"
#include "compiler/compiler.hpp"

namespace warpsim::compiler {

using testing_support::Gpu;
using testing_support::read;
using testing_support::Scratch;

class CompilerTest : public testing::Test {
 protected:
  CompilerTest() { setenv("WARPSIM_CACHE_DIR", scratch.path("cache").c_str(), 1); }

  /// Throws the log of a failed build.
  device::Program load(const Result& result) {
    if (result.status != Result::Status::success) throw std::runtime_error(result.log);
    return gpu.load(result.binary.code);
  }

  /// What one work-item of the program's first kernel leaves in its only argument, a buffer of `count` zeros.
  template <typename T = int>
  std::vector<T> outputs(const Result& result, std::size_t count) {
    const auto out = gpu.buffer<T>(count);
    EXPECT_EQ(gpu.run(load(result).at(0), {1}, {1}, {out}).fault, std::nullopt);
    return read<T>(out);
  }

  Scratch scratch;
  Gpu gpu;
};

inline bool contains(const std::string& text, std::string_view part) { return text.find(part) != text.npos; }

}  // namespace warpsim::compiler
