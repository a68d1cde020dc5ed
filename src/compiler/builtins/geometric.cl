// Geometric builtins. They don't work element by element, so every size is defined here.
#include "math.h"

#define DOT(T)                                                                       \
  BUILTIN T dot(T a, T b) { return a * b; }                                          \
  BUILTIN T dot(T##2 a, T##2 b) { return FMA(a.y, b.y, a.x * b.x); }                 \
  BUILTIN T dot(T##3 a, T##3 b) { return FMA(a.z, b.z, dot(a.xy, b.xy)); }           \
  BUILTIN T dot(T##4 a, T##4 b) { return FMA(a.w, b.w, dot(a.xyz, b.xyz)); }         \
  BUILTIN T##3 cross(T##3 a, T##3 b) { return FMA(a.yzx, b.zxy, -(a.zxy * b.yzx)); } \
  BUILTIN T##4 cross(T##4 a, T##4 b) { return (T##4)(cross(a.xyz, b.xyz), 0); }
DOT(float)
DOT(double)

// If the sum of squares leaves the range of T, or comes near the denormals, the vector is first scaled by
// `big`.
#define LENGTHS(T, Vector, tiny, big)                                                                 \
  BUILTIN T length(Vector v) {                                                                        \
    const T square = dot(v, v);                                                                       \
    if (__builtin_expect(square >= tiny && square < INFINITY, true)) return sqrt(square);             \
    v *= square < 1 ? big : 1 / big;                                                                  \
    return sqrt(dot(v, v)) * (square < 1 ? 1 / big : big);                                            \
  }                                                                                                   \
  BUILTIN T distance(Vector a, Vector b) { return length(a - b); }                                    \
  BUILTIN Vector normalize(Vector v) {                                                                \
    T square = dot(v, v);                                                                             \
    if (__builtin_expect(square < tiny || square == INFINITY, false)) {                               \
      v *= square < 1 ? big : 1 / big;                                                                \
      if (dot(v, v) == INFINITY) v = COPYSIGN(ABS(v) == (Vector)INFINITY ? (Vector)1 : (Vector)0, v); \
      square = dot(v, v);                                                                             \
      if (square == 0) return v;                                                                      \
    }                                                                                                 \
    return v * rsqrt(square);                                                                         \
  }

#define ALL_LENGTHS(size)                                                                  \
  LENGTHS(float, float##size, 0x1p-100f, 0x1p100f)                                         \
  LENGTHS(double, double##size, 0x1p-900, 0x1p600)                                         \
  BUILTIN float fast_length(float##size v) { return half_sqrt(dot(v, v)); }                \
  BUILTIN float fast_distance(float##size a, float##size b) { return fast_length(a - b); } \
  BUILTIN float##size fast_normalize(float##size v) { return dot(v, v) == 0 ? v : v * half_rsqrt(dot(v, v)); }
ALL_LENGTHS()
ALL_LENGTHS(2)
ALL_LENGTHS(3)
ALL_LENGTHS(4)

// Scaled as above.
BUILTIN float hypot(float x, float y) {
  return ABS(x) == INFINITY || ABS(y) == INFINITY ? INFINITY : length((float2)(x, y));
}
