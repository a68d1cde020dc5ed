#include "format/printf.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <cstring>

namespace warpsim::format {
namespace {

/// Simulated memory: strings, and after them a call's arguments.
class Call {
 public:
  template <typename... Arguments>
  std::optional<std::string> print(const char* format, const Arguments&... arguments) {
    const Address format_address = store(format);
    (place(arguments), ...);
    return kernel_printf(format_address, kArguments, [this](Address address, void* into, std::size_t size) {
      const std::string& bytes = address >= kArguments ? arguments_ : strings_;
      const std::size_t offset = address % kArguments;
      return offset + size <= bytes.size() && std::memcpy(into, &bytes[offset], size) != nullptr;
    });
  }

 private:
  static constexpr Address kArguments = 1 << 24;

  Address store(const char* text) {
    const Address address = strings_.size();
    strings_.append(text).push_back('\0');
    return address;
  }

  template <typename T>
  void place(const T& argument) {
    if constexpr (std::is_array_v<T>) {
      place(store(argument));
    } else {
      arguments_.resize(round_up(arguments_.size(), sizeof argument));
      arguments_.append(reinterpret_cast<const char*>(&argument), sizeof argument);
    }
  }

  std::string strings_, arguments_;
};

template <typename... Arguments>
std::string printed(const char* format, const Arguments&... arguments) {
  return Call().print(format, arguments...).value_or("refused");
}

TEST(KernelPrintf, PrintsScalarsAsCDoes) {
  EXPECT_EQ(printed("100%% plain\n"), "100% plain\n");
  EXPECT_EQ(printed("%d %i %u", -7, 8, -1), "-7 8 4294967295");
  EXPECT_EQ(printed("[%5d|%-5d|%05d|%+d|% d|%.3d]", 1, 2, 3, 4, 5, 6), "[    1|2    |00003|+4| 5|006]");
  EXPECT_EQ(printed("%#x %X %#o", 255, 255, 8), "0xff FF 010");
  EXPECT_EQ(printed("%f %.2e %g %a", 1.5, 1234.5, 1e-5, 0.5), "1.500000 1.23e+03 1e-05 0x1p-1");
  EXPECT_EQ(printed("%c%3c %s %.2s|%-4s|", 97, 98, "text", "text", "ab"), "a  b text te|ab  |");
  EXPECT_EQ(printed("%p", Address{0xabc}), "0x0000000000000abc");
}

TEST(KernelPrintf, LengthModifiersChooseTheSize) {
  EXPECT_EQ(printed("%hhd %hhu %hd %hu", 0x1ff, 0x1ff, 0x1ffff, 0x1ffff), "-1 255 -1 65535");
  EXPECT_EQ(printed("%d %ld %llu %zu", 1, -5000000000L, 5000000000L, 7L), "1 -5000000000 5000000000 7");
}

TEST(KernelPrintf, NanHasNoSign) {
  EXPECT_EQ(printed("%f %F %f", -std::nan(""), std::nan(""), -HUGE_VAL), "nan NAN -inf");
}

TEST(KernelPrintf, PrintsVectorsWithCommas) {
  EXPECT_EQ(printed("%.1v4hlf", std::array{1.0F, 2.0F, 3.0F, 4.5F}), "1.0,2.0,3.0,4.5");
  EXPECT_EQ(printed("%v2hg", std::array<std::uint16_t, 2>{0xc100, 1}), "-2.5,5.96046e-08");
  EXPECT_EQ(printed("%d %v2lg", 1, std::array{0.5, 0.25}), "1 0.5,0.25");
  EXPECT_EQ(printed("%v2hhd %#v2hx", std::array<char, 2>{-1, 2}, std::array<short, 2>{10, -1}),
            "-1,2 0xa,0xffff");
  EXPECT_EQ(printed("%v3hld %d", std::array{1, 2, 3, 0}, 9), "1,2,3 9");
}

TEST(KernelPrintf, RefusesMalformedFormats) {
  for (const char* format : {"%", "%5", "%n", "%y", "%*d", "%v5hld", "%v2s", "%ls", "%hhf", "%9999999d",
                             "%.99999999999999999999999f"}) {
    EXPECT_EQ(printed(format, std::array<long, 8>{}), "refused") << format;
  }
}

TEST(KernelPrintf, RefusesWhatCannotBeRead) {
  EXPECT_EQ(printed("%d %d", 1), "refused");
  EXPECT_EQ(printed("%s", Address{5000}), "refused");
}

}  // namespace
}  // namespace warpsim::format
