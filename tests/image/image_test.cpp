// Texel formats, addressing and filtering, against values worked out from the specification.
#include "image/image.hpp"

#include <CL/cl.h>
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <random>

namespace warpsim::image {
namespace {

using Floats = std::array<float, 4>;
using Bytes = std::array<std::uint8_t, 4>;

Bytes packed(Format format, const Color& color) {
  std::array<std::byte, 4> texel{};
  pack(format, color, texel.data());
  return std::bit_cast<Bytes>(texel);
}

Floats unpacked(Format format, Bytes texel) {
  return std::bit_cast<Floats>(unpack(format, std::bit_cast<std::array<std::byte, 4>>(texel).data()));
}

TEST(Format, PackingRoundsToEvenAndSaturates) {
  const auto color = std::bit_cast<Color>(Floats{0.5F, 7, -3, NAN});
  EXPECT_EQ(packed({CL_RGBA, CL_UNORM_INT8}, color), (Bytes{128, 255, 0, 0}));
  EXPECT_EQ(packed({CL_BGRA, CL_SNORM_INT8}, color), (Bytes{0x81, 127, 64, 0}));
  EXPECT_EQ(packed({CL_RG, CL_HALF_FLOAT}, color), (Bytes{0x00, 0x38, 0x00, 0x47}));
  EXPECT_EQ(packed({CL_ARGB, CL_SIGNED_INT8}, {300, -300U, -2U, 5}), (Bytes{5, 127, 0x80, 0xfe}));
  EXPECT_EQ(packed({CL_RA, CL_UNSIGNED_INT16}, {-1U, 0, 0, 258}), (Bytes{255, 255, 2, 1}));
}

TEST(Format, MissingChannelsAreFilledIn) {
  EXPECT_EQ(unpacked({CL_R, CL_SNORM_INT8}, {0x80}), (Floats{-1, 0, 0, 1}));
  EXPECT_EQ(unpacked({CL_A, CL_UNORM_INT8}, {51}), (Floats{0, 0, 0, 0.2F}));
  EXPECT_EQ(unpacked({CL_INTENSITY, CL_UNORM_INT8}, {51}), (Floats{0.2F, 0.2F, 0.2F, 0.2F}));
  EXPECT_EQ(unpacked({CL_LUMINANCE, CL_UNORM_INT8}, {51}), (Floats{0.2F, 0.2F, 0.2F, 1}));
  EXPECT_EQ(border_color({CL_RG, CL_SIGNED_INT16}), (Color{0, 0, 0, 1}));
  EXPECT_EQ(border_color({CL_RGBA, CL_FLOAT}), (Color{0, 0, 0, 0}));
}

TEST(Format, EveryFormatRoundTrips) {
  std::mt19937 random(1);
  for (const Format format : supported_formats()) {
    std::array<std::byte, 16> texel{}, again{};
    // With the top two bits of each byte clear, there are no NaNs and no second spelling of -1.
    for (std::size_t i = 0; i < texel_size(format); ++i) texel[i] = std::byte(random() % 64);
    pack(format, unpack(format, texel.data()), again.data());
    EXPECT_EQ(texel, again) << std::hex << format.order << ' ' << format.type;
  }
}

TEST(Sampler, BitsAreThoseOfOpenclC) {
  const Sampler sampler = Sampler::from_bits(0x27);
  EXPECT_TRUE(sampler.normalized && sampler.linear);
  EXPECT_EQ(sampler.addressing, Addressing::repeat);
  EXPECT_EQ(sampler.bits(), 0x27);
  EXPECT_EQ((Sampler{false, Addressing::clamp, false}).bits(), 0x14);
}

class Sampling : public testing::Test {
 protected:
  template <typename T>
  float red(Sampler sampler, Coordinate<T> where) {
    const auto* data = reinterpret_cast<const std::byte*>(texels.data());
    return std::bit_cast<float>(read(layout, data, sampler, where, touched)[0]);
  }

  std::array<float, 8> texels{1, 2, 4, 8, 16, 32, 64, 128};
  Layout layout{Shape::plane, {CL_R, CL_FLOAT}, 4, 2, 1, 1, 16, 32};
  Footprint touched;
};

TEST_F(Sampling, NearestFollowsTheAddressingMode) {
  EXPECT_EQ(red<float>({false, Addressing::clamp_to_edge}, {{-5, 1.9F}}), 16);
  EXPECT_EQ(red<float>({true, Addressing::repeat}, {{1.3F, -0.25F}}), 32);
  EXPECT_EQ(red<float>({true, Addressing::mirrored_repeat}, {{1.3F, -0.25F}}), 4);
  EXPECT_EQ(red<std::int32_t>({false, Addressing::clamp}, {{4, 0}}), 0);
  EXPECT_EQ(touched.count, 0);
}

TEST_F(Sampling, LinearBlendsTheNeighbours) {
  EXPECT_EQ(red<float>({false, Addressing::clamp_to_edge, true}, {{1, 1}}), (1 + 2 + 16 + 32) / 4.0F);
  EXPECT_EQ(touched.count, 4);
  EXPECT_EQ(red<float>({true, Addressing::repeat, true}, {{0, 0.25F}}), (8 + 1) / 2.0F);
  EXPECT_EQ(red<float>({false, Addressing::clamp, true}, {{4, 0.5F}}), 8 / 2.0F);
  layout = {Shape::volume, layout.format, 2, 2, 2, 1, 8, 16};
  EXPECT_EQ(red<float>({false, Addressing::none, true}, {{1, 1, 1}}), 255 / 8.0F);
}

TEST_F(Sampling, LayersAreClampedAndNeverBlended) {
  layout = {Shape::line_array, layout.format, 4, 1, 1, 2, 16, 16};
  EXPECT_EQ(red<float>({false, Addressing::clamp, true}, {{1}, 9}), (16 + 32) / 2.0F);
  EXPECT_EQ(red<std::int32_t>({}, {{2}, -1}), 4);
}

TEST_F(Sampling, NoCoordinateLeavesTheImage) {
  for (unsigned bits = 0; bits < 0x40; ++bits) {
    for (const float wild : {NAN, INFINITY, -INFINITY, 3e38F, -1e-30F, 1.0F}) {
      red<float>(Sampler::from_bits(bits), {{wild, wild, wild}, 7});
      for (unsigned i = 0; i < touched.count; ++i) EXPECT_LT(touched.offsets[i], sizeof texels);
    }
  }
}

}  // namespace
}  // namespace warpsim::image
