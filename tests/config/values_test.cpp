// Units, ranges and spellings, on keys made for the purpose.
#include "config/values.hpp"

#include <gmock/gmock.h>

#include <random>

namespace warpsim::config {
namespace {

Key key_of(Kind kind) { return {"a.b", kind, 0, kind == Kind::bytes ? 1024 * GiB : 1e6, {"gto", "lrr"}}; }
Value value_of(Kind kind, const char* text) { return parse_value(key_of(kind), text, "here"); }

TEST(Values, AreReadAsPeopleTypeThem) {
  for (const char* text :
       {"65536", "65_536", "0x10000", "64KiB", "64 KiB", "64kb", "64K", " 0.0625 MB ", "65536 bytes"}) {
    EXPECT_EQ(value_of(Kind::bytes, text), Value(std::uint64_t{65536})) << text;
  }
  for (const char* text : {"1500", "1500 MHz", "1.5GHz", "+1.5e3"})
    EXPECT_EQ(value_of(Kind::mhz, text), Value(1500.0)) << text;
  EXPECT_EQ(value_of(Kind::nanoseconds, "2.5us"), Value(2500.0));
  EXPECT_EQ(value_of(Kind::cycles, "30 cycles"), Value(std::uint64_t{30}));
  EXPECT_EQ(value_of(Kind::flag, "Off"), Value(false));
  EXPECT_EQ(value_of(Kind::choice, "LRR"), Value("lrr"));
}

TEST(Values, AreRefusedWithTheReason) {
  const std::tuple<Kind, const char*, const char*> cases[] = {
      {Kind::bytes, "64 MHz", "here: a.b can't be '64 MHz': it takes a number in B, KiB, MiB, GiB, TiB"},
      {Kind::bytes, "0.1KiB", "not a whole number of bytes"},
      {Kind::bytes, "2TiB", "its range is 0 to 1TiB"},
      {Kind::cycles, "30ns", "it takes a number in cycles"},
      {Kind::count, "4KiB", "no unit"},
      {Kind::count, "-1", "its range is 0 to 1000000"},
      {Kind::count, "1e999", "its range is"},
      {Kind::count, "2.5", "a whole number"},
      {Kind::count, "1,024", "without commas"},
      {Kind::count, "many", "it takes a number"},
      {Kind::count, " ", "has no value"},
      {Kind::real, "nan", "its range is"},
      {Kind::flag, "maybe", "true or false"},
      {Kind::choice, "rr", "did you mean lrr?"},
  };
  for (const auto& [kind, text, message] : cases) {
    const auto read = [kind = kind, text = text] { value_of(kind, text); };
    EXPECT_THAT(read, testing::ThrowsMessage<Error>(testing::HasSubstr(message)));
  }
}

TEST(Values, ReadBackExactly) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 500; ++round) {
    const Value size = random() % 1000 << round % 30, real = static_cast<double>(random() >> 11) / 1e10;
    EXPECT_EQ(value_of(Kind::bytes, format_value(key_of(Kind::bytes), size).c_str()), size);
    EXPECT_EQ(value_of(Kind::real, format_value(key_of(Kind::real), real).c_str()), real);
  }
}

}  // namespace
}  // namespace warpsim::config
