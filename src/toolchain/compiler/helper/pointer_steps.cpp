// In a loop NVIDIA's compiler steps pointers, where LLVM's own strength reduction would step 32-bit indices
// and extend each of them.
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

#include <map>
#include <set>

#include "compiler/helper/hidden_values.hpp"
#include "compiler/helper/indices.hpp"

namespace warpsim::compiler::helper {
namespace {

using Address = llvm::GetElementPtrInst;

/// An address of which one index moves by the same step in every iteration.
struct MovingAddress {
  Address* address;
  unsigned operand;
  std::uint64_t element_size;
  const llvm::SCEVAddRecExpr* index;  ///< As Indices gives it.
};

/// (p + 4)[i] becomes &p[i] + 4, so that its kinship with p[i] shows.
void put_constant_last(Address& address) {
  auto* base = llvm::dyn_cast<Address>(address.getPointerOperand());
  if (base == nullptr || !base->hasAllConstantIndices()) return;
  llvm::Instruction* moved = base->clone();
  moved->dropPoisonGeneratingFlags();
  moved->insertAfter(&address);
  address.replaceAllUsesWith(moved);
  moved->setOperand(0, &address);
  address.setOperand(0, base->getPointerOperand());
  address.dropPoisonGeneratingFlags();
}

/// Only an index that is used says anything about its distance from the next. So only accesses that every
/// iteration makes are looked at.
class PointerStepper {
 public:
  PointerStepper(LoopAnalyses& analyses, llvm::Loop& loop)
      : analyses_(analyses),
        evolution_(analyses.evolution),
        indices_(analyses),
        loop_(loop),
        before_(loop.getLoopPreheader()->getTerminator()),
        expander_(evolution_, before_->getDataLayout(), "step", false) {}

  void run() {
    std::vector<llvm::BasicBlock*> always;
    for (auto* node = analyses_.dominators[loop_.getLoopLatch()]; loop_.contains(node->getBlock());
         node = node->getIDom()) {
      always.push_back(node->getBlock());
    }
    for (llvm::BasicBlock* block : llvm::reverse(always)) {
      for (llvm::Instruction& instruction : *block) note(llvm::getLoadStorePointerOperand(&instruction));
    }
    for (std::vector<MovingAddress>& family : families_) {
      llvm::stable_sort(family, [this](const MovingAddress& a, const MovingAddress& b) {
        return analyses_.dominators.dominates(a.address, b.address);
      });
      const bool is_carried = steps_in_parts(family[0]);
      is_carried || crosses_planes(family) ? march(family, is_carried) : step(family);
    }
  }

 private:
  void note(llvm::Value* pointer) {
    auto* address = llvm::dyn_cast_or_null<Address>(pointer);
    while (address != nullptr && !loop_.isLoopInvariant(address->getPointerOperand()))
      address = llvm::dyn_cast<Address>(address->getPointerOperand());
    if (address == nullptr || !loop_.contains(address) || !seen_.insert(address).second) return;
    const std::optional<MovingAddress> moving = match(*address, *pointer);
    put_constant_last(*address);
    if (!moving) return;
    const auto family =
        llvm::find_if(families_, [&](const auto& known) { return are_related(known[0], *moving); });
    (family == families_.end() ? families_.emplace_back() : *family).push_back(*moving);
  }

  std::optional<MovingAddress> match(Address& address, const llvm::Value& accessed) {
    std::optional<MovingAddress> moving;
    auto type = llvm::gep_type_begin(address);
    for (unsigned operand = 1; operand < address.getNumOperands(); ++operand, ++type) {
      llvm::Value* index = address.getOperand(operand);
      if (loop_.isLoopInvariant(index)) continue;
      const llvm::SCEVAddRecExpr* motion = motion_of(index, indices_.of(index, address, accessed));
      if (moving || motion == nullptr) return std::nullopt;
      moving = {&address, operand, type.getSequentialElementStride(address.getDataLayout()), motion};
    }
    return moving;
  }

  const llvm::SCEVAddRecExpr* motion_of(llvm::Value* index, const llvm::SCEV* formula) {
    llvm::Value* narrow = signed_index(index) != nullptr ? signed_index(index) : index;
    const auto* motion = llvm::dyn_cast<llvm::SCEVAddRecExpr>(formula);
    if (motion == nullptr || motion->getLoop() != &loop_ || !motion->isAffine()) return nullptr;
    if (narrow->getType()->getIntegerBitWidth() < 32) return nullptr;
    if (const auto* cast = llvm::dyn_cast<llvm::CastInst>(index);
        cast != nullptr && is_made_of_ids(cast->getOperand(0)))
      return nullptr;
    // NVIDIA's compiler can tell that an unsigned index doesn't wrap only if it starts at a constant.
    if (llvm::isa<llvm::ZExtInst>(narrow) && !llvm::isa<llvm::SCEVConstant>(motion->getStart()))
      return nullptr;
    const bool is_at_hand = llvm::all_of(motion->operands(), [&](const llvm::SCEV* part) {
      return expander_.isSafeToExpandAt(part, before_);
    });
    return is_at_hand ? motion : nullptr;
  }

