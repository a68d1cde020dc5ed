// Makes the PTX say where each instruction was inlined, and hold the text of the files that it names.
#pragma once

#include <llvm/ADT/UniqueVector.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

namespace warpsim::compiler::helper {

class SourceLines {
 public:
  /// Changes the module's locations. Only the back end may run after this.
  explicit SourceLines(llvm::Module& module);

  /// Takes what the back end wrote.
  std::string restore(const std::string& ptx) const;

 private:
  /// A file's number, a line, and the number of the place that it was inlined at, or 0.
  using Place = std::tuple<unsigned, unsigned, unsigned>;

  unsigned number_of(const llvm::DILocation* location);
  std::string file_directives() const;

  bool is_one_program_;
  llvm::UniqueVector<const llvm::DIFile*> files_;
  llvm::UniqueVector<Place> places_;
  llvm::DenseMap<const llvm::DILocation*, unsigned> numbered_;
};

}  // namespace warpsim::compiler::helper
