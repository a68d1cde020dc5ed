// Reductions and scans over a sub-group, over its active work-items, and over clusters of those.
#include "sub_group.h"

#define COMBINE_add(a, b) ((a) + (b))
#define COMBINE_mul(a, b) ((a) * (b))
#define COMBINE_min(a, b) min(a, b)
#define COMBINE_max(a, b) max(a, b)
#define COMBINE_and(a, b) ((a) & (b))
#define COMBINE_or(a, b) ((a) | (b))
#define COMBINE_xor(a, b) ((a) ^ (b))

#define EACH_DISTANCE _Pragma("unroll") for (uint distance = 1; distance < WARP; distance *= 2)

// `lanes` all run these, and `cluster` is those of them whose values the caller wants. In a sparse scan each
// lane keeps the number of the nearest one whose value it still lacks, and each step doubles its reach.
#define SCANS(operation, T, identity)                                                      \
  HELPER T sparse_##operation(T x, uint lanes, uint cluster) {                             \
    int next = highest(cluster & lanes_below());                                           \
    _Pragma("nounroll") while (__nvvm_vote_any_sync(lanes, next >= 0)) {                   \
      const uint source = next >= 0 ? next : lane();                                       \
      const T lower = from_lane(x, source, lanes);                                         \
      if (next >= 0) x = COMBINE_##operation(lower, x);                                    \
      next = from_lane(next, source, lanes);                                               \
    }                                                                                      \
    return x;                                                                              \
  }                                                                                        \
  HELPER T inclusive_##operation(T x, uint lanes) {                                        \
    if ((lanes & (lanes + 1)) != 0) return sparse_##operation(x, lanes, lanes);            \
    EACH_DISTANCE {                                                                        \
      const T lower = from_below(x, distance, lanes);                                      \
      if (lane() >= distance) x = COMBINE_##operation(lower, x);                           \
    }                                                                                      \
    return x;                                                                              \
  }                                                                                        \
  HELPER T exclusive_##operation(T x, uint lanes) {                                        \
    const int previous = highest(lanes & lanes_below());                                   \
    x = from_lane(inclusive_##operation(x, lanes), previous, lanes);                       \
    return previous >= 0 ? x : identity;                                                   \
  }                                                                                        \
  HELPER T clustered_##operation(T x, uint lanes, uint size) {                             \
    if (lanes != WHOLE_WARP) {                                                             \
      const uint cluster = lanes & first_lanes(size) << (lane() & -size);                  \
      return from_lane(sparse_##operation(x, lanes, cluster), highest(cluster), lanes);    \
    }                                                                                      \
    EACH_DISTANCE {                                                                        \
      if (distance < size) x = COMBINE_##operation(x, (T)from_across(x, distance, lanes)); \
    }                                                                                      \
    return x;                                                                              \
  }                                                                                        \
  BUILTIN T sub_group_clustered_reduce_##operation(T x, uint size) {                       \
    return clustered_##operation(x, active_lanes(), size);                                 \
  }

// The two ways to reduce. redux takes integers of up to 32 bits, and doesn't multiply.
#define BY_SHUFFLES(operation, type, x, lanes) clustered_##operation(x, lanes, WARP)
#define BY_REDUX(operation, type, x, lanes)                         \
  ({                                                                \
    int total;                                                      \
    __asm volatile("redux.sync." #operation "." type " %0, %1, %2;" \
                   : "=r"(total)                                    \
                   : "r"((int)x), "r"(lanes));                      \
    total;                                                          \
  })

#define OVER(prefix, lanes, operation, T, REDUCE, type)                                          \
  BUILTIN T prefix##_reduce_##operation(T x) { return REDUCE(operation, type, x, lanes); }       \
  BUILTIN T prefix##_scan_inclusive_##operation(T x) { return inclusive_##operation(x, lanes); } \
  BUILTIN T prefix##_scan_exclusive_##operation(T x) { return exclusive_##operation(x, lanes); }
#define NON_UNIFORM(operation, T, identity, ...) \
  SCANS(operation, T, identity) OVER(sub_group_non_uniform, active_lanes(), operation, T, __VA_ARGS__)
#define EITHER(operation, T, identity, ...) \
  NON_UNIFORM(operation, T, identity, __VA_ARGS__) OVER(sub_group, all_lanes(), operation, T, __VA_ARGS__)

#define NUMBER(T, least, most, REDUCE, type) \
  EITHER(add, T, 0, REDUCE, type)            \
  EITHER(min, T, most, REDUCE, type)         \
  EITHER(max, T, least, REDUCE, type)        \
  NON_UNIFORM(mul, T, 1, BY_SHUFFLES, type)
#define INTEGER(T, least, most, REDUCE, type) \
  NUMBER(T, least, most, REDUCE, type)        \
  NON_UNIFORM(and, T, (T)~0, REDUCE, "b32")   \
  NON_UNIFORM(or, T, 0, REDUCE, "b32")        \
  NON_UNIFORM(xor, T, 0, REDUCE, "b32")
INTEGER(char, CHAR_MIN, CHAR_MAX, BY_REDUX, "s32")
INTEGER(uchar, 0, UCHAR_MAX, BY_REDUX, "u32")
INTEGER(short, SHRT_MIN, SHRT_MAX, BY_REDUX, "s32")
INTEGER(ushort, 0, USHRT_MAX, BY_REDUX, "u32")
INTEGER(int, INT_MIN, INT_MAX, BY_REDUX, "s32")
INTEGER(uint, 0, UINT_MAX, BY_REDUX, "u32")
INTEGER(long, LONG_MIN, LONG_MAX, BY_SHUFFLES, )
INTEGER(ulong, 0, ULONG_MAX, BY_SHUFFLES, )
NUMBER(half, (half)-INFINITY, (half)INFINITY, BY_SHUFFLES, )
NUMBER(float, -INFINITY, INFINITY, BY_SHUFFLES, )
NUMBER(double, -INFINITY, INFINITY, BY_SHUFFLES, )

// The lowest bit of the same operation on truths.
#define LOGICAL_AS(name, operation)                       \
  BUILTIN int name##_logical_##operation(int condition) { \
    return name##_##operation((int)(condition != 0)) & 1; \
  }
#define LOGICAL(operation)                                                               \
  LOGICAL_AS(sub_group_non_uniform_reduce, operation)                                    \
  LOGICAL_AS(sub_group_non_uniform_scan_inclusive, operation)                            \
  LOGICAL_AS(sub_group_non_uniform_scan_exclusive, operation)                            \
  BUILTIN int sub_group_clustered_reduce_logical_##operation(int condition, uint size) { \
    return sub_group_clustered_reduce_##operation((int)(condition != 0), size);          \
  }
LOGICAL(and)
LOGICAL(or)
LOGICAL(xor)
