// Reading and writing whole images, by the size of a texel and the shape of a warp.
#include "suite.hpp"

namespace warpsim::microbenchmarks {
namespace {

constexpr unsigned kSide = 1024, kGroupSize = 256, kTilesInGroup = 8;

// A group takes tiles that are WIDTH texels wide, one after another.
constexpr const char* tiles_kernel = R"(
constant sampler_t sampler = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
kernel void run(global uint* times, ACCESS image2d_t image) {
  float4 value = 0;
  REPEAT(k, TILES) {
    const uint tile = k * get_num_groups(0) + get_group_id(0);
    const int2 at = (int2)(tile % (SIDE / WIDTH) * WIDTH + LID % WIDTH,
                           tile / (SIDE / WIDTH) * (GROUP_SIZE / WIDTH) + LID / WIDTH);
    STEP;
  }
  KEEP(as_uint(value.x + value.y + value.z + value.w));
})";

constexpr const char* unread_images = R"(
kernel void run(global uint* out, uint zero, IMAGES) {
  if (zero != 0) *out = READS;
})";

double cycles_with_images(Gpu& gpu, unsigned count) {
  std::string images, reads = "0";
  Arguments arguments{gpu.arena(mib), 0U};
  for (unsigned number = 0; number < count; ++number) {
    images += text(number == 0 ? "" : ", ", "read_only image2d_t image", number);
    reads += text(" + read_imageui(image", number, ", (int2)0).x");
    arguments.emplace_back(gpu.image(kSide >> number, {CL_R, CL_UNSIGNED_INT32}));
  }
  return cycles_beyond_empty(gpu, define("IMAGES", images) + define("READS", reads) + unread_images,
                             {1, warp_size}, arguments);
}

}  // namespace

void measure_images(Suite& suite) {
  for (const unsigned count : {1, 2, 3})
    suite.measure(text("image.arguments_", count), "cycles",
                  [&](Gpu& gpu) { return cycles_with_images(gpu, count); });
  const std::pair<const char*, cl_image_format> formats[] = {{"u8", {CL_R, CL_UNORM_INT8}},
                                                             {"u8x4", {CL_RGBA, CL_UNORM_INT8}},
                                                             {"f32", {CL_R, CL_FLOAT}},
                                                             {"f16x4", {CL_RGBA, CL_HALF_FLOAT}},
                                                             {"f32x4", {CL_RGBA, CL_FLOAT}}};
  for (const bool writes : {false, true})
    for (const auto& format : formats)
      for (const unsigned width : {256, 32, 16, 8, 4, 1}) {
        const Source source = define("SIDE", kSide) + define("GROUP_SIZE", kGroupSize) +
                              define("TILES", kTilesInGroup) + define("WIDTH", width) +
                              define("ACCESS", writes ? "write_only" : "read_only") +
                              define("STEP", writes ? "write_imagef(image, at, value)"
                                                    : "value += read_imagef(image, sampler, at)") +
                              tiles_kernel;
        suite.measure(text("image.", writes ? "write." : "read.", format.first, ".width_", width),
                      "cycles/access", [&](Gpu& gpu) {
                        const Grid grid{kSide * kSide / kGroupSize / kTilesInGroup, kGroupSize};
                        return cycles_beyond_empty(gpu, source, grid,
                                                   {gpu.arena(mib), gpu.image(kSide, format.second)}) *
                               gpu.cores() * warp_size / (kSide * kSide);
                      });
      }
}

}  // namespace warpsim::microbenchmarks
