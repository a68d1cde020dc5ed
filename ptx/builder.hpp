// The grammar's actions: builds a Module piece by piece, and resolves its names.
#pragma once

#include <unordered_map>

#include "ptx/scopes.hpp"
#include "ptx/source_lines.hpp"

namespace warpsim::ptx {

class Builder {
 public:
  Module& module() { return module_; }
  Module finish();

  // Declarations. Each declarator takes the attributes that came last.
  Attributes& begin_declaration(Space space, bool is_extern);
  Attributes& attributes() { return attributes_; }
  void declare(Declarator declarator);
  void initialize(const Operand& value);
  void initialize_field(std::string_view name, std::string value);

  // Functions.
  void begin_function(bool is_kernel);
  void name_function(std::string_view name, Location where);
  /// One of the results if the function has no name yet.
  void add_parameter(const Declarator& declarator);
  void add_tuning(std::string_view directive, const std::vector<std::uint64_t>& numbers, Location where);
  void end_function(bool is_defined);
  void add_alias(std::string_view alias, std::string_view function, Location where);

  // A function's body.
  void open_block();
  void close_block();
  void add_label(std::string_view name, Location where);
  void add_pragma(std::string_view text);
  SourceLines& sources() { return sources_; }
  void begin_instruction(std::optional<Operand> guard, std::string_view word, Location where);
  void add_modifier(std::string_view word);
  void add_operand(Operand operand, Location where);
  void end_instruction() { instruction_ = nullptr; }

  // Operands.
  Operand name(std::string_view word, Location where);
  Operand guard(std::string_view word, bool negated, Location where);
  /// `array[index]`
  Operand element(std::string_view word, const Operand& index, Location where);

 private:
  struct Branch {
    std::size_t instruction, operand;
    Location where;
  };
  /// A block's labels, and the branches in it whose labels may still follow.
  struct Block {
    std::unordered_map<std::string, std::size_t> labels;
    std::vector<Branch> branches;
  };

  bool opcode_is(std::string_view opcode) const {
    return instruction_ != nullptr && instruction_->opcode == opcode;
  }
  bool wants_label() const {
    return opcode_is("bra") || opcode_is("branchtargets") ||
           (opcode_is("brx") && !instruction_->operands.empty());
  }
  Symbol& symbol_to_initialize();
  void check(const Operand& operand, Location where) const;

  Module module_;
  Scopes scopes_{module_.symbols};

  Attributes attributes_;
  Declarator declarator_;
  Scopes::Binding declared_;
  std::uint64_t initializer_room_ = max_initialized_bytes;

  FunctionInfo function_;
  std::vector<std::pair<std::string, Location>> callees_;

  std::vector<Block> blocks_;
  Instruction* instruction_ = nullptr;
  SourceLines sources_{module_.callers};
  bool no_unroll_ = false;
};

}  // namespace warpsim::ptx
