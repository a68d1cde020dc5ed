#include "exec/ops/texture_object.hpp"

#include <cmath>

#include "exec/ops/filter_load.hpp"
#include "exec/ops/memory.hpp"
#include "image/texture.hpp"

namespace warpsim::exec::ops {
namespace {

enum ObjectSource : std::uint8_t { kFirstCoordinate = 2, kObjectLayer = 5, kDetail, kSurfaceData = kDetail };

/// An operation's textures, of which it remembers the last.
class Textures {
 public:
  Textures(Context& context, const Op& op) : context_(context), op_(op) {}

  u32 word(unsigned source, unsigned lane) const { return context_.row(op_.sources[source])[lane]; }
  float real(unsigned source, unsigned lane) const { return std::bit_cast<float>(word(source, lane)); }

  /// Null if the lane has none.
  const image::Texture* of(unsigned lane) {
    const Address handle = join_words(word(0, lane), word(1, lane));
    if (std::exchange(handle_, handle) != handle) {
      const std::byte* bytes = find(handle, sizeof texture_);
      if (bytes != nullptr) std::memcpy(&texture_, bytes, sizeof texture_);
      if (bytes != nullptr && is_followed(context_))
        announce(context_, handle, const_cast<std::byte*>(bytes), sizeof texture_, false);
      is_valid_ = bytes != nullptr && texture_.is_valid();
      data_ = {};
      const image::Texture::Level& first = texture_.levels[0];
      context_.access.tiling = {first.address, is_valid_ && texture_.is_tiled != 0 ? first.row_pitch : 0};
    }
    return is_valid_ ? &texture_ : nullptr;
  }

  /// Samples a level of the last, and leaves one of the texels' addresses in the access.
  std::optional<image::Color> sample(unsigned level, const image::Lookup& lookup, unsigned lane) {
    const Address address = texture_.levels[level].address;
    if (data_[level] == nullptr) data_[level] = find(address, texture_.level_bytes(level, lookup.is_cubemap));
    if (data_[level] == nullptr) return std::nullopt;
    image::Footprint touched;
    const image::Color color = image::sample(texture_, level, data_[level], lookup, touched);
    for (unsigned i = 0; is_followed(context_) && i < touched.count; ++i)
      announce(context_, address + touched.offsets[i], data_[level] + touched.offsets[i],
               texture_.texel_bytes(), false);
    if (touched.count == 0) return color;
    // As for an image, neighbouring lanes stand for different corners.
    context_.access.set_address(lane, address + touched.offsets[lane % touched.count]);
    context_.access.lanes |= kLaneBit[lane];
    if (context_.log != nullptr)
      load.add(lane, touched, texture_.levels[level].row_pitch, texture_.texel_bytes());
    return color;
  }

  FilterLoad load;

 private:
  std::byte* find(Address address, u64 size) const {
    const Region* region = context_.grid().memory().find(address, size);
    return region != nullptr ? region->host + (address - region->address) : nullptr;
  }

