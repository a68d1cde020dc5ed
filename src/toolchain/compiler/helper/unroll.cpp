// Unrolls the loops that NVIDIA's compiler unrolls, by as much as it does. The limits were found by compiling
// loops of growing size with it. They are in the units of `size_of`.
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

#include <bit>

#include "compiler/helper/loop_analyses.hpp"

namespace warpsim::compiler::helper {
namespace {

constexpr std::uint64_t kFullLimit = 420;           ///< Without what becomes constant.
constexpr std::uint64_t kPrivateArrayLimit = 2400;  ///< Where unrolling may move an array into registers.
constexpr std::uint64_t kPragmaLimit = 32768;
constexpr std::uint64_t kPartialLimit = 200;
constexpr std::uint64_t kLargestWithRemainder = 95;
constexpr unsigned kMostWithRemainder = 4;

/// LLVM makes p[i + 1] a constant step from p[i]. NVIDIA's compiler adds, extends and scales each index.
unsigned weight_of_address(const llvm::GetElementPtrInst& address) {
  const auto* base = llvm::dyn_cast<llvm::GetElementPtrInst>(address.getPointerOperand());
  // That step may have left the loop, as (p + 1)[i].
  if (!address.hasAllConstantIndices())
    return base != nullptr && base->hasAllConstantIndices() && address.getNumIndices() == 1 ? 3 : 1;
  const llvm::DataLayout& layout = address.getDataLayout();
  llvm::APInt offset(64, 0);
  if (base == nullptr || base->hasAllConstantIndices() || !address.accumulateConstantOffset(layout, offset))
    return 0;
  const bool is_member = offset.ult(layout.getTypeAllocSize(base->getResultElementType()));
  return is_member ? 0 : 3;
}

unsigned weight_of(const llvm::Instruction& instruction) {
  if (instruction.isIntDivRem() || instruction.getOpcode() == llvm::Instruction::FDiv) return 4;
  if (const auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction))
    return weight_of_address(*address);
  if (llvm::isa<llvm::ZExtInst, llvm::SExtInst>(instruction)) {
    const auto* variable = llvm::dyn_cast<llvm::PHINode>(instruction.getOperand(0));
    const bool is_counter =
        variable != nullptr && llvm::any_of(variable->incoming_values(), llvm::IsaPred<llvm::Constant>);
    return is_counter || llvm::isa<llvm::LoadInst, llvm::CmpInst>(instruction.getOperand(0)) ? 0 : 1;
  }
  const bool free =
      llvm::isa<llvm::BitCastInst, llvm::TruncInst, llvm::FreezeInst, llvm::PHINode>(instruction);
  return free || llvm::isAssumeLikeIntrinsic(&instruction) ? 0 : 1;
}

/// What `#pragma unroll` asks of a loop.
struct Pragma {
  explicit Pragma(const llvm::Loop& loop)
      : never(llvm::getBooleanLoopAttribute(&loop, "llvm.loop.unroll.disable")),
        wholly(llvm::getBooleanLoopAttribute(&loop, "llvm.loop.unroll.enable") ||
               llvm::getBooleanLoopAttribute(&loop, "llvm.loop.unroll.full")),
        count(llvm::getIntLoopAttribute(&loop, "llvm.loop.unroll.count")) {}

  bool never, wholly;
  unsigned count;
};

bool indexes_private_array(const llvm::Loop& loop) {
  return llvm::any_of(loop.blocks(), [&](const llvm::BasicBlock* block) {
    return llvm::any_of(*block, [&](const llvm::Instruction& instruction) {
      return llvm::isa<llvm::GetElementPtrInst>(instruction) &&
             !loop.hasLoopInvariantOperands(&instruction) &&
             llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(&instruction));
    });
  });
}

/// A loop's attribute: the weight of the accesses to private arrays that unrolling has taken out of it.
constexpr const char* kFormerAccesses = "warpsim.former_accesses";

/// Of one iteration: the loads, stores and addresses.
unsigned count_private_accesses(const llvm::Loop& loop) {
  unsigned count = 0;
  for (const llvm::BasicBlock* block : loop.blocks()) {
    count += llvm::count_if(*block, [](const llvm::Instruction& instruction) {
      const llvm::Value* pointer = llvm::getPointerOperand(&instruction);
      return pointer != nullptr && llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(pointer));
    });
  }
  return count;
}

