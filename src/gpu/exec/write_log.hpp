// One core's writes to global memory, held back from the other cores, and the loads that must follow them.
//
// While cores run side by side, global memory is only read. The logs are committed between such runs, so what
// a core sees of the others never depends on the host's timing. A core sees its own stores at once.
//
// Atomics and volatile accesses are how cores talk to each other. Their results take longer to come than a
// run lasts, so they too are performed at the commit, in the order of their times. Then they don't depend on
// where the runs begin and end.
#pragma once

#include <span>
#include <vector>

#include "exec/span.hpp"

namespace warpsim::exec {

class WriteLog {
 public:
  bool empty() const { return entries_.empty(); }
  /// Of the entries that follow. It never falls.
  void set_time(u64 time) { time_ = time; }

  void add_store(const Span& span, const RowsIn& data, bool is_volatile = false);
  /// The old values reach `results` at the commit.
  void add_atomic(const Span& span, AtomicKind kind, const RowsIn& operands, const RowsOut& results,
                  bool concurrent = false);
  /// Likewise.
  void add_load(const Span& span, bool is_signed, const RowsOut& results);

  /// Whether a load of this span must wait for the commit, because an atomic's outcome is not known before.
  bool blocks(const Span& load) const { return !atomics_.empty() && has_atomic_on(load); }
  /// False if `forward` would change nothing in a load of these bytes.
  bool may_store_to(const std::byte* first, std::size_t bytes) const {
    const auto begin = reinterpret_cast<std::uintptr_t>(first);
    return stores_.overlaps({begin, begin + bytes});
  }
  /// Corrects what was loaded from memory with the stores in the log.
  void forward(const Span& load, bool is_signed, const RowsOut& rows) const;

  /// Performs the logs' entries and forgets them. Of those with one time, an earlier log's go first.
  static void commit(std::span<WriteLog* const> logs);

 private:
  /// Host addresses, compared only to find overlaps.
  struct Extent {
    std::uintptr_t begin = UINTPTR_MAX, end = 0;
    bool empty() const { return begin >= end; }
    bool overlaps(const Extent& other) const { return begin < other.end && other.begin < end; }
    void widen_to(const Extent& other) { *this = {std::min(begin, other.begin), std::max(end, other.end)}; }
  };
  struct Entry {
    enum class Kind : std::uint8_t { store, atomic, load };
    Span span;
    Extent extent;
    u64 time;
    u32 first_row;
    Kind kind;
    AtomicKind atomic;
    bool is_signed;
    RowsOut results;
    bool concurrent = false;  ///< As for update_span.
  };

  static Extent extent_of(const Span& span);
  /// The entry's lanes that write any of these bytes.
  static Mask writers(const Entry& entry, const std::byte* place, u32 size);
  bool has_atomic_on(const Span& load) const;
  Entry& add(Entry::Kind kind, const Span& span, const RowsIn& data, const RowsOut& results);
  void perform(const Entry& entry) const;
  void clear();

  std::vector<Entry> entries_;
  std::vector<Row> rows_;
  Extent stores_, atomics_;
  u64 time_ = 0;
  bool order_matters_ = false;  ///< Between cores. Only a data race could tell that of plain stores.
};

}  // namespace warpsim::exec