  Context& context_;
  const Op& op_;
  Address handle_ = 0;
  bool is_valid_ = false;
  image::Texture texture_;
  std::array<std::byte*, image::Texture::kMostLevels> data_{};
};

std::optional<image::Color> read_lane(Textures& textures, u32 flags, unsigned lane) {
  const image::Texture* texture = textures.of(lane);
  if (texture == nullptr) return std::nullopt;
  image::Lookup lookup{.axes = flags / kAxis % 4,
                       .is_cubemap = (flags & kCubemap) != 0,
                       .layer = textures.word(kObjectLayer, lane)};
  for (unsigned axis = 0; axis < 3; ++axis) lookup.at[axis] = textures.real(kFirstCoordinate + axis, lane);
  if ((flags & kFloatCoordinates) == 0) lookup.texel = std::bit_cast<std::array<i32, 3>>(lookup.at);
  if ((flags & kGathers) != 0) lookup.gathered = flags / kGatheredChannel % 4;
  const auto [level, weight] = image::levels_for(*texture, textures.real(kDetail, lane));
  auto color = textures.sample(level, lookup, lane);
  if (weight == 0 || !color) return color;
  const auto next = textures.sample(level + 1, lookup, lane);
  if (!next) return next;
  for (unsigned i = 0; i < color->size(); ++i)
    (*color)[i] = std::bit_cast<u32>(
        std::lerp(std::bit_cast<float>((*color)[i]), std::bit_cast<float>((*next)[i]), weight));
  return color;
}

/// Of a lane's bytes, or 0 if they are outside the surface.
Address surface_address(Textures& textures, const Op& op, unsigned lane) {
  const image::Texture* surface = textures.of(lane);
  if (surface == nullptr) return 0;
  const image::Texture::Level& level = surface->levels[0];
  // A cubemap's faces are layers to a surface's instructions.
  const i64 slices = surface->is_cubemap != 0 ? 6 * surface->layers : surface->layers;
  const std::array<i64, 4> last{i64{surface->size[0]} * surface->texel_bytes() - op.qualifiers.size,
                                i64{surface->size[1]} - 1, i64{surface->size[2]} - 1, slices - 1};
  const std::array<u64, 4> pitch{1, level.row_pitch, level.slice_pitch, level.slice_pitch};
  Address address = level.address;
  for (unsigned axis = 0; axis < last.size(); ++axis) {
    const i64 given = static_cast<i32>(textures.word(kFirstCoordinate + axis, lane));
    const i64 inside = std::max<i64>(std::min(given, last[axis]), 0);
    if (last[axis] < 0 || (inside != given && (op.qualifiers.control & kClampsToEdge) == 0)) return 0;
    address += inside * pitch[axis];
  }
  return address;
}

/// The logarithm of how many texels the longer gradient spans.
float detail_of(const Textures& textures, const image::Texture& texture, unsigned lane) {
  const auto length = [&](unsigned first) {
    const auto part = [&](unsigned axis) {
      return textures.real(first + axis, lane) *
             (texture.normalizes_coordinates != 0 ? texture.size[axis] : 1);
    };
    return std::hypot(part(0), part(1), part(2));
  };
  return std::log2(std::max(length(kFirstCoordinate), length(kFirstCoordinate + 3)));
}

}  // namespace

void read_texture(Context& context, const Op& op, Mask lanes) {
  Textures textures(context, op);
  const RowsOut rows = result_rows(context, op);
  Access& access = context.access;
  access.lanes = 0;
  access.space = Space::global;
  access.size = 1;
  access.pattern = Pattern::scattered;
  each_lane(lanes, [&](unsigned lane) {
    const auto color = read_lane(textures, op.qualifiers.control, lane);
    if (!color) context.findings().add(context.pc_of(op), {1, context.work_item(lane), 0});
    for (unsigned i = 0; i < op.result_count; ++i) (*rows[i])[lane] = color ? (*color)[i] : 0;
  });
  access.filter_turns = textures.load.turns();
}

void access_surface(Context& context, const Op& op, Mask lanes) {
  Textures textures(context, op);
  Mask outside = 0;
  each_lane(lanes, [&](unsigned lane) {
    const Address address = surface_address(textures, op, lane);
    context.access.set_address(lane, address);
    if (address == 0 && (op.qualifiers.control & kZeroOutside) != 0) outside |= kLaneBit[lane];
  });
  context.access.size = op.qualifiers.size;
  context.access.lanes = 0;
  for (unsigned i = 0; i < op.result_count; ++i) fill(context.row(op.results[i]), outside, 0);
  if (op.opcode == Opcode::image_read) return load_rows(context, op, lanes & ~outside);
  RowsIn rows{};
  for (unsigned i = kSurfaceData; i < op.source_count; ++i)
    rows[i - kSurfaceData] = &context.row(op.sources[i]);
  store_rows(context, op, lanes & ~outside, rows);
}

void query_texture(Context& context, const Op& op, Mask lanes) {
  Textures textures(context, op);
  const auto query = static_cast<ImageQuery>(op.qualifiers.control & ~kObject);
  each_lane(lanes, [&](unsigned lane) {
    const image::Texture* texture = textures.of(lane);
    context.row(op.results[0])[lane] =
        texture == nullptr            ? 0
        : query == ImageQuery::level  ? std::bit_cast<u32>(detail_of(textures, *texture, lane))
        : query == ImageQuery::layers ? texture->layers
                                      : texture->size[static_cast<unsigned>(query)];
  });
}

}  // namespace warpsim::exec::ops
