// The answer to one of the clGet...Info queries.
#pragma once

#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

#include "opencl/core/api.hpp"

namespace warpsim::opencl {

class Reply {
 public:
  Reply(std::size_t capacity, void* value, std::size_t* size)
      : capacity_(capacity), value_(value), size_(size) {}

  /// The type is never deduced, because the specification sets it for each query.
  template <typename T>
  void put(const std::type_identity_t<T>& value) const {
    bytes(static_cast<const void*>(&value), sizeof(T));  // NOLINT(bugprone-sizeof-expression): handles too.
  }

  template <typename T>
  void list(const std::vector<T>& values) const {
    bytes(static_cast<const void*>(values.data()),
          values.size() * sizeof(T));  // NOLINT(bugprone-sizeof-expression)
  }

  void text(const std::string& value) const { bytes(value.c_str(), value.size() + 1); }
  void nothing() const { bytes(nullptr, 0); }

 private:
  void bytes(const void* data, std::size_t size) const {
    if (value_ != nullptr && size > 0) {
      require(size <= capacity_);
      std::memcpy(value_, data, size);
    }
    store(size_, size);
  }

  std::size_t capacity_;
  void* value_;
  std::size_t* size_;
};

}  // namespace warpsim::opencl
