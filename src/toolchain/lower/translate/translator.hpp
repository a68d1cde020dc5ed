// What every translation rule works with: PTX's operands as values, and the function being built.
#pragma once

#include <functional>
#include <set>
#include <span>
#include <unordered_map>

#include "lower/translate/builder.hpp"
#include "lower/translate/sites.hpp"
#include "lower/translate/statement.hpp"
#include "lower/variables.hpp"

namespace warpsim::lower {

using FunctionSet = std::set<const ptx::FunctionInfo*>;

class Translator : public Builder {
 public:
  /// It adds to `recursive` the functions that it finds to be so. If it does, its result is not valid.
  Translator(const ptx::Module& module, const ptx::FunctionInfo& kernel, const Variables& variables,
             FunctionSet& recursive);
  /// Call it after expanding the kernel.
  Function finish();

  const ptx::Module& module() const { return module_; }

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
  bool in_kernel() const { return frames_.size() == 1; }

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
  /// Inlines the call, or if the function is already under way, makes it through the stack.
  void call(const ptx::FunctionInfo& callee, const Step& pass_arguments, const Step& take_results);

  /// NVIDIA's code asks for a surface's channel order, and itself puts a colour into that order before it
  /// stores it. Our builtins never ask a surface, and leave the order to the store.
  bool orders_channels = false;

 private:
  struct Frame {
    const ptx::FunctionInfo* function;
    std::unordered_map<u64, BlockId> labels;  ///< By the index of the instruction.
    BlockId entry, after;
    Reg caller;                    ///< 0, or which of the recursive calls is to be returned from.
    std::vector<BlockId> returns;  ///< Where each of those goes on.
  };
  /// The blocks of a recursive call, in the order in which they run.
  struct RecursiveCall {
    BlockId save, take_results, restore;
    Origin origin;
  };

  void lay_out_parameters(const ptx::FunctionInfo& kernel);
  void translate_instruction(const ptx::Instruction& instruction);
  Pair read_special(const std::string& name);
  u32 allocate(ptx::SymbolId symbol, u32& used);
  Value stack_address_of(ptx::SymbolId symbol);
  void return_to_callers(const Frame& frame);
  void lay_out_frames();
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

  FunctionSet& recursive_;
  std::vector<RecursiveCall> recursive_calls_;
  Reg frame_;  ///< Where the variables of recursive functions are on the stack.
  u32 frame_bytes_ = 0;
  u32 frame_alignment_ = 4;

  // Each symbol has one home however often its function is inlined. A recursive call saves and restores them.
  std::unordered_map<ptx::SymbolId, Reg> first_register_;
  std::unordered_map<ptx::SymbolId, u32> kernel_parameters_;  ///< Byte offsets among the launch words.
  std::unordered_map<ptx::SymbolId, u32> offsets_;            ///< In shared memory or on the stack.
};

}  // namespace warpsim::lower
