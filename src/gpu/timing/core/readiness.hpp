// When each of a sub-core's warps can issue, as far as its operands and its pipe go.
#pragma once

#include <smmintrin.h>

#include <array>

#include "timing/core/pipes.hpp"
#include "warpsim/time.hpp"
#include "warpsim/warp_scheduler.hpp"

namespace warpsim::timing {

/// Each time is also kept as a byte, counted from a recent cycle. So the host compares 16 warps at once, and
/// has no branch to guess.
class Readiness {
 public:
  /// More numbers than this take longer.
  static constexpr unsigned kUsualCount = 32;
  static constexpr unsigned kNobody = 64;

  Readiness() { clear(); }

  /// The warp waits until then, which may be kNever, and then for one of these pipes.
  void set(unsigned warp, Cycle cycle, Route route) {
    cycles_[warp] = cycle;
    near_cycles_[warp] = Byte(near(cycle) + (cycle >= kNever));
    routes_[warp] = Byte{route.number};
  }
  /// Numbers from `count` on have no warp.
  void set_warp_count(unsigned count) { count_ = count; }
  void clear() { near_cycles_.fill(Byte{kOpen}); }

  Cycle free_at(Pipe pipe) const { return free_at_[pipe]; }
  /// Without it, none can take the memory pipe.
  void set_memory_room(bool has_room) {
    closed_[static_cast<unsigned>(Pipe::memory)] = Byte(has_room ? 0 : kOpen);
  }
  bool has_memory_room() const { return closed_[static_cast<unsigned>(Pipe::memory)] == Byte{}; }

  /// Times from this one on can't be told apart until `move_on` is called.
  Cycle horizon() const { return origin_ + kFar; }
  /// Time never goes back.
  void move_on(Cycle now) {
    if (now < horizon()) return;
    origin_ = now;
    for (unsigned pipe = 0; pipe < kPipeCount; ++pipe)
      near_free_at_[pipe] = Byte{near(free_at_.values[pipe])};
    for (WarpSet left = known(); left != 0; left &= left - 1)
      near_cycles_[oldest(left)] = Byte{near(cycles_[oldest(left)])};
  }

  // NOLINTBEGIN(portability-simd-intrinsics)
  /// Until no earlier than the last `move_on`. The host is slow to load a vector of which it has only just
  /// stored a byte, so this stores it whole.
  void hold(Pipe pipe, Cycle until) {
    free_at_[pipe] = until;
    const __m128i place = only(static_cast<unsigned>(pipe), 0);
    _mm_store_si128(reinterpret_cast<__m128i*>(near_free_at_.data()),
                    _mm_blendv_epi8(load(near_free_at_.data()), all_at(until), place));
  }

  struct Turn {
    Cycle time;     ///< It may be kNever or later.
    WarpSet ready;  ///< Unless that is at the horizon or beyond.
  };
  /// The first time at which any warp but one can issue. `from` is not before the last `move_on`.
  Turn next(Cycle from, unsigned but) const {
    const __m128i routes = _mm_max_epu8(route_times(), all_at(from));
    const auto times = [&](unsigned first) {
      const __m128i own = load(&near_cycles_[first]) | only(but, first);
      return _mm_max_epu8(_mm_shuffle_epi8(routes, load(&routes_[first])), own);
    };
    const auto among = [&](auto... others) -> Turn {
      __m128i least = times(0);
      ((least = _mm_min_epu8(least, times(others))), ...);
      least = _mm_minpos_epu16(_mm_min_epu8(least, _mm_srli_epi16(least, 8)));
      const __m128i wanted = _mm_shuffle_epi8(least, _mm_setzero_si128());
      const auto ready = [&](unsigned first) { return bits_of(_mm_cmpeq_epi8(times(first), wanted), first); };
      const std::uint8_t cycle = _mm_cvtsi128_si32(least);
      return {origin_ + cycle + (cycle == kOpen) * kNever, (ready(0) | ... | ready(others))};
    };
    if (count_ > kUsualCount) [[unlikely]]
      return among(kAtOnce, 2 * kAtOnce, 3 * kAtOnce);
    return among(kAtOnce);
  }

  WarpSet wanting(Route route) const { return known() & warps_with(routes_, route.number); }
  /// Those whose waits are known to end.
  WarpSet known() const { return ~warps_with(near_cycles_, kOpen); }
  Cycle cycle_of(unsigned warp) const { return cycles_[warp]; }

  const void* end_of_busy_part() const { return cycles_.data() + count_; }

 private:
  enum class Byte : std::uint8_t {};  ///< Unlike a plain byte, the compiler knows it to overlap nothing else.
  using ByWarp = std::array<Byte, 64>;
  static constexpr unsigned kAtOnce = 16;
  static constexpr std::uint8_t kFar = 254;  ///< Or later.
  static constexpr std::uint8_t kOpen = 255;

  static __m128i load(const void* bytes) { return _mm_load_si128(static_cast<const __m128i*>(bytes)); }
  __m128i all_at(Cycle cycle) const {
    return _mm_set1_epi8(static_cast<char>(std::min<Cycle>(cycle - origin_, kFar)));
  }
  /// Of the places from `first` on, only that one is set.
  static __m128i only(unsigned place, unsigned first) {
    static constexpr auto kBytes = [] {
      std::array<std::uint8_t, 2 * kNobody> bytes{};
      bytes[kNobody] = kOpen;
      return bytes;
    }();
    return _mm_loadu_si128(reinterpret_cast<const __m128i*>(&kBytes[kNobody] - place + first));
  }
  static WarpSet bits_of(__m128i holds, unsigned first) {
    return WarpSet{static_cast<unsigned>(_mm_movemask_epi8(holds))} << first;
  }
  static WarpSet warps_with(const ByWarp& bytes, std::uint8_t value) {
    WarpSet warps = 0;
    for (unsigned first = 0; first < bytes.size(); first += kAtOnce)
      warps |= bits_of(_mm_cmpeq_epi8(load(&bytes[first]), _mm_set1_epi8(static_cast<char>(value))), first);
    return warps;
  }

  /// By Route::number.
  __m128i route_times() const {
    alignas(kAtOnce) static constexpr auto kTables = [] {
      std::array<std::array<std::uint8_t, kAtOnce>, 2> tables{};
      auto& [firsts, seconds] = tables;
      for (unsigned pipe = 0; pipe < kPipeCount; ++pipe) firsts[pipe] = seconds[pipe] = pipe;
      for (const Route route : {Route::either_integer(), Route::either_fma()}) {
        firsts[route.number] = static_cast<std::uint8_t>(route.first);
        seconds[route.number] = static_cast<std::uint8_t>(route.second);
      }
      return tables;
    }();
    const __m128i pipes = load(near_free_at_.data());
    return _mm_min_epu8(_mm_shuffle_epi8(pipes, load(kTables[0].data())),
                        _mm_shuffle_epi8(pipes, load(kTables[1].data()))) |
           load(closed_.data());
  }
  // NOLINTEND(portability-simd-intrinsics)

  std::uint8_t near(Cycle cycle) const { return std::min<Cycle>(std::max(cycle, origin_) - origin_, kFar); }

  alignas(kAtOnce) std::array<Byte, kAtOnce> near_free_at_{}, closed_{};
  ByWarp near_cycles_, routes_{};
  Cycle origin_ = 0;

  unsigned count_ = 0;
  ByPipe<Cycle> free_at_;
  std::array<Cycle, 64> cycles_{};
};

}  // namespace warpsim::timing
