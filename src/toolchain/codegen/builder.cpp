#include "codegen/builder.hpp"

#include <fmt/core.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/MDBuilder.h>

#include "codegen/routines.hpp"

namespace warpsim::codegen {

Builder::Builder(llvm::Function& function, Shapes& shapes, unsigned host_lanes)
    : IRBuilder(function.getContext()), function_(function), shapes_(shapes), host_lanes_(host_lanes) {
  function.getParent()->setModuleInlineAsm(routines(host_lanes));
  SetInsertPoint(new_block());
  constexpr unsigned kScratchRows = 5;
  llvm::AllocaInst* rows = CreateAlloca(llvm::ArrayType::get(getInt32Ty(), kScratchRows * kWarpSize));
  rows->setAlignment(llvm::Align(alignof(exec::Row)));
  scratch_ = rows;
}

Code Builder::table_of(Shape shape) {
  Code& table = tables_[shape.pattern];
  const Pattern& pattern = shapes_.pattern_of(shape);
  if (table == nullptr)
    table = CreateGlobalString({reinterpret_cast<const char*>(pattern.data()), sizeof pattern});
  return table;
}

Code Builder::vector_of(const Value& value) {
  if (!value.shape.is_patterned()) return value.code;
  Code all = spread(value.code);
  return value.shape.is_uniform() ? all : CreateAdd(all, constant(shapes_.pattern_of(value.shape)));
}

Code Builder::as(Shape shape, const Value& value) {
  return shape.is_patterned() ? value.code : vector_of(value);
}

Code Builder::slice(Code vector, unsigned first, unsigned count) {
  return CreateShuffleVector(vector, llvm::createSequentialMask(first, count, 0));
}

// With registers for masks, LLVM 19 moves logic to the other side of this cast and back for ever, unless it
// can't see the cast.
Code Builder::truths_of(Code mask) {
  llvm::Type* truths = lanes_of(getInt1Ty());
  if (host_lanes_ < 16 || llvm::isa<llvm::Constant, llvm::BitCastInst>(mask))
    return CreateBitCast(mask, truths);
  auto* type = llvm::FunctionType::get(truths, getInt32Ty(), false);
  llvm::CallInst* hidden =
      CreateCall(type, llvm::InlineAsm::get(type, "kmovd $1, $0", "=^Yk,r", false), mask);
  hidden->setDoesNotAccessMemory();
  hidden->setDoesNotThrow();
  hidden->addFnAttr(llvm::Attribute::WillReturn);
  return hidden;
}

Code Builder::mask_of(Code truths) {
  return truths->getType()->isVectorTy() ? CreateBitCast(truths, getInt32Ty())
                                         : CreateSExt(truths, getInt32Ty());
}

Code Builder::holds_for(Code mask, Code truths) {
  return truths->getType()->isVectorTy() ? CreateIsNull(CreateAnd(mask, mask_of(CreateNot(truths)))) : truths;
}

Code Builder::first_lane(Code mask) {
  return CreateAnd(CreateBinaryIntrinsic(llvm::Intrinsic::cttz, mask, getFalse()), kWarpSize - 1);
}

Code Builder::load_fixed(llvm::Type* type, Code from) {
  llvm::LoadInst* loaded = CreateAlignedLoad(type, from, llvm::Align(1));
  loaded->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(getContext(), {}));
  return loaded;
}

Code Builder::variable(llvm::Type* type) {
  IRBuilder<> start(scratch_);
  Code place = start.CreateAlloca(type);
  start.CreateStore(llvm::Constant::getNullValue(type), place);
  return place;
}

std::pair<llvm::BasicBlock*, llvm::BasicBlock*> Builder::fork(Code condition, Odds odds) {
  constexpr u32 kMostly = 4000;
  const std::pair blocks{new_block(), new_block()};
  CreateCondBr(condition, blocks.first, blocks.second,
               odds == Odds::even ? nullptr
                                  : llvm::MDBuilder(getContext())
                                        .createBranchWeights(odds == Odds::likely ? kMostly : 1,
                                                             odds == Odds::likely ? 1 : kMostly));
  SetInsertPoint(blocks.first);
  return blocks;
}

Codes Builder::either(Code condition, Odds odds, llvm::function_ref<Codes()> first,
                      llvm::function_ref<Codes()> second) {
  if (condition == getTrue()) return first();
  llvm::BasicBlock* otherwise = fork(condition, odds).second;
  Codes results = first();
  llvm::BasicBlock* first_end = GetInsertBlock();
  llvm::BasicBlock* after = new_block();
  CreateBr(after);
  SetInsertPoint(otherwise);
  const Codes others = second ? second() : Codes();
  llvm::BasicBlock* second_end = GetInsertBlock();
  CreateBr(after);
  SetInsertPoint(after);
  for (unsigned i = 0; i < results.size(); ++i) {
    llvm::PHINode* phi = CreatePHI(results[i]->getType(), 2);
    phi->addIncoming(results[i], first_end);
    phi->addIncoming(second ? others[i] : llvm::Constant::getNullValue(phi->getType()), second_end);
    results[i] = phi;
  }
  return results;
}

void Builder::each_lane(Code mask, llvm::function_ref<void(Code)> visit) {
  llvm::BasicBlock *before = GetInsertBlock(), *loop = new_block();
  CreateBr(loop);
  SetInsertPoint(loop);
  llvm::PHINode* left = CreatePHI(getInt32Ty(), 2);
  visit(CreateBinaryIntrinsic(llvm::Intrinsic::cttz, left, getTrue()));
  Code rest = CreateAnd(left, CreateSub(left, getInt32(1)));
  left->addIncoming(mask, before);
  left->addIncoming(rest, GetInsertBlock());
  llvm::BasicBlock* after = new_block();
  CreateCondBr(CreateIsNull(rest), after, loop);
  SetInsertPoint(after);
}

void Builder::call_routine(const std::string& name, std::string_view constraints,
                           llvm::ArrayRef<Code> arguments) {
  llvm::SmallVector<llvm::Type*, 4> types;
  for (Code argument : arguments) types.push_back(argument->getType());
  auto* type = llvm::FunctionType::get(getVoidTy(), types, false);
  const std::string all = fmt::format("{},~{{memory}},~{{flags}},~{{fpsr}},~{{dirflag}}", constraints);
  CreateCall(type, llvm::InlineAsm::get(type, "callq " + name, all, true), arguments);
}

Code Builder::gather(Code base, Code offsets, unsigned bytes) {
  store(offsets, scratch(0));
  call_routine(fmt::format("gather_{}", bytes), kGatherConstraints, {base, scratch(0)});
  return CreateTrunc(load(row_type(), scratch(0)), lanes_of(getIntNTy(8 * bytes)));
}

void Builder::perform(u32 pc, Code lanes, u32 window, bool is_rare) {
  const Codes arguments{frame(), getInt32(pc), lanes, getInt32(window)};
  if (is_rare) return call_routine("preserving_call", "{rdi},{esi},{edx},{ecx}", arguments);
  auto* type =
      llvm::FunctionType::get(getVoidTy(), {getPtrTy(), getInt32Ty(), getInt32Ty(), getInt32Ty()}, false);
  CreateCall(type, fixed_pointer(offsetof(Frame, perform)), arguments);
}

}  // namespace warpsim::codegen
