// The rules of `fuse`. Each rewrites an outer operation to read the operands of an inner one, which is then
// usually dead.
#pragma once

#include "lower/analysis/definitions.hpp"

namespace warpsim::lower {

/// What a rule may ask and do, at one operation.
class Fusion {
 public:
  explicit Fusion(Function& function) : function_(function), definitions_(function) {}

  const Definitions& definitions() const { return definitions_; }
  bool is_in_this_block(Value value) const { return definitions_.block_of(value) == block_; }
  /// The value's definition, if nothing else needs it and it is in the current block.
  const Inst* private_definition(Value value) const {
    return is_in_this_block(value) && definitions_.uses(value.id) == 1 ? definitions_.of(value) : nullptr;
  }
  /// Adds an operation before `outer`, and returns its result.
  Value prepend(const Inst& outer, Opcode opcode, const Sources& sources, Recipe recipe);
  /// Lets an operation of the current block cost less.
  void set_recipe(const Inst& inner, Recipe recipe);

  void run();

 private:
  void visit(Inst& inst);

  Function& function_;
  Definitions definitions_;
  BlockId block_ = 0;
  std::vector<std::pair<const Inst*, Inst>> prepended_;
};

inline void rewrite(Inst& inst, Opcode opcode, const Sources& sources, u32 control = 0) {
  inst = {opcode, inst.results, sources, {.control = control}, inst.origin};
}

// fuse_sums.cpp
void fuse_sum(Fusion& f, Inst& inst);
void fuse_sum64(Fusion& f, Inst& inst);
void share_carries(Fusion& f, Inst& inst, Pair term);
void fuse_min_max(const Fusion& f, Inst& inst);

// fuse_logic.cpp
void fuse_logic(const Fusion& f, Inst& inst);
void fuse_bit_test(const Fusion& f, Inst& inst);
void fuse_comparison(const Fusion& f, Inst& inst);
void fuse_choice(const Fusion& f, Inst& inst);

// fuse_halves.cpp
void fuse_halves(const Fusion& f, Inst& inst);
void fold_half_modifiers(const Fusion& f, Inst& inst);

}  // namespace warpsim::lower
