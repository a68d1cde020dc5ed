// Defines a function that takes the same parameters as another, and hands them on.
#pragma once

#include <tuple>

#include "types.hpp"

namespace warpsim::cuda {

template <std::size_t Index, typename... Parameters>
std::tuple_element_t<Index, std::tuple<Parameters...>> parameter_of(Result (*)(Parameters...));

}  // namespace warpsim::cuda

// clang-format off
#define WARPSIM_EACH_0(M, f)
#define WARPSIM_EACH_1(M, f) M(f, 0)
#define WARPSIM_EACH_2(M, f) WARPSIM_EACH_1(M, f), M(f, 1)
#define WARPSIM_EACH_3(M, f) WARPSIM_EACH_2(M, f), M(f, 2)
#define WARPSIM_EACH_4(M, f) WARPSIM_EACH_3(M, f), M(f, 3)
#define WARPSIM_EACH_5(M, f) WARPSIM_EACH_4(M, f), M(f, 4)
#define WARPSIM_EACH_6(M, f) WARPSIM_EACH_5(M, f), M(f, 5)
#define WARPSIM_EACH_7(M, f) WARPSIM_EACH_6(M, f), M(f, 6)
#define WARPSIM_EACH_8(M, f) WARPSIM_EACH_7(M, f), M(f, 7)
#define WARPSIM_EACH_9(M, f) WARPSIM_EACH_8(M, f), M(f, 8)
#define WARPSIM_EACH_10(M, f) WARPSIM_EACH_9(M, f), M(f, 9)
#define WARPSIM_EACH_11(M, f) WARPSIM_EACH_10(M, f), M(f, 10)
// clang-format on
#define WARPSIM_PARAMETER(function, index) decltype(parameter_of<index>(function)) p##index
#define WARPSIM_ARGUMENT(function, index) p##index

/// `prologue` is a statement, and `finish` a function of the result.
#define WARPSIM_FORWARD(name, target, count, prologue, finish)              \
  extern "C" Result name(WARPSIM_EACH_##count(WARPSIM_PARAMETER, target)) { \
    prologue;                                                               \
    return finish(target(WARPSIM_EACH_##count(WARPSIM_ARGUMENT, target)));  \
  }

#define WARPSIM_ALIAS(name, target, count) WARPSIM_FORWARD(name, target, count, , Result)

/// What a program calls if it was built with `--default-stream per-thread`.
#define WARPSIM_PER_THREAD(target, suffix, count) \
  WARPSIM_FORWARD(target##suffix, target, count, const PerThreadDefault scope, Result)

/// It lets a program start, whatever it could call.
#define WARPSIM_ABSENT(name) \
  extern "C" Result name() { return absent(#name); }
