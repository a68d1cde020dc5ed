// Entry points for stream-ordered memory and its pools.
#include "cuda/core/graph.hpp"
#include "cuda/core/stream.hpp"

namespace warpsim::cuda {
namespace {

constexpr int kReadWrite = 3;

enum PoolAttribute : std::uint8_t {
  kFirstReuse = 1,
  kThreshold = 4,
  kReserved,
  kMostReserved,
  kUsed,
  kMostUsed
};

std::shared_ptr<Pool> pool_for(Handle handle) { return get<Pool>(handle, Result::invalid_value); }

Size& figure_of(Pool& pool, int attribute) {
  require(attribute >= kThreshold && attribute <= kMostUsed);
  return *std::array{&pool.threshold, &pool.reserved, &pool.most_reserved, &pool.used,
                     &pool.most_used}[attribute - kThreshold];
}

void set_figure(Pool& pool, int attribute, Size value) {
  Size& figure = figure_of(pool, attribute);
  require(attribute == kThreshold || (value == 0 && (attribute == kMostReserved || attribute == kMostUsed)));
  figure = attribute == kThreshold ? value : figure_of(pool, attribute - 1);
}

/// A graph's attributes are a pool's, in another order.
int as_pool_attribute(int attribute) {
  constexpr std::array kSame{kUsed, kMostUsed, kReserved, kMostReserved};
  require(static_cast<Size>(attribute) < kSame.size());
  return kSame[attribute];
}

/// The memory is there at once, which is in order for every stream.
Pointer allocate_in_order(Stream& stream, const std::shared_ptr<Pool>& pool, Size size) {
  if (size == 0) return 0;
  if (!stream.capture) return allocate_from(pool, size)->address();
  const AllocateWork work = graph_allocation(pool->ordinal, size);
  stream.enqueue(work);
  return work.block->address();
}

}  // namespace

extern "C" {

Result cuMemAllocFromPoolAsync(Pointer* address, Size size, Handle pool, Handle stream) {
  return answer(address, [&] { return allocate_in_order(*stream_for(stream), pool_for(pool), size); });
}

Result cuMemAllocAsync(Pointer* address, Size size, Handle handle) {
  return answer(address, [&] {
    const auto stream = stream_for(handle);
    return allocate_in_order(*stream, pool_in(&Device::pool, stream->context->ordinal), size);
  });
}

Result cuMemFreeAsync(Pointer address, Handle handle) {
  return entry([&] {
    const auto stream = stream_for(handle);
    if (address == 0) return;
    const auto block = block_from(address);
    require(block->kind == Block::Kind::device);
    require(stream->capture ? block->pool == pool_in(&Device::graph_pool, block->ordinal) : block->is_live);
    stream->enqueue(FreeWork{block});
  });
}

Result cuDeviceGetDefaultMemPool(Handle* pool, int device) {
  return answer(pool, [&] { return pool_in(&Device::default_pool, device)->handle; });
}

Result cuDeviceGetMemPool(Handle* pool, int device) {
  return answer(pool, [&] { return pool_in(&Device::pool, device)->handle; });
}

Result cuDeviceSetMemPool(int device, Handle pool) {
  return entry([&] {
    require(pool_in(&Device::pool, device)->ordinal == pool_for(pool)->ordinal);
    device_at(device).pool = pool_for(pool);
  });
}

Result cuMemPoolCreate(Handle* pool, const PoolProperties* properties) {
  return answer(pool, [&] {
    if (given(properties).handle_types != 0 || properties->location.type != Location::device)
      unsupported("a memory pool on the host, or for other processes,");
    const auto made = std::make_shared<Pool>(pool_in(&Device::pool, properties->location.id)->ordinal);
    made->max_size = properties->max_size;
    return publish(made);
  });
}

Result cuMemPoolDestroy(Handle handle) {
  return entry([&] {
    const auto pool = pool_for(handle);
    Device& device = device_at(pool->ordinal);
    require(pool != device.default_pool);
    if (pool == device.pool) device.pool = device.default_pool;
    retire(*pool);
  });
}

Result cuMemPoolTrimTo(Handle pool, Size kept) {
  return entry([&] { pool_for(pool)->trim(kept); });
}

Result cuMemPoolGetAttribute(Handle handle, int attribute, void* value) {
  return entry([&] {
    const auto pool = pool_for(handle);
    pool->trim(pool->threshold);
    if (attribute >= kFirstReuse && attribute < kThreshold) {
      given(static_cast<int*>(value)) = pool->reuse[attribute - kFirstReuse];
    } else {
      given(static_cast<Size*>(value)) = figure_of(*pool, attribute);
    }
  });
}

Result cuMemPoolSetAttribute(Handle pool, int attribute, const void* value) {
  return entry([&] {
    if (attribute >= kFirstReuse && attribute < kThreshold) {
      pool_for(pool)->reuse[attribute - kFirstReuse] = given(static_cast<const int*>(value));
    } else {
      set_figure(*pool_for(pool), attribute, given(static_cast<const Size*>(value)));
    }
  });
}

Result cuMemPoolSetAccess(Handle pool, const Access* list, Size count) {
  return entry([&] {
    for (const Access& each : list_of(list, count)) {
      device_at(each.location.id);
      pool_for(pool)->access[each.location.id] = each.flags;
    }
  });
}

Result cuMemPoolGetAccess(int* flags, Handle handle, const Location* location) {
  return answer(flags, [&] {
    const auto pool = pool_for(handle);
    device_at(given(location).id);
    return location->id == pool->ordinal ? kReadWrite : pool->access[location->id];
  });
}

Result cuDeviceGetGraphMemAttribute(int device, int attribute, Size* value) {
  return answer(
      value, [&] { return figure_of(*pool_in(&Device::graph_pool, device), as_pool_attribute(attribute)); });
}

Result cuDeviceSetGraphMemAttribute(int device, int attribute, const Size* value) {
  return entry(
      [&] { set_figure(*pool_in(&Device::graph_pool, device), as_pool_attribute(attribute), given(value)); });
}

Result cuDeviceGraphMemTrim(int device) {
  return entry([&] { pool_in(&Device::graph_pool, device)->trim(0); });
}

}  // extern "C"
}  // namespace warpsim::cuda
