// Small values that come and go, known by number.
#pragma once

#include <cstdint>
#include <vector>

#include "support/preload.hpp"

namespace warpsim::timing {

template <typename Value>
class Pool {
 public:
  std::uint32_t add(const Value& value) {
    if (free_.empty()) {
      values_.push_back(value);
      return values_.size() - 1;
    }
    const std::uint32_t number = free_.back();
    free_.pop_back();
    values_[number] = value;
    if (!free_.empty()) preload(&values_[free_.back()]);
    return number;
  }

  void remove(std::uint32_t number) { free_.push_back(number); }
  Value& operator[](std::uint32_t number) { return values_[number]; }
  const Value& operator[](std::uint32_t number) const { return values_[number]; }
  void preload_values(std::size_t max_bytes) const { preload_front(values_, max_bytes); }
  void preload_for_adding() const {
    if (!free_.empty()) preload(&free_.back());
  }

 private:
  std::vector<Value> values_;
  std::vector<std::uint32_t> free_;
};

}  // namespace warpsim::timing
