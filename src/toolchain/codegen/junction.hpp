// Where ways through the code come together: gives the variables of a node their values there.
#pragma once

#include "codegen/plan.hpp"

namespace warpsim::codegen {

class Junction {
 public:
  Junction(const Plan& plan, u32 index, const Flow& flow, Builder& ir)
      : node_(plan.nodes()[index]), index_(index), flow_(flow), ir_(ir), block_(ir.new_block()) {}

  /// Ends the current block by coming here.
  void arrive(Registers& registers);
  /// Goes on here. Only the ways back to the top of a loop may arrive later.
  Facts open();

 private:
  struct Arrival {
    llvm::BasicBlock* from;
    std::vector<Value> values;  ///< For each of the node's facts.
  };

  /// A varying row that the warp's memory has stays there until it is needed.
  bool is_carried(u32 variable, const Value& fact) const {
    return !fact.is_saved || fact.shape.is_patterned() || !flow_.is_row(variable);
  }

  const Node& node_;
  u32 index_;
  const Flow& flow_;
  Builder& ir_;
  llvm::BasicBlock* block_;
  std::vector<Arrival> arrivals_;
  std::vector<llvm::PHINode*> phis_;
};

}  // namespace warpsim::codegen