/// Of one iteration, without the comparison and branch that unrolling removes.
std::uint64_t size_of(const llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
  std::uint64_t size = 0;
  for (const llvm::BasicBlock* block : loop.blocks()) {
    for (const llvm::Instruction& instruction : *block) size += weight_of(instruction);
  }
  // NVIDIA's compiler weighs a loop before the arrays of the loops that were inside have become registers.
  if (!indexes_private_array(loop)) size += llvm::getIntLoopAttribute(&loop, kFormerAccesses);
  // It has unrolled the counted inner loops by the time that it looks at this one.
  for (const llvm::Loop* inner : loop.getSubLoops()) {
    if (Pragma(*inner).never || !evolution.hasLoopInvariantBackedgeTakenCount(inner)) continue;
    if (const std::uint64_t body = size_of(*inner, evolution); body * kMostWithRemainder <= kPartialLimit)
      size += (kMostWithRemainder + 2) * body;
  }
  return std::max<std::uint64_t>(size, 3) - 2;
}

/// The weight of what depends on the counter alone, and of the addresses that it indexes.
std::uint64_t size_of_constants(const llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
  llvm::SmallPtrSet<const llvm::Value*, 16> constants;
  const auto is_constant = [&](const llvm::Value* value) {
    return llvm::isa<llvm::Constant>(value) || constants.contains(value);
  };
  for (llvm::PHINode& variable : loop.getHeader()->phis()) {
    if (!variable.getType()->isIntegerTy()) continue;
    const llvm::SCEV* motion = evolution.getSCEV(&variable);
    if (llvm::isa<llvm::SCEVAddRecExpr>(motion) &&
        llvm::all_of(motion->operands(), llvm::IsaPred<llvm::SCEVConstant>))
      constants.insert(&variable);
  }
  std::uint64_t size = 0;
  for (const llvm::BasicBlock* block : loop.blocks()) {
    for (const llvm::Instruction& instruction : *block) {
      const bool is_address = llvm::isa<llvm::GetElementPtrInst>(instruction);
      if (!is_address &&
          !llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::CmpInst, llvm::SelectInst>(instruction))
        continue;
      if (!llvm::all_of(llvm::drop_begin(instruction.operand_values(), is_address ? 1 : 0), is_constant))
        continue;
      if (is_address &&
          !llvm::isa<llvm::Argument, llvm::Constant, llvm::AllocaInst>(instruction.getOperand(0)))
        continue;
      if (!is_address) constants.insert(&instruction);
      size += weight_of(instruction);
    }
  }
  return size;
}

/// Undoes LLVM's making a comparison unsigned, after which an unrolled copy's would be hard to count by.
bool make_test_signed(const llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
  llvm::ICmpInst* test = loop.getLatchCmpInst();
  if (test == nullptr || !test->getOperand(0)->getType()->isIntegerTy()) return false;
  const auto is_natural = [&](llvm::Value* value) {
    return evolution.isKnownNonNegative(evolution.applyLoopGuards(evolution.getSCEV(value), &loop));
  };
  if (test->isUnsigned() && llvm::all_of(test->operand_values(), is_natural))
    test->setPredicate(test->getSignedPredicate());
  return test->isSigned();
}

class Unroller {
 public:
  explicit Unroller(llvm::Function& function)
      : analyses_(function), costs_(function.getDataLayout()), remarks_(&function) {}

  /// A loop waits for a later round if one inside it is unrolled, since that will shrink when simplified.
  bool unroll_fully() { return unroll_fully(analyses_.loops.getTopLevelLoops()); }

  void unroll_partly() {
    for (llvm::Loop* loop : analyses_.innermost_loops()) unroll_partly(*loop);
  }

 private:
  // NOLINTNEXTLINE(performance-unnecessary-value-param): unrolling changes the original list.
  bool unroll_fully(std::vector<llvm::Loop*> siblings) {
    bool changed = false;
    for (llvm::Loop* loop : siblings) changed |= unroll_fully(loop->getSubLoops()) || unroll_fully(*loop);
    return changed;
  }

