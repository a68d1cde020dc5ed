// What the memory system does with transfers: it times them on a copy engine, or only leaves their lines in
// L2.
#include "support/fastest.hpp"
#include "timing/memory/memory_system.hpp"

namespace warpsim::timing {

void MemorySystem::translate_as_copy(Packet& request) {
  request.launch = copy_slot();
  if (translation_) request.line = translation_->physical(request);
}

Packet MemorySystem::addressed(Packet request) {
  translate_as_copy(request);
  // It comes as from a core: of the line's home if it comes over the bus, and otherwise from any.
  constexpr unsigned kLinesOfACore = 32;
  request.core = request.passes_through
                     ? layout_.home(request.line)
                     : scatter(request.line / kLinesOfACore ^ 0x5555, config_.l2.partitions);
  return request;
}

void MemorySystem::pass(TransferRequests& transfer, std::uint64_t bytes) {
  constexpr std::size_t kMostPassed = 256;
  if (bytes != 0) passed_.push_back({transfer, bytes});
  transfer.skip(bytes);
  if (passed_.size() >= kMostPassed) absorb_transfers();
}

[[gnu::flatten]] void MemorySystem::absorb_transfers() {
  // Only the last bytes leave a trace: twice what L2 holds, or for those that pass through, thrice what a way
  // does, once none is empty. But a write also changes the lines that are there already.
  std::uint64_t room = 2 * config_.l2.size;
  std::uint64_t room_in_a_way = is_full_ ? 3 * config_.l2.size / config_.l2.ways : config_.l2.size;
  holds_lines_ |=
      std::ranges::any_of(passed_, [](const Passed& passed) { return !passed.transfer.passes_through(); });
  for (auto passed = passed_.rbegin(); passed != passed_.rend(); ++passed) {
    TransferRequests& transfer = passed->transfer;
    std::uint64_t& left = transfer.passes_through() ? room_in_a_way : room;
    const bool may_hit = transfer.passes_through() && transfer.writes() && holds_lines_;
    const std::uint64_t lasting = std::min(passed->bytes, may_hit ? room : left);
    left -= std::min(left, lasting);
    transfer.skip(std::exchange(passed->bytes, lasting) - lasting);
  }
  constexpr std::size_t kAtOnce = 8 * Layout::kBatch;
  std::vector<Packet> requests;
  for (auto& [transfer, bytes] : std::exchange(passed_, {})) {
    while (bytes != 0) {
      bytes -= transfer.step(bytes, [&](const Packet& piece) { requests.push_back(addressed(piece)); });
      if (bytes != 0 && requests.size() < kAtOnce) continue;
      fastest<&MemorySystem::absorb_addressed>(this, std::span(requests));
      requests.clear();
    }
  }
}

void MemorySystem::absorb(std::span<Packet> requests) {
  for (Packet& request : requests) {
    holds_lines_ = true;
    translate_as_copy(request);
  }
  fastest<&MemorySystem::absorb_addressed>(this, requests);
}

bool MemorySystem::holds(Packet read) {
  translate_as_copy(read);
  return columns_[layout_.column(read.line)].holds(read);
}

void MemorySystem::absorb_addressed(std::span<Packet> requests) {
  layout_.set_columns(requests);
  // A batch's tags are preloaded while the one before is absorbed.
  std::array<L2Column::Batch, 2> batches;
  std::span<const Packet> left = requests, ready;
  for (unsigned turn = 0; !left.empty() || !ready.empty(); turn ^= 1) {
    const std::span<const Packet> next = left.first(std::min<std::size_t>(left.size(), Layout::kBatch));
    if (!next.empty()) fastest<&L2Column::prepare>(&columns_[next[0].column], &batches[turn], next);
    for (unsigned index = 0; index < next.size(); ++index)
      columns_[next[index].column].preload_for(next[index], batches[turn], index);
    for (unsigned index = 0; index < ready.size(); ++index)
      columns_[ready[index].column].absorb(ready[index], batches[turn ^ 1], index);
    ready = next;
    left = left.subspan(next.size());
  }
}

void MemorySystem::submit(TransferRequests& transfer) {
  auto engine = std::ranges::find_if(copy_engines_, &CopyEngine::is_free);
  if (engine == copy_engines_.end()) engine = copy_engines_.emplace(engine);
  engine->take(transfer, config_.l2.latency + dram_latency(config_));
}

void MemorySystem::withdraw(const TransferRequests& transfer) {
  for (CopyEngine& engine : copy_engines_) engine.drop(transfer);
}

}  // namespace warpsim::timing
