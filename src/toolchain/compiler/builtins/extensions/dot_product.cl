// cl_khr_integer_dot_product. Each product of four bytes is one dp4a.
#include "../common.h"

#define DOT(signs, Result, A, B, types)                                                             \
  BUILTIN Result dot_4x8packed_##signs##_##Result(uint a, uint b) {                                 \
    Result sum;                                                                                     \
    __asm("dp4a." types " %0, %1, %2, 0;" : "=r"(sum) : "r"(a), "r"(b));                            \
    return sum;                                                                                     \
  }                                                                                                 \
  BUILTIN Result dot_acc_sat_4x8packed_##signs##_##Result(uint a, uint b, Result sum) {             \
    return add_sat(dot_4x8packed_##signs##_##Result(a, b), sum);                                    \
  }                                                                                                 \
  BUILTIN Result dot(A a, B b) { return dot_4x8packed_##signs##_##Result(as_uint(a), as_uint(b)); } \
  BUILTIN Result dot_acc_sat(A a, B b, Result sum) { return add_sat(dot(a, b), sum); }
DOT(uu, uint, uchar4, uchar4, "u32.u32")
DOT(ss, int, char4, char4, "s32.s32")
DOT(us, int, uchar4, char4, "u32.s32")
DOT(su, int, char4, uchar4, "s32.u32")