  /// Whether they walk through the same array at the same pace.
  static bool are_related(const MovingAddress& a, const MovingAddress& b) {
    if (a.operand != b.operand || a.address->getSourceElementType() != b.address->getSourceElementType() ||
        a.address->getNumOperands() != b.address->getNumOperands() ||
        a.index->getOperand(1) != b.index->getOperand(1)) {
      return false;
    }
    for (unsigned i = 0; i < a.address->getNumOperands(); ++i) {
      if (i != a.operand && a.address->getOperand(i) != b.address->getOperand(i)) return false;
    }
    return true;
  }

  /// Whether the distance is that between two copies of a body that is unrolled so often.
  bool is_one_copy(const llvm::SCEV* distance, const MovingAddress& moving, unsigned copies) {
    return evolution_.getMulExpr(distance, evolution_.getConstant(distance->getType(), copies)) ==
           moving.index->getOperand(1);
  }

  llvm::Value* expand(const llvm::SCEV* value) {
    return expander_.expandCodeFor(value, value->getType(), before_);
  }

  llvm::Value* before_loop(const llvm::SCEV* index) {
    return llvm::IRBuilder<>(before_).CreateSExt(expand(index),
                                                 llvm::Type::getInt64Ty(before_->getContext()));
  }

  /// The first index is cheapest to compute in 32 bits, even where distances need 64.
  const llvm::SCEV* start_of(const MovingAddress& moving) {
    llvm::Value* narrow = signed_index(moving.address->getOperand(moving.operand));
    const llvm::SCEVAddRecExpr* motion =
        narrow == nullptr ? nullptr : motion_of(narrow, evolution_.getSCEV(narrow));
    return (motion != nullptr ? motion : moving.index)->getStart();
  }

  /// The earlier member from which an index is cheapest to reach, and how far away it is.
  std::pair<std::size_t, const llvm::SCEV*> nearest(const std::vector<MovingAddress>& family,
                                                    std::size_t count, const llvm::SCEV* start) {
    std::pair<std::size_t, const llvm::SCEV*> best;
    std::size_t least = SIZE_MAX;
    for (std::size_t i = count; i-- > count - std::min(count, kMostTried);) {
      const llvm::SCEV* distance = evolution_.getMinusSCEV(start, family[i].index->getStart());
      const std::size_t cost = llvm::isa<llvm::SCEVConstant>(distance) ? 0
                               : distances_.contains(distance)         ? 1
                                                                       : 1 + distance->getExpressionSize();
      if (cost < least) best = {i, distance};
      least = std::min(least, cost);
    }
    distances_.insert(best.second);
    return best;
  }

  /// The first member becomes a pointer that the loop carries, and each other is reached from an earlier one.
  void step(std::vector<MovingAddress>& family) {
    const MovingAddress& first = family[0];
    llvm::IRBuilder<> builder(before_);
    llvm::Instruction* start = first.address->clone();
    start->setOperand(first.operand, before_loop(start_of(first)));
    start->dropPoisonGeneratingFlags();
    builder.Insert(start);
    builder.SetInsertPoint(loop_.getHeader()->begin());
    llvm::PHINode* carried = builder.CreatePHI(start->getType(), 2);
    carried->addIncoming(start, before_->getParent());

    std::vector<llvm::Value*> pointers{carried};
    const auto reach = [&](const llvm::SCEV* index, llvm::Instruction* place) {
      const auto [from, distance] = nearest(family, pointers.size(), index);
      builder.SetInsertPoint(place);
      return builder.CreateGEP(element_of(first), pointers[from], before_loop(distance));
    };
    for (std::size_t i = 1; i < family.size(); ++i)
      pointers.push_back(reach(family[i].index->getStart(), family[i].address));
    // A chain of variable strides ends with the step to the next iteration.
    const bool is_chain = family.size() > 1 && !llvm::isa<llvm::SCEVConstant>(first.index->getOperand(1));
    llvm::Instruction* end = is_chain ? family.back().address : loop_.getLoopLatch()->getTerminator();
    carried->addIncoming(reach(first.index->getPostIncExpr(evolution_)->getStart(), end),
                         loop_.getLoopLatch());
    for (std::size_t i = 0; i < family.size(); ++i) family[i].address->replaceAllUsesWith(pointers[i]);
  }

