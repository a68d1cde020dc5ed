#include "runtime/buffers.hpp"

#include <algorithm>

namespace warpsim::runtime {

/// They may hold the host's memory, so only so many wait for their commands.
void Buffers::bound_released(std::size_t next_size) {
  const std::uint64_t most = std::max<std::uint64_t>(512 << 20, 4 * next_size);
  scheduler_.run_until([&] { return usage_.released <= most; }, false);
}

std::shared_ptr<Buffer> Buffers::allocate(std::size_t size, bool is_shared) {
  bound_released(size);
  const auto fits = [&] { return size <= capacity_ - usage_.allocated; };
  scheduler_.run_until([&] { return fits() || usage_.released == 0; }, true);
  if (!fits()) return nullptr;
  return std::make_shared<Buffer>(
      is_shared ? address_space_.allocate_shared(size) : address_space_.allocate(size), usage_,
      scheduler_.submitted(), false);
}

std::shared_ptr<Buffer> Buffers::wrap(void* host, std::size_t size) {
  bound_released(size);
  return wrap(address_space_.wrap(host, size));
}

std::shared_ptr<Buffer> Buffers::wrap(std::shared_ptr<device::Allocation> allocation) {
  return std::make_shared<Buffer>(std::move(allocation), usage_, scheduler_.submitted(), true);
}

void Buffers::hold(Buffer& buffer) {
  if (buffer.holders++ == 0) usage_.released -= buffer.allocation->size();
}

void Buffers::let_go(const std::shared_ptr<Buffer>& buffer) {
  if (--buffer->holders > 0) return;
  usage_.released += buffer->allocation->size();
  if (!buffer->is_wrapped) scheduler_.keep_for_launches(buffer);
}

}  // namespace warpsim::runtime
