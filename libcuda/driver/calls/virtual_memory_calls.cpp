// Entry points that reserve addresses and map memory to them. A reservation is one block of the host's pages,
// and Linux maps the memory into it.
#include <sys/mman.h>

#include <bit>

#include "cuda/core/memory.hpp"

namespace warpsim::cuda {
namespace {

constexpr Size kGranule = 2 << 20, kLargestReservation = Size{1} << 42;

struct Physical : Object {
  Physical(Size bytes, const PhysicalProperties& asked)
      : size(bytes),
        properties(asked),
        pages(
            mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)) {
    require(pages != MAP_FAILED, Result::out_of_memory);
    device_at(properties.location.id).used_bytes += size;
  }
  Physical(const Physical&) = delete;
  Physical& operator=(const Physical&) = delete;
  ~Physical() override {
    munmap(pages, size);
    library().devices[properties.location.id].used_bytes -= size;
  }

  const Size size;
  const PhysicalProperties properties;
  void* const pages;
};

std::shared_ptr<Block> reservation_around(Pointer address, Size size) {
  auto block = block_around(address, size);
  require(block->kind == Block::Kind::reserved && size > 0 && (address | size) % kGranule == 0);
  return block;
}

/// Launches that are under way must not have their memory changed.
void* quiet_pages(Pointer address) {
  current_context()->synchronize();
  return to_host(address);
}

}  // namespace

extern "C" {

Result cuMemGetAllocationGranularity(Size* granule, const PhysicalProperties* properties, int /*option*/) {
  return answer(granule, [&] {
    given(properties);
    return kGranule;
  });
}

Result cuMemCreate(Handle* memory, Size size, const PhysicalProperties* properties, Uint64 flags) {
  return answer(memory, [&] {
    require(size > 0 && size % kGranule == 0 && flags == 0);
    if (given(properties).location.type != Location::device) unsupported("virtual memory on the host");
    require(fits(device_at(properties->location.id).used_bytes, size, gpu().dram.size),
            Result::out_of_memory);
    return publish(std::make_shared<Physical>(size, *properties));
  });
}

Result cuMemRelease(Handle memory) {
  return entry([&] { retire(*get<Physical>(memory, Result::invalid_value)); });
}

Result cuMemGetAllocationPropertiesFromHandle(PhysicalProperties* properties, Handle memory) {
  return answer(properties, [&] { return get<Physical>(memory, Result::invalid_value)->properties; });
}

Result cuMemAddressReserve(Pointer* address, Size size, Size alignment, Pointer /*hint*/, Uint64 flags) {
  return answer(address, [&] {
    require(size > 0 && size % kGranule == 0 && flags == 0 && std::popcount(alignment) <= 1);
    require(std::max(size, alignment) <= kLargestReservation, Result::out_of_memory);
    alignment = std::max(alignment, kGranule);
    const auto allocation = library().below->address_space.allocate_shared(size + alignment);
    const auto block = adopt(Block::Kind::reserved, allocation, *current_context());
    block->context = nullptr;
    return round_up(block->address(), alignment);
  });
}

Result cuMemAddressFree(Pointer address, Size size) {
  return entry([&] {
    const auto block = reservation_around(address, size);
    require(block->mappings.empty());
    release(*block);
  });
}

Result cuMemMap(Pointer address, Size size, Size offset, Handle handle, Uint64 flags) {
  return entry([&] {
    const auto block = reservation_around(address, size);
    const auto memory = get<Physical>(handle, Result::invalid_value);
    require(offset == 0 && size <= memory->size && flags == 0);
    void* place = quiet_pages(address);
    const auto next = block->mappings.lower_bound(address + size);
    require(next == block->mappings.begin() ||
            std::prev(next)->first + std::prev(next)->second.size <= address);
    // With an old size of 0, this makes a second mapping of the same pages.
    require(mremap(memory->pages, 0, size, MREMAP_MAYMOVE | MREMAP_FIXED, place) == place,
            Result::out_of_memory);
    block->mappings[address] = {size, memory};
  });
}

Result cuMemUnmap(Pointer address, Size size) {
  return entry([&] {
    const auto block = reservation_around(address, size);
    void* place = quiet_pages(address);
    require(block->mappings.contains(address));
    require(mmap(place, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED,
                 -1, 0) == place,
            Result::out_of_memory);
    block->mappings.erase(block->mappings.find(address), block->mappings.lower_bound(address + size));
  });
}

/// Every device can read and write all that is mapped.
Result cuMemSetAccess(Pointer address, Size size, const Access* list, Size count) {
  return entry([&] {
    reservation_around(address, size);
    for (const Access& each : list_of(list, count)) device_at(each.location.id);
  });
}

}  // extern "C"
}  // namespace warpsim::cuda
