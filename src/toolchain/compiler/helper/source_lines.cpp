// LLVM 19 writes no `inlined_at`. So the back end is given a number for each place in the source where it
// expects a line, and its directives are rewritten afterwards.
#include "compiler/helper/source_lines.hpp"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Support/Regex.h>

#include "compiler/files.hpp"
#include "compiler/helper/clang_arguments.hpp"

namespace warpsim::compiler::helper {
namespace {

const llvm::DILocation* with_line(const llvm::Value* value) {
  const auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
  const llvm::DILocation* location = instruction ? instruction->getDebugLoc().get() : nullptr;
  return location && location->getLine() != 0 ? location : nullptr;
}

/// Where an address was formed. Of several that were merged, the first.
const llvm::DILocation* line_of_address(const llvm::Value* address, unsigned depth = 3) {
  if (llvm::isa<llvm::GetElementPtrInst>(address) && with_line(address)) return with_line(address);
  if (depth == 0 || !llvm::isa<llvm::PHINode, llvm::SelectInst, llvm::AddrSpaceCastInst>(address))
    return nullptr;
  for (const llvm::Value* operand : llvm::cast<llvm::Instruction>(address)->operands()) {
    if (const llvm::DILocation* location = line_of_address(operand, depth - 1)) return location;
  }
  return nullptr;
}

/// An instruction that was moved has no location, and would count for whichever line comes before it. One
/// that was merged with another has line 0.
const llvm::DILocation* best_location(const llvm::Instruction& instruction) {
  if (with_line(&instruction)) return with_line(&instruction);
  const llvm::DILocation* merged = instruction.getDebugLoc().get();
  if (const llvm::Value* address = llvm::getLoadStorePointerOperand(&instruction)) {
    if (const llvm::DILocation* location = line_of_address(address)) return location;
    if (merged) return merged;
  }
  for (const llvm::User* user : instruction.users()) {
    if (with_line(user)) return with_line(user);
  }
  return merged;
}

/// The lines that `#line` directives give to the file of that name, each at its number.
std::string text_as_numbered(llvm::StringRef text, llvm::StringRef name) {
  static const llvm::Regex directive(R"re(^# *(line)? +([0-9]{1,6}) *("([^"]*)"|$))re");
  std::map<std::string, std::vector<llvm::StringRef>> files;
  std::string current;
  std::size_t number = 1;
  for (const llvm::StringRef line : llvm::split(text, '\n')) {
    llvm::SmallVector<llvm::StringRef> parts;
    if (line.ltrim().starts_with("#") && directive.match(line.trim(), &parts)) {
      number = std::max(std::stoul(parts[2].str()), 1UL);
      if (!parts[4].empty()) current = parts[4].ends_with(name) ? name : parts[4];
    } else if (current.empty() || current == name) {
      std::vector<llvm::StringRef>& lines = files[current];
      lines.resize(std::max(lines.size(), number));
      lines[number++ - 1] = line;
    }
  }
  return llvm::join(files.contains(name.str()) ? files[name.str()] : files[""], "\n");
}

}  // namespace

SourceLines::SourceLines(llvm::Module& module)
    : is_one_program_(llvm::hasSingleElement(module.debug_compile_units())) {
  for (llvm::Function& function : module) {
    llvm::DISubprogram* scope = function.getSubprogram();
    if (scope == nullptr || !scope->isDistinct()) continue;
    // Backwards, so that a location spreads from a use to all that leads to it.
    for (llvm::Instruction& instruction : llvm::reverse(llvm::instructions(function)))
      instruction.setDebugLoc(best_location(instruction));
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      const llvm::DILocation* location = instruction.getDebugLoc().get();
      if (location == nullptr && !instruction.mayReadOrWriteMemory()) continue;
      instruction.setDebugLoc(llvm::DILocation::get(module.getContext(), number_of(location),
                                                    location ? location->getColumn() : 0, scope));
    }
    scope->setScopeLine(number_of(llvm::DILocation::get(module.getContext(), scope->getLine(), 0, scope)));
  }
}

unsigned SourceLines::number_of(const llvm::DILocation* location) {
  if (location == nullptr) return 0;
  if (const auto known = numbered_.find(location); known != numbered_.end()) return known->second;
  const unsigned caller = number_of(location->getInlinedAt());
  if (location->getLine() == 0) return caller;
  const Place place{files_.insert(location->getFile()), location->getLine(), caller};
  return numbered_[location] = places_.insert(place);
}

std::string SourceLines::restore(const std::string& ptx) const {
  std::string result;
  // `inlined_at` means the latest directive with its file, line and column. A caller's has column 0.
  std::map<std::pair<unsigned, unsigned>, unsigned> latest;
  const std::function<void(unsigned, unsigned)> write = [&](unsigned number, unsigned column) {
    const auto [file, line, caller] = number == 0 ? Place{1, 0, 0} : places_[number];
    std::string inlining;
    if (caller != 0) {
      const auto [callers_file, callers_line, outer] = places_[caller];
      if (latest[{callers_file, callers_line}] != caller) write(caller, 0);
      inlining = fmt::format(", function_name $L__inlined, inlined_at {} {} 0", callers_file, callers_line);
    }
    result += fmt::format("\t.loc\t{} {} {}{}\n", file, line, column, inlining);
    if (column == 0) latest[{file, line}] = number;
  };
  for (llvm::StringRef line : llvm::split(llvm::StringRef(ptx).rtrim(), '\n')) {
    unsigned file = 0, number = 0, column = 0;
    if (line.starts_with("\t.loc\t") &&
        std::sscanf(line.str().c_str(), " .loc %u %u %u", &file, &number, &column) == 3) {
      write(number, column);
    } else if (!line.starts_with("\t.file\t")) {
      if (line.starts_with("}")) latest.clear();
      result.append(line).push_back('\n');
    }
  }
  return result + file_directives();
}

std::string SourceLines::file_directives() const {
  std::string text;
  llvm::raw_string_ostream out(text);
  for (const auto& [index, file] : llvm::enumerate(files_)) {
    const bool is_program = llvm::StringRef(kSourceFile).ends_with("/" + file->getFilename().str());
    out << "\t.file\t" << index + 1 << " \"";
    out.write_escaped(file->getFilename()) << "\"\n";
    // Clang leaves out the text of a file whose first function gets its name from a macro.
    const std::string whole = file->getSource() ? file->getSource()->str()
                              : is_program      ? ""
                                                : read_file(file->getFilename().str()).value_or("");
    const std::string numbered = text_as_numbered(whole, file->getFilename());
    // The binary has the program's own text.
    if (is_one_program_ && is_program && numbered == whole) continue;
    out << "// text of file " << index + 1 << ": ";
    llvm::printEscapedString(numbered, out);
    out << '\n';
  }
  if (!files_.empty()) out << "\t.section\t.debug_str\n\t{\n$L__inlined:\n\t.b8 0\n\t}\n";
  return text;
}

}  // namespace warpsim::compiler::helper
