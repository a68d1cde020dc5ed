#include "exec/tensor_map.hpp"

#include <algorithm>

namespace warpsim::exec {
namespace {

constexpr u32 kLongestBoxSide = 256, kMostPixels = 1024, kLongestStep = 8;

/// All but the box.
std::optional<TensorMap> encode_tensor(const TensorDescription& tensor) {
  constexpr u32 kLastPromotion = 3;
  if (tensor.rank - 1 >= TensorMap::kMaxRank || tensor.sizes == nullptr || tensor.steps == nullptr ||
      (tensor.rank > 1 && tensor.strides == nullptr) || tensor.l2_promotion > kLastPromotion ||
      tensor.fill > 1 || std::max({tensor.type, tensor.interleave, tensor.swizzle}) > UINT8_MAX) {
    return std::nullopt;
  }
  TensorMap map{.address = tensor.address,
                .last_dimension = static_cast<std::uint8_t>(tensor.rank - 1),
                .type = static_cast<TensorMap::Type>(tensor.type),
                .interleave = static_cast<TensorMap::Interleave>(tensor.interleave),
                .swizzle = static_cast<TensorMap::Swizzle>(tensor.swizzle),
                .fills_with_nan = static_cast<std::uint8_t>(tensor.fill)};
  if (tensor.fill != 0 && map.type < TensorMap::Type::f16) return std::nullopt;
  if (map.interleave == TensorMap::Interleave::bytes32 && map.swizzle != TensorMap::Swizzle::bytes32)
    return std::nullopt;
  for (u32 i = 0; i < tensor.rank; ++i) {
    if (tensor.sizes[i] - 1 > UINT32_MAX || tensor.steps[i] > kLongestStep) return std::nullopt;
    map.sizes[i] = std::min<u64>(tensor.sizes[i], UINT32_MAX);  // No coordinate reaches that far.
    map.steps[i] = tensor.steps[i];
    if (i > 0) map.strides[i - 1] = tensor.strides[i - 1];
  }
  return map;
}

}  // namespace

u32 TensorMap::element_bytes() const {
  constexpr std::array<std::uint8_t, 13> kBytes{1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4};
  return kBytes[static_cast<unsigned>(type)];
}

bool TensorMap::is_valid() const {
  if (signature != kSignature || rank() > kMaxRank || type > Type::tf32_ftz ||
      interleave > Interleave::bytes32 || swizzle > Swizzle::bytes128) {
    return false;
  }
  const u32 alignment = interleave == Interleave::bytes32 ? 32 : 16;
  bool holds =
      address % alignment == 0 && (rank() >= 3 || (interleave == Interleave::none && is_im2col == 0));
  for (u32 i = 0; i < rank(); ++i) {
    holds &= steps[i] - 1U < kLongestStep;
    holds &= is_im2col != 0 && i > 0 ? box[1] - 1U < kMostPixels : box[i] - 1U < kLongestBoxSide;
    if (i > 0) holds &= strides[i - 1] % alignment == 0 && strides[i - 1] >> 40 == 0;
  }
  const u32 row_bytes = box[0] * element_bytes();
  return holds && row_bytes % 16 == 0 &&
         (swizzle == Swizzle::none || interleave != Interleave::none ||
          row_bytes <= 16U << static_cast<unsigned>(swizzle));
}

std::optional<TensorMap> encode_tiled(const TensorDescription& tensor, const u32* box) {
  std::optional<TensorMap> map = encode_tensor(tensor);
  if (!map || box == nullptr) return std::nullopt;
  for (u32 i = 0; i < tensor.rank; ++i) map->box[i] = std::min<u32>(box[i], UINT16_MAX);
  return map->is_valid() ? map : std::nullopt;
}

std::optional<TensorMap> encode_im2col(const TensorDescription& tensor, const int* lower_corner,
                                       const int* upper_corner, u32 channels, u32 pixels) {
  std::optional<TensorMap> map = encode_tensor(tensor);
  if (!map || tensor.rank < 3 || lower_corner == nullptr || upper_corner == nullptr) return std::nullopt;
  map->is_im2col = 1;
  map->box[0] = std::min<u32>(channels, UINT16_MAX);
  map->box[1] = std::min<u32>(pixels, UINT16_MAX);
  // The corners share 16 bits.
  const u32 corners = tensor.rank - 2;
  const int reach = 1 << (16 / corners - 1);
  for (u32 i = 0; i < corners; ++i) {
    const auto [least, most] = std::minmax(lower_corner[i], upper_corner[i]);
    if (least < -reach || most >= reach || i64{map->sizes[i + 1]} + upper_corner[i] <= lower_corner[i])
      return std::nullopt;
    map->lower_corner[i] = lower_corner[i];
    map->upper_corner[i] = upper_corner[i];
  }
  return map->is_valid() ? map : std::nullopt;
}

}  // namespace warpsim::exec