  bool unroll_fully(llvm::Loop& loop) {
    const Pragma pragma(loop);
    const bool asked = pragma.wholly || pragma.count > 0, private_array = indexes_private_array(loop);
    std::uint64_t trips = counted_trips(loop);
    // A loop whose own test has other conditions is unrolled only on request, if a constant bounds it.
    if (trips == 0 && asked) trips = longest_constant_count(loop);
    if (pragma.never || trips == 0 || (pragma.count > 0 && pragma.count < trips)) return false;
    const std::uint64_t limit = asked ? kPragmaLimit : private_array ? kPrivateArrayLimit : kFullLimit;
    // The counter's step goes too. Its test is among the constants, but has been left out already.
    const std::uint64_t gone =
        limit == kFullLimit ? std::max<std::uint64_t>(size_of_constants(loop, analyses_.evolution), 2) - 1
                            : 1;
    const std::uint64_t size = std::max(size_of(loop, analyses_.evolution), gone + 1) - gone;
    llvm::Loop* const outer = loop.getParentLoop();
    const unsigned accesses = trips * count_private_accesses(loop);
    if (trips * size > limit || !apply(loop, {.Count = static_cast<unsigned>(trips)})) return false;
    if (outer != nullptr && accesses != 0) {
      llvm::addStringMetadataToLoop(outer, kFormerAccesses,
                                    llvm::getIntLoopAttribute(outer, kFormerAccesses) + accesses);
    }
    return true;
  }

  /// Unless it breaks off. Zero if they aren't known.
  unsigned counted_trips(const llvm::Loop& loop) {
    const unsigned exact = analyses_.evolution.getSmallConstantTripCount(&loop);
    const llvm::BasicBlock* latch = loop.getLoopLatch();
    if (exact != 0 || latch == nullptr || !loop.isLoopExiting(latch)) return exact;
    return analyses_.evolution.getSmallConstantTripCount(&loop, latch);
  }

  unsigned longest_constant_count(const llvm::Loop& loop) {
    constexpr unsigned kPlausible =
        64;  // A larger bound is most likely only the range of the counter's type.
    const unsigned bound = analyses_.evolution.getSmallConstantMaxTripCount(&loop);
    return bound <= kPlausible ? bound : 0;
  }

  void unroll_partly(llvm::Loop& loop) {
    const Pragma pragma(loop);
    // Counting the trips of a loop with a long or unknown step takes it for granted that the loop ends.
    // NVIDIA's compiler does so only where the counter is signed.
    llvm::Function& function = *loop.getHeader()->getParent();
    make_test_signed(loop, analyses_.evolution) ? function.setMustProgress()
                                                : function.removeFnAttr(llvm::Attribute::MustProgress);
    analyses_.evolution.forgetLoop(&loop);
    const unsigned trips = analyses_.evolution.getSmallConstantTripCount(&loop);
    const std::uint64_t size = size_of(loop, analyses_.evolution);
    unsigned count = std::bit_floor(kPartialLimit / size);
    // A known even number of trips is divided exactly. Any other needs a loop for the remainder.
    count =
        std::min(count, trips != 0 && trips % 2 == 0 ? 1U << std::countr_zero(trips) : kMostWithRemainder);
    if (trips == 0 && size > kLargestWithRemainder) count = 1;
    if (pragma.count > 0 && pragma.count * size <= kPragmaLimit) count = pragma.count;
    if (pragma.never || count < 2 || (pragma.count == 0 && loop.getExitingBlock() == nullptr)) return;

    const bool remainder = trips == 0 || trips % count != 0;
    const bool nested = !loop.isOutermost();
    apply(loop, {.Count = count,
                 .Force = pragma.count > 0,
                 .Runtime = remainder,
                 .AllowExpensiveTripCount = true,
                 .UnrollRemainder = nested && count <= kMostWithRemainder});
  }

  bool apply(llvm::Loop& loop, const llvm::UnrollLoopOptions& how) {
    return llvm::UnrollLoop(&loop, how, &analyses_.loops, &analyses_.evolution, &analyses_.dominators,
                            &analyses_.assumptions, &costs_, &remarks_,
                            true) != llvm::LoopUnrollResult::Unmodified;
  }

  LoopAnalyses analyses_;
  llvm::TargetTransformInfo costs_;
  llvm::OptimizationRemarkEmitter remarks_;
};

}  // namespace

bool unroll_loops_fully(llvm::Function& function) { return Unroller(function).unroll_fully(); }

void unroll_loops_partly(llvm::Function& function) {
  Unroller(function).unroll_partly();
  function.removeFnAttr(llvm::Attribute::MustProgress);
}

}  // namespace warpsim::compiler::helper
