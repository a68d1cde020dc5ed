// A simulated GPU for tests, without the OpenCL API. Link warpsim_device.
//
//   Gpu gpu;
//   const auto out = gpu.buffer<int>(64);
//   gpu.run(gpu.load(ptx).at(0), {64}, {32}, {out, value(7)});
//   EXPECT_EQ(read<int>(out)[0], 7);
#pragma once

#include <algorithm>
#include <cstring>
#include <string>
#include <vector>

#include "device/device.hpp"

namespace warpsim::testing_support {

/// One host thread, and a GPU of the default preset with these overrides.
inline config::Settings settings_for(config::Mode mode = config::Mode::functional,
                                     const std::vector<std::string>& overrides = {}) {
  static const config::Config preset = config::load();
  return {.gpu = overrides.empty() ? preset : config::load(config::default_preset, overrides), .mode = mode};
}

/// So that any test can be run on compiled kernels.
inline config::Settings with_choice_of_compiling(config::Settings settings) {
  if (const char* choice = std::getenv("WARPSIM_NATIVE")) settings.native = choice;
  return settings;
}

template <typename T>
device::ValueArgument value(const T& object) {
  const auto* bytes = reinterpret_cast<const std::byte*>(&object);
  return {bytes, bytes + sizeof object};
}

template <typename T>
std::vector<T> read(const device::BufferArgument& buffer) {
  const auto* first = reinterpret_cast<const T*>(buffer.allocation->data());
  const std::size_t count = buffer.allocation->size() / sizeof(T);
  return {first, first + count};
}

class Gpu {
 public:
  using Sizes = std::vector<std::uint64_t>;

  explicit Gpu(config::Settings settings = settings_for())
      : settings_(with_choice_of_compiling(std::move(settings))), device_(settings_, {}) {}

  device::AddressSpace& memory() { return memory_; }
  device::Program load(std::string_view ptx, const device::ParameterNames& names = {}) {
    return device::load_program(ptx, settings_.gpu, memory_, {}, names);
  }

  /// Of zeros.
  template <typename T>
  device::BufferArgument buffer(std::size_t count) {
    return {memory_.allocate(count * sizeof(T))};
  }
  template <typename T>
  device::BufferArgument buffer(const std::vector<T>& values) {
    device::BufferArgument made = buffer<T>(values.size());
    std::ranges::copy(values, reinterpret_cast<T*>(made.allocation->data()));
    return made;
  }

  /// Runs a launch to its end. With `local` empty, the device chooses the local size.
  device::Completion run(std::shared_ptr<const device::Kernel> kernel, const Sizes& global,
                         const Sizes& local, std::vector<device::Argument> arguments) {
    device::Launch launch{.kernel = std::move(kernel), .arguments = std::move(arguments)};
    launch.dimensions = global.size();
    std::ranges::copy(global, launch.global_size.begin());
    if (!local.empty()) std::ranges::copy(local, launch.local_size.emplace(Dim3{1, 1, 1}).begin());
    device_.start(std::move(launch), now_);
    device::Completion completion = device_.advance().value();
    now_ = completion.end;
    return completion;
  }

 private:
  config::Settings settings_;
  device::AddressSpace memory_;
  device::Device device_;
  Nanoseconds now_{};
};

}  // namespace warpsim::testing_support
