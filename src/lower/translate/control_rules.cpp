// Branches, calls and barriers.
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

  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const ptx::Symbol& parameter = t.module().symbols[callee->parameters[i]];
    for (u64 index = 0; index * 4 < parameter.size; ++index) {
      t.set_word_of(callee->parameters[i], index, argument_word(t, arguments[i], parameter.type, index));
    }
  }
  t.expand(*callee);
  for (std::size_t i = 0; i < results.size(); ++i) {
    for (u64 index = 0; index * 4 < t.module().symbols[callee->results[i]].size; ++index) {
      set_result_word(t, results[i], index, t.word_of(callee->results[i], index));
    }
  }
}

void translate_bar(Translator& t, Statement& s) {
  s.ignore({"cta", "aligned"});
  if (!s.take("sync")) s.unsupported();
  if (s.take("warp")) {
    // Lanes reconverge by themselves. Memory accesses must still stay on their side.
    t.append(Opcode::fence, {}, {.control = static_cast<u32>(exec::Scope::group)});
    return;
  }
  if (s.operand_count() != 1) s.fail("barriers for part of a work-group are not supported");
  t.append(Opcode::barrier, {}, {});
}

void translate_hint(Translator&, Statement& s) { s.ignore({"u32", "global", "local", "L1", "L2", "L2:"}); }

constexpr std::array kControlRules{
    Rule{"bra", translate_bra},        Rule{"ret", translate_ret},        Rule{"exit", translate_exit},
    Rule{"trap", translate_trap},      Rule{"call", translate_call},      Rule{"bar", translate_bar},
    Rule{"barrier", translate_bar},    Rule{"nanosleep", translate_hint}, Rule{"prefetch", translate_hint},
    Rule{"prefetchu", translate_hint},
};

}  // namespace

Rules control_rules() { return kControlRules; }

}  // namespace warpsim::lower
