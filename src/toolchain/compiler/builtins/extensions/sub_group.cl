// The sub-group builtins that do no arithmetic: numbering, barriers, votes, ballots and shuffles.
#include "sub_group.h"

HELPER uint group_size(void) { return get_local_size(0) * get_local_size(1) * get_local_size(2); }

BUILTIN uint get_sub_group_local_id(void) { return lane(); }
BUILTIN uint get_sub_group_id(void) { return (uint)get_local_linear_id() / WARP; }
BUILTIN uint get_num_sub_groups(void) { return (group_size() + WARP - 1) / WARP; }
BUILTIN uint get_enqueued_num_sub_groups(void) { return get_num_sub_groups(); }
BUILTIN uint get_max_sub_group_size(void) { return min(group_size(), (uint)WARP); }
BUILTIN uint get_sub_group_size(void) { return min(group_size() - get_sub_group_id() * WARP, (uint)WARP); }

BUILTIN void sub_group_barrier(cl_mem_fence_flags flags) { __nvvm_bar_warp_sync(WHOLE_WARP); }

BUILTIN void sub_group_barrier(cl_mem_fence_flags flags, memory_scope scope) {
  if (scope != memory_scope_sub_group) atomic_work_item_fence(flags, memory_order_acq_rel, scope);
  sub_group_barrier(flags);
}

BUILTIN int sub_group_all(int condition) { return __nvvm_vote_all_sync(WHOLE_WARP, condition); }
BUILTIN int sub_group_any(int condition) { return __nvvm_vote_any_sync(WHOLE_WARP, condition); }
BUILTIN int sub_group_non_uniform_all(int condition) {
  return __nvvm_vote_all_sync(active_lanes(), condition);
}
BUILTIN int sub_group_non_uniform_any(int condition) {
  return __nvvm_vote_any_sync(active_lanes(), condition);
}
BUILTIN int sub_group_elect(void) { return (active_lanes() & lanes_below()) == 0; }

// A ballot has room for 128 work-items, so only its first word is used.
HELPER uint4 as_ballot(uint lanes) { return (uint4)(lanes, 0, 0, 0); }
HELPER uint members(uint4 ballot) { return ballot.x & first_lanes(get_sub_group_size()); }
HELPER uint4 mask_of(uint lanes) { return as_ballot(lanes & first_lanes(get_max_sub_group_size())); }
HELPER uint own_lane(void) { return __nvvm_read_ptx_sreg_lanemask_eq(); }

BUILTIN uint4 sub_group_ballot(int condition) {
  return as_ballot(__nvvm_vote_ballot_sync(active_lanes(), condition));
}
BUILTIN int sub_group_inverse_ballot(uint4 ballot) { return (ballot.x & own_lane()) != 0; }
BUILTIN int sub_group_ballot_bit_extract(uint4 ballot, uint index) { return ballot.x >> index & 1; }
BUILTIN uint sub_group_ballot_bit_count(uint4 ballot) { return popcount(members(ballot)); }
BUILTIN uint sub_group_ballot_exclusive_scan(uint4 ballot) { return popcount(ballot.x & lanes_below()); }
BUILTIN uint sub_group_ballot_inclusive_scan(uint4 ballot) {
  return popcount(ballot.x & (lanes_below() | own_lane()));
}
BUILTIN uint sub_group_ballot_find_lsb(uint4 ballot) { return lowest(members(ballot)); }
BUILTIN uint sub_group_ballot_find_msb(uint4 ballot) { return highest(members(ballot)); }
BUILTIN uint4 get_sub_group_eq_mask(void) { return as_ballot(own_lane()); }
BUILTIN uint4 get_sub_group_lt_mask(void) { return as_ballot(lanes_below()); }
BUILTIN uint4 get_sub_group_le_mask(void) { return as_ballot(lanes_below() | own_lane()); }
BUILTIN uint4 get_sub_group_ge_mask(void) { return mask_of(~lanes_below()); }
BUILTIN uint4 get_sub_group_gt_mask(void) { return mask_of(~(lanes_below() | own_lane())); }

HELPER uint rotated_lane(int distance) {
  const int size = get_max_sub_group_size();
  return size == WARP ? lane() + distance : (lane() + distance % size + size) % size;
}

#define MOVES(T)                                                                                           \
  BUILTIN T sub_group_broadcast(T x, uint index) { return from_lane(x, index, WHOLE_WARP); }               \
  BUILTIN T sub_group_shuffle(T x, uint index) { return from_lane(x, index, active_lanes()); }             \
  BUILTIN T sub_group_shuffle_xor(T x, uint mask) { return from_across(x, mask, active_lanes()); }         \
  BUILTIN T sub_group_shuffle_up(T x, uint distance) { return from_below(x, distance, active_lanes()); }   \
  BUILTIN T sub_group_shuffle_down(T x, uint distance) { return from_above(x, distance, active_lanes()); } \
  BUILTIN T sub_group_non_uniform_broadcast(T x, uint index) { return sub_group_shuffle(x, index); }       \
  BUILTIN T sub_group_broadcast_first(T x) { return sub_group_shuffle(x, lowest(active_lanes())); }        \
  BUILTIN int sub_group_non_uniform_all_equal(T x) {                                                       \
    return sub_group_non_uniform_all(x == sub_group_broadcast_first(x));                                   \
  }                                                                                                        \
  BUILTIN T sub_group_rotate(T x, int distance) { return sub_group_shuffle(x, rotated_lane(distance)); }   \
  BUILTIN T sub_group_clustered_rotate(T x, int distance, uint size) {                                     \
    return sub_group_shuffle(x, (lane() & -size) | ((lane() + distance) & (size - 1)));                    \
  }
FOR_EACH_TYPE(MOVES)
MOVES(half)
