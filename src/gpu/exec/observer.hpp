// Watches a launch from outside the handlers, which pay nothing when there is no observer.
#pragma once

#include "exec/context.hpp"

namespace warpsim::exec {

/// Give one to a Grid, and run that with `observed_handlers` on one host thread.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void group_starts(const WorkGroup& group) = 0;
  /// Of one at which all the group's warps wait, before they go on.
  virtual void barrier_opens(const WorkGroup& group) = 0;
  /// What the warp has done so far comes before what another does after it `acquires` the same token, of the
  /// group of that rank in their cluster.
  virtual void releases(const Warp& warp, u32 rank, Token token) = 0;
  virtual void acquires(const Warp& warp, u32 rank, Token token) = 0;
  virtual void group_ends(const WorkGroup& group) = 0;
  /// Before a load, store or atomic, whose addresses are in `context.access`. A load may come more than once.
  virtual void before_access(const Context& context, const Op& op, Mask lanes) = 0;
  virtual void before_fence(const Context& context, const Op& op, Mask lanes) = 0;

  /// Shared memory of the group of this rank, which a copy reads or writes.
  struct CopiedBytes {
    u32 rank, address, bytes;
    bool writes;
    u32 barrier;  ///< The mbarrier there that it completes on, or 0 if it joins a group of copies.
  };
  virtual void copy_starts(const Context& context, const Op& op, unsigned lane, const CopiedBytes& bytes) = 0;
  /// At a commit or a wait for copies, or where they are told to arrive at this mbarrier.
  virtual void settles(const Context& context, const Op& op, Mask lanes, u32 barrier) = 0;
  /// The warp finds that a phase is over.
  virtual void passes_mbarrier(const Context& context, unsigned lane, u32 barrier) = 0;
  /// A wgmma reads 16 bytes of shared memory.
  virtual void product_reads(const Context& context, const Op& op, unsigned lane, u32 address) = 0;
};

/// The same handlers, but that memory operations first tell their grid's observer.
Handlers observed_handlers(Handlers plain);

}  // namespace warpsim::exec
