// Loads, stores, copies between memories and images, for halves.
#include "half.h"

#define LOAD(n, space)                                           \
  BUILTIN half##n vload##n(size_t offset, const space half* p) { \
    return as_half##n(vload##n(offset, (const space ushort*)p)); \
  }
#define LOAD_AND_STORE(n, space)                                    \
  LOAD(n, space)                                                    \
  BUILTIN void vstore##n(half##n v, size_t offset, space half* p) { \
    vstore##n(as_ushort##n(v), offset, (space ushort*)p);           \
  }
#define EACH_SPACE(n) \
  LOAD(n, constant) LOAD_AND_STORE(n, global) LOAD_AND_STORE(n, local) LOAD_AND_STORE(n, private)
FOR_EACH_VECTOR(EACH_SPACE)

#define COPY(n, to, from)                                                                             \
  BUILTIN event_t async_work_group_copy(to half##n* target, const from half##n* source, size_t count, \
                                        event_t event) {                                              \
    return async_work_group_copy((to ushort##n*)target, (const from ushort##n*)source, count, event); \
  }                                                                                                   \
  BUILTIN event_t async_work_group_strided_copy(to half##n* target, const from half##n* source,       \
                                                size_t count, size_t stride, event_t event) {         \
    return async_work_group_strided_copy((to ushort##n*)target, (const from ushort##n*)source, count, \
                                         stride, event);                                              \
  }
#define COPIES(n)        \
  COPY(n, local, global) \
  COPY(n, global, local) BUILTIN void prefetch(const global half##n* source, size_t count) {}
FOR_EACH_SIZE(COPIES)

#define SAMPLE(Image, At)                                                      \
  BUILTIN half4 read_imageh(read_only Image image, sampler_t sampler, At at) { \
    return __builtin_convertvector(read_imagef(image, sampler, at), half4);    \
  }
#define ACCESS(Image, n)                                                       \
  BUILTIN half4 read_imageh(read_only Image image, int##n at) {                \
    return __builtin_convertvector(read_imagef(image, at), half4);             \
  }                                                                            \
  BUILTIN void write_imageh(write_only Image image, int##n at, half4 colour) { \
    write_imagef(image, at, __builtin_convertvector(colour, float4));          \
  }
#define IMAGE(Image, n) ACCESS(Image, n) SAMPLE(Image, int##n) SAMPLE(Image, float##n)
ACCESS(image1d_buffer_t, )
IMAGE(image1d_t, )
IMAGE(image1d_array_t, 2)
IMAGE(image2d_t, 2)
IMAGE(image2d_array_t, 4)
IMAGE(image3d_t, 4)
