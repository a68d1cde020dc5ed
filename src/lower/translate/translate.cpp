// Walks a function's body, and hands each instruction to its rule.
#include "lower/translate/translate.hpp"

#include <algorithm>

#include "lower/translate/rules.hpp"

namespace warpsim::lower {
namespace {

constexpr std::size_t kMaxOperations = 4'000'000;
constexpr std::size_t kMaxCallDepth = 200;

const Rule& find_rule(const Statement& statement) {
  const Rules arithmetic = statement.has_float_type() ? float_rules() : integer_rules();
  for (const Rules rules : {memory_rules(), convert_rules(), arithmetic, bit_rules(), compare_rules(),
                            control_rules(), warp_rules(), texture_rules()}) {
    const auto found = std::ranges::find(rules, statement.opcode(), &Rule::opcode);
    if (found != rules.end()) return *found;
  }
  statement.unsupported();
}

}  // namespace

Translator::Translator(const ptx::Module& module, const ptx::FunctionInfo& kernel, const Variables& variables)
    : module_(module),
      variables_(variables),
      source_file_(kernel.source_file()),
      exit_(function().add_block()),
      carry_(function().add_register()) {
  function().program.name = kernel.name;
  lay_out_parameters(kernel);
}

BlockId Translator::block_at(const ptx::Operand& label) {
  if (label.kind != ptx::Operand::Kind::label) fail("the target must be a label");
  return frames_.back().labels.at(label.value);
}

void Translator::leave(BlockId to) {
  jump(to);
  enter(function().add_block());
}

void Translator::expand(const ptx::FunctionInfo& callee) {
  if (std::ranges::count(frames_, &callee, &Frame::function) != 0) {
    fail("'" + callee.name + "' calls itself, and OpenCL has no recursion");
  }
  if (frames_.size() > kMaxCallDepth) fail("calls are nested too deeply");
  Frame frame{&callee, {}, function().add_block()};
  for (const ptx::Instruction& instruction : callee.body) {
    for (const ptx::Operand& operand : instruction.operands) {
      if (operand.kind == ptx::Operand::Kind::label && !frame.labels.contains(operand.value)) {
        frame.labels[operand.value] = function().add_block();
      }
    }
  }
  frames_.push_back(frame);
  for (std::size_t index = 0; index <= callee.body.size(); ++index) {
    if (const auto label = frame.labels.find(index); label != frame.labels.end()) {
      jump(label->second);
      enter(label->second);
    }
    if (index < callee.body.size()) translate_instruction(callee.body[index]);
  }
  jump(frame.after);
  enter(frame.after);
  frames_.pop_back();
}

void Translator::translate_instruction(const ptx::Instruction& instruction) {
  Statement statement(instruction);
  const Statement* caller = std::exchange(statement_, &statement);
  if (size() + function().blocks.size() + function().register_count() / 4 > kMaxOperations) {
    fail("the kernel is too large, with its calls inlined");
  }
  // Lines are those of the kernel's own file. Code from a header counts as the line that led to it.
  if (instruction.source.line != 0 && instruction.source.file == source_file_)
    source_line_ = instruction.source.line;
  set_origin({static_cast<u32>(instruction.location.line), instruction.source.line != 0 ? source_line_ : 0});
  block().no_unroll |= instruction.no_unroll;
  BlockId after = kNone;
  if (instruction.guard) {
    const BlockId guarded = function().add_block();
    after = function().add_block();
    branch(read_predicate(*instruction.guard), guarded, after);
    enter(guarded);
  }
  find_rule(statement).translate(*this, statement);
  statement.finish();
  if (instruction.guard) {
    jump(after);
    enter(after);
  }
  statement_ = caller;
}

Function translate(const ptx::Module& module, const ptx::FunctionInfo& kernel, const Variables& variables) {
  Translator translator(module, kernel, variables);
  translator.expand(kernel);
  return std::move(translator.function());
}

}  // namespace warpsim::lower
