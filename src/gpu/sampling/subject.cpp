#include "sampling/subject.hpp"

namespace warpsim::sampling {

std::vector<double> stretch_weights(const exec::Program& program, const timing::Steps& steps) {
  // What an access costs beside an instruction that only computes.
  constexpr double kGlobalAccess = 30, kLocalAccess = 4;
  std::vector<double> of_stretches(steps.stretches), weights(program.ops.size());
  for (std::size_t pc = 0; pc < weights.size(); ++pc) {
    const bool is_local = program.ops[pc].qualifiers.space == exec::Space::shared;
    of_stretches[steps.ops[pc].stretch] += !steps.ops[pc].is_access
                                               ? static_cast<double>(program.annotations[pc].recipe.size())
                                           : is_local ? kLocalAccess
                                                      : kGlobalAccess;
  }
  for (std::size_t pc = 0; pc < weights.size(); ++pc) {
    if (program.ops[pc].guard == exec::Slot() && !exec::is_control(program.ops[pc].opcode))
      std::swap(weights[pc], of_stretches[steps.ops[pc].stretch]);
  }
  return weights;
}

}  // namespace warpsim::sampling
