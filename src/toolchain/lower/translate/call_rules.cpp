// Calls of a module's functions and of the system's, and the stack.
#include "lower/translate/rules.hpp"

namespace warpsim::lower {
namespace {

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

/// Its first `count` arguments, which are 64 bits wide.
Sources wide_arguments(Translator& t, const Call& call, std::size_t count) {
  if (call.arguments.size() < count) t.fail(call.target->name + " has too few arguments");
  Sources words;
  for (unsigned i = 0; i < 2 * count; ++i)
    words.push_back(argument_word(t, call.arguments[i / 2], Type::b64, i % 2));
  return words;
}

void call_vprintf(Translator& t, const Call& call) {
  const Value status = t.word(Opcode::print, wide_arguments(t, call, 2));
  if (!call.results.empty()) set_result_word(t, call.results[0], 0, status);
}

void call_assertfail(Translator& t, const Call& call) {
  Sources sources = wide_arguments(t, call, 2);
  if (call.arguments.size() != 5) t.fail("__assertfail takes five arguments");
  for (const unsigned index : {0, 1})
    sources.push_back(argument_word(t, call.arguments[3], Type::b64, index));
  sources.push_back(argument_word(t, call.arguments[2], Type::b32, 0));
  t.append(Opcode::print, sources, {.control = exec::kFailedAssertion});
  t.append(Opcode::trap, {}, {.control = static_cast<u32>(exec::TrapKind::assertion)});
}

/// See exec/heap.hpp.
void call_heap(Translator& t, const Call& call, exec::AtomicKind kind) {
  if (!t.is_cuda()) t.fail("only a CUDA program has a heap");
  t.function().program.uses_heap = true;
  const Sources argument = wide_arguments(t, call, 1);
  const Pair heap{t.extra_word(exec::kHeapAddress), t.extra_word(exec::kHeapAddress + 1)};
  Pair value{argument[0], argument[1]};
  if (kind == exec::AtomicKind::release) {
    t.append(Opcode::fence, {}, {});
    value = t.subtract(true, value, heap);
  }
  const Pair size{t.extra_word(exec::kHeapBytes), t.extra_word(exec::kHeapBytes + 1)};
  const Pair offset = t.wide(Opcode::atomic, flatten(true, {heap, value, size}),
                             {.control = static_cast<u32>(kind), .size = 8});
  if (call.results.empty()) return;
  const Value failed =
      t.compare(Opcode::compare_u32, t.word(Opcode::bit_or, {offset.low, offset.high}), kZero, exec::kEqual);
  const Pair pointer = t.select(true, {}, t.add(true, heap, offset), failed);
  set_result_word(t, call.results[0], 0, pointer.low);
  set_result_word(t, call.results[0], 1, pointer.high);
}

void call_system(Translator& t, const Call& call) {
  const std::string& name = call.target->name;
  if (name == "vprintf") return call_vprintf(t, call);
  if (name == "__assertfail") return call_assertfail(t, call);
  if (name == "malloc") return call_heap(t, call, exec::AtomicKind::allocate);
  if (name == "free") return call_heap(t, call, exec::AtomicKind::release);
  const bool launches = name.starts_with("cuda") || name.starts_with("__cudaCDP");
  t.fail("the function '" + name + "' is not defined" +
         (launches ? ": kernels can't call the CUDA runtime" : ""));
}

void call_function(Translator& t, const Call& call, const ptx::FunctionInfo* callee) {
  const OperandList arguments = call.arguments, results = call.results;
  if (callee->is_kernel) t.fail("a kernel can't be called");
  if (arguments.size() != callee->parameters.size() || results.size() > callee->results.size()) {
    t.fail("the arguments don't match '" + callee->name + "'");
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

/// Compares the pointer with each function that it may be.
void call_indirectly(Translator& t, const Call& call) {
  const Value pointer = t.read_word(*call.target);
  const BlockId after = t.function().add_block();
  for (const ptx::FunctionInfo* callee : t.call_graph().candidates(call)) {
    const BlockId calling = t.function().add_block(), next = t.function().add_block();
    const Value address = Value::literal(address_of(t.module(), *callee));
    t.branch(t.compare(Opcode::compare_u32, pointer, address, exec::kEqual), calling, next);
    t.enter(calling);
    call_function(t, call, callee);
    t.jump(after);
    t.enter(next);
  }
  t.append(Opcode::trap, {}, {.control = static_cast<u32>(exec::TrapKind::bad_call)});
  t.continue_in(after);
}

void translate_call(Translator& t, Statement& s) {
  s.ignore({"uni"});
  const Call call(s.instruction());
  if (call.target == nullptr) s.fail("it needs more operands");
  if (call.target->kind != ptx::Operand::Kind::function) return call_indirectly(t, call);
  const ptx::FunctionInfo* callee = t.module().find_function(call.target->name);
  callee != nullptr && callee->is_defined ? call_function(t, call, callee) : call_system(t, call);
}

void translate_alloca(Translator& t, Statement& s) {
  constexpr u32 kUsualAlignment = 8;
  const Type type = s.take_type();
  const u32 alignment = s.operand_count() == 3 ? t.read_literal(s[2]) : kUsualAlignment;
  if (!std::has_single_bit(alignment)) s.fail("an alignment is a power of two");
  t.write(s[0], type, {t.allocate_on_stack(t.read(s[1], type), std::max(alignment, kUsualAlignment))});
}

void translate_stacksave(Translator& t, Statement& s) {
  t.write(s[0], s.take_type(), {Value::reg(t.stack_top())});
}
void translate_stackrestore(Translator& t, Statement& s) {
  t.assign(t.stack_top(), t.read(s[0], s.take_type()).low);
}

constexpr std::array kCallRules{Rule{"call", translate_call}, Rule{"alloca", translate_alloca},
                                Rule{"stacksave", translate_stacksave},
                                Rule{"stackrestore", translate_stackrestore}};

}  // namespace

Rules call_rules() { return kCallRules; }

}  // namespace warpsim::lower
