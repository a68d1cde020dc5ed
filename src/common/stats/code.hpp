// A kernel's source files and lowered instructions, which its profile refers to.
#pragma once

#include <memory>
#include <string>
#include <vector>

namespace warpsim::stats {

/// A long text that many launches share.
using SharedText = std::shared_ptr<const std::string>;

/// What the compiler calls a program's own text.
inline constexpr std::string_view program_file = "source.cl";

struct SourceFile {
  std::string name;
  std::string hash;  ///< Of the text, or empty if that is not to be had.
  SharedText text;   ///< In the statistics, only where a process first names that hash.
};

/// A line of a file, as it was inlined at another site. A caller comes before what it calls.
struct Site {
  unsigned file = 0, line = 0;
  unsigned caller = 0;  ///< 0 in the kernel's own body.
};

struct Instruction {
  unsigned site = 0;
  std::string text;
  unsigned steps = 1;  ///< How many instructions the hardware issues for it.
};

struct Code {
  std::vector<SourceFile> files;          ///< The first defines the kernel.
  std::vector<Site> sites;                ///< The first takes what belongs to no line.
  std::vector<Instruction> instructions;  ///< In the program's order. None if there are too many to list.
};
using SharedCode = std::shared_ptr<const Code>;

}  // namespace warpsim::stats
