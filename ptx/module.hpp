// A parsed PTX program. Names are resolved; what an instruction means is left to its reader.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace warpsim::ptx {

/// A place in the PTX text, counted from 1.
struct Location {
  int line = 0;
  int column = 0;
};

/// Malformed or unsupported PTX. The message begins with the line and column.
class Error : public std::runtime_error {
 public:
  Error(Location where, const std::string& message);
  Location location;
};

// clang-format off
enum class Type : std::uint8_t {
  pred, b8, b16, b32, b64, b128, u8, u16, u32, u64, s8, s16, s32, s64, f16, f16x2, bf16, bf16x2, tf32,
  e4m3x2, e5m2x2, f32, f64,   texref, samplerref, surfref
};
// clang-format on

/// The type that a word such as "u32" names.
std::optional<Type> type_named(std::string_view word);
/// Bytes in a value of this type. A predicate has 1, and the opaque references have 8.
unsigned size_of(Type type);

enum class Space : std::uint8_t { reg, param, global, constant, shared, local };

using SymbolId = std::uint32_t;

/// An address within an initialiser: 8 bytes at `offset` hold the address of `target` plus `addend`.
struct Relocation {
  std::uint64_t offset = 0;
  SymbolId target = 0;
  std::int64_t addend = 0;
  /// For `0xff00(name)`: only this byte of the address is stored.
  std::optional<unsigned> byte;
  bool generic = false;  ///< For `generic(name)`: the generic address, not the one within the target's space.
  std::string function;  ///< If not empty, the address is this function's.
};

/// A register, parameter or variable.
struct Symbol {
  std::string name;
  Location location;
  Space space = Space::reg;
  Type type = Type::b32;
  std::uint64_t size = 0;  ///< In bytes, arrays and vectors included. 0 for an `.extern` array of no size.
  std::uint32_t alignment = 1;  ///< As declared, or else the type's own.
  bool is_extern = false;
  std::optional<Space> pointee;  ///< From a kernel parameter's `.ptr .global` and the like.
  std::uint32_t pointee_alignment = 0;
  std::vector<std::uint8_t> initializer;  ///< May be shorter than `size`: the rest is zero.
  std::vector<Relocation> relocations;
  std::map<std::string, std::string> fields;  ///< A sampler's initialiser, such as filter_mode = nearest.
};

/// Every symbol of one module, whatever its scope. A register of a range (`%r<9>`) is added at its first use.
class SymbolTable {
 public:
  SymbolId add(Symbol symbol);
  const Symbol& operator[](SymbolId id) const { return symbols_[id]; }
  Symbol& operator[](SymbolId id) { return symbols_[id]; }
  std::size_t size() const { return symbols_.size(); }

 private:
  std::vector<Symbol> symbols_;
};

struct Operand {
  enum class Kind : std::uint8_t {
    symbol,    ///< `symbol`; a variable's name may have an offset in `value`.
    special,   ///< A predefined register: `name` is "%tid.x", "%envreg3", "WARP_SZ"...
    integer,   ///< `value`
    float32,   ///< `value` holds the bits.
    float64,   ///< `value` holds the bits. Decimal literals are of this kind.
    label,     ///< `value` is the index in the function's body of the instruction that follows the label.
    function,  ///< `name`
    address,   ///< `[parts[0] + value]`. A texture's has more parts: `[image, sampler, {x, y}]`.
    vector,    ///< `{parts...}`
    list,      ///< A call's `(parts...)`.
    pair,      ///< Two results, `parts[0]|parts[1]`.
    field,  ///< Of a video instruction: `parts[0]`, with a selector such as "b2" in `name`, or a minus sign.
    sink,   ///< `_`
  };
  Kind kind = Kind::sink;
  bool negated = false;  ///< `!%p`
  SymbolId symbol = 0;
  std::uint64_t value = 0;
  std::string name;
  std::vector<Operand> parts;
};

/// From `.loc`: the place in the source. Line 0 is unknown.
struct SourceLine {
  std::uint32_t file = 0;
  std::uint32_t line = 0;
  std::uint32_t caller = 0;  ///< From `inlined_at`: a place in Module::callers, or 0.
};

/// A jump table, `.branchtargets`, is kept as an instruction of that name whose operands are its labels.
struct Instruction {
  std::string opcode;                  ///< "ld" in ld.global.v4.f32
  std::vector<std::string> modifiers;  ///< "global", "v4", "f32"
  std::optional<Operand> guard;
  std::vector<Operand> operands;
  Location location;
  SourceLine source;
  bool no_unroll = false;  ///< The first instruction after `.pragma "nounroll"`.
};

/// A kernel (`.entry`) or a device function (`.func`).
struct FunctionInfo {
  std::string name;
  Location location;
  bool is_kernel = false;
  bool is_defined = false;  ///< False for one that is only declared, such as vprintf.
  std::vector<SymbolId> parameters;
  std::vector<SymbolId> results;
  std::vector<Instruction> body;
  std::optional<std::array<std::uint32_t, 3>> required_threads;  ///< `.reqntid`
  std::optional<std::array<std::uint32_t, 3>> max_threads;       ///< `.maxntid`
  std::optional<std::uint32_t> max_registers;                    ///< `.maxnreg`
  std::optional<std::uint32_t> min_groups_per_core;              ///< `.minnctapersm`
  std::optional<std::array<std::uint32_t, 3>> cluster_size;      ///< `.reqnctapercluster`
  std::optional<std::uint32_t> max_cluster_groups;               ///< `.maxclusterrank`
  bool needs_cluster = false;                                    ///< `.explicitcluster`
};

struct Module {
  std::string version;
  std::string target;
  SymbolTable symbols;
  std::vector<FunctionInfo> functions;
  std::map<std::string, std::size_t, std::less<>> function_indices;
  std::map<std::uint32_t, std::string> files;     ///< From `.file`.
  std::vector<SourceLine> callers{SourceLine()};  ///< No chain of them is longer than max_nesting.

  const FunctionInfo* find_function(std::string_view name) const;
  /// The file that defines the function, if its instructions have source lines.
  std::optional<std::uint32_t> source_file(const FunctionInfo& function) const;
};

/// Beyond these limits, which are far above what compilers write, `parse` refuses a program.
inline constexpr std::size_t max_text_bytes = std::size_t{64} << 20;
inline constexpr unsigned max_nesting = 128;  ///< Of brackets of any kind, and of an array's dimensions.
inline constexpr std::uint64_t max_variable_bytes = std::uint64_t{1} << 40;
inline constexpr std::uint64_t max_initialized_bytes = std::uint64_t{256}
                                                       << 20;  ///< Of all variables together.

/// Parses a whole PTX program, which may end in NUL bytes. Throws Error. Safe to call from several threads.
Module parse(std::string_view text);

}  // namespace warpsim::ptx
