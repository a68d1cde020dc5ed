#include "cuda/core/cubin.hpp"

#include <elf.h>

#include <algorithm>
#include <cstring>

#include "cuda/abi/driver.hpp"

namespace warpsim::cuda {

std::vector<std::string> ptx_in_cubin(const char* bytes, Size size) {
  Elf64_Ehdr header{};
  if (size < sizeof header || bytes[EI_CLASS] != ELFCLASS64) return {};
  std::memcpy(&header, bytes, sizeof header);
  std::vector<Elf64_Shdr> sections(header.e_shnum);
  const Size table_bytes = sections.size() * sizeof(Elf64_Shdr);
  if (header.e_shstrndx >= sections.size() || !fits(header.e_shoff, table_bytes, size)) return {};
  std::memcpy(sections.data(), bytes + header.e_shoff, table_bytes);
  const auto contents = [&](const Elf64_Shdr& section) {
    return fits(section.sh_offset, section.sh_size, size)
               ? std::string_view(bytes + section.sh_offset, section.sh_size)
               : "";
  };
  const std::string_view names = contents(sections[header.e_shstrndx]);
  std::vector<std::string> texts;
  for (const Elf64_Shdr& section : sections) {
    if (section.sh_name < names.size() && names.substr(section.sh_name).starts_with(".nv_debug_ptx_txt"))
      std::ranges::replace(texts.emplace_back(contents(section)), '\0', '\n');
  }
  return texts;
}

}  // namespace warpsim::cuda
