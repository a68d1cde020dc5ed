// The blocks of memory that CUDA knows, of every kind, in one address space.
#pragma once

#include "cuda/core/context.hpp"

namespace warpsim::cuda {

/// A pool only keeps count, since an allocation takes no simulated time.
struct Pool : Object {
  explicit Pool(int device) : ordinal(device) {}

  void take(Size bytes);
  void trim(Size kept) { reserved = std::max(used, std::min(reserved, kept)); }

  const int ordinal;
  Size max_size = 0, threshold = 0;
  Size used = 0, most_used = 0, reserved = 0, most_reserved = 0;
  std::array<int, 3> reuse{1, 1, 1};
  std::map<int, int> access;  ///< By other devices.
};

struct Block {
  /// The application can't free a `hidden` block by its address: it is an array's or a module's.
  enum class Kind : std::uint8_t { device, hidden, managed, pinned, registered, reserved };

  Block(Kind block_kind, std::shared_ptr<runtime::Buffer> bytes, const Context& context);
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block();

  Pointer address() const { return buffer->allocation->address(); }
  Size size() const { return buffer->allocation->size(); }
  bool is_on_host() const { return kind == Kind::pinned || kind == Kind::registered; }
  bool host_can_touch() const { return kind != Kind::reserved && buffer->allocation->is_shared(); }

  const Kind kind;
  const std::shared_ptr<runtime::Buffer> buffer;
  const int ordinal;
  Handle context;  ///< It is freed with that one.
  const Uint64 id = ++library().serial;
  unsigned flags = 0;
  std::shared_ptr<Pool> pool;
  std::shared_ptr<const void> watch;  ///< While the host can see what commands do to it.

  /// A graph's allocation keeps its address while the graph lasts, even between its free and its next launch.
  std::weak_ptr<const void> graph;
  bool is_live = true;

  struct Mapping {
    Size size = 0;
    std::shared_ptr<Object> memory;
  };
  std::map<Pointer, Mapping> mappings;  ///< Into addresses that are `reserved`.

  struct Advice {
    static constexpr int kHost = -1, kNowhere = -2;
    int is_read_mostly = 0, preferred = kNowhere, prefetched = kNowhere;
    std::set<int> accessed_by;
  } advice;
};

/// Of the device, managed or pinned. It is in the table until it is released.
std::shared_ptr<Block> allocate(Block::Kind kind, Size size, const Context& context);
std::shared_ptr<Block> allocate_from(const std::shared_ptr<Pool>& pool, Size size);
/// Enters memory that is there already.
std::shared_ptr<Block> adopt(Block::Kind kind, std::shared_ptr<device::Allocation> allocation,
                             const Context& context);
/// Commands that are under way keep what they need of it.
void release(const Block& block);
/// Frees a block that may be a graph's.
void free_block(Block& block);
void release_blocks_of(const Context& context);

/// Releases a block with the last thing that needs it.
std::shared_ptr<Block> released_at_end(const std::shared_ptr<Block>& block);

/// The one that holds an address, or null.
std::shared_ptr<Block> block_at(Pointer address);
/// Fails unless one starts here.
std::shared_ptr<Block> block_from(Pointer address, Result code = Result::invalid_value);
/// Fails unless one holds all these bytes.
std::shared_ptr<Block> block_around(Pointer address, Size size);
const std::shared_ptr<Pool>& pool_in(std::shared_ptr<Pool> Device::* place, int ordinal);

/// Whether the host has these bytes.
bool is_mapped(Pointer address, Size size);

inline void* to_host(Pointer address) {
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace warpsim::cuda
