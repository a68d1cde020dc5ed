// The machine's operations, and what is known of each.
#pragma once

#include <algorithm>
#include <array>

#include "exec/recipe.hpp"

namespace warpsim::exec {

enum class Opcode : std::uint8_t {
#define LANEWISE(name, ...) name,
#define WARPWIDE LANEWISE
#define CONTROL LANEWISE
#include "exec/opcodes.def"
};

/// The classes that an opcode may belong to.
enum Trait : std::uint16_t {
  kPure = 1 << 0,         ///< The results depend on the sources alone, and nothing else happens.
  kControl = 1 << 1,      ///< Changes where the warp goes next.
  kWideInteger = 1 << 2,  ///< Arithmetic on, or a comparison of, 64-bit integers.
  kFloat32 = 1 << 3,      ///< Arithmetic on, or a comparison of, 32-bit floats,
  kFloat64 = 1 << 4,      ///< or 64-bit ones.
  kComparison = 1 << 5,
  kConversion = 1 << 6,     ///< To, from or between floats.
  kBitwise = 1 << 7,        ///< Each bit of the result depends on that bit of the sources.
  kSaturable = 1 << 8,      ///< Its instruction can clamp the result for free.
  kExchange = 1 << 9,       ///< Each lane's result depends on other lanes' sources.
  kAccess = 1 << 10,        ///< Its first sources are an address.
  kWholeWarp = 1 << 11,     ///< All a warp's lanes do it together.
  kNoEffect = 1 << 12,      ///< It isn't pure, but nothing happens besides its results.
  kOwnAccess = 1 << 13,     ///< It reaches memory or other warps in ways that only its handler knows.
  kAsynchronous = 1 << 14,  ///< It starts, completes or waits for work that goes on beside the warp.
};

struct OpcodeInfo {
  std::string_view name;
  Recipe recipe;
  unsigned traits;
};

inline constexpr std::array kOpcodes{
#define LANEWISE(name, recipe, ...) OpcodeInfo{#name, recipe, kPure __VA_OPT__(|) __VA_ARGS__},
#define WARPWIDE(name, recipe, ...) OpcodeInfo{#name, recipe, 0 __VA_OPT__(|) __VA_ARGS__},
#define CONTROL(name, recipe, ...) OpcodeInfo{#name, recipe, kControl __VA_OPT__(|) __VA_ARGS__},
#include "exec/opcodes.def"
};
static_assert(kOpcodes.size() <= UINT8_MAX,
              "Opcode and Op::handler have 8 bits, and one handler is no opcode's");

constexpr const OpcodeInfo& info(Opcode opcode) { return kOpcodes[static_cast<std::size_t>(opcode)]; }
/// Whether it has any of these traits.
constexpr bool has_trait(Opcode opcode, unsigned traits) { return (info(opcode).traits & traits) != 0; }

/// The engines ask this of every operation that they run, so it is a comparison rather than a look-up.
constexpr bool is_control(Opcode opcode) {
  constexpr auto kIsOther = [](const OpcodeInfo& each) { return (each.traits & kControl) == 0; };
  static_assert(std::ranges::is_partitioned(kOpcodes, kIsOther),
                "opcodes.def must list the control operations last");
  constexpr auto kFirst = static_cast<Opcode>(std::ranges::count_if(kOpcodes, kIsOther));
  return opcode >= kFirst;
}

}  // namespace warpsim::exec
