// Global memory. All devices share one address space and one copy of the data; a transfer only costs time.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <vector>

#include "support/units.hpp"

namespace warpsim::device {

/// A range of device addresses, and the host memory that holds its bytes.
class Allocation {
 public:
  Allocation(Address address, std::size_t size, std::shared_ptr<std::byte> storage)
      : address_(address), size_(size), storage_(std::move(storage)) {}

  Address address() const { return address_; }
  std::size_t size() const { return size_; }
  std::byte* data() const { return storage_.get(); }
  /// Whether the host knows it by the same address.
  bool is_shared() const { return reinterpret_cast<Address>(data()) == address_; }
  /// Whether the bytes are the application's own.
  bool is_borrowed() const { return storage_.use_count() == 0; }
  /// While no launch uses it.
  void move_to(std::shared_ptr<std::byte> storage) { storage_ = std::move(storage); }
  bool holds(Address first, std::uint64_t bytes) const {
    return first - address_ < size_ && bytes <= size_ - (first - address_);
  }

 private:
  Address address_;
  std::size_t size_;
  std::shared_ptr<std::byte> storage_;
};

/// Zeroed, and aligned to 512 bytes. Large blocks cost nothing until touched. Throws std::bad_alloc.
std::shared_ptr<std::byte> allocate_storage(std::size_t size);

/// The table of live allocations, any of which a kernel can reach. Copies of it are the same table. Safe to
/// use from several threads. Throws std::bad_alloc when the host has no room.
///
/// The low 39 bits of an address are its place in the device's memory, which is all that the caches may look
/// at. A place is reused when its allocation is destroyed. The bits above differ from one allocation to the
/// next, so that neither an overrun nor a stale pointer lands in a neighbour.
class AddressSpace {
 public:
  AddressSpace();
  /// One whose next block has this address, for a replay.
  explicit AddressSpace(Address next);
  bool has_next() const;

  std::shared_ptr<Allocation> allocate(std::size_t size);
  /// At an address that was recorded, for a replay.
  std::shared_ptr<Allocation> allocate_at(Address address, std::size_t size);
  /// Gives device addresses to memory that the application owns.
  std::shared_ptr<Allocation> wrap(void* host, std::size_t size);
  /// Shared virtual memory: `data()` equals `address()`, and is aligned to a page.
  std::shared_ptr<Allocation> allocate_shared(std::size_t size);
  /// The same for memory that the application owns.
  std::shared_ptr<Allocation> wrap_shared(void* host, std::size_t size);
  /// Takes an allocation out of the table before it is destroyed, because its bytes are going.
  void withdraw(const Allocation& allocation);

  /// The last allocation that begins at or before an address, and the next. Either may be null.
  std::array<std::shared_ptr<Allocation>, 2> around(Address address) const;
  /// In order of address.
  std::vector<std::shared_ptr<Allocation>> shared_blocks() const;

  /// Keeps other threads out, so that a forked child gets a whole table.
  void lock();
  void unlock();

 private:
  struct Table;

  std::shared_ptr<Allocation> add(std::size_t size, std::shared_ptr<std::byte> storage);

  std::shared_ptr<Table> table_;
};

}  // namespace warpsim::device
