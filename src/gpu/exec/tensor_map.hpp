// The 128 bytes that describe a tensor to the copy engine. Programs treat them as opaque, so the layout is
// ours.
#pragma once

#include <array>
#include <optional>

#include "exec/lanes.hpp"
#include "support/units.hpp"

namespace warpsim::exec {

struct TensorMap {
  static constexpr unsigned kMaxRank = 5;
  /// Libraries clear bit 21 of the second word, to mend a fault of NVIDIA's driver. So it is clear already.
  static constexpr u32 kSignature = 0x7e4d'a9c1;
  static_assert((kSignature >> 21 & 1) == 0);

  // These three have the values of CUDA's enumerations.
  // clang-format off
  enum class Type : std::uint8_t {
    uint8, uint16, uint32, int32, uint64, int64, f16, f32, f64, bf16, f32_ftz, tf32, tf32_ftz
  };
  // clang-format on
  enum class Interleave : std::uint8_t { none, bytes16, bytes32 };
  enum class Swizzle : std::uint8_t { none, bytes32, bytes64, bytes128 };

  Address address = 0;
  u32 signature = kSignature;
  std::uint8_t last_dimension = 0;  ///< The rank, less one.
  Type type = Type::uint8;
  Interleave interleave = Interleave::none;
  Swizzle swizzle = Swizzle::none;
  std::array<u64, kMaxRank - 1> strides{};  ///< In bytes, from the second dimension on.
  std::array<u32, kMaxRank> sizes{};
  std::array<std::uint16_t, kMaxRank> box{};
  std::array<std::uint8_t, kMaxRank> steps{};  ///< From one element of the box to the next.
  std::uint8_t fills_with_nan = 0;

  // Only of a map for `.im2col`, whose box is the channels of a pixel, then the number of pixels.
  std::uint8_t is_im2col = 0, unused = 0;
  std::array<std::int16_t, kMaxRank - 2> lower_corner{}, upper_corner{};
  std::array<std::uint8_t, 30> spare{};

  u32 rank() const { return last_dimension + 1U; }
  u32 element_bytes() const;
  /// Whether a copy can follow it.
  bool is_valid() const;
};
static_assert(sizeof(TensorMap) == 128);

/// The arguments that cuTensorMapEncodeTiled and cuTensorMapEncodeIm2col have in common, as they were given.
struct TensorDescription {
  u32 type = 0, rank = 0;
  Address address = 0;
  const u64* sizes = nullptr;
  const u64* strides = nullptr;
  const u32* steps = nullptr;
  u32 interleave = 0, swizzle = 0, l2_promotion = 0, fill = 0;
};

// These give nothing if the arguments break one of CUDA's rules.
std::optional<TensorMap> encode_tiled(const TensorDescription& tensor, const u32* box);
std::optional<TensorMap> encode_im2col(const TensorDescription& tensor, const int* lower_corner,
                                       const int* upper_corner, u32 channels, u32 pixels);

}  // namespace warpsim::exec
