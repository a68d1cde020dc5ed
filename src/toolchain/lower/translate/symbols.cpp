// Gives PTX's symbols their homes: registers, launch words, shared memory, the stack or global memory.
#include "image/image.hpp"
#include "lower/translate/translator.hpp"

namespace warpsim::lower {
namespace {

constexpr u64 kMaxParameterBytes = 1 << 20;
constexpr u64 kMaxVariableBytes = 1 << 24;  ///< Of shared memory, and of a work-item's stack.

u64 sampler_bits(const ptx::Symbol& symbol) {
  const auto field = [&](const std::string& name) {
    const auto found = symbol.fields.find(name);
    return found == symbol.fields.end() ? std::string() : found->second;
  };
  const std::string mode = field("addr_mode_0");
  using image::Addressing;
  const image::Sampler sampler{.normalized = field("force_unnormalized_coords") != "1",
                               .addressing = mode == "wrap"              ? Addressing::repeat
                                             : mode == "mirror"          ? Addressing::mirrored_repeat
                                             : mode == "clamp_to_border" ? Addressing::clamp
                                                                         : Addressing::clamp_to_edge,
                               .linear = field("filter_mode") == "linear"};
  return sampler.bits();
}

}  // namespace

void Translator::lay_out_parameters(const ptx::FunctionInfo& kernel) {
  exec::Program& program = function().program;
  u64 end = exec::kFirstParameter * 4;
  for (const ptx::SymbolId id : kernel.parameters) {
    const ptx::Symbol& symbol = module_.symbols[id];
    const u64 offset = round_up<u64>(end, std::max(symbol.alignment, 4U));
    if (symbol.size > kMaxParameterBytes || offset > kMaxParameterBytes) {
      throw ptx::Error(symbol.location, "the kernel's parameters are too large");
    }
    kernel_parameters_[id] = offset;
    program.parameter_offsets.push_back(offset);
    end = offset + symbol.size;
  }
  program.launch_words = divide_up<u64>(end, 4);
}

const ptx::Symbol* Translator::symbol_in(ptx::Space space, const ptx::Operand& operand) const {
  if (operand.kind != ptx::Operand::Kind::symbol) return nullptr;
  const ptx::Symbol& symbol = module_.symbols[operand.symbol];
  return symbol.space == space ? &symbol : nullptr;
}

Value Translator::word_of(ptx::SymbolId id, u64 index) {
  const ptx::Symbol& symbol = module_.symbols[id];
  const u64 words = divide_up<u64>(symbol.size, 4);
  if (index >= words || symbol.size > kMaxParameterBytes)
    fail("the access lies outside '" + symbol.name + "'");
  if (const auto found = kernel_parameters_.find(id); found != kernel_parameters_.end()) {
    return Value::launch_word(found->second / 4 + index);
  }
  const auto [first, is_new] = first_register_.try_emplace(id, function().register_count());
  for (u64 i = 0; is_new && i < words; ++i) function().add_register(symbol.type == Type::pred);
  return Value::reg(first->second + index);
}

void Translator::set_word_of(ptx::SymbolId id, u64 index, Value value) {
  const Value home = word_of(id, index);
  if (!home.is_reg()) fail("a kernel's parameter can't be written");
  const bool is_predicate =
      value.kind == Value::Kind::truth || (value.is_reg() && function().is_predicate[value.id]);
  if (is_predicate != function().is_predicate[home.id]) fail("a predicate and a number can't be exchanged");
  assign(home.id, value);
}

u32 Translator::allocate(ptx::SymbolId id, u32& used, Offsets& offsets) {
  if (const auto found = offsets.find(id); found != offsets.end()) return found->second;
  const ptx::Symbol& symbol = module_.symbols[id];
  if (symbol.is_extern) fail("'" + symbol.name + "' is only declared");
  const u64 offset = round_up<u64>(used, std::max(symbol.alignment, 4U));
  if (symbol.size > kMaxVariableBytes || offset + symbol.size > kMaxVariableBytes) {
    fail("'" + symbol.name + "' is too large: local and private memory hold 16 MiB at most");
  }
  used = round_up<u64>(offset + symbol.size, 4);
  if (symbol.space == ptx::Space::shared)
    function().program.shared_variables.push_back(exec::kSharedStart + offset);
  return offsets[id] = offset;
}

Value Translator::extra_word(u32 index) {
  exec::Program& program = function().program;
  if (program.first_extra_word == 0) {
    program.first_extra_word = round_up(program.launch_words, 2U);
    program.launch_words = program.first_extra_word + exec::kExtraWords;
  }
  return Value::launch_word(program.first_extra_word + index);
}

// The GPU has it below kSharedStart. Here it is a variable of the kernels that use it.
Value Translator::reserved_shared_memory() {
  constexpr u32 kBytes = 512, kAlignment = 16;
  u32& used = function().program.shared_bytes;
  if (!reserved_shared_) {
    reserved_shared_ = round_up(used, kAlignment);
    used = *reserved_shared_ + kBytes;
    function().program.shared_variables.push_back(exec::kSharedStart + *reserved_shared_);
    // Cooperative groups count arrivals in its first words, which the system clears. --check must see that.
    std::vector<Inst>& start = function().blocks[0].code;
    for (const u32 offset : {0, 16}) {
      const Value address = Value::literal(exec::kSharedStart + *reserved_shared_ + offset);
      start.push_back(
          {Opcode::store, {}, {address, kZero, kZero, kZero, kZero}, {.space = Space::shared, .size = 16}});
    }
    start.push_back({.opcode = Opcode::barrier});
  }
  return Value::literal(exec::kSharedStart + *reserved_shared_);
}

Value Translator::is_constant(Pair address) {
  Value found = !kTrue;
  for (ptx::SymbolId id = 0; id < module_.symbols.size(); ++id) {
    const ptx::Symbol& symbol = module_.symbols[id];
    if (symbol.space != ptx::Space::constant || symbol.is_extern) continue;
    const Pair offset = subtract(true, address, address_of(id)), size = Pair::literal(symbol.size);
    found = predicate(Opcode::compare_u64, {offset.low, offset.high, size.low, size.high, found},
                      {.control = exec::kLess, .combine = exec::Combine::either});
  }
  return found;
}

Value Translator::stack_address_of(ptx::SymbolId id) {
  if (frames_.front().function->is_kernel)
    return Value::literal(allocate(id, function().program.stack_bytes, offsets_));
  constexpr u32 kWidestType = 128;
  frame_alignment_ = std::clamp(module_.symbols[id].alignment, frame_alignment_, kWidestType);
  return word(Opcode::add, {Value::reg(frame_), Value::literal(allocate(id, frame_bytes_, frame_offsets_))});
}

Pair Translator::address_of(ptx::SymbolId id) {
  const ptx::Symbol& symbol = module_.symbols[id];
  exec::Program& program = function().program;
  const bool is_handle = symbol.type >= Type::texref;
  // An array of no size is the launch's own shared memory: its first __local argument.
  if (symbol.space == ptx::Space::shared && symbol.is_extern) {
    dynamic_alignment_ = std::clamp(symbol.alignment, dynamic_alignment_, exec::kSharedStart);
    return {Value::reg(dynamic_shared_)};
  }
  if (symbol.space == ptx::Space::shared)
    return Pair::literal(exec::kSharedStart + allocate(id, program.shared_bytes, offsets_));
  if (symbol.space == ptx::Space::local) return {stack_address_of(id)};
  if (symbol.space != ptx::Space::param) {
    return Pair::literal(symbol.type == Type::samplerref ? sampler_bits(symbol)
                                                         : variables_.address_of(module_, id));
  }
  if (is_handle) return {word_of(id, 0), word_of(id, 1)};
  if (kernel_parameters_.contains(id))
    return Pair::literal(exec::kLaunchWordsAddress + kernel_parameters_[id]);

  // A function's parameter lives in registers. Taking its address makes a copy on the stack.
  const Value copy = stack_address_of(id);
  for (u32 index = 0; index * 4 < symbol.size; ++index) {
    append(Opcode::store, {copy, word_of(id, index)},
           {.offset = static_cast<i32>(index * 4), .space = Space::stack, .size = 4});
  }
  return {copy};
}

}  // namespace warpsim::lower
