// Entry points that copy memory. Each describes its copy as the driver's most general one.
#include <algorithm>
#include <optional>

#include "cudart/frame.hpp"

namespace warpsim::cuda {
namespace {

using Async = std::optional<Handle>;

/// Addresses say where memory is, but an end that is said to be on the device must be known to it.
Copy3d directed(Copy3d copy, Direction direction) {
  using enum Direction;
  require(direction >= host_to_host && direction <= inferred, Result::invalid_direction);
  for (const auto& [end, own] : {std::pair(&copy.from, to_host), std::pair(&copy.to, to_device)}) {
    if (end->array == nullptr && (direction == own || direction == device_to_device))
      end->type = MemoryType::device;
  }
  return copy;
}

void start_copy(const Copy3d& copy, Async async) {
  check(async ? cuMemcpy3DAsync_v2(&copy, *async) : cuMemcpy3D_v2(&copy));
}

template <typename Describe>
Result copy_as(Async async, const Describe& describe) {
  return call([&] { start_copy(describe(), async); });
}

CopyEnd in_rows(Pointer address, Size pitch) { return {.device = address, .pitch = pitch}; }
CopyEnd in_array(Handle array, Size x, Size y) {
  return {.x = x, .y = y, .type = MemoryType::array, .array = array};
}

Result copy_rows(const CopyEnd& to, const CopyEnd& from, Size width, Size height, Direction direction,
                 Async async = {}) {
  return copy_as(async, [&] {
    for (const CopyEnd* end : {&to, &from})
      require(end->array != nullptr || height <= 1 || width <= end->pitch, Result::invalid_pitch);
    return directed({from, to, width, height}, direction);
  });
}

Size row_bytes_of(Handle array) {
  ArrayShape shape;
  check(cuArray3DGetDescriptor_v2(&shape, array));
  return shape.width * size_of(shape.element);
}

/// A run of bytes goes on from one row of an array to the next.
Result copy_run(CopyEnd to, CopyEnd from, Size size, Direction direction, Async async = {}) {
  return call([&] {
    const auto row_of = [](const CopyEnd& end) {
      return end.array != nullptr ? row_bytes_of(end.array) : SIZE_MAX;
    };
    while (size > 0) {
      require(to.x < row_of(to) && from.x < row_of(from));
      const Size width = std::min({size, row_of(to) - to.x, row_of(from) - from.x});
      const auto fills_rows = [&](const CopyEnd& end) {
        return end.array == nullptr || width == row_of(end);
      };
      const Size height = fills_rows(to) && fills_rows(from) ? size / width : 1;
      to.pitch = from.pitch = width;
      start_copy(directed({from, to, width, height}, direction), async);
      for (CopyEnd* end : {&to, &from}) {
        const Size reached = end->x + width * height;
        end->device += width * height;
        end->y += reached / row_of(*end);
        end->x = end->array != nullptr ? reached % row_of(*end) : 0;
      }
      size -= width * height;
    }
  });
}

Copy3d peer_copy(const PeerCopy* copy) {
  primary_context(given(copy).from.device);
  primary_context(copy->to.device);
  return driver_copy({copy->from.end, copy->to.end, copy->extent});
}

Copy3d peer_copy(Pointer to, int to_device, Pointer from, int from_device, Size size) {
  const PeerCopy copy{
      {{.memory = {from, size}}, from_device}, {{.memory = {to, size}}, to_device}, {size, 1, 1}};
  return peer_copy(&copy);
}

}  // namespace

Size element_size_of(Handle array) {
  if (array == nullptr) return 1;
  ArrayShape shape;
  check(cuArray3DGetDescriptor_v2(&shape, array));
  return size_of(shape.element);
}

Copy3d driver_copy(const RuntimeCopy& copy) {
  const auto end_of = [](const RuntimeCopyEnd& end) {
    const auto& [array, place, memory] = end;
    require((array == nullptr) != (memory.address == 0));
    return CopyEnd{multiply_add(place.x, element_size_of(array)),
                   place.y,
                   place.z,
                   0,
                   array != nullptr ? MemoryType::array : MemoryType::unified,
                   0,
                   memory.address,
                   array,
                   nullptr,
                   memory.pitch,
                   memory.height};
  };
  const Size element = std::max(element_size_of(copy.from.array), element_size_of(copy.to.array));
  return directed({end_of(copy.from), end_of(copy.to), multiply_add(copy.extent.x, element), copy.extent.y,
                   copy.extent.z},
                  copy.direction);
}

Copy3d linear_copy(Pointer to, Pointer from, Size size, Direction direction) {
  return directed({in_rows(from, size), in_rows(to, size), size}, direction);
}

Copy3d copy_to_symbol(const void* symbol, Pointer from, Size size, Size offset, Direction direction) {
  require(direction != Direction::host_to_host && direction != Direction::to_host, Result::invalid_direction);
  return linear_copy(symbol_address(symbol, offset, size), from, size, direction);
}

Copy3d copy_from_symbol(Pointer to, const void* symbol, Size size, Size offset, Direction direction) {
  require(direction > Direction::to_device, Result::invalid_direction);
  return linear_copy(to, symbol_address(symbol, offset, size), size, direction);
}

extern "C" {

Result cudaMemcpy(Pointer to, Pointer from, Size size, Direction direction) {
  return copy_as({}, [&] { return linear_copy(to, from, size, direction); });
}
Result cudaMemcpyAsync(Pointer to, Pointer from, Size size, Direction direction, Handle stream) {
  return copy_as(stream, [&] { return linear_copy(to, from, size, direction); });
}
Result cudaMemcpyToSymbol(const void* to, Pointer from, Size size, Size offset, Direction direction) {
  return copy_as({}, [&] { return copy_to_symbol(to, from, size, offset, direction); });
}
Result cudaMemcpyToSymbolAsync(const void* to, Pointer from, Size size, Size offset, Direction direction,
                               Handle stream) {
  return copy_as(stream, [&] { return copy_to_symbol(to, from, size, offset, direction); });
}
Result cudaMemcpyFromSymbol(Pointer to, const void* from, Size size, Size offset, Direction direction) {
  return copy_as({}, [&] { return copy_from_symbol(to, from, size, offset, direction); });
}
Result cudaMemcpyFromSymbolAsync(Pointer to, const void* from, Size size, Size offset, Direction direction,
                                 Handle stream) {
  return copy_as(stream, [&] { return copy_from_symbol(to, from, size, offset, direction); });
}
Result cudaMemcpyPeer(Pointer to, int to_device, Pointer from, int from_device, Size size) {
  return copy_as({}, [&] { return peer_copy(to, to_device, from, from_device, size); });
}
Result cudaMemcpyPeerAsync(Pointer to, int to_device, Pointer from, int from_device, Size size,
                           Handle stream) {
  return copy_as(stream, [&] { return peer_copy(to, to_device, from, from_device, size); });
}
Result cudaMemcpy3D(const RuntimeCopy* copy) {
  return copy_as({}, [&] { return driver_copy(given(copy)); });
}
Result cudaMemcpy3DAsync(const RuntimeCopy* copy, Handle stream) {
  return copy_as(stream, [&] { return driver_copy(given(copy)); });
}
Result cudaMemcpy3DPeer(const PeerCopy* copy) {
  return copy_as({}, [&] { return peer_copy(copy); });
}
Result cudaMemcpy3DPeerAsync(const PeerCopy* copy, Handle stream) {
  return copy_as(stream, [&] { return peer_copy(copy); });
}
Result cudaMemcpy2D(Pointer to, Size to_pitch, Pointer from, Size from_pitch, Size width, Size height,
                    Direction direction) {
  return copy_rows(in_rows(to, to_pitch), in_rows(from, from_pitch), width, height, direction);
}
Result cudaMemcpy2DAsync(Pointer to, Size to_pitch, Pointer from, Size from_pitch, Size width, Size height,
                         Direction direction, Handle stream) {
  return copy_rows(in_rows(to, to_pitch), in_rows(from, from_pitch), width, height, direction, stream);
}
Result cudaMemcpy2DToArray(Handle to, Size x, Size y, Pointer from, Size pitch, Size width, Size height,
                           Direction direction) {
  return copy_rows(in_array(to, x, y), in_rows(from, pitch), width, height, direction);
}
Result cudaMemcpy2DToArrayAsync(Handle to, Size x, Size y, Pointer from, Size pitch, Size width, Size height,
                                Direction direction, Handle stream) {
  return copy_rows(in_array(to, x, y), in_rows(from, pitch), width, height, direction, stream);
}
Result cudaMemcpy2DFromArray(Pointer to, Size pitch, Handle from, Size x, Size y, Size width, Size height,
                             Direction direction) {
  return copy_rows(in_rows(to, pitch), in_array(from, x, y), width, height, direction);
}
Result cudaMemcpy2DFromArrayAsync(Pointer to, Size pitch, Handle from, Size x, Size y, Size width,
                                  Size height, Direction direction, Handle stream) {
  return copy_rows(in_rows(to, pitch), in_array(from, x, y), width, height, direction, stream);
}
Result cudaMemcpy2DArrayToArray(Handle to, Size to_x, Size to_y, Handle from, Size x, Size y, Size width,
                                Size height, Direction direction) {
  return copy_rows(in_array(to, to_x, to_y), in_array(from, x, y), width, height, direction);
}
Result cudaMemcpyToArray(Handle to, Size x, Size y, Pointer from, Size size, Direction direction) {
  return copy_run(in_array(to, x, y), in_rows(from, 0), size, direction);
}
Result cudaMemcpyToArrayAsync(Handle to, Size x, Size y, Pointer from, Size size, Direction direction,
                              Handle stream) {
  return copy_run(in_array(to, x, y), in_rows(from, 0), size, direction, stream);
}
Result cudaMemcpyFromArray(Pointer to, Handle from, Size x, Size y, Size size, Direction direction) {
  return copy_run(in_rows(to, 0), in_array(from, x, y), size, direction);
}
Result cudaMemcpyFromArrayAsync(Pointer to, Handle from, Size x, Size y, Size size, Direction direction,
                                Handle stream) {
  return copy_run(in_rows(to, 0), in_array(from, x, y), size, direction, stream);
}
Result cudaMemcpyArrayToArray(Handle to, Size to_x, Size to_y, Handle from, Size x, Size y, Size size,
                              Direction direction) {
  return copy_run(in_array(to, to_x, to_y), in_array(from, x, y), size, direction);
}

}  // extern "C"

WARPSIM_PER_THREAD(cudaMemcpy, _ptds, 4)
WARPSIM_PER_THREAD(cudaMemcpyAsync, _ptsz, 5)
WARPSIM_PER_THREAD(cudaMemcpyToSymbol, _ptds, 5)
WARPSIM_PER_THREAD(cudaMemcpyToSymbolAsync, _ptsz, 6)
WARPSIM_PER_THREAD(cudaMemcpyFromSymbol, _ptds, 5)
WARPSIM_PER_THREAD(cudaMemcpyFromSymbolAsync, _ptsz, 6)
WARPSIM_PER_THREAD(cudaMemcpy3D, _ptds, 1)
WARPSIM_PER_THREAD(cudaMemcpy3DAsync, _ptsz, 2)
WARPSIM_PER_THREAD(cudaMemcpy3DPeer, _ptds, 1)
WARPSIM_PER_THREAD(cudaMemcpy3DPeerAsync, _ptsz, 2)
WARPSIM_PER_THREAD(cudaMemcpy2D, _ptds, 7)
WARPSIM_PER_THREAD(cudaMemcpy2DAsync, _ptsz, 8)
WARPSIM_PER_THREAD(cudaMemcpy2DToArray, _ptds, 8)
WARPSIM_PER_THREAD(cudaMemcpy2DToArrayAsync, _ptsz, 9)
WARPSIM_PER_THREAD(cudaMemcpy2DFromArray, _ptds, 8)
WARPSIM_PER_THREAD(cudaMemcpy2DFromArrayAsync, _ptsz, 9)
WARPSIM_PER_THREAD(cudaMemcpy2DArrayToArray, _ptds, 9)
WARPSIM_PER_THREAD(cudaMemcpyToArray, _ptds, 6)
WARPSIM_PER_THREAD(cudaMemcpyToArrayAsync, _ptsz, 7)
WARPSIM_PER_THREAD(cudaMemcpyFromArray, _ptds, 6)
WARPSIM_PER_THREAD(cudaMemcpyFromArrayAsync, _ptsz, 7)
WARPSIM_PER_THREAD(cudaMemcpyArrayToArray, _ptds, 8)

}  // namespace warpsim::cuda
