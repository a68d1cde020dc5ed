#include "device/memory.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <new>
#include <optional>
#include <utility>

#include "device/free_ranges.hpp"
#include "support/pages.hpp"

namespace warpsim::device {
namespace {

constexpr Address kFirstAddress = Address{1} << 32;
constexpr Address kPlaces = Address{1} << 39;
/// Above every tag, and far below where Linux puts a process's own mappings.
constexpr Address kFirstSharedAddress = Address{0x30} << 40;
constexpr Address kTags = kFirstSharedAddress / kPlaces;
/// Added to the places that need more than their 39 bits, instead of a tag.
constexpr Address kUntagged = Address{1} << 47;
constexpr std::size_t kAlignment = 512;
constexpr std::size_t kPage = 4096;

}  // namespace

std::shared_ptr<std::byte> allocate_storage(std::size_t size) {
  constexpr std::size_t kWorthPages = 128 << 10;
  if (size >= kWorthPages) return allocate_pages(size);
  constexpr std::align_val_t kAligned{kAlignment};
  auto* bytes = static_cast<std::byte*>(::operator new(std::max<std::size_t>(size, 1), kAligned));
  std::memset(bytes, 0, size);
  return {bytes, [](std::byte* start) { ::operator delete(start, kAligned); }};
}

struct AddressSpace::Table : std::enable_shared_from_this<Table> {
  /// A range that goes back where it came from when its allocation is destroyed.
  struct Lease {
    FreeRanges* from = nullptr;
    Address start = 0;
    std::uint64_t size = 0;
  };

  /// Called without the mutex.
  std::shared_ptr<Allocation> enter(Allocation made, Lease lease) {
    const auto destroy = [self = shared_from_this(), lease](Allocation* allocation) {
      const Address address = allocation->address();
      const std::lock_guard lock(self->mutex);
      delete allocation;
      // If it was withdrawn, another may have its address by now.
      if (const auto entry = self->live.find(address); entry != self->live.end() && entry->second.expired())
        self->live.erase(entry);
      if (lease.from != nullptr) lease.from->give_back(lease.start, lease.size);
    };
    const std::shared_ptr<Allocation> allocation(new Allocation(std::move(made)), destroy);
    const std::lock_guard lock(mutex);
    live[allocation->address()] = allocation;
    return allocation;
  }

  std::mutex mutex;
  std::map<Address, std::weak_ptr<Allocation>> live;
  FreeRanges places{kFirstAddress}, shared_places{kFirstSharedAddress};
  std::uint64_t tagged = 0;
  std::optional<Address> next;
};

AddressSpace::AddressSpace() : table_(std::make_shared<Table>()) {}
AddressSpace::AddressSpace(Address next) : AddressSpace() { table_->next = next; }

bool AddressSpace::has_next() const {
  const std::lock_guard lock(table_->mutex);
  return table_->next.has_value();
}

std::shared_ptr<Allocation> AddressSpace::add(std::size_t size, std::shared_ptr<std::byte> storage) {
  std::unique_lock lock(table_->mutex);
  Table::Lease lease;
  Address address = 0;
  if (const auto next = std::exchange(table_->next, std::nullopt)) {
    address = *next;
  } else {
    // A gap after each block keeps even a pointer that has lost its tag from running into the next one.
    lease = {&table_->places, 0, round_up(size, kAlignment) + kPage};
    lease.start = table_->places.take(lease.size);
    address =
        lease.start + (lease.start + lease.size <= kPlaces ? table_->tagged++ % kTags * kPlaces : kUntagged);
  }
  lock.unlock();
  return table_->enter({address, size, std::move(storage)}, lease);
}

std::shared_ptr<Allocation> AddressSpace::allocate(std::size_t size) {
  return add(size, allocate_storage(size));
}

std::shared_ptr<Allocation> AddressSpace::allocate_at(Address address, std::size_t size) {
  return table_->enter({address, size, allocate_storage(size)}, {});
}

std::shared_ptr<Allocation> AddressSpace::wrap(void* host, std::size_t size) {
  return add(size, {std::shared_ptr<void>(), static_cast<std::byte*>(host)});
}

std::shared_ptr<Allocation> AddressSpace::allocate_shared(std::size_t size) {
  // The gap is mapped too, so that Linux joins neighbours. It allows a process only 65,530 mappings.
  Table::Lease lease{&table_->shared_places, 0, round_up(size, kPage) + kPage};
  std::unique_lock lock(table_->mutex);
  lease.start = lease.from->take(lease.size);
  std::shared_ptr<std::byte> storage;
  try {
    storage = allocate_pages(lease.size, reinterpret_cast<void*>(lease.start));  // NOLINT(*-no-int-to-ptr)
  } catch (const std::bad_alloc&) {
    lease.from->give_back(lease.start, lease.size);
    throw;
  }
  lock.unlock();
  const auto address = reinterpret_cast<Address>(storage.get());
  return table_->enter({address, size, std::move(storage)}, lease);
}

std::shared_ptr<Allocation> AddressSpace::wrap_shared(void* host, std::size_t size) {
  return table_->enter(
      {reinterpret_cast<Address>(host), size, {std::shared_ptr<void>(), static_cast<std::byte*>(host)}}, {});
}

void AddressSpace::withdraw(const Allocation& allocation) {
  const std::lock_guard lock(table_->mutex);
  table_->live.erase(allocation.address());
}

std::array<std::shared_ptr<Allocation>, 2> AddressSpace::around(Address address) const {
  const std::lock_guard lock(table_->mutex);
  const auto next = table_->live.upper_bound(address);
  return {next == table_->live.begin() ? nullptr : std::prev(next)->second.lock(),
          next == table_->live.end() ? nullptr : next->second.lock()};
}

std::vector<std::shared_ptr<Allocation>> AddressSpace::shared_blocks() const {
  std::vector<std::shared_ptr<Allocation>> blocks;
  {
    const std::lock_guard lock(table_->mutex);
    for (const auto& [address, allocation] : table_->live) blocks.push_back(allocation.lock());
  }
  std::erase_if(blocks, [](const auto& block) { return !block || !block->is_shared(); });
  return blocks;
}

void AddressSpace::lock() { table_->mutex.lock(); }
void AddressSpace::unlock() { table_->mutex.unlock(); }

}  // namespace warpsim::device
