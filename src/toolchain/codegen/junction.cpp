#include "codegen/junction.hpp"

namespace warpsim::codegen {

void Junction::arrive(Registers& registers) {
  std::vector<Value> values;
  for (const auto& [variable, fact] : node_.facts) {
    Value& value = values.emplace_back(registers[variable]);
    if (join(value.shape, fact.shape) != fact.shape) {
      // The plan leaves out what is there for lanes that wait only when the warp comes by another way.
      if (flow_.blocks()[index_ / 2].live[variable])
        throw std::logic_error("a register has a shape that wasn't planned");
      value = {};
    }
    if (is_carried(variable, fact)) {
      value.code = registers.as(fact.shape, variable, value);
    } else if (value.shape.is_patterned()) {
      value.code = nullptr;
    }
  }
  for (std::size_t i = 0; i < phis_.size(); ++i) {
    if (phis_[i] != nullptr) phis_[i]->addIncoming(values[i].code, ir_.GetInsertBlock());
  }
  arrivals_.push_back({ir_.GetInsertBlock(), std::move(values)});
  ir_.CreateBr(block_);
}

Facts Junction::open() {
  ir_.SetInsertPoint(block_);
  const bool starts_loop = index_ == body_of(index_ / 2) && flow_.blocks()[index_ / 2].starts_loop;
  Facts facts = node_.facts;
  phis_.resize(facts.size());
  for (std::size_t i = 0; i < facts.size(); ++i) {
    auto& [variable, value] = facts[i];
    const Value& first = arrivals_[0].values[i];
    const auto is_same = [&](const Arrival& arrival) {
      return arrival.values[i].code == first.code && arrival.values[i].whole == first.whole;
    };
    if (!starts_loop && llvm::all_of(arrivals_, is_same)) {
      value = {value.shape, first.code, value.is_saved, first.whole, first.is_high};
    } else if (is_carried(variable, value)) {
      value.code = phis_[i] = ir_.CreatePHI(first.code->getType(), arrivals_.size());
      for (const Arrival& arrival : arrivals_) phis_[i]->addIncoming(arrival.values[i].code, arrival.from);
    }
  }
  arrivals_.clear();
  return facts;
}

}  // namespace warpsim::codegen
