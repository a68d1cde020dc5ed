// Copies and memsets: where their bytes are, and what moving them costs.
#include "cuda/core/array.hpp"
#include "cuda/core/work.hpp"

namespace warpsim::cuda {
namespace {

Place place_in_array(const CopyEnd& end, const Dim3& extent) {
  const auto array = get<Array>(end.array);
  require(fits(end.x, extent[0], array->row_bytes()) && fits(end.y, extent[1], array->rows()) &&
          fits(end.z, extent[2], array->slices()));
  runtime::Box box{array->block->buffer, array->offset + end.x, extent, array->row_pitch,
                   array->row_pitch * array->rows()};
  box.offset = box.offset_of(end.y, end.z);
  return {box, array->block};
}

Place place_of(const CopyEnd& end, const Dim3& extent) {
  require(end.type >= MemoryType::host && end.type <= MemoryType::unified);
  if (end.type == MemoryType::array) return place_in_array(end, extent);
  require(extent[1] * extent[2] == 1 || fits(end.x, extent[0], end.pitch));
  require(extent[2] == 1 || fits(end.y, extent[1], end.height));
  runtime::Box box{nullptr, 0, extent, end.pitch, multiply_add(end.pitch, end.height)};
  const auto offset = [&](Size x, Size y, Size z) {
    return multiply_add(z, box.slice_pitch, multiply_add(y, box.row_pitch, x));
  };
  const Pointer first =
      multiply_add(1, end.type == MemoryType::host ? end.host : end.device, offset(end.x, end.y, end.z));
  const Size span = offset(extent[0], extent[1] - 1, extent[2] - 1);
  auto block = block_at(first);
  box.offset = first;
  if (block && block->buffer->allocation->holds(first, span)) {
    if (block->is_on_host()) return {box, block};
    box.buffer = block->buffer;
    box.offset -= block->address();
    return {box, block};
  }
  // A pointer to device memory that has been freed looks like the host's, but is not mapped.
  require(end.type != MemoryType::device && (!block || block->kind == Block::Kind::registered));
  require(first != 0 && is_mapped(first, span));
  return {box};
}

}  // namespace

CopyWork::CopyWork(const Copy3d& asked) : copy(asked) {
  const Dim3 extent{copy.width, copy.height, copy.depth};
  require(multiply_add(multiply_add(copy.width, copy.height), copy.depth) > 0);
  from = place_of(copy.from, extent);
  to = place_of(copy.to, extent);
}

runtime::Command CopyWork::command() const {
  const bool is_on_devices = !from.is_on_host() && !to.is_on_host();
  const bool is_between_devices = is_on_devices && from.block->ordinal != to.block->ordinal;
  runtime::Command made{runtime::Copy{from.box, to.box, staged, is_between_devices}};
  for (const Place* place : {&from, &to}) {
    if (place->block) made.kept.push_back(place->block->buffer);
  }
  made.cost.latency = gpu().cuda.copy_latency;
  if (!is_on_devices)
    made.cost.gb_per_s = from.block && to.block ? gpu().cuda.pinned_gb_per_s : gpu().cuda.pageable_gb_per_s;
  return made;
}

FillWork::FillWork(const Memset& asked) : memset(asked) {
  const Size element = memset.element_size;
  require((element == 1 || element == 2 || element == 4) && memset.to % element == 0);
  require(multiply_add(memset.width, memset.height) > 0 &&
          (memset.height == 1 || memset.pitch % element == 0));
  to = place_of({.type = MemoryType::device, .device = memset.to, .pitch = memset.pitch},
                {multiply_add(memset.width, element), memset.height, 1});
}

runtime::Command FillWork::command() const {
  const auto* value = reinterpret_cast<const std::byte*>(&memset.value);
  runtime::Command made{runtime::Fill{to.box, {value, value + memset.element_size}}};
  made.kept.push_back(to.block->buffer);
  made.cost.latency = gpu().cuda.copy_latency;
  if (to.is_on_host()) made.cost.gb_per_s = gpu().cuda.pinned_gb_per_s;
  return made;
}

}  // namespace warpsim::cuda
