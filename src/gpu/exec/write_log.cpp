#include "exec/write_log.hpp"

#include <tuple>

namespace warpsim::exec {

WriteLog::Extent WriteLog::extent_of(const Span& span) {
  i32 lowest = 0;
  i32 highest = span.pattern == Pattern::contiguous ? (kWarpSize - 1) * span.size : 0;
  if (span.pattern == Pattern::scattered) {
    lowest = INT32_MAX;
    all_lanes([&](unsigned lane) {
      lowest = std::min<i32>(lowest, span.offsets[lane]);
      highest = std::max<i32>(highest, span.offsets[lane]);
    });
  }
  const auto base = reinterpret_cast<std::uintptr_t>(span.base);
  return {base + lowest, base + highest + span.size};
}

Mask WriteLog::writers(const Entry& entry, const std::byte* place, u32 size) {
  const Span& span = entry.span;
  const auto begin = reinterpret_cast<std::uintptr_t>(place);
  if (!entry.extent.overlaps({begin, begin + size})) return 0;
  const u32 last = begin + size - 1 - reinterpret_cast<std::uintptr_t>(span.base);
  const u32 reach = size + span.size - 1;
  if (span.pattern == Pattern::scattered) {
    return span.lanes & lanes_where([&](unsigned lane) { return last - span.offsets[lane] < reach; });
  }
  const u32 step = span.offset(1);
  return span.lanes & lanes_where([&](unsigned lane) { return last - lane * step < reach; });
}

WriteLog::Entry& WriteLog::add(Entry::Kind kind, const Span& span, const RowsIn& data,
                               const RowsOut& results) {
  const Extent extent = extent_of(span);
  if (kind != Entry::Kind::load) (kind == Entry::Kind::store ? stores_ : atomics_).widen_to(extent);
  entries_.push_back({span, extent, time_, static_cast<u32>(rows_.size()), kind, {}, false, results});
  for (const Row* row : data) {
    if (row != nullptr) rows_.push_back(*row);
  }
  return entries_.back();
}

void WriteLog::add_store(const Span& span, const RowsIn& data, bool is_volatile) {
  add(Entry::Kind::store, span, data, {});
  order_matters_ |= is_volatile;
}

void WriteLog::add_atomic(const Span& span, AtomicKind kind, const RowsIn& operands, const RowsOut& results,
                          bool concurrent) {
  Entry& entry = add(Entry::Kind::atomic, span, operands, results);
  entry.atomic = kind;
  entry.concurrent = concurrent;
  if (kind == AtomicKind::compare_swap && span.size == 16)
    rows_.insert(rows_.end(), operands[3] + 1, operands[3] + 5);
  order_matters_ = true;
}

void WriteLog::add_load(const Span& span, bool is_signed, const RowsOut& results) {
  add(Entry::Kind::load, span, {}, results).is_signed = is_signed;
  order_matters_ = true;
}

bool WriteLog::has_atomic_on(const Span& load) const {
  const Extent extent = extent_of(load);
  if (!atomics_.overlaps(extent)) return false;
  bool found = false;
  for (const Entry& entry : entries_) {
    if (entry.kind != Entry::Kind::atomic || !entry.extent.overlaps(extent)) continue;
    each_lane(load.lanes, [&](unsigned lane) {
      found = found || writers(entry, load.base + load.offset(lane), load.size) != 0;
    });
  }
  return found;
}

void WriteLog::forward(const Span& load, bool is_signed, const RowsOut& rows) const {
  const Extent extent = extent_of(load);
  if (!stores_.overlaps(extent)) return;
  for (const Entry& entry : entries_) {
    if (entry.kind != Entry::Kind::store || !entry.extent.overlaps(extent)) continue;
    each_lane(load.lanes, [&](unsigned reader) {
      const std::byte* place = load.base + load.offset(reader);
      each_lane(writers(entry, place, load.size), [&](unsigned writer) {
        const std::ptrdiff_t shift = place - (entry.span.base + entry.span.offset(writer));
        for (u32 to = 0; to < load.size; ++to) {
          const std::size_t from = to + shift;
          if (from >= entry.span.size) continue;
          const u32 byte = rows_[entry.first_row + from / 4][writer] >> (from % 4 * 8) & 0xff;
          u32& word = (*rows[to / 4])[reader];
          word = (word & ~(0xffU << (to % 4 * 8))) | byte << (to % 4 * 8);
        }
        if (is_signed && load.size < 4) {
          const u32 spare = 32 - 8 * load.size;
          (*rows[0])[reader] = static_cast<i32>((*rows[0])[reader] << spare) >> spare;
        }
      });
    });
  }
}

inline void WriteLog::perform(const Entry& entry) const {
  if (entry.kind == Entry::Kind::load) return load_span(entry.span, entry.is_signed, entry.results);
  RowsIn data{};
  for (std::size_t i = 0; i < data.size() && entry.first_row + i < rows_.size(); ++i) {
    data[i] = &rows_[entry.first_row + i];
  }
  if (entry.kind == Entry::Kind::store) return store_span(entry.span, data);
  update_span(entry.span, entry.atomic, data, entry.results, entry.concurrent);
}

void WriteLog::clear() {
  entries_.clear();
  rows_.clear();
  stores_ = atomics_ = {};
  order_matters_ = false;
}

void WriteLog::commit(std::span<WriteLog* const> logs) {
  if (logs.size() > 1 && std::ranges::any_of(logs, &WriteLog::order_matters_)) {
    std::vector<std::tuple<u64, u32, u32>> order;
    for (u32 log = 0; log < logs.size(); ++log) {
      const std::vector<Entry>& entries = logs[log]->entries_;
      for (u32 place = 0; place < entries.size(); ++place)
        order.emplace_back(entries[place].time, log, place);
    }
    std::ranges::sort(order);
    for (const auto& [time, log, place] : order) logs[log]->perform(logs[log]->entries_[place]);
  } else {
    for (const WriteLog* log : logs) {
      for (const Entry& entry : log->entries_) log->perform(entry);
    }
  }
  for (WriteLog* log : logs) log->clear();
}

}  // namespace warpsim::exec
