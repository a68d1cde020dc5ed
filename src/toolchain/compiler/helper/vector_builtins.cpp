// Most builtins treat a vector one element at a time. Our library defines those for scalars only, which makes
// it a sixth of the size to build and to load, and the vector forms that a program calls are made here.
#include <llvm/IR/IRBuilder.h>
#include <llvm/Support/Regex.h>

#include "compiler/helper/steps.hpp"

namespace warpsim::compiler::helper {
namespace {

/// Takes the element type out of each vector in a mangled list of parameters, where "Dv4_f" is float4, "Dh"
/// half, "S_" repeats the first vector type, "S0_" the second, and "PU3AS1" points into address space 1.
std::string scalar_parameters(llvm::StringRef rest) {
  std::string parameters;
  std::vector<llvm::StringRef> elements;
  while (!rest.empty()) {
    unsigned width = 0;
    if (rest.starts_with("U3AS")) {
      parameters += rest.take_front(5);
      rest = rest.substr(5);
    } else if (rest.consume_front("Dv") && !rest.consumeInteger(10, width) && rest.size() >= 2) {
      elements.push_back(rest.substr(1, rest[1] == 'D' ? 2 : 1));
      parameters += elements.back();
      rest = rest.substr(1 + elements.back().size());
    } else if (!elements.empty() && rest.consume_front("S_")) {
      parameters += elements[0];
    } else if (elements.size() > 1 && rest.consume_front("S0_")) {
      parameters += elements[1];
    } else {
      parameters += rest.take_front();
      rest = rest.substr(1);
    }
  }
  return parameters;
}

/// From the mangled name of, say, convert_int4_sat(float4) to that of convert_int_sat(float).
std::string scalar_name(llvm::StringRef mangled) {
  unsigned length = 0;
  if (!mangled.consume_front("_Z") || mangled.consumeInteger(10, length)) return "";
  const std::string name = llvm::Regex("^(convert_[a-z]+)[0-9]+").sub("\\1", mangled.take_front(length));
  return "_Z" + std::to_string(name.size()) + name + scalar_parameters(mangled.substr(length));
}

void define_by_elements(llvm::Function& vector, llvm::FunctionCallee scalar) {
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(vector.getContext(), "", &vector));
  auto* result_type = llvm::cast<llvm::FixedVectorType>(vector.getReturnType());
  // A pointer receives a second result: an int from these three, else one of the first result's type.
  const bool gives_int = llvm::Regex("frexp|remquo|lgamma_r").match(vector.getName());
  llvm::Type* pointee = gives_int ? builder.getInt32Ty() : result_type->getElementType();

  llvm::Value* result = llvm::PoisonValue::get(result_type);
  for (unsigned index = 0; index < result_type->getNumElements(); ++index) {
    std::vector<llvm::Value*> arguments;
    for (llvm::Argument& argument : vector.args()) {
      const llvm::Type* type = argument.getType();
      arguments.push_back(type->isVectorTy() ? builder.CreateExtractElement(&argument, index)
                          : type->isPointerTy()
                              ? builder.CreateConstInBoundsGEP1_32(pointee, &argument, index)
                              : &argument);
    }
    result = builder.CreateInsertElement(result, builder.CreateCall(scalar, arguments), index);
  }
  builder.CreateRet(result);
}

}  // namespace

void define_vector_builtins(llvm::Module& module, const llvm::Module& library) {
  for (llvm::Function& function : module) {
    const bool wanted = function.isDeclaration() && function.getReturnType()->isVectorTy();
    if (!wanted || library.getFunction(function.getName()) != nullptr) continue;
    if (const llvm::Function* scalar = library.getFunction(scalar_name(function.getName()))) {
      define_by_elements(function, module.getOrInsertFunction(scalar->getName(), scalar->getFunctionType()));
    }
  }
}

}  // namespace warpsim::compiler::helper
