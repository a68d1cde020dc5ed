// A kernel's blocks, and the variables that a lane needs at the start of each.
#pragma once

#include <llvm/ADT/BitVector.h>

#include "codegen/shape.hpp"

namespace warpsim::codegen {

/// How a block ends. With the last three, that operation is all that it has.
enum class Ending : std::uint8_t { falls, branch, exit, spin, meet, interpreted };

struct Block {
  u32 first = 0, end = 0;
  Ending ending = Ending::falls;
  u32 target = 0;  ///< The block that it may branch to.
  u32 part = 0;
  bool starts_loop = false;
  llvm::BitVector live;

  /// After the operations that are not its ending.
  u32 body_end() const { return ending == Ending::falls ? end : end - 1; }
};

/// The variables are the rows, and after them the predicates.
class Flow {
 public:
  explicit Flow(const native::Description& kernel);

  const std::vector<Block>& blocks() const { return blocks_; }
  u32 variable_count() const { return kernel_.sizes.rows + kernel_.sizes.predicates; }
  bool is_row(u32 variable) const { return variable < kernel_.sizes.rows; }
  std::optional<u32> variable_of(Slot slot) const;
  /// Whether a shuffle reads the row, and so may see what lanes that don't run have left there.
  bool is_exposed(u32 variable) const { return exposed_[variable]; }
  bool is_in_loop(u32 pc) const { return in_loop_[pc]; }
  /// What is live at any of these blocks.
  llvm::BitVector live_at(llvm::ArrayRef<u32> blocks) const;

 private:
  Ending ending_at(u32 pc) const;
  void find_blocks();
  llvm::BitVector live_before(u32 block) const;

  const native::Description& kernel_;
  std::vector<Block> blocks_;
  llvm::BitVector exposed_, in_loop_;
};

}  // namespace warpsim::codegen
