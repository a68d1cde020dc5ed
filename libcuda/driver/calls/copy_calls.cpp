// Entry points that copy and set memory, and CUDA's rules for when they return.
#include "cuda/core/array.hpp"
#include "cuda/core/stream.hpp"

namespace warpsim::cuda {
namespace {

/// The stream of an asynchronous call.
using Async = std::optional<Handle>;

/// Pageable memory is the application's again when the call returns. A copy on the device never waits.
void enqueue_copy(const Copy3d& copy, Async async) {
  const auto stream = stream_for(async.value_or(nullptr));
  if (copy.width == 0 || copy.height == 0 || copy.depth == 0) return;
  CopyWork work(copy);
  const bool waits = async ? !work.to.block || (!work.from.block && work.to.is_on_host())
                           : work.from.host_can_touch() || work.to.host_can_touch();
  if (!async) stream->require_no_capture();
  if (stream->capture) return stream->enqueue(std::move(work));
  if (!waits && !work.from.block) {
    const Dim3& extent = work.from.box.extent;
    const auto bytes = device::allocate_storage(volume(extent));
    const runtime::Box staged{nullptr, reinterpret_cast<Pointer>(bytes.get()), extent, extent[0],
                              extent[0] * extent[1]};
    runtime::copy(std::exchange(work.from.box, staged), staged);
    work.staged = bytes;
  }
  stream->enqueue(std::move(work));
  if (waits) stream->synchronize();
}

Result copy_3d(const Copy3d* copy, Async async) {
  return entry([&] { enqueue_copy(given(copy), async); });
}

Result copy_2d(const Copy2d* copy, Async async) {
  const auto widened = [](const Copy2d::End& end) {
    return CopyEnd{end.x, end.y, 0, 0, end.type, end.host, end.device, end.array, nullptr, end.pitch};
  };
  return entry([&] {
    enqueue_copy({widened(given(copy).from), widened(copy->to), copy->width, copy->height}, async);
  });
}

Result copy_1d(const CopyEnd& to, const CopyEnd& from, Size size, Async async = {}) {
  return entry([&] { enqueue_copy({from, to, size}, async); });
}

CopyEnd anywhere(Pointer address) { return {.device = address}; }
CopyEnd on_device(Pointer address) { return {.type = MemoryType::device, .device = address}; }
CopyEnd in_array(Handle array, Size offset) {
  return {.x = offset, .type = MemoryType::array, .array = array};
}

Result set(const Memset& memset, Async async = {}) {
  return entry([&] {
    const auto stream = stream_for(async.value_or(nullptr));
    if (memset.width == 0 || memset.height == 0) return;
    const FillWork work(memset);
    stream->enqueue(work);
    if (!async && !stream->capture && work.to.host_can_touch()) stream->synchronize();
  });
}

}  // namespace

extern "C" {

Result cuMemcpy(Pointer to, Pointer from, Size size) { return copy_1d(anywhere(to), anywhere(from), size); }
Result cuMemcpyAsync(Pointer to, Pointer from, Size size, Handle stream) {
  return copy_1d(anywhere(to), anywhere(from), size, stream);
}
Result cuMemcpyHtoD_v2(Pointer to, Pointer from, Size size) {
  return copy_1d(on_device(to), anywhere(from), size);
}
Result cuMemcpyHtoDAsync_v2(Pointer to, Pointer from, Size size, Handle stream) {
  return copy_1d(on_device(to), anywhere(from), size, stream);
}
Result cuMemcpyDtoH_v2(Pointer to, Pointer from, Size size) {
  return copy_1d(anywhere(to), on_device(from), size);
}
Result cuMemcpyDtoHAsync_v2(Pointer to, Pointer from, Size size, Handle stream) {
  return copy_1d(anywhere(to), on_device(from), size, stream);
}
Result cuMemcpyDtoD_v2(Pointer to, Pointer from, Size size) {
  return copy_1d(on_device(to), on_device(from), size);
}
Result cuMemcpyDtoDAsync_v2(Pointer to, Pointer from, Size size, Handle stream) {
  return copy_1d(on_device(to), on_device(from), size, stream);
}
Result cuMemcpyPeer(Pointer to, Handle /*to_context*/, Pointer from, Handle /*from_context*/, Size size) {
  return copy_1d(on_device(to), on_device(from), size);
}
Result cuMemcpyPeerAsync(Pointer to, Handle /*to_context*/, Pointer from, Handle /*from_context*/, Size size,
                         Handle stream) {
  return copy_1d(on_device(to), on_device(from), size, stream);
}
Result cuMemcpyHtoA_v2(Handle to, Size offset, Pointer from, Size size) {
  return copy_1d(in_array(to, offset), anywhere(from), size);
}
Result cuMemcpyHtoAAsync_v2(Handle to, Size offset, Pointer from, Size size, Handle stream) {
  return copy_1d(in_array(to, offset), anywhere(from), size, stream);
}
Result cuMemcpyAtoH_v2(Pointer to, Handle from, Size offset, Size size) {
  return copy_1d(anywhere(to), in_array(from, offset), size);
}
Result cuMemcpyAtoHAsync_v2(Pointer to, Handle from, Size offset, Size size, Handle stream) {
  return copy_1d(anywhere(to), in_array(from, offset), size, stream);
}
Result cuMemcpyDtoA_v2(Handle to, Size offset, Pointer from, Size size) {
  return copy_1d(in_array(to, offset), on_device(from), size);
}
Result cuMemcpyAtoD_v2(Pointer to, Handle from, Size offset, Size size) {
  return copy_1d(on_device(to), in_array(from, offset), size);
}
Result cuMemcpyAtoA_v2(Handle to, Size to_offset, Handle from, Size from_offset, Size size) {
  return copy_1d(in_array(to, to_offset), in_array(from, from_offset), size);
}

Result cuMemcpy2D_v2(const Copy2d* copy) { return copy_2d(copy, {}); }
Result cuMemcpy2DUnaligned_v2(const Copy2d* copy) { return copy_2d(copy, {}); }
Result cuMemcpy2DAsync_v2(const Copy2d* copy, Handle stream) { return copy_2d(copy, stream); }
Result cuMemcpy3D_v2(const Copy3d* copy) { return copy_3d(copy, {}); }
Result cuMemcpy3DAsync_v2(const Copy3d* copy, Handle stream) { return copy_3d(copy, stream); }
Result cuMemcpy3DPeer(const Copy3d* copy) { return copy_3d(copy, {}); }
Result cuMemcpy3DPeerAsync(const Copy3d* copy, Handle stream) { return copy_3d(copy, stream); }

Result cuMemsetD8_v2(Pointer to, std::uint8_t value, Size count) {
  return set({to, 0, value, sizeof value, count});
}
Result cuMemsetD8Async(Pointer to, std::uint8_t value, Size count, Handle stream) {
  return set({to, 0, value, sizeof value, count}, stream);
}
Result cuMemsetD2D8_v2(Pointer to, Size pitch, std::uint8_t value, Size width, Size height) {
  return set({to, pitch, value, sizeof value, width, height});
}
Result cuMemsetD2D8Async(Pointer to, Size pitch, std::uint8_t value, Size width, Size height, Handle stream) {
  return set({to, pitch, value, sizeof value, width, height}, stream);
}
Result cuMemsetD16_v2(Pointer to, std::uint16_t value, Size count) {
  return set({to, 0, value, sizeof value, count});
}
Result cuMemsetD16Async(Pointer to, std::uint16_t value, Size count, Handle stream) {
  return set({to, 0, value, sizeof value, count}, stream);
}
Result cuMemsetD2D16_v2(Pointer to, Size pitch, std::uint16_t value, Size width, Size height) {
  return set({to, pitch, value, sizeof value, width, height});
}
Result cuMemsetD2D16Async(Pointer to, Size pitch, std::uint16_t value, Size width, Size height,
                          Handle stream) {
  return set({to, pitch, value, sizeof value, width, height}, stream);
}
Result cuMemsetD32_v2(Pointer to, unsigned value, Size count) {
  return set({to, 0, value, sizeof value, count});
}
Result cuMemsetD32Async(Pointer to, unsigned value, Size count, Handle stream) {
  return set({to, 0, value, sizeof value, count}, stream);
}
Result cuMemsetD2D32_v2(Pointer to, Size pitch, unsigned value, Size width, Size height) {
  return set({to, pitch, value, sizeof value, width, height});
}
Result cuMemsetD2D32Async(Pointer to, Size pitch, unsigned value, Size width, Size height, Handle stream) {
  return set({to, pitch, value, sizeof value, width, height}, stream);
}

}  // extern "C"
}  // namespace warpsim::cuda