  /// Whether the stride is a product of variables, as it is along the third axis of an array.
  bool crosses_planes(const std::vector<MovingAddress>& family) {
    const auto* stride = llvm::dyn_cast<llvm::SCEVMulExpr>(family[0].index->getOperand(1));
    return stride != nullptr && stride->getType()->isIntegerTy(32) &&
           llvm::count_if(stride->operands(), std::not_fn(llvm::IsaPred<llvm::SCEVConstant>)) > 1;
  }

  /// Whether the index comes from a variable that each copy of an unrolled body moves on, as `at += pitch`
  /// does.
  bool steps_in_parts(const MovingAddress& moving) {
    if (!moving.index->getType()->isIntegerTy(32) ||
        llvm::isa<llvm::SCEVConstant>(moving.index->getOperand(1)))
      return false;
    return llvm::any_of(loop_.getHeader()->phis(), [&](llvm::PHINode& variable) {
      const auto* motion = variable.getType()->isIntegerTy(32)
                               ? llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution_.getSCEV(&variable))
                               : nullptr;
      const auto* last =
          llvm::dyn_cast<llvm::Instruction>(variable.getIncomingValueForBlock(loop_.getLoopLatch()));
      return motion != nullptr && motion->getOperand(1) == moving.index->getOperand(1) && last != nullptr &&
             !llvm::is_contained(last->operand_values(), &variable);
    });
  }

  /// NVIDIA's compiler steps no pointer by such strides. Each access of the first unrolled copy has an index
  /// of its own, and those of the other copies each start from the one before. That takes many registers.
  void march(std::vector<MovingAddress>& family, bool is_carried) {
    std::vector<llvm::Value*> pointers;
    for (const MovingAddress& moving : family) {
      llvm::IRBuilder<> builder(moving.address);
      if (const auto [from, distance] = leader(family, pointers.size(), is_carried); distance != nullptr) {
        pointers.push_back(builder.CreateGEP(element_of(moving), pointers[from], before_loop(distance)));
        continue;
      }
      llvm::Value*& counter = counters_[moving.index];
      if (counter == nullptr)
        counter = add_counter(loop_, expand(moving.index->getStart()), expand(moving.index->getOperand(1)));
      llvm::Instruction* address = moving.address->clone();
      address->setOperand(moving.operand, builder.CreateSExt(hide(builder, counter), builder.getInt64Ty()));
      pointers.push_back(builder.Insert(address));
    }
    for (std::size_t i = 0; i < family.size(); ++i) family[i].address->replaceAllUsesWith(pointers[i]);
  }

  /// The member that is the same access a copy earlier, or else one a constant before it. Unless the
  /// loop carries the index, an argument will do too.
  std::pair<std::size_t, const llvm::SCEV*> leader(const std::vector<MovingAddress>& family, std::size_t at,
                                                   bool is_carried) {
    std::pair<std::size_t, const llvm::SCEV*> best;
    for (std::size_t i = at; i-- > at - std::min(at, kMostTried);) {
      const llvm::SCEV* distance =
          evolution_.getMinusSCEV(family[at].index->getStart(), family[i].index->getStart());
      if (is_one_copy(distance, family[at], 4)) return {i, distance};
      if (is_one_copy(distance, family[at], 2) && (!is_carried || adds_last(family[at], distance)))
        return {i, distance};
      if (llvm::isa<llvm::SCEVConstant>(distance) || (!is_carried && llvm::isa<llvm::SCEVUnknown>(distance)))
        best = {i, distance};
    }
    return best;
  }

  /// Whether the index is written as `... + term`.
  bool adds_last(const MovingAddress& moving, const llvm::SCEV* term) {
    const auto* sum =
        llvm::dyn_cast_or_null<llvm::AddOperator>(signed_index(moving.address->getOperand(moving.operand)));
    return sum != nullptr &&
           llvm::any_of(sum->operands(), [&](llvm::Value* part) { return evolution_.getSCEV(part) == term; });
  }

  static llvm::Type* element_of(const MovingAddress& moving) {
    return llvm::ArrayType::get(llvm::Type::getInt8Ty(moving.address->getContext()), moving.element_size);
  }

  static constexpr std::size_t kMostTried = 32;

  LoopAnalyses& analyses_;
  llvm::ScalarEvolution& evolution_;
  Indices indices_;
  llvm::Loop& loop_;
  llvm::Instruction* before_;
  llvm::SCEVExpander expander_;
  std::set<const Address*> seen_;
  std::set<const llvm::SCEV*> distances_;
  std::map<const llvm::SCEV*, llvm::Value*> counters_;
  std::vector<std::vector<MovingAddress>> families_;
};

}  // namespace

void step_pointers(llvm::Function& function) {
  LoopAnalyses analyses(function);
  for (llvm::Loop* loop : analyses.innermost_loops()) {
    if (loop->isLoopSimplifyForm()) PointerStepper(analyses, *loop).run();
  }
}

}  // namespace warpsim::compiler::helper
