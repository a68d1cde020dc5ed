#include "timing/memory/memory_system.hpp"

namespace warpsim::timing {
namespace {

/// Fewer packets than this are handled sooner than other threads could join in.
constexpr std::size_t kPacketsWorthSharing = 200;

}  // namespace

MemorySystem::MemorySystem(const config::Config& config, Crew& crew)
    : config_(config),
      crew_(crew),
      layout_(config),
      network_(make_network(config)),
      columns_(layout_.columns(), [this](unsigned) { return std::make_unique<L2Column>(config_, layout_); }),
      channels_(config.dram.channels,
                [this](unsigned number) { return std::make_unique<DramChannel>(config_, layout_, number); }),
      traffic_(config.dispatch.max_launches) {}

Cycle MemorySystem::least_latency() const {
  return std::min<Cycle>(config_.l2.latency, dram_latency(config_));
}

void MemorySystem::send(std::span<Packet> requests) {
  network_->carry_requests(requests);
  l2_work_ += requests.size();
  for (const Packet& request : requests) {
    Traffic& traffic = traffic_[request.launch];
    ++traffic.unanswered;

    traffic.request_flits += request.request_flits();
    traffic.reply_flits += request.reply_flits();
    columns_.wake(request.column, request.time).post_request(request);
  }
}

void MemorySystem::run(Cycle end, const std::function<void()>& meanwhile,
                       const std::function<void(std::span<const Packet>)>& deliver) {
  const bool share = std::exchange(l2_work_, 0) >= kPacketsWorthSharing;
  crew_.run_if(share, 1 + columns_.select(end),
               [&](std::size_t task) { task == 0 ? meanwhile() : columns_.selected(task - 1).run(end); });
  columns_.collect([&](L2Column& column) {
    network_->carry_replies(column.replies);
    for (const Packet& reply : column.replies) {
      Traffic& traffic = traffic_[reply.launch];
      --traffic.unanswered;
      traffic.l2_sectors += reply.merged ? 0 : count_sectors(reply.words);
      traffic.last_served = std::max(traffic.last_served, reply.time - config_.l2.latency);
    }
    deliver(column.replies);
    column.replies.clear();

    dram_work_ += column.dram_requests.size();
    for (const Packet& request : column.dram_requests) {
      Traffic& traffic = traffic_[request.launch];
      (request.writes() ? traffic.dram_write_bytes : traffic.dram_read_bytes) +=
          count_bursts(request.words) * kBurstBytes;
      channels_.wake(layout_.channel(request.line), request.time).post_request(request);
    }
    column.dram_requests.clear();
  });
  run_dram(end);
}

void MemorySystem::run_dram(Cycle end) {
  const bool share = std::exchange(dram_work_, 0) >= kPacketsWorthSharing;
  crew_.run_if(share, channels_.select(end), [&](std::size_t task) { channels_.selected(task).run(end); });
  channels_.collect([&](DramChannel& channel) {
    l2_work_ += channel.replies.size();
    for (const Packet& reply : channel.replies)
      columns_.wake(reply.column, reply.time).post_dram_reply(reply);
    channel.replies.clear();
  });
}

L2Load MemorySystem::l2_load() const {
  L2Load sum;
  for (const auto& column : columns_.all()) {
    if (column) sum = {sum.intake + column->load().intake, sum.data + column->load().data};
  }
  return sum;
}

}  // namespace warpsim::timing
