// The passes, in the order in which lower.cpp first runs them. Each is a file of the same name.
#pragma once

#include "lower/ir.hpp"

namespace warpsim::lower {

/// Removes unreachable and empty blocks, and joins blocks that always follow each other. Not in SSA form.
void tidy_blocks(Function& function);
/// Gives every register one definition. A value that is read before it is written is zero.
void enter_ssa(Function& function);
/// Propagates copies and constants, applies identities, and computes each value only once.
void simplify(Function& function);
/// Removes what nothing needs, and narrows 64-bit operations whose high word nothing needs.
void remove_dead_code(Function& function);
/// Turns loops that only poll an mbarrier into waits.
void sleep_on_mbarriers(Function& function);
/// Lets one branch do for two, with little between them, that skip to the same place.
void join_conditions(Function& function);
/// Moves the test of a loop with known trips from its middle to its end.
void rotate_loops(Function& function);
/// Repeats the bodies of small counted loops.
void unroll_loops(Function& function);
/// Lets accesses that are a constant apart use one address.
void share_addresses(Function& function);
/// Joins a float's product and the sum that takes it, where PTX allows.
void contract(Function& function);
/// Joins operations that the hardware does in one instruction.
void fuse(Function& function);
/// Lets a load take the value of an equal one before it.
void reuse_loads(Function& function);
/// Moves what a loop computes the same in every iteration to before it.
void hoist_invariants(Function& function);
/// Joins accesses of neighbouring words of shared memory, where their alignment is known.
void merge_shared_accesses(Function& function);
/// Gives the reads of constants at known addresses to the uniform datapath.
void read_fixed_constants(Function& function);
/// Gives the accesses of a few words of private memory the cost of moves.
void keep_arrays_in_registers(Function& function);
/// Adds the instructions with which one lane does an atomic for all.
void combine_atomics(Function& function);
/// Adds delays for what the hardware does a value or a team of lanes at a time.
void charge_turns(Function& function);
/// Adds delays for the operands that exact divisions and roots leave to a subroutine.
void charge_slow_paths(Function& function);
/// Charges only once for the part of a division that depends on the divisor alone.
void share_reciprocals(Function& function);
/// Lets each value that a loop carries be updated in place.
void order_carried_values(Function& function);
/// Turns phis into copies, and removes the copies whose two registers can be one.
void leave_ssa(Function& function);
/// The halves of leave_ssa. The first keeps every register's and block's number.
void replace_phis(Function& function);
void coalesce(Function& function);
/// Replaces short branches with guards.
void predicate_branches(Function& function);
/// Replaces an operation and a selection of its result with a guard.
void predicate_selections(Function& function);
/// Orders the blocks so that diverged lanes reconverge early: see exec/paths.hpp.
void lay_out_blocks(Function& function);
/// Finds the work that the uniform datapath does, and adds the instructions that divergence costs.
void mark_uniform(Function& function);
/// Brings the launch words that no instruction has room for into registers.
void load_parameters(Function& function);
/// Lowers the limit on registers to what ptxas would aim at.
void choose_register_budget(Function& function);
/// Keeps values on the stack, if the limit is too low for them all.
void spill(Function& function);
/// Starts loads before a branch whose arms all lead to them.
void lift_loads(Function& function);
/// Makes the test of a branch before the branch that skips to it.
void lift_tests(Function& function);
/// Moves a block's last stores behind the loads that they can't change.
void delay_stores(Function& function);
/// Orders each block's operations to hide latency, within a budget of registers.
void schedule(Function& function);
/// Lets stores of neighbouring words issue together.
void gather_stores(Function& function);
/// Adds the instructions that load and move constants.
void charge_constants(Function& function);
/// Allocates registers, and writes the program.
void emit(Function& function);

}  // namespace warpsim::lower
