// Branches and calls.
#include "lower/translate/rules.hpp"

namespace warpsim::lower {
namespace {

void translate_bra(Translator& t, Statement& s) {
  s.ignore({"uni"});
  t.leave(t.block_at(s[0]));
}

void translate_ret(Translator& t, Statement& s) {
  s.ignore({"uni"});
  t.leave(t.return_block());
}

void translate_exit(Translator& t, Statement&) { t.leave(t.exit_block()); }
void translate_trap(Translator& t, Statement&) { t.append(Opcode::trap, {}, {}); }

/// A word of a call's argument, which is a parameter variable, a register or a literal.
Value argument_word(Translator& t, const ptx::Operand& argument, Type type, u64 index) {
  if (t.symbol_in(ptx::Space::param, argument) != nullptr) return t.word_of(argument.symbol, index);
  const Pair value = t.read(argument, type);
  return index == 0 ? value.low : value.high;
}

void set_result_word(Translator& t, const ptx::Operand& result, u64 index, Value value) {
  if (t.symbol_in(ptx::Space::param, result) == nullptr && t.symbol_in(ptx::Space::reg, result) == nullptr) {
    t.fail("the result must go to a parameter or a register");
  }
  t.set_word_of(result.symbol, index, value);
}

using OperandList = std::span<const ptx::Operand>;

void call_vprintf(Translator& t, OperandList results, OperandList arguments) {
  if (arguments.size() != 2) t.fail("vprintf takes two arguments");
  Sources words;
  for (unsigned i = 0; i < 4; ++i) words.push_back(argument_word(t, arguments[i / 2], Type::b64, i % 2));
  const Value status = t.word(Opcode::print, words);
  if (!results.empty()) set_result_word(t, results[0], 0, status);
}

void translate_call(Translator& t, Statement& s) {
  using Kind = ptx::Operand::Kind;
  s.ignore({"uni"});
  const std::size_t at = s[0].kind == Kind::list ? 1 : 0;
  const OperandList results = at == 1 ? OperandList(s[0].parts) : OperandList();
  const OperandList arguments = at + 1 < s.operand_count() ? OperandList(s[at + 1].parts) : OperandList();
  if (s[at].kind != Kind::function) s.fail("indirect calls are not supported");
  const ptx::FunctionInfo* callee = t.module().find_function(s[at].name);
  if (callee == nullptr || !callee->is_defined) {
    if (s[at].name != "vprintf") s.fail("the function '" + s[at].name + "' is not defined");
    return call_vprintf(t, results, arguments);
  }
  if (callee->is_kernel) s.fail("a kernel can't be called");
  if (arguments.size() != callee->parameters.size() || results.size() > callee->results.size()) {
    s.fail("the arguments don't match '" + callee->name + "'");
  }

  const auto each_word = [&t](ptx::SymbolId symbol, const auto& visit) {
    for (u64 index = 0; index * 4 < t.module().symbols[symbol].size; ++index) visit(index);
  };
  const auto pass_arguments = [&] {
    // In a recursive call, an argument may be one of the parameters. So all are read before any is written.
    std::vector<Value> words;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const Type type = t.module().symbols[callee->parameters[i]].type;
      each_word(callee->parameters[i],
                [&](u64 index) { words.push_back(t.copy_of(argument_word(t, arguments[i], type, index))); });
    }
    auto word = words.begin();
    for (const ptx::SymbolId parameter : callee->parameters) {
      each_word(parameter, [&](u64 index) { t.set_word_of(parameter, index, *word++); });
    }
  };
  t.call(*callee, pass_arguments, [&] {
    for (std::size_t i = 0; i < results.size(); ++i) {
      each_word(callee->results[i], [&](u64 index) {
        set_result_word(t, results[i], index, t.word_of(callee->results[i], index));
      });
    }
  });
}

/// A binary search, which sends an index beyond the table to its last label.
void jump_through(Translator& t, Value index, OperandList labels, u32 first) {
  if (labels.size() == 1) return t.leave(t.block_at(labels[0]));
  const u32 half = labels.size() / 2;
  const BlockId lower = t.function().add_block(), upper = t.function().add_block();
  t.branch(t.compare(Opcode::compare_u32, index, Value::literal(first + half), exec::kLess), lower, upper);
  t.enter(lower);
  jump_through(t, index, labels.first(half), first);
  t.enter(upper);
  jump_through(t, index, labels.subspan(half), first + half);
}

void translate_brx(Translator& t, Statement& s) {
  s.ignore({"uni"});
  s.take_one({"idx"});
  jump_through(t, t.read_word(s[0]), t.table_at(s[1]), 0);
}

void translate_hint(Translator&, Statement& s) { s.ignore({"u32", "global", "local", "L1", "L2", "L2:"}); }

constexpr std::array kControlRules{
    Rule{"bra", translate_bra},       Rule{"ret", translate_ret},
    Rule{"exit", translate_exit},     Rule{"trap", translate_trap},
    Rule{"call", translate_call},     Rule{"nanosleep", translate_hint},
    Rule{"prefetch", translate_hint}, Rule{"prefetchu", translate_hint},
    Rule{"brx", translate_brx},       Rule{"branchtargets", translate_hint},
};

}  // namespace

Rules control_rules() { return kControlRules; }

}  // namespace warpsim::lower
