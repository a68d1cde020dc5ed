// What every translation rule works with: PTX's operands as values, and the function being built.
#pragma once

#include <span>
#include <unordered_map>

#include "lower/translate/builder.hpp"
#include "lower/translate/statement.hpp"
#include "lower/variables.hpp"

namespace warpsim::lower {

class Translator : public Builder {
 public:
  Translator(const ptx::Module& module, const ptx::FunctionInfo& kernel, const Variables& variables);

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

  // symbols.cpp

  /// The symbol, if the operand names one in this space.
  const ptx::Symbol* symbol_in(ptx::Space space, const ptx::Operand& operand) const;
  /// A word of a register or parameter. Those of a kernel's parameters are launch words.
  Value word_of(ptx::SymbolId symbol, u64 index);
  void set_word_of(ptx::SymbolId symbol, u64 index, Value value);
  /// A variable's address within its own space, or the handle that an image or sampler stands for.
  Pair address_of(ptx::SymbolId symbol);
  bool in_kernel() const { return frames_.size() == 1; }

  // translate.cpp

  /// Translates a function's body at the current place, and goes on after its return.
  void expand(const ptx::FunctionInfo& function);
  BlockId block_at(const ptx::Operand& label);
  BlockId return_block() const { return frames_.back().after; }
  /// Ends the current block with a jump. What follows is unreachable, until a label.
  void leave(BlockId to);
  BlockId exit_block() const { return exit_; }
  [[noreturn]] void fail(const std::string& why) const { statement_->fail(why); }

 private:
  struct Frame {
    const ptx::FunctionInfo* function;
    std::unordered_map<u64, BlockId> labels;  ///< By the index of the instruction.
    BlockId after;
  };

  void lay_out_parameters(const ptx::FunctionInfo& kernel);
  void translate_instruction(const ptx::Instruction& instruction);
  Pair read_special(const std::string& name);
  u32 allocate(ptx::SymbolId symbol, u32& used);

  const ptx::Module& module_;
  const Variables& variables_;
  std::optional<u32> source_file_;
  u32 source_line_ = 0;
  const Statement* statement_ = nullptr;
  std::vector<Frame> frames_;
  BlockId exit_;
  Reg carry_;
  // No function is active twice at once, so each symbol needs one home however often it is inlined.
  std::unordered_map<ptx::SymbolId, Reg> first_register_;
  std::unordered_map<ptx::SymbolId, u32> kernel_parameters_;  ///< Byte offsets among the launch words.
  std::unordered_map<ptx::SymbolId, u32> offsets_;            ///< In shared memory or on the stack.
};

}  // namespace warpsim::lower
