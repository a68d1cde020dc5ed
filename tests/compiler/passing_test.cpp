// Values of every type reach kernels and functions whole, however they are passed or laid out.
#include <fmt/format.h>

#include <numeric>

#include "kernels.hpp"

namespace warpsim::compiler {
namespace {

using Passing = CompilerTest;

// Each kernel copies its argument to `out` four times, each by another way.
constexpr const char* kWays = R"(
#define APART __attribute__((noinline))
#define WAYS(T)                                                                                   \
  typedef struct { char before; T value; } Holder_##T;                                            \
  typedef struct __attribute__((packed)) { char before; T value; } Packed_##T;                    \
  APART T same_##T(char before, T value) { return before ? value : (T)0; }                        \
  APART Holder_##T held_##T(Holder_##T holder) { ++holder.before; return holder; }                \
  APART void unpack_##T(global Packed_##T* packed, global T* out) { *out = packed->value; }       \
  kernel void pass_##T(char one, T value, global T* out, global Packed_##T* packed) {             \
    out[0] = value;                                                                               \
    out[1] = same_##T(one, value);                                                                \
    out[2] = held_##T((Holder_##T){one, value}).value;                                            \
    packed[one].value = value;                                                                    \
    unpack_##T(packed + one, out + 3);                                                            \
  }
)";

TEST_F(Passing, EveryVectorArrivesWhole) {
  const std::pair<std::string, unsigned> elements[] = {{"char", 1}, {"ushort", 2}, {"float", 4}, {"long", 8}};
  std::string source = kWays;
  std::vector<unsigned> sizes;
  for (const auto& [element, bytes] : elements) {
    for (const unsigned count : {2, 4, 8, 16}) {
      source += fmt::format("WAYS({}{})\n", element, count);
      sizes.push_back(bytes * count);
    }
  }
  const device::Program program = load(build(source, ""));
  ASSERT_EQ(program.size(), sizes.size());
  for (std::size_t number = 0; number < sizes.size(); ++number) {
    std::vector<unsigned char> bytes(sizes[number]), expected;
    std::iota(bytes.begin(), bytes.end(), 0x7f);
    for (int way = 0; way < 4; ++way) expected.insert(expected.end(), bytes.begin(), bytes.end());
    const auto* first = reinterpret_cast<const std::byte*>(bytes.data());
    const auto out = gpu.buffer<unsigned char>(expected.size());
    gpu.run(program[number], {1}, {1},
            {testing_support::value(char{1}), device::ValueArgument(first, first + bytes.size()), out,
             gpu.buffer<char>(512)});
    EXPECT_EQ(read<unsigned char>(out), expected) << "kernel " << number;
  }
}

}  // namespace
}  // namespace warpsim::compiler
