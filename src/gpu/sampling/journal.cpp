#include "sampling/journal.hpp"

#include <cstring>

#include "warpsim/addresses.hpp"

namespace warpsim::sampling {

Journal::~Journal() {
  grid_.set_witness(nullptr);
  const std::byte* old = old_bytes_.data() + old_bytes_.size();
  for (auto write = writes_.rbegin(); write != writes_.rend(); ++write)
    std::memcpy(write->host, old -= write->bytes, write->bytes);
}

void Journal::before_access(Address address, std::byte* host, std::uint64_t bytes, bool writes) {
  if (!writes) return;
  const std::lock_guard lock(mutex_);
  const Write write{host, bytes};
  if (writes_.size() >= recent_.size()) recent_.assign(std::max<std::size_t>(4 * recent_.size(), 256), {});
  Write& recent = recent_[timing::scatter(static_cast<std::uint32_t>(address), recent_.size())];
  if (recent == write) return;
  // If either runs out of memory, the two lists still agree.
  if (writes_.size() == writes_.capacity()) writes_.reserve(2 * writes_.size() + 1);
  old_bytes_.insert(old_bytes_.end(), host, host + bytes);
  writes_.push_back(recent = write);
}

}  // namespace warpsim::sampling
