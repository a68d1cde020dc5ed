#include "cuda/core/memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include "runtime/host_memory.hpp"

namespace warpsim::cuda {
namespace {

std::shared_ptr<Block> enter(Block::Kind kind, std::shared_ptr<runtime::Buffer> buffer,
                             const Context& context) {
  const auto block = std::make_shared<Block>(kind, std::move(buffer), context);
  return library().blocks[block->address()] = block;
}

}  // namespace

void Pool::take(Size bytes) {
  used += bytes;
  reserved = std::max(reserved, used);
  most_used = std::max(most_used, used);
  most_reserved = std::max(most_reserved, reserved);
}

Block::Block(Kind block_kind, std::shared_ptr<runtime::Buffer> bytes, const Context& owner)
    : kind(block_kind), buffer(std::move(bytes)), ordinal(owner.ordinal), context(owner.handle) {
  library().below->buffers.hold(*buffer);
  if (!buffer->is_wrapped) device_at(ordinal).used_bytes += size();
  if (host_can_touch()) watch = scheduler().background().watch();
}

Block::~Block() {
  if (!buffer->is_wrapped) library().devices[ordinal].used_bytes -= size();
  library().below->buffers.let_go(buffer);
}

std::shared_ptr<Block> allocate(Block::Kind kind, Size size, const Context& context) {
  runtime::Runtime& below = *library().below;
  if (kind == Block::Kind::managed || kind == Block::Kind::pinned) {
    // Managed memory may exceed the device's, and takes none of the host's until it is touched.
    if (kind == Block::Kind::pinned || size > gpu().dram.size) runtime::require_host_memory(size);
    return adopt(kind, below.address_space.allocate_shared(size), context);
  }
  require(fits(device_at(context.ordinal).used_bytes, size, gpu().dram.size), Result::out_of_memory);
  auto buffer = below.buffers.allocate(size, false);
  require(buffer != nullptr, Result::out_of_memory);
  return enter(kind, std::move(buffer), context);
}

std::shared_ptr<Block> allocate_from(const std::shared_ptr<Pool>& pool, Size size) {
  require(pool->max_size == 0 || fits(pool->used, size, pool->max_size), Result::out_of_memory);
  auto block = allocate(Block::Kind::device, size, *device_at(pool->ordinal).primary);
  block->pool = pool;
  pool->take(size);
  return block;
}

std::shared_ptr<Block> adopt(Block::Kind kind, std::shared_ptr<device::Allocation> allocation,
                             const Context& context) {
  return enter(kind, library().below->buffers.wrap(std::move(allocation)), context);
}

void release(const Block& block) {
  const auto place = library().blocks.find(block.address());
  if (place == library().blocks.end() || place->second.get() != &block) return;
  if (block.pool && block.is_live) block.pool->used -= block.size();
  if (block.kind == Block::Kind::registered) library().below->buffers.unwrap(*block.buffer);
  library().blocks.erase(place);
}

void free_block(Block& block) {
  if (block.graph.expired()) return release(block);
  if (std::exchange(block.is_live, false)) block.pool->used -= block.size();
}

void release_blocks_of(const Context& context) {
  std::vector<std::shared_ptr<Block>> owned;
  for (const auto& [address, block] : library().blocks) {
    if (block->context == context.handle) owned.push_back(block);
  }
  for (const auto& block : owned) release(*block);
}

std::shared_ptr<Block> released_at_end(const std::shared_ptr<Block>& block) {
  return {block.get(), [kept = block](Block*) mutable { release(*std::exchange(kept, nullptr)); }};
}

std::shared_ptr<Block> block_at(Pointer address) {
  const auto next = library().blocks.upper_bound(address);
  if (next == library().blocks.begin()) return nullptr;
  const auto& block = std::prev(next)->second;
  return address - block->address() < block->size() ? block : nullptr;
}

std::shared_ptr<Block> block_from(Pointer address, Result code) {
  auto block = block_at(address);
  require(block && block->address() == address, code);
  return block;
}

std::shared_ptr<Block> block_around(Pointer address, Size size) {
  auto block = block_at(address);
  require(block && block->buffer->allocation->holds(address, size));
  return block;
}

/// The call does nothing to anonymous memory, but it fails if a page is not mapped.
bool is_mapped(Pointer address, Size size) {
  const Size into_page = address % getpagesize();
  return fits(address, size, UINT64_MAX) &&
         msync(to_host(address - into_page), into_page + size, MS_ASYNC) == 0;
}

const std::shared_ptr<Pool>& pool_in(std::shared_ptr<Pool> Device::* place, int ordinal) {
  Device& device = device_at(ordinal);
  if (!device.default_pool) {
    publish(device.default_pool = device.pool = std::make_shared<Pool>(ordinal));
    device.graph_pool = std::make_shared<Pool>(ordinal);
  }
  return device.*place;
}

}  // namespace warpsim::cuda
