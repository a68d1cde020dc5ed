// What libcuda.so.1 offers: the driver API, and a few things besides that our libcudart shares with it.
#pragma once

#include <span>

#include "types.hpp"

namespace warpsim::cuda {

#define CALL(name, ...) extern "C" Result name(__VA_ARGS__);
#define STREAM_CALL(name, suffix, count, ...) CALL(name, __VA_ARGS__) CALL(name##suffix, __VA_ARGS__)
#include "calls.def"
#include "graph_calls.def"
#undef CALL
#undef STREAM_CALL

/// Thrown anywhere below an entry point, which returns the code.
struct Error {
  Result code;
};

[[noreturn]] void fail(Result code);

inline void require(bool holds, Result code = Result::invalid_value) {
  if (!holds) fail(code);
}

/// What the application must not leave out.
template <typename T>
T& given(T* place) {
  require(place != nullptr);
  return *place;
}

/// The API passes a list as a pointer and a count.
template <typename T>
std::span<const T> list_of(const T* first, Size count) {
  require(first != nullptr || count == 0);
  return {first, count};
}

/// Writes a result that the application may have declined.
template <typename T, typename Value>
void store(T* place, const Value& value) {
  if (place != nullptr) *place = value;
}

/// a * b + c, for sizes that the application chose.
inline Size multiply_add(Size a, Size b, Size c = 0, Result code = Result::invalid_value) {
  Size result = 0;
  require(!__builtin_mul_overflow(a, b, &result) && !__builtin_add_overflow(result, c, &result), code);
  return result;
}

/// Whether `size` things from `offset` on lie within `limit`.
constexpr bool fits(Size offset, Size size, Size limit) { return offset <= limit && size <= limit - offset; }

/// Fails if there is no such element.
Size size_of(Element element);

/// While one lives, the null stream of this thread's calls is the thread's own.
class PerThreadDefault {
 public:
  PerThreadDefault();
  PerThreadDefault(const PerThreadDefault&) = delete;
  PerThreadDefault& operator=(const PerThreadDefault&) = delete;
  ~PerThreadDefault();

 private:
  bool was_;
};

/// Tells the user, once, that something is not supported. Returns the code for that.
Result absent(const char* what);

}  // namespace warpsim::cuda
