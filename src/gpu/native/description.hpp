// What the helper is told of a kernel, and the code that it answers with.
#pragma once

#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "exec/program.hpp"

namespace warpsim::native {

/// What of a launch the code is made for.
struct Variant {
  std::array<exec::u32, 3> local_size{1, 1, 1};
  exec::u32 has_offset = 0;
  exec::u32 stamps = 0;        ///< Whether it keeps up an exec::Usage.
  exec::u32 vector_lanes = 0;  ///< 8 for AVX2, 16 for AVX-512.
  bool operator==(const Variant&) const = default;
};

/// Who performs an operation.
enum class Way : std::uint8_t {
  compiled,  ///< If the helper can, or else as the next.
  handler,   ///< It reads only its sources and writes only its results.
  steered,   ///< The interpreter, which may stop the warp there. It touches no register.
  unknown,   ///< The interpreter, which may do anything.
};

struct Word {
  exec::u32 is_known = 0, value = 0;
};

struct Result {
  exec::u32 pc = 0;
  exec::Slot slot;
};

struct Description {
  struct Sizes {
    exec::u32 rows = 0, predicates = 0, shared_bytes = 0, stack_bytes = 0, widest_stack_access = 0;
  };

  Sizes sizes;
  Variant variant;
  std::vector<exec::Op> ops;
  std::vector<Way> ways;
  std::vector<Word> constants;
  std::vector<Result> tuple_results;  ///< Of the operations that have tuples, in their order.
  /// Where each part starts, and the last one ends. A part becomes one function, which bounds LLVM's time.
  std::vector<exec::u32> cuts;
};

/// The code of one part. It runs at any address.
struct Image {
  std::vector<exec::u32> entries;  ///< The places at which it can take over.
  exec::u32 start = 0;
  std::vector<char> bytes;
};

/// Windows are numbered in the order of the operations that have one.
inline bool has_window(const exec::Op& op) {
  return (op.opcode == exec::Opcode::load || op.opcode == exec::Opcode::store) &&
         exec::address_words(op.qualifiers.space) == 2;
}

/// Nothing if the program can't be compiled. The bytes are the same whenever the code would be.
std::optional<std::string> describe(const exec::Program& program, const Variant& variant,
                                    const std::vector<exec::u32>& cuts);

// A request is a description and the numbers of the parts wanted, and the answer an image for each. Both ends
// are of one build, so values go as they lie in memory.

struct Writer {
  template <typename T>
  void operator()(const T& value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
  template <typename T>
  void operator()(const std::vector<T>& values) {
    (*this)(values.size());
    bytes.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
  }
  std::string bytes;
};

struct Reader {
  template <typename T>
  void operator()(T& value) {
    std::memcpy(static_cast<void*>(&value), take(1, sizeof value), sizeof value);
  }
  template <typename T>
  void operator()(std::vector<T>& values) {
    std::size_t count = 0;
    (*this)(count);
    const char* from = take(count, sizeof(T));
    values.resize(count);
    std::copy_n(from, count * sizeof(T), reinterpret_cast<char*>(values.data()));
  }
  const char* take(std::size_t count, std::size_t size) {
    if (count > bytes.size() / size) throw std::runtime_error("a message of the compiler's is cut short");
    return std::exchange(bytes, bytes.substr(count * size)).data();
  }
  std::string_view bytes;
};

void transfer(auto& archive, Description& kernel) {
  archive(kernel.sizes), archive(kernel.variant), archive(kernel.ops), archive(kernel.ways);
  archive(kernel.constants), archive(kernel.tuple_results), archive(kernel.cuts);
}
void transfer(auto& archive, Image& image) {
  archive(image.entries), archive(image.start), archive(image.bytes);
}

}  // namespace warpsim::native
