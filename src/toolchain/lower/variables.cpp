#include "lower/variables.hpp"

#include <algorithm>
#include <cstring>

namespace warpsim::lower {

Address address_of(const ptx::Module& module, const ptx::FunctionInfo& function) {
  constexpr Address kFirstFunction = 0x100'0000, kSpacing = 16;
  return kFirstFunction + kSpacing * (&function - module.functions.data());
}

Variables::Variables(const ptx::Module& module) {
  constexpr std::uint64_t kMaxBytes = std::uint64_t{1} << 40;
  for (ptx::SymbolId id = 0; id < module.symbols.size(); ++id) {
    const ptx::Symbol& symbol = module.symbols[id];
    if (symbol.is_extern || (symbol.space != ptx::Space::global && symbol.space != ptx::Space::constant))
      continue;
    if (symbol.size > kMaxBytes - std::min(size_, kMaxBytes)) {
      throw ptx::Error(symbol.location, "the program's variables are too large");
    }
    offsets_[id] = round_up<std::uint64_t>(size_, symbol.alignment);
    size_ = offsets_[id] + symbol.size;
  }
}

void Variables::place(const ptx::Module& module, Address address, std::byte* data) {
  address_ = address;
  for (const auto& [id, offset] : offsets_) {
    const ptx::Symbol& symbol = module.symbols[id];
    std::copy_n(reinterpret_cast<const std::byte*>(symbol.initializer.data()),
                std::min(symbol.initializer.size(), symbol.size), data + offset);
    for (const ptx::Relocation& relocation : symbol.relocations) {
      const Address whole = relocation.function.empty()
                                ? address_of(module, relocation.target)
                                : lower::address_of(module, *module.find_function(relocation.function));
      const Address target = (whole + relocation.addend) >> 8 * relocation.byte.value_or(0);
      const std::size_t bytes = relocation.byte ? 1 : sizeof target;
      if (relocation.offset + bytes > symbol.size)
        throw ptx::Error(symbol.location, "an address doesn't fit here");
      std::memcpy(data + offset + relocation.offset, &target, bytes);
    }
  }
}

Address Variables::address_of(const ptx::Module& module, ptx::SymbolId variable) const {
  const auto found = offsets_.find(variable);
  if (found != offsets_.end()) return address_ + found->second;
  const ptx::Symbol& symbol = module.symbols[variable];
  throw ptx::Error(symbol.location,
                   "'" + symbol.name + "' is not a global variable that this program defines");
}

}  // namespace warpsim::lower
