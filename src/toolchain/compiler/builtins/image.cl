// Image builtins. An image is a 64-bit handle, and a sampler is the bits of its CLK_ constants. The texture
// unit does the addressing, filtering and conversion of formats.
#include "common.h"

constant void* __translate_sampler_initializer(int bits) { return (constant void*)(ulong)bits; }

#define HANDLE(object) __builtin_astype(object, ulong)
#define NO_SAMPLER (ulong)(CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST)

// PTX has an array's layer first, as an unsigned integer. The texture unit clamps it from above.
HELPER uint layer(int index) { return max(index, 0); }
HELPER uint layer(float index) { return convert_uint_sat_rte(index); }

// For each geometry: its coordinates in PTX, numbered from %6, and their operands, of the kind `k`, from `c`.
#define COORDINATES_1d "{%6}"
#define COORDINATES_2d "{%6, %7}"
#define COORDINATES_3d "{%6, %7, %8, %8}"
#define COORDINATES_a1d "{%6, %7}"
#define COORDINATES_a2d "{%6, %7, %8, %8}"
#define OPERANDS_1d(k, c) k(c)
#define OPERANDS_2d(k, c) k(c.x), k(c.y)
#define OPERANDS_3d(k, c) k(c.x), k(c.y), k(c.z)
#define OPERANDS_a1d(k, c) "r"(layer(c.y)), k(c.x)
#define OPERANDS_a2d(k, c) "r"(layer(c.z)), k(c.x), k(c.y)

// T is the colour's element type, which is `type` in PTX and has registers of the kind `k`.
#define TEX(geometry, T, type, k, sampler, coordinate_type, coordinate_kind)             \
  {                                                                                      \
    T r, g, b, a;                                                                        \
    __asm("tex." #geometry ".v4." type "." coordinate_type                               \
          " {%0, %1, %2, %3}, [%4, %5, " COORDINATES_##geometry "];"                     \
          : "=" k(r), "=" k(g), "=" k(b), "=" k(a)                                       \
          : "l"(HANDLE(image)), "l"(sampler), OPERANDS_##geometry(coordinate_kind, at)); \
    return (T##4)(r, g, b, a);                                                           \
  }

// The store takes the channels in the order of memory, so a kernel rearranges them itself.
HELPER uint4 in_stored_order(uint4 colour, ulong image) {
  int order;
  __asm("suq.channel_order.b32 %0, [%1];" : "=r"(order) : "l"(image));
  switch (order) {
    case CLK_A: return (uint4)(colour.w, 0, 0, 0);
    case CLK_RA: return (uint4)(colour.xw, 0, 0);
    case CLK_BGRA: return colour.zyxw;
    case CLK_ARGB: return colour.wxyz;
    default: return colour;
  }
}

// The store has no sampler, and repeats the image in its place so that its coordinates are numbered alike.
// The unused query before it tells lowering, wherever the other one has moved to, that the channels are in
// order.
#define ACCESS(Image, geometry, size, suffix, T, type, k)                                                   \
  BUILTIN T##4 read_image##suffix(read_only Image image, int##size at)                                      \
      TEX(geometry, T, type, k, NO_SAMPLER, "s32", "r")                                                     \
          BUILTIN T##4 read_image##suffix(read_only Image image, sampler_t sampler, int##size at)           \
              TEX(geometry, T, type, k, HANDLE(sampler), "s32", "r") BUILTIN T##4 read_image##suffix(       \
                  read_only Image image, sampler_t sampler, float##size at)                                 \
                  TEX(geometry, T, type, k, HANDLE(sampler), "f32", "f")                                    \
                      BUILTIN void write_image##suffix(write_only Image image, int##size at, T##4 colour) { \
    const uint4 bits = in_stored_order(as_uint4(colour), HANDLE(image));                                    \
    __asm volatile(                                                                                         \
        "{ .reg .b32 order; suq.channel_order.b32 order, [%4]; }\n\t"                                       \
        "sust.p." #geometry ".v4.b32.trap [%4, " COORDINATES_##geometry                                     \
        "], {%0, %1, %2, %3};" ::"r"(bits.x),                                                               \
        "r"(bits.y), "r"(bits.z), "r"(bits.w), "l"(HANDLE(image)), "l"(HANDLE(image)),                      \
        OPERANDS_##geometry("r", at));                                                                      \
  }

#define TXQ(what, image)                                                     \
  ({                                                                         \
    int answer;                                                              \
    __asm("txq." what ".b32 %0, [%1];" : "=r"(answer) : "l"(HANDLE(image))); \
    answer;                                                                  \
  })

#define QUERIES_1d(Image)                                                                          \
  BUILTIN int get_image_width(Image image) { return TXQ("width", image); }                         \
  BUILTIN int get_image_channel_data_type(Image image) { return TXQ("channel_data_type", image); } \
  BUILTIN int get_image_channel_order(Image image) { return TXQ("channel_order", image); }
#define HEIGHT(Image) \
  BUILTIN int get_image_height(Image image) { return TXQ("height", image); }
#define ARRAY_SIZE(Image) \
  BUILTIN size_t get_image_array_size(Image image) { return TXQ("array_size", image); }
#define QUERIES_2d(Image)                                                   \
  QUERIES_1d(Image) HEIGHT(Image) BUILTIN int2 get_image_dim(Image image) { \
    return (int2)(get_image_width(image), get_image_height(image));         \
  }
#define QUERIES_3d(Image)                                                                                  \
  QUERIES_1d(Image) HEIGHT(Image) BUILTIN int get_image_depth(Image image) { return TXQ("depth", image); } \
  BUILTIN int4 get_image_dim(Image image) {                                                                \
    return (int4)(get_image_width(image), get_image_height(image), get_image_depth(image), 0);             \
  }
#define QUERIES_a1d(Image) QUERIES_1d(Image) ARRAY_SIZE(Image)
#define QUERIES_a2d(Image) QUERIES_2d(Image) ARRAY_SIZE(Image)

// `size` is that of the vector of coordinates.
#define IMAGE(Image, geometry, size)                  \
  ACCESS(Image, geometry, size, f, float, "f32", "f") \
  ACCESS(Image, geometry, size, i, int, "s32", "r")   \
  ACCESS(Image, geometry, size, ui, uint, "u32", "r") \
  QUERIES_##geometry(read_only Image) QUERIES_##geometry(write_only Image)
IMAGE(image1d_t, 1d, )
IMAGE(image1d_buffer_t, 1d, )
IMAGE(image1d_array_t, a1d, 2)
IMAGE(image2d_t, 2d, 2)
IMAGE(image2d_array_t, a2d, 4)
IMAGE(image3d_t, 3d, 4)
