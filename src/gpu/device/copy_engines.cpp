#include "device/copy_engines.hpp"

#include <algorithm>
#include <cmath>

namespace warpsim::device {
namespace {

struct Speed {
  double latency;
  double bytes_per_ns;  ///< That is, gigabytes a second.
};

Speed speed_of(const config::Config& config, Transfer::Kind kind) {
  using enum Transfer::Kind;
  const auto& link = config.transfer;
  if (kind == host_to_device) return {link.write_latency, link.write_gb_per_s};
  if (kind == device_to_host) return {link.read_latency, link.read_gb_per_s};
  if (kind == between_devices) return {link.read_latency + link.write_latency, link.peer_gb_per_s};
  // A kernel does it, and each byte crosses the memory bus twice.
  const auto bus_bytes = static_cast<double>(config.dram.channels * config.dram.bus_width);
  return {config.dispatch.launch_overhead, bus_bytes * config.dram.clock_mhz / 1000};
}

}  // namespace

void CopyEngines::take(LaunchId id, const Transfer& transfer, Nanoseconds at) {
  const auto kind = transfer.kind == Transfer::Kind::fill ? Transfer::Kind::copy : transfer.kind;
  Direction& direction = directions_.at(static_cast<std::size_t>(kind));
  direction.queue.push_back({id, transfer, at});
  if (direction.queue.size() == 1) start_first(direction, at);
}

void CopyEngines::start_first(Direction& direction, Nanoseconds free) {
  Taken& first = direction.queue.front();
  first.start = std::max(first.start, free);
  const Speed usual = speed_of(config_, first.transfer.kind);
  const TransferCost& own = first.transfer.cost;
  const Speed speed{own.latency.value_or(usual.latency), own.gb_per_s.value_or(usual.bytes_per_ns)};
  const auto after = [&](std::uint64_t bytes) {
    return first.start +
           Nanoseconds(std::llround(speed.latency + static_cast<double>(bytes) / speed.bytes_per_ns));
  };
  direction.end = after(first.transfer.bytes);
  if (path_ != nullptr) path_->begin(first.id, first.transfer, after(0), direction.end);
}

Nanoseconds CopyEngines::next_end() const {
  return std::ranges::min_element(directions_, {}, &Direction::end)->end;
}

std::optional<Completion> CopyEngines::advance(Nanoseconds limit) {
  Direction& direction = *std::ranges::min_element(directions_, {}, &Direction::end);
  if (direction.queue.empty() || direction.end > limit) return std::nullopt;
  const Taken& first = direction.queue.front();
  Completion completion{.id = first.id, .start = first.start, .end = direction.end};
  if (path_ != nullptr) direction.end = path_->finish(first.id, completion.end);
  if (direction.end > completion.end) return std::nullopt;
  direction.queue.pop_front();
  direction.end = Nanoseconds::max();
  if (!direction.queue.empty()) start_first(direction, completion.end);
  return completion;
}

}  // namespace warpsim::device
