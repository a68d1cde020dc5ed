#include "exec/ops/texture.hpp"

#include "exec/ops/filter_load.hpp"
#include "exec/ops/memory.hpp"
#include "exec/ops/texture_object.hpp"

namespace warpsim::exec::ops {
namespace {

enum ImageSource : std::uint8_t { kHandle, kSampler, kX, kLayer = kX + 3, kData };

const BoundImage* image_of(const Context& context, const Op& op, unsigned lane) {
  const u32 handle = context.row(op.sources[kHandle])[lane];
  const auto images = context.grid().images();
  return handle < images.size() ? &images[handle] : nullptr;
}

Tiling tiling_of(const BoundImage* bound) {
  if (bound == nullptr || bound->layout.shape < image::Shape::plane) return {};
  return {bound->address, bound->layout.row_pitch};
}

template <typename T>
image::Coordinate<T> coordinate_of(const Context& context, const Op& op, unsigned lane) {
  image::Coordinate<T> where;
  for (unsigned d = 0; d < 3; ++d) where.at[d] = std::bit_cast<T>(context.row(op.sources[kX + d])[lane]);
  where.layer = context.row(op.sources[kLayer])[lane];
  return where;
}

/// The offset of `size` bytes that are addressed without a sampler, if they lie in the image.
std::optional<u64> texel_offset(const image::Layout& layout, const image::Coordinate<i32>& where, bool raw,
                                u64 size) {
  const u64 texel = image::texel_size(layout.format);
  const auto [x, y, z] = std::bit_cast<std::array<u32, 3>>(where.at);
  const auto layer = static_cast<u32>(where.layer);
  const u64 in_row = raw ? x : x * texel;
  if (in_row + size > layout.width * texel || y >= layout.height || z >= layout.depth ||
      layer >= layout.layers) {
    return std::nullopt;
  }
  return in_row + y * layout.row_pitch + (u64{z} + layer) * layout.slice_pitch;
}

/// The format whose channels lie in memory as those of a colour do.
image::Format without_reordering(image::Format format) {
  enum Order : u32 { kR = 0x10B0, kA, kRg, kRa, kRgba = 0x10B5, kBgra, kArgb };  // OpenCL's values.
  const u32 order = format.order;
  format.order = order == kA                        ? kR
                 : order == kRa                     ? kRg
                 : order == kBgra || order == kArgb ? kRgba
                                                    : Order{order};
  return format;
}

void read_raw_texels(Context& context, const Op& op, Mask lanes) {
  each_lane(lanes, [&](unsigned lane) {
    const BoundImage* bound = image_of(context, op, lane);
    std::optional<u64> offset;
    if (bound != nullptr)
      offset = texel_offset(bound->layout, coordinate_of<i32>(context, op, lane), true, op.qualifiers.size);
    context.access.set_address(lane, offset ? bound->address + *offset : 0);
  });
  context.access.size = op.qualifiers.size;
  load_rows(context, op, lanes);
}

}  // namespace

void image_read(Context& context, const Op& op, Mask lanes) {
  context.access.filter_turns = 0;
  if ((op.qualifiers.control & kObject) != 0)
    return (op.qualifiers.control & kRawTexels) != 0 ? access_surface(context, op, lanes)
                                                     : read_texture(context, op, lanes);
  context.access.tiling = tiling_of(image_of(context, op, first_lane(lanes)));
  if ((op.qualifiers.control & kRawTexels) != 0) return read_raw_texels(context, op, lanes);
  const RowsOut rows = result_rows(context, op);
  Mask touched = 0;
  FilterLoad load;
  each_lane(lanes, [&](unsigned lane) {
    image::Color color{};
    image::Footprint footprint;
    const BoundImage* bound = image_of(context, op, lane);
    if (bound != nullptr) {
      const auto sampler = image::Sampler::from_bits(context.row(op.sources[kSampler])[lane]);
      const auto read = [&](const auto& where) {
        return image::read(bound->layout, bound->data, sampler, where, footprint);
      };
      color = (op.qualifiers.control & kFloatCoordinates) != 0 ? read(coordinate_of<float>(context, op, lane))
                                                               : read(coordinate_of<i32>(context, op, lane));
    }
    for (unsigned i = 0; i < op.result_count; ++i) (*rows[i])[lane] = color[i];
    if (footprint.count == 0) return;
    for (unsigned i = 0; is_followed(context) && i < footprint.count; ++i) {
      announce(context, bound->address + footprint.offsets[i],
               const_cast<std::byte*>(bound->data) + footprint.offsets[i],
               image::texel_size(bound->layout.format), false);
    }
    // Neighbouring lanes stand for different corners of a filter's footprint, so the warp covers all its
    // rows.
    context.access.set_address(lane, bound->address + footprint.offsets[lane % footprint.count]);
    touched |= kLaneBit[lane];
    if (context.log != nullptr)
      load.add(lane, footprint, bound->layout.row_pitch, image::texel_size(bound->layout.format));
  });
  context.access.filter_turns = load.turns();
  context.access.lanes = touched;
  context.access.space = Space::global;
  context.access.size = 1;
  context.access.pattern = Pattern::scattered;
}

void image_write(Context& context, const Op& op, Mask lanes) {
  if ((op.qualifiers.control & kObject) != 0) return access_surface(context, op, lanes);
  const BoundImage* bound = image_of(context, op, first_lane(lanes));
  context.access.tiling = tiling_of(bound);
  const bool raw = (op.qualifiers.control & kRawTexels) != 0;
  const u32 size = raw || bound == nullptr ? op.qualifiers.size : image::texel_size(bound->layout.format);
  std::array<Row, 4> data{};
  each_lane(lanes, [&](unsigned lane) {
    image::Color color{}, packed{};
    for (unsigned i = kData; i < op.source_count; ++i) color[i - kData] = context.row(op.sources[i])[lane];
    std::optional<u64> offset;
    if (bound != nullptr && image_of(context, op, lane) == bound) {
      offset = texel_offset(bound->layout, coordinate_of<i32>(context, op, lane), raw, size);
      const bool is_ordered = context.row(op.sources[kSampler])[lane] != 0;
      const image::Format format =
          is_ordered ? without_reordering(bound->layout.format) : bound->layout.format;
      if (!raw) image::pack(format, color, reinterpret_cast<std::byte*>(packed.data()));
    }
    for (unsigned i = 0; i < data.size(); ++i) data[i][lane] = raw ? color[i] : packed[i];
    context.access.set_address(lane, offset ? bound->address + *offset : 0);
  });
  RowsIn rows{};
  for (unsigned i = 0; i * 4 < size; ++i) rows[i] = &data[i];
  context.access.size = size;
  store_rows(context, op, lanes, rows);
}

void image_query(Context& context, const Op& op, Mask lanes) {
  if ((op.qualifiers.control & kObject) != 0) return query_texture(context, op, lanes);
  Row& result = context.row(op.results[0]);
  each_lane(lanes, [&](unsigned lane) {
    const BoundImage* bound = image_of(context, op, lane);
    const image::Layout layout = bound != nullptr ? bound->layout : image::Layout{};
    const std::array<u64, 6> answers{layout.width,  layout.height,      layout.depth,
                                     layout.layers, layout.format.type, layout.format.order};
    result[lane] = answers[op.qualifiers.control];
  });
}

}  // namespace warpsim::exec::ops
