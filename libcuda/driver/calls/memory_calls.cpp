// Entry points that allocate and free memory, and that say what a pointer is.
#include "cuda/core/memory.hpp"
#include "cuda/core/stream.hpp"

namespace warpsim::cuda {
namespace {

using Kind = Block::Kind;

/// Freeing waits for the device, as CUDA's does.
void free_when_idle(const std::shared_ptr<Block>& block) {
  if (const auto owner = find<Context>(block->context)) owner->synchronize();
  free_block(*block);
}

std::shared_ptr<Block> managed_block(Pointer address, Size size) {
  auto block = block_around(address, size);
  require(size > 0 && block->host_can_touch() && !block->is_on_host());
  return block;
}

/// A device's ordinal, or Advice::kHost.
int place_at(Location location) {
  require(location.type >= Location::device && location.type <= Location::current_host_numa);
  return location.type == Location::device ? device_at(location.id).primary->ordinal : Block::Advice::kHost;
}

Location location_of(int device) {
  return {device == Block::Advice::kHost ? Location::host : Location::device, device};
}

/// Without a block, each attribute has a value that says so.
void describe_pointer(void* place, PointerAttribute which, const Block* block, Pointer address) {
  using enum PointerAttribute;
  const auto put = [&]<typename T>(T value, T otherwise = {}) {
    given(static_cast<T*>(place)) = block != nullptr ? value : otherwise;
  };
  const auto read = [&](auto member) {
    return block != nullptr ? std::invoke(member, block)
                            : std::decay_t<decltype(std::invoke(member, block))>();
  };
  switch (which) {
    case context: return put(read(&Block::context));
    case memory_type: return put(read(&Block::is_on_host) ? MemoryType::host : MemoryType::device);
    case device_pointer: return put(address);
    case host_pointer: return put(read(&Block::host_can_touch) ? address : 0, address);
    case buffer_id: return put(read(&Block::id));
    case is_managed: return put(read(&Block::host_can_touch) && !block->is_on_host() ? 1 : 0);
    case device: return put(read(&Block::ordinal), Block::Advice::kNowhere);
    case range_start: return put(read(&Block::address));
    case range_size: return put(read(&Block::size));
    case is_ipc_capable: return put(0);
    case sync_operations:
    case is_mapped: return put(1);
    case access: return put(3);
    case pool: return put(read(&Block::pool) ? block->pool->handle : nullptr);
  }
  fail(Result::invalid_value);
}

}  // namespace

extern "C" {

Result cuMemAlloc_v2(Pointer* address, Size size) {
  return answer(address, [&] {
    const auto context = healthy_context();
    require(size > 0);
    return allocate(Kind::device, size, *context)->address();
  });
}

Result cuMemAllocPitch_v2(Pointer* address, Size* pitch, Size width, Size height, unsigned element_size) {
  return answer(address, [&] {
    constexpr Size kRowAlignment = 512;
    const auto context = healthy_context();
    require(width > 0 && height > 0 && (element_size == 4 || element_size == 8 || element_size == 16));
    require(width <= gpu().dram.size, Result::out_of_memory);
    given(pitch) = round_up(width, kRowAlignment);
    return allocate(Kind::device, multiply_add(*pitch, height, 0, Result::out_of_memory), *context)
        ->address();
  });
}

Result cuMemAllocManaged(Pointer* address, Size size, unsigned flags) {
  return answer(address, [&] {
    const auto context = healthy_context();
    require(size > 0 && (flags == 1 || flags == 2));
    return allocate(Kind::managed, size, *context)->address();
  });
}

Result cuMemFree_v2(Pointer address) {
  return entry([&] {
    if (address == 0) return;
    const auto block = block_from(address);
    require((block->kind == Kind::device || block->kind == Kind::managed) && block->is_live);
    free_when_idle(block);
  });
}

Result cuMemHostAlloc(Pointer* address, Size size, unsigned flags) {
  return answer(address, [&]() -> Pointer {
    const auto context = healthy_context();
    require(flags <= 7);
    if (size == 0) return 0;
    const auto block = allocate(Kind::pinned, size, *context);
    block->flags = flags;
    return block->address();
  });
}

Result cuMemAllocHost_v2(Pointer* address, Size size) { return cuMemHostAlloc(address, size, 0); }

Result cuMemFreeHost(Pointer address) {
  return entry([&] {
    if (address == 0) return;
    const auto block = block_from(address);
    require(block->kind == Kind::pinned);
    free_when_idle(block);
  });
}

Result cuMemHostRegister_v2(Pointer address, Size size, unsigned flags) {
  return entry([&] {
    const auto context = healthy_context();
    require(address != 0 && size > 0 && flags <= 0xf && is_mapped(address, size));
    const auto [before, after] = library().below->address_space.around(address);
    if ((before && before->holds(address, 1)) || (after && after->address() - address < size)) {
      const auto known = block_at(address);
      fail(known && known->kind != Kind::registered ? Result::invalid_value
                                                    : Result::host_memory_already_registered);
    }
    adopt(Kind::registered, library().below->address_space.wrap_shared(to_host(address), size), *context)
        ->flags = flags;
  });
}

Result cuMemHostUnregister(Pointer address) {
  return entry([&] {
    require(address != 0);
    require(block_at(address) != nullptr, Result::host_memory_not_registered);
    const auto block = block_from(address);
    require(block->kind == Kind::registered);
    free_when_idle(block);
  });
}

Result cuMemHostGetDevicePointer_v2(Pointer* on_device, Pointer address, unsigned flags) {
  return answer(on_device, [&] {
    require(flags == 0 && block_around(address, 1)->host_can_touch());
    return address;
  });
}

Result cuMemHostGetFlags(unsigned* flags, Pointer address) {
  return answer(flags, [&] {
    constexpr unsigned kMapped = 2;
    const auto block = block_around(address, 1);
    require(block->is_on_host());
    return block->flags | kMapped;
  });
}

Result cuMemGetInfo_v2(Size* free, Size* total) {
  return entry([&] {
    store(free, gpu().dram.size - device_at(healthy_context()->ordinal).used_bytes);
    store(total, gpu().dram.size);
  });
}

Result cuMemGetAddressRange_v2(Pointer* start, Size* size, Pointer address) {
  return entry([&] {
    const auto block = block_at(address);
    require(block != nullptr, Result::not_found);
    store(start, block->address());
    store(size, block->size());
  });
}

Result cuPointerGetAttribute(void* value, PointerAttribute attribute, Pointer address) {
  return entry([&] {
    const auto block = block_around(address, 1);
    require(attribute != PointerAttribute::host_pointer || block->host_can_touch());
    describe_pointer(value, attribute, block.get(), address);
  });
}

Result cuPointerGetAttributes(unsigned count, const PointerAttribute* attributes, void** values,
                              Pointer address) {
  return entry([&] {
    require(attributes != nullptr && values != nullptr);
    for (unsigned index = 0; index < count; ++index)
      describe_pointer(values[index], attributes[index], block_at(address).get(), address);
  });
}

/// The one attribute that can be set asks for what always holds.
Result cuPointerSetAttribute(const void* value, PointerAttribute attribute, Pointer address) {
  return entry([&] {
    require(block_at(address) && value != nullptr && attribute == PointerAttribute::sync_operations);
  });
}

// Managed memory is always at hand for every device, so prefetches and advice are only remembered, for whole
// allocations.

Result cuMemPrefetchAsync_v2(Pointer address, Size size, Location location, unsigned flags, Handle stream) {
  return entry([&] {
    stream_for(stream);
    require(flags == 0);
    managed_block(address, size)->advice.prefetched = place_at(location);
  });
}

Result cuMemPrefetchAsync(Pointer address, Size size, int device, Handle stream) {
  return cuMemPrefetchAsync_v2(address, size, location_of(device), 0, stream);
}

Result cuMemAdvise_v2(Pointer address, Size size, int kind, Location location) {
  return entry([&] {
    enum : std::uint8_t {
      read_mostly = 1,
      not_read_mostly,
      prefer,
      prefer_none,
      accessed_by,
      not_accessed_by
    };
    Block::Advice& advice = managed_block(address, size)->advice;
    require(kind >= read_mostly && kind <= not_accessed_by);
    if (kind <= not_read_mostly) advice.is_read_mostly = kind == read_mostly ? 1 : 0;
    if (kind == prefer) advice.preferred = place_at(location);
    if (kind == prefer_none) advice.preferred = Block::Advice::kNowhere;
    if (kind == accessed_by) advice.accessed_by.insert(place_at(location));
    if (kind == not_accessed_by) advice.accessed_by.erase(place_at(location));
  });
}

Result cuMemAdvise(Pointer address, Size size, int kind, int device) {
  return cuMemAdvise_v2(address, size, kind, location_of(device));
}

Result cuMemRangeGetAttribute(int* values, Size room, int attribute, Pointer address, Size size) {
  return entry([&] {
    constexpr int kAccessedBy = 3, kNowhere = Block::Advice::kNowhere;
    const Block::Advice& advice = managed_block(address, size)->advice;
    const auto type_of = [](int device) {
      return device == kNowhere ? Location::none : location_of(device).type;
    };
    const std::array<int, 8> answers{advice.is_read_mostly,      advice.preferred,          kNowhere,
                                     advice.prefetched,          type_of(advice.preferred), advice.preferred,
                                     type_of(advice.prefetched), advice.prefetched};
    const Size count = room / sizeof(int);
    require(attribute >= 1 && Size(attribute) <= answers.size() && room % sizeof(int) == 0);
    require(attribute == kAccessedBy ? count > 0 : count == 1);
    std::fill_n(&given(values), count, answers[attribute - 1]);
    if (attribute == kAccessedBy)
      std::copy_n(advice.accessed_by.begin(), std::min(count, advice.accessed_by.size()), values);
  });
}

Result cuStreamAttachMemAsync(Handle stream, Pointer address, Size size, unsigned flags) {
  return entry([&] {
    stream_for(stream);
    managed_block(address, std::max<Size>(size, 1));
    require(flags == 1 || flags == 2 || flags == 4);
  });
}

}  // extern "C"
}  // namespace warpsim::cuda
