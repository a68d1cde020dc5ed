// Or a loop that clears or copies a row becomes a string instruction, which is slow to start. As an option on
// the command line, this would stop clang-tidy.
#ifndef __clang__
#pragma GCC optimize("no-tree-loop-distribute-patterns")
#endif

#include "exec/handlers.hpp"

#include "exec/async/handlers.hpp"
#include "exec/matrix/handlers.hpp"
#include "exec/ops/every_lanewise.hpp"
#include "exec/ops/memory.hpp"
#include "exec/ops/modifiers.hpp"
#include "exec/ops/print.hpp"
#include "exec/ops/texture.hpp"
#include "exec/ops/video.hpp"
#include "exec/ops/warp.hpp"

namespace warpsim::exec {
namespace {

// Each of these inlines a whole handler into a function that is compiled for one instruction set.

struct Portable {
  template <Handler kHandler>
  [[gnu::flatten]] static void run(Context& context, const Op& op, Mask lanes) {
    kHandler(context, op, lanes);
  }
};

struct Avx2 {
  template <Handler kHandler>
  [[gnu::flatten, gnu::target("avx2,fma,bmi,bmi2,popcnt")]] static void run(Context& context, const Op& op,
                                                                            Mask lanes) {
    kHandler(context, op, lanes);
  }
  static bool available() {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
  }
};

struct Avx512 {
  template <Handler kHandler>
  [[gnu::flatten, gnu::target("avx512f,avx512vl,avx512bw,avx512dq,avx512cd,fma,bmi,bmi2,popcnt")]] static void
  run(Context& context, const Op& op, Mask lanes) {
    kHandler(context, op, lanes);
  }
  static bool available() {
    return Avx2::available() && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512cd");
  }
};

template <typename Target>
void run_modified(Context& context, const Op& op, Mask lanes);

template <typename Target>
constexpr Handlers kHandlers{
#define LANEWISE(name, ...) &Target::template run<&ops::lanewise<&ops::name>>,
#define WARPWIDE(name, ...) &Target::template run<&ops::name>,
#define CONTROL(name, ...) nullptr,
#include "exec/opcodes.def"
    &Target::template run<&run_modified<Target>>};

template <typename Target>
void run_modified(Context& context, const Op& op, Mask lanes) {
  ops::with_modifiers(context, op, lanes, kHandlers<Target>[static_cast<std::size_t>(op.opcode)]);
}

}  // namespace

const Handlers* find_handlers(std::string_view instruction_set) {
  const bool best = instruction_set == "auto";
  if ((best || instruction_set == "avx512") && Avx512::available()) return &kHandlers<Avx512>;
  if ((best || instruction_set == "avx2") && Avx2::available()) return &kHandlers<Avx2>;
  return best || instruction_set == "portable" ? &kHandlers<Portable> : nullptr;
}

void choose_handler(Op& op) {
  op.handler = ops::has_modifiers(op) ? kModifiedHandler : static_cast<std::uint8_t>(op.opcode);
}

}  // namespace warpsim::exec
