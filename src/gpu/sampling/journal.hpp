// Lets groups of a launch be tried on the real memory, and leave it as it was.
#pragma once

#include <mutex>

#include "exec/grid.hpp"

namespace warpsim::sampling {

/// It follows a grid for as long as it lives, and then undoes that grid's writes.
class Journal : public exec::Witness {
 public:
  explicit Journal(exec::Grid& grid) : grid_(grid) { grid.set_witness(this); }
  Journal(const Journal&) = delete;
  ~Journal() override;

  void before_access(Address address, std::byte* host, std::uint64_t bytes, bool writes) override;

 private:
  struct Write {
    std::byte* host = nullptr;
    std::uint64_t bytes = 0;
    bool operator==(const Write&) const = default;
  };

  exec::Grid& grid_;
  std::mutex mutex_;
  std::vector<Write> writes_;
  std::vector<std::byte> old_bytes_;
  /// By a hash. Only the first write to a place needs an entry, so a loop doesn't fill the journal.
  std::vector<Write> recent_;
};

}  // namespace warpsim::sampling
