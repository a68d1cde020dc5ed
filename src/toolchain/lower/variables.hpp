// A module's global and constant variables, laid out in one block of device memory.
#pragma once

#include <cstddef>
#include <map>

#include "ptx/module.hpp"
#include "support/units.hpp"

namespace warpsim::lower {

/// What a pointer to a function holds. No memory is there.
Address address_of(const ptx::Module& module, const ptx::FunctionInfo& function);

class Variables {
 public:
  explicit Variables(const ptx::Module& module);

  std::uint64_t size() const { return size_; }
  /// Says where the block is, and writes the initial values into it. It must be zero before.
  void place(const ptx::Module& module, Address address, std::byte* data);
  /// Throws ptx::Error if the module only declares the variable.
  Address address_of(const ptx::Module& module, ptx::SymbolId variable) const;

 private:
  std::map<ptx::SymbolId, std::uint64_t> offsets_;
  std::uint64_t size_ = 0;
  Address address_ = 0;
};

}  // namespace warpsim::lower
