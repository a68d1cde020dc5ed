// What every translation rule works with: PTX's operands as values, and the function being built.
#pragma once

#include <deque>
#include <functional>
#include <span>
#include <unordered_map>

#include "lower/translate/builder.hpp"
#include "lower/translate/call_graph.hpp"
#include "lower/translate/sites.hpp"
#include "lower/translate/statement.hpp"
#include "lower/variables.hpp"

namespace warpsim::lower {

class Translator : public Builder {
 public:
  Translator(const ptx::Module& module, const ptx::FunctionInfo& kernel, const Variables& variables,
             bool is_cuda);
  /// Call it after expanding the kernel.
  Function finish();

  const ptx::Module& module() const { return module_; }
  bool is_cuda() { return function().program.is_cuda; }

  // operands.cpp

  /// The bits above a type of 8 or 16 bits are unspecified.
  Pair read(const ptx::Operand& operand, Type type);
  /// They are its sign or zero.
  Pair read_extended(const ptx::Operand& operand, Type type);
  Value read_word(const ptx::Operand& operand) { return read(operand, Type::u32).low; }
  Value read_predicate(const ptx::Operand& operand);
  /// A literal that the instruction's meaning depends on.
  u32 read_literal(const ptx::Operand& operand) const;
  /// A register wider than the type gets the value extended.
  void write(const ptx::Operand& operand, Type type, Pair value);
  void write_predicate(const ptx::Operand& operand, Value value);
  /// The parts of a vector, which must be `count`, or else the one operand.
  std::span<const ptx::Operand> elements(const ptx::Operand& operand, std::size_t count) const;
  /// The carry flag of add.cc and its kin, as 0 or 1.
  Reg carry() const { return carry_; }

  // special_registers.cpp

  Value special(exec::Special which, u32 dimension = 0);

  // symbols.cpp

  /// The symbol, if the operand names one in this space.
  const ptx::Symbol* symbol_in(ptx::Space space, const ptx::Operand& operand) const;
  /// A word of a register or parameter. Those of a kernel's parameters are launch words.
  Value word_of(ptx::SymbolId symbol, u64 index);
  void set_word_of(ptx::SymbolId symbol, u64 index, Value value);
  /// A variable's address within its own space, or the handle that an image or sampler stands for.
  Pair address_of(ptx::SymbolId symbol);
  Value extra_word(u32 index);
  bool in_kernel() const { return frames_.back().function->is_kernel; }
  /// Whether a generic address is that of a constant variable.
  Value is_constant(Pair address);

  // translate.cpp

  /// Translates a function's body at the current place, and goes on after its return.
  void expand(const ptx::FunctionInfo& function);
  BlockId block_at(const ptx::Operand& label);
  /// The labels of the jump table that a label names.
  std::span<const ptx::Operand> table_at(const ptx::Operand& label) const;
  BlockId return_block() const { return frames_.back().after; }
  /// Ends the current block with a jump. What follows is unreachable, until a label.
  void leave(BlockId to);
  BlockId exit_block() const { return exit_; }
  [[noreturn]] void fail(const std::string& why) const { statement_->fail(why); }

  // calls.cpp

  using Step = std::function<void()>;
  CallGraph& call_graph() { return graph_; }
  /// Inlines the call, or makes it through the stack.
  void call(const ptx::FunctionInfo& callee, const Step& pass_arguments, const Step& take_results);
  /// A binary search, which sends an index beyond the targets to the last. What follows is unreachable.
  void jump_through(Value index, std::span<const BlockId> targets, u32 first = 0);
  void trap_if(Value condition, exec::TrapKind kind);
  /// Where alloca goes on from.
  Reg stack_top();
  /// It lasts until the function returns.
  Value allocate_on_stack(Pair bytes, u32 alignment);

  /// NVIDIA's code asks for a surface's channel order, and itself puts a colour into that order before it
  /// stores it. Our builtins never ask a surface, and leave the order to the store.
  bool orders_channels = false;
  double compute_capability = 0;

 private:
  struct Frame {
    const ptx::FunctionInfo* function;
    std::unordered_map<u64, BlockId> labels;  ///< By the index of the instruction.
    BlockId after;
  };
  /// The blocks of a routine's call, in the order in which they run.
  struct Site {
    BlockId save, leap, take_results, restore;
    Origin origin;
  };
  struct Routine {
    const ptx::FunctionInfo* function;
    BlockId entry;
    Reg caller;  ///< Which of its sites is to be returned to.
    BlockId end = kNone;
    std::vector<Site> sites;
  };
  struct StackTop {
    Reg top, bottom;
  };

  void lay_out_parameters(const ptx::FunctionInfo& kernel);
  void translate_instruction(const ptx::Instruction& instruction);
  Pair read_special(const std::string& name);
  using Offsets = std::unordered_map<ptx::SymbolId, u32>;
  u32 allocate(ptx::SymbolId symbol, u32& used, Offsets& offsets);
  Value stack_address_of(ptx::SymbolId symbol);
  Value reserved_shared_memory();
  void expand_routines();
  Value growth_limit();
  void save_and_restore(const Site& site, std::span<const Reg> saved, u32 first, u32 size);
  /// Their frames start at `first`. Returns the size of one.
  u32 link_routines(u32 first);
  void lay_out_stack();
  /// Gives a register its value at the kernel's start.
  void initialise(Reg reg, u32 value);

  const ptx::Module& module_;
  const Variables& variables_;
  Sites sites_;
  u32 call_site_ = 0;  ///< Of the call that is being expanded.
  const Statement* statement_ = nullptr;
  std::vector<Frame> frames_;
  BlockId exit_;
  Reg carry_;
  Reg dynamic_shared_;  ///< Where shared memory's variables end, which is known only at the end.

  u32 dynamic_alignment_ = 16;
  std::optional<u32> reserved_shared_;

  CallGraph graph_;
  std::deque<Routine> routines_;
  std::optional<StackTop> stack_top_;
  std::optional<Reg> growth_limit_;  ///< In bytes, for the frames and again for alloca.
  Reg frame_;                        ///< Where the variables of the running routine are on the stack.
  u32 frame_bytes_ = 0;
  u32 frame_alignment_ = 4;

  // Each symbol has one home however often its function is inlined. A routine's call saves and restores them.
  std::unordered_map<ptx::SymbolId, Reg> first_register_;
  std::unordered_map<ptx::SymbolId, u32> kernel_parameters_;  ///< Byte offsets among the launch words.
  Offsets offsets_;                                           ///< In shared memory or on the stack,
  Offsets frame_offsets_;                                     ///< or in a routine's frame.
};

}  // namespace warpsim::lower
