// Kernels in OpenCL C or PTX, run on every kind of simulated GPU. Link warpsim_device and warpsim_compiler.
#pragma once

#include <gtest/gtest.h>

#include <map>

#include "common/gpu.hpp"
#include "compiler/compiler.hpp"
#include "exec/handlers.hpp"

namespace warpsim::testing_support {

/// One way of running a kernel. Results must not depend on which.
struct Way {
  std::string name;
  config::Mode mode = config::Mode::functional;
  std::string simd = "auto";
  bool optimize = true;
  unsigned threads = 1;

  /// Of a GPU with few cores, which is quick to build and to fill.
  config::Settings settings() const {
    static const config::Config small = config::load(config::default_preset, {"core.count=4"});
    config::Settings settings{.gpu = small, .mode = mode, .threads = threads, .simd = simd};
    settings.gpu.lower.optimize = optimize;
    return settings;
  }
  friend void PrintTo(const Way& way, std::ostream* out) { *out << way.name; }
};

inline std::vector<Way> both_modes() { return {{"functional"}, {"performance", config::Mode::performance}}; }

/// Both modes, with one thread and several; lowering without optimisation; each instruction set that the host
/// has.
inline std::vector<Way> all_ways() {
  std::vector<Way> ways;
  for (const Way& way : both_modes()) {
    ways.push_back(way);
    ways.push_back({.name = way.name + "_threads", .mode = way.mode, .threads = 3});
  }
  ways.push_back({.name = "unoptimized", .optimize = false});
  for (const char* simd : {"avx2", "portable"}) {
    const exec::Handlers* handlers = exec::find_handlers(simd);
    if (handlers != nullptr && handlers != exec::find_handlers("auto"))
      ways.push_back({.name = simd, .simd = simd});
  }
  return ways;
}

/// Takes OpenCL C, or PTX if the text begins with `.version`.
inline device::Program build(Gpu& gpu, const std::string& text) {
  if (text.starts_with(".version")) return gpu.load(text);
  static std::map<std::string, compiler::Result> compiled;
  if (!compiled.contains(text)) compiled[text] = compiler::build(text, "");
  const compiler::Result& result = compiled[text];
  if (result.status != compiler::Result::Status::success) throw std::runtime_error(result.log);
  device::ParameterNames names;
  for (const compiler::KernelInfo& kernel : result.binary.kernels) {
    for (const compiler::ArgumentInfo& argument : kernel.arguments)
      names[kernel.ptx_name].push_back(argument.name);
  }
  return gpu.load(result.binary.code, names);
}

inline std::shared_ptr<const device::Kernel> kernel_named(const device::Program& program,
                                                          const std::string& name) {
  for (const auto& kernel : program) {
    if (kernel->name == name) return kernel;
  }
  throw std::runtime_error("there is no kernel " + name);
}

/// `value(i)` for each i below `count`.
template <typename Value>
auto table(std::size_t count, Value value) {
  std::vector<decltype(value(0))> values;
  values.reserve(count);
  for (std::size_t i = 0; i < count; ++i) values.push_back(value(static_cast<int>(i)));
  return values;
}

}  // namespace warpsim::testing_support
