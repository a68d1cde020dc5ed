// The lanewise operations, as bitcode for the helper. Each function here wraps the one that the handler uses,
// and takes its operands from calls of undefined functions, which widen.cpp gives their meaning.
#include "exec/ops/every_lanewise.hpp"
#include "exec/ops/modifiers.hpp"

using namespace warpsim::exec;

extern "C" {
[[gnu::const]] u32 control() noexcept;
[[gnu::const]] u32 source_word(unsigned slot) noexcept;
[[gnu::const]] u64 source_wide(unsigned slot) noexcept;
[[gnu::const]] float source_float(unsigned slot) noexcept;
[[gnu::const]] double source_double(unsigned slot) noexcept;
[[gnu::const]] bool source_truth(unsigned slot) noexcept;
void result_truth(bool holds) noexcept;
void result_words(u32 low, u32 high) noexcept;
/// These also give the result before it was made words, which spares the next operation the way back.
void result_wide(u32 low, u32 high, u64 whole) noexcept;
void result_float(u32 low, u32 high, float whole) noexcept;
void result_double(u32 low, u32 high, double whole) noexcept;
}

namespace {

template <typename T>
T source(unsigned slot) {
  if constexpr (std::is_same_v<T, ops::Control>) {
    return {control()};
  } else if constexpr (std::is_same_v<T, ops::Words>) {
    return {source_word(slot), source_word(slot + 1)};
  } else if constexpr (std::is_same_v<T, bool>) {
    return source_truth(slot);
  } else if constexpr (std::is_same_v<T, float>) {
    return source_float(slot);
  } else if constexpr (std::is_same_v<T, double>) {
    return source_double(slot);
  } else if constexpr (sizeof(T) == 8) {
    return std::bit_cast<T>(source_wide(slot));
  } else {
    return std::bit_cast<T>(source_word(slot));
  }
}

template <typename T>
void result(T value) {
  const ops::Words words = ops::result_words(value);
  if constexpr (std::is_same_v<T, bool>) {
    result_truth(value);
  } else if constexpr (std::is_same_v<T, float>) {
    result_float(words.low, words.high, value);
  } else if constexpr (std::is_same_v<T, double>) {
    result_double(words.low, words.high, value);
  } else if constexpr (std::is_integral_v<T> && sizeof(T) == 8) {
    result_wide(words.low, words.high, value);
  } else {
    result_words(words.low, words.high);
  }
}

template <auto kFunction, typename Result, typename... Operands>
void wrap(Result (*)(Operands...)) {
  unsigned slot = 0;
  const auto take = [&slot](unsigned count) { return (slot += count) - count; };
  result(std::apply(kFunction,
                    std::tuple<Operands...>{source<Operands>(take(ops::Source<Operands>::kSlots))...}));
}

}  // namespace

#define WRAP(name) \
  extern "C" [[gnu::flatten]] void lane_##name() { wrap<&ops::name>(&ops::name); }
WRAP(flushed)
WRAP(saturated)
#define LANEWISE(name, ...) WRAP(name)
#define WARPWIDE(...)
#define CONTROL(...)
#include "exec/opcodes.def"
