#include "timing/core/l1_cache.hpp"

namespace warpsim::timing {

L1Cache::L1Cache(const config::Config& config, const Layout& layout, unsigned core)
    : config_(config),
      layout_(layout),
      core_(core),
      request_flit_(Ticks::of(1 / config.crossbar.request_flits)),
      reply_flit_(Ticks::of(1 / config.crossbar.reply_flits)),
      queue_cycles_((request_flit_ * config.crossbar.queue).floor()),
      tags_(config.l1.ways, config.l1.replacement) {}

L1Cache::Lookup L1Cache::load(LineAccess access, Occasion occasion) {
  const TagArray::Key key = key_of(access.line);
  const Words present = tags_.look_up(key);
  const Words missing = whole_sectors(access.words & ~present);
  if (missing == 0) return {false, 0};
  if (present == 0) tags_.insert(key, 0);
  const Words fresh = misses_.add(access.line, missing, occasion.token);
  if (fresh != 0) send({access.line, fresh}, Packet::Kind::read, 0, occasion);
  return {true, count_sectors(fresh)};
}

void L1Cache::store(LineAccess access, Occasion occasion) {
  tags_.insert(key_of(access.line), access.words);
  std::uint32_t& last = last_writes_[scatter(access.line, last_writes_.size())];
  if (last < requests.size()) {
    Packet& earlier = requests[last];
    if (earlier.line == access.line && earlier.kind == Packet::Kind::write && earlier.time > occasion.time) {
      const unsigned flits = earlier.request_flits();
      earlier.words |= access.words;
      if (earlier.request_flits() > flits)
        request_port_.reserve(occasion.time, request_flit_ * (earlier.request_flits() - flits));
      return;
    }
  }
  last = requests.size();
  send(access, Packet::Kind::write, 0, occasion);
}

void L1Cache::pass_on(LineAccess access, Packet::Kind kind, unsigned operations, Occasion occasion) {
  if (kind == Packet::Kind::uncached_read) {
    access.words = whole_sectors(access.words);
  } else {
    tags_.invalidate(key_of(access.line), whole_sectors(access.words));
  }
  send(access, kind, operations, occasion);
}

void L1Cache::send(LineAccess access, Packet::Kind kind, unsigned operations, Occasion occasion) {
  Packet request{.line = access.line,
                 .words = access.words,
                 .token = occasion.token,
                 .core = core_,
                 .column = static_cast<std::uint16_t>(layout_.column(access.line)),
                 .kind = kind,
                 .launch = occasion.launch,
                 .operations = static_cast<std::uint8_t>(operations)};
  request.time = request_port_.reserve(occasion.time, request_flit_ * request.request_flits());
  ++(request.writes() ? writes_ : reads_);
  requests.push_back(request);
}

void L1Cache::open_until(Cycle end) {
  const std::size_t waiting = replies_.due().size();
  replies_.open_until(end);
  for (Packet& reply : replies_.due().subspan(waiting)) {
    reply.time = reply_port_.reserve(reply.time, reply_flit_ * reply.reply_flits());
    if (reply.kind == Packet::Kind::read) prefetch(reply.line);
  }
}

}  // namespace warpsim::timing
