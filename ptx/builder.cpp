// The grammar's actions: builds a Module piece by piece, and resolves its names.
#include "ptx/builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "ptx/expression.hpp"

namespace warpsim::ptx {

Module Builder::finish() {
  for (const auto& [name, where] : callees_) {
    if (!module_.function_indices.contains(name)) throw Error(where, name + " is not declared");
  }
  return std::move(module_);
}

Attributes& Builder::begin_declaration(Space space, bool is_extern) {
  return attributes_ = {.symbol = {.space = space, .is_extern = is_extern}};
}

void Builder::declare(Declarator declarator) {
  declared_ = scopes_.declare(attributes_, declarator);
  declarator_ = std::move(declarator);
}

Symbol& Builder::symbol_to_initialize() {
  const Space space = attributes_.symbol.space;
  if ((space != Space::global && space != Space::constant) || declarator_.range ||
      attributes_.symbol.is_extern) {
    throw Error(declarator_.location,
                "only a .global or .const variable that is defined here takes an initialiser");
  }
  return module_.symbols[declared_.first];
}

void Builder::initialize(const Operand& value) {
  Symbol& symbol = symbol_to_initialize();
  ptx::initialize(symbol, attributes_, declarator_, value, initializer_room_);
  for (const Relocation& relocation : symbol.relocations) {
    if (!relocation.function.empty()) continue;
    const Symbol& target = module_.symbols[relocation.target];
    if (target.space != Space::global && target.space != Space::constant) {
      throw Error(symbol.location,
                  fmt::format("{} has no fixed address to initialise {} with", target.name, symbol.name));
    }
  }
}

void Builder::initialize_field(std::string_view name, std::string value) {
  symbol_to_initialize().fields[std::string(name)] = std::move(value);
}

void Builder::begin_function(bool is_kernel) {
  function_ = {.is_kernel = is_kernel};
  sources_.clear();
  no_unroll_ = false;
  scopes_.open();
}

void Builder::name_function(std::string_view name, Location where) {
  function_.name = name;
  function_.location = where;
}

void Builder::add_parameter(const Declarator& declarator) {
  const Space space = attributes_.symbol.space;
  if (declarator.range || (space != Space::param && (space != Space::reg || function_.is_kernel))) {
    throw Error(declarator.location, "a parameter is one name in .param, or in .reg for a .func");
  }
  const Scopes::Binding binding = scopes_.declare(attributes_, declarator);
  auto& list = function_.name.empty() ? function_.results : function_.parameters;
  for (unsigned i = 0; i < binding.width; ++i) list.push_back(binding.first + i);
}

void Builder::add_tuning(std::string_view directive, const std::vector<std::uint64_t>& numbers,
                         Location where) {
  const auto sizes = [&](std::size_t most) {
    const auto fits = [](std::uint64_t n) { return n > 0 && n <= std::numeric_limits<std::uint32_t>::max(); };
    if (numbers.empty() || numbers.size() > most || !std::ranges::all_of(numbers, fits)) {
      throw Error(where, fmt::format(".{} takes up to {} positive 32-bit numbers", directive, most));
    }
    std::array<std::uint32_t, 3> result{1, 1, 1};
    std::ranges::copy(numbers, result.begin());
    return result;
  };
  if (directive == "reqntid") {
    function_.required_threads = sizes(3);
  } else if (directive == "maxntid") {
    function_.max_threads = sizes(3);
  } else if (directive == "maxnreg") {
    function_.max_registers = sizes(1)[0];
  } else if (directive == "minnctapersm") {
    if (numbers != std::vector<std::uint64_t>{0}) function_.min_groups_per_core = sizes(1)[0];
  } else if (directive == "reqnctapercluster") {
    function_.cluster_size = sizes(3);
  } else if (directive == "maxclusterrank") {
    function_.max_cluster_groups = sizes(1)[0];
  } else if (directive == "explicitcluster") {
    function_.needs_cluster = true;
  } else if (directive != "maxnctapersm" && directive != "noreturn" &&
             !directive.starts_with("abi_preserve")) {
    throw Error(where, fmt::format("unknown or unsupported directive .{}", directive));
  }
}

void Builder::end_function(bool is_defined) {
  scopes_.close();
  function_.is_defined = is_defined;
  const auto [entry, is_new] = module_.function_indices.emplace(function_.name, module_.functions.size());
  if (is_new) {
    module_.functions.push_back(std::move(function_));
  } else if (is_defined) {
    FunctionInfo& earlier = module_.functions[entry->second];
    if (earlier.is_defined) throw Error(function_.location, function_.name + " is already defined");
    earlier = std::move(function_);
  }
}

void Builder::add_alias(std::string_view alias, std::string_view function, Location where) {
  const auto found = module_.function_indices.find(function);
  if (found == module_.function_indices.end())
    throw Error(where, fmt::format("{} is not declared", function));
  module_.function_indices[std::string(alias)] = found->second;
}

void Builder::open_block() {
  scopes_.open();
  blocks_.emplace_back();
}

void Builder::close_block() {
  scopes_.close();
  const Block block = std::move(blocks_.back());
  blocks_.pop_back();
  for (const Branch& branch : block.branches) {
    Operand& target = function_.body[branch.instruction].operands[branch.operand];
    if (const auto label = block.labels.find(target.name); label != block.labels.end()) {
      target.value = label->second;
    } else if (blocks_.empty()) {
      throw Error(branch.where, "there is no label " + target.name);
    } else {
      blocks_.back().branches.push_back(branch);
    }
  }
}

void Builder::add_label(std::string_view name, Location where) {
  if (!blocks_.back().labels.emplace(name, function_.body.size()).second) {
    throw Error(where, fmt::format("the label {} is already defined", name));
  }
}

void Builder::add_pragma(std::string_view text) { no_unroll_ |= text == "nounroll"; }

void Builder::begin_instruction(std::optional<Operand> guard, std::string_view word, Location where) {
  instruction_ = &function_.body.emplace_back();
  instruction_->guard = std::move(guard);
  instruction_->location = where;
  instruction_->source = sources_.current();
  instruction_->no_unroll = std::exchange(no_unroll_, false);
  std::size_t point = word.find('.');
  instruction_->opcode = word.substr(0, point);
  instruction_->modifiers.reserve(std::ranges::count(word, '.'));
  instruction_->operands.reserve(3);
  while (point != std::string_view::npos) {
    word.remove_prefix(point + 1);
    point = word.find('.');
    add_modifier(word.substr(0, point));
  }
}

void Builder::add_modifier(std::string_view word) { instruction_->modifiers.emplace_back(word); }

void Builder::add_operand(Operand operand, Location where) {
  if (!opcode_is("call")) operand = unwrapped(std::move(operand));
  if (wants_label()) {
    const std::size_t index = instruction_->operands.size();
    if (opcode_is("bra") && (operand.kind != Operand::Kind::label || index != 0))
      throw Error(where, "bra takes one label");
    if (operand.kind != Operand::Kind::label) throw Error(where, "expected a label");
    blocks_.back().branches.push_back({function_.body.size() - 1, index, where});
  } else {
    check(operand, where);
  }
  instruction_->operands.push_back(std::move(operand));
}

/// Refuses what the grammar's one kind of expression lets through, but no instruction takes.
void Builder::check(const Operand& operand, Location where) const {
  if (operand.kind == Operand::Kind::field) {
    if (!instruction_->opcode.starts_with('v'))
      throw Error(where, "only a video instruction takes a register with '-' or a selector");
  } else if (operand.kind != Operand::Kind::function && operand.kind != Operand::Kind::special &&
             !operand.name.empty()) {
    throw Error(where, "generic() and masks belong in initialisers");
  }
  if (operand.kind == Operand::Kind::symbol) {
    const Symbol& symbol = module_.symbols[operand.symbol];
    if (operand.value != 0 && symbol.space == Space::reg)
      throw Error(where, "a register takes an offset only in [ ]");
    if (operand.negated && symbol.type != Type::pred) throw Error(where, "only a predicate can be negated");
  }
  for (const Operand& part : operand.parts) check(part, where);
}

Operand Builder::name(std::string_view word, Location where) {
  if (wants_label()) return {.kind = Operand::Kind::label, .name = std::string(word)};
  if (word == "_") return {.kind = Operand::Kind::sink};
  if (auto found = scopes_.find(word, where)) return std::move(*found);
  Operand function{.kind = Operand::Kind::function, .name = std::string(word)};
  if (opcode_is("call")) {
    // After the function or its address, a name is that of a prototype.
    if (std::ranges::all_of(instruction_->operands,
                            [](const Operand& each) { return each.kind == Operand::Kind::list; }))
      callees_.emplace_back(word, where);
  } else if (!module_.function_indices.contains(function.name)) {
    throw Error(where, function.name + " is not declared");
  }
  return function;
}

Operand Builder::guard(std::string_view word, bool negated, Location where) {
  Operand predicate = name(word, where);
  if (predicate.kind != Operand::Kind::symbol || module_.symbols[predicate.symbol].type != Type::pred) {
    throw Error(where, fmt::format("{} is not a predicate", word));
  }
  predicate.negated = negated;
  return predicate;
}

Operand Builder::element(std::string_view word, const Operand& index, Location where) {
  Operand array = name(word, where);
  if (array.kind != Operand::Kind::symbol || module_.symbols[array.symbol].space == Space::reg ||
      index.kind != Operand::Kind::integer) {
    throw Error(where, "only a variable can be indexed, and only by a constant");
  }
  array.value = index.value * size_of(module_.symbols[array.symbol].type);
  const bool wants_address = instruction_ == nullptr || opcode_is("mov") || opcode_is("cvta");
  return wants_address ? array : address({std::move(array)}, where);
}

}  // namespace warpsim::ptx
