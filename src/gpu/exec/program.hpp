// A lowered kernel: an array of small operations on allocated registers.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "exec/opcode.hpp"
#include "exec/qualifiers.hpp"
#include "support/units.hpp"

namespace warpsim::exec {

/// Where an operand is: a row of one of three banks, or a predicate that may be negated.
class Slot {
 public:
  enum class Bank : std::uint8_t { registers, constants, scratch, predicates };

  /// The predicate that always holds. As a result, it is one that nothing reads.
  constexpr Slot() : Slot(Bank::predicates, 0) {}
  constexpr Slot(Bank bank, u32 index, bool negated = false)
      : bits_(index << 7 | static_cast<u32>(negated) << 2 | static_cast<u32>(bank)) {}

  constexpr Bank bank() const { return static_cast<Bank>(bits_ & 3); }
  constexpr u32 index() const { return bits_ >> 7; }
  constexpr bool negated() const { return (bits_ & 4) != 0; }
  constexpr bool operator==(const Slot&) const = default;

 private:
  /// The bank in bits 0 and 1, negation in bit 2, and the index from bit 7, where it is a row's offset in
  /// bytes.
  u32 bits_;
};

/// In an Op itself. One that has more has Tuples too.
inline constexpr unsigned kMaxResults = 4;
inline constexpr unsigned kMaxSources = 10;

/// The handler that applies an operation's floating-point modifiers around its own handler.
inline constexpr std::uint8_t kModifiedHandler = kOpcodes.size();

struct Op {
  Opcode opcode = Opcode::move;
  std::uint8_t handler = 0;  ///< The opcode's number, or kModifiedHandler.
  std::uint8_t result_count = 0;
  std::uint8_t source_count = 0;
  std::uint8_t negate = 0;    ///< A bit for each source row whose sign is flipped,
  std::uint8_t absolute = 0;  ///< or cleared before that.
  std::uint16_t tuples = 0;   ///< If not 0, its place in Program::tuples, counted from 1.
  Slot guard;
  u32 issued_before =
      0;  ///< Hardware instructions in all earlier operations, so that counting a run is cheap.
  std::array<Slot, kMaxResults> results;
  std::array<Slot, kMaxSources> sources;
  Qualifiers qualifiers;
};

/// All the operands of an operation that has too many for its Op, which has only the first ones.
struct Tuples {
  std::vector<Slot> results, sources;
};

/// The words that a launch fills in. The kernel's parameters follow them.
enum LaunchWord : std::uint8_t {
  kLocalSize = 0,
  kGroupCount = 3,
  kOffsetLow = 6,
  kOffsetHigh = 9,
  kDimensions = 12,
  kCoreCount = 13,
  kFirstParameter = 16,
};

/// More launch words, which follow the parameters of a kernel that reads any of them.
enum ExtraWord : std::uint8_t {
  kHeapAddress = 0,
  kHeapBytes = 2,
  kWorkspace = 4,  ///< The address of a cooperative launch's, or 0.
  kStackLimit = 5,
  kSharedBytes = 6,
  kHasExplicitCluster = 7,
  kClusterSize = 8,
  kClusterCount = 11,
  kClusterGroups = 14,
  kCycleTime = 15,  ///< In 2^-16 nanoseconds.
  kExtraWords = 16,
};

/// Where a cooperative launch has the few words in which CUDA's headers count arrivals at a grid's barrier.
inline constexpr Address kWorkspaceAddress = 0x20'0000;

/// Where the launch words can be read as constant memory, for a parameter that is indexed at run time.
inline constexpr Address kLaunchWordsAddress = 0x1'0000;

/// A row of the constant bank: the same word in every lane.
struct Constant {
  bool is_launch_word = false;
  u32 value = 0;  ///< The word itself, or its index among the launch words.
  auto operator<=>(const Constant&) const = default;
};

/// What few readers need to know of an operation.
struct Annotation {
  Recipe recipe;  ///< The opcode's recipe, as lowering adjusted it for these operands.
  u32 ptx_line = 0;
  u32 site = 0;
};

/// A line of a file, as it was inlined at another site.
struct Site {
  u32 file = 0, line = 0;
  u32 caller = 0;    ///< 0 in the kernel's own body.
  u32 own_line = 0;  ///< The innermost line, of this one and its callers, in the kernel's own file.
};

struct Program {
  std::string name;
  std::vector<Op> ops;  ///< The last one is an exit without a guard.
  std::vector<Annotation> annotations;
  std::vector<Site> sites{Site()};  ///< The first stands for no line.
  std::optional<u32> source_file;   ///< That defines the kernel. Without one, the sites are lines of PTX.
  std::vector<Tuples> tuples;
  std::vector<Constant> constants;
  u32 rows = 0;                       ///< Rows that a warp needs here.
  u32 predicates = 1;                 ///< The first is the one that always holds.
  u32 registers = 0;                  ///< Registers that a work-item would need on the GPU.
  u32 shared_bytes = 0;               ///< Of its own variables.
  std::vector<u32> shared_variables;  ///< The address of each, in rising order.
  u32 stack_bytes = 0;                ///< For each work-item; a multiple of 4.
  u32 stack_growth = 0;               ///< The part of that which is kept for recursion and alloca.
  u32 widest_stack_access = 1;        ///< In words, of those that may go there.
  u32 launch_words = kFirstParameter;
  u32 first_extra_word = 0;  ///< 0 if it reads none.
  bool is_cuda = false;
  bool uses_heap = false;
  bool maps_addresses = false;  ///< To other groups of its cluster.
  bool has_cluster_barrier = false;
  std::vector<u32> parameter_offsets;  ///< In bytes, among the launch words.

  /// In the kernel's own file, or 0.
  u32 source_line(u32 pc) const { return source_file ? sites[annotations[pc].site].own_line : 0; }
  /// All that an operation writes, and all that it reads but for its guard.
  std::span<const Slot> results_of(const Op& op) const {
    return op.tuples != 0 ? tuples[op.tuples - 1].results : std::span(op.results).first(op.result_count);
  }
  std::span<const Slot> sources_of(const Op& op) const {
    return op.tuples != 0 ? tuples[op.tuples - 1].sources : std::span(op.sources).first(op.source_count);
  }
};

/// A listing for people.
std::string disassemble(const Program& program);
std::string disassemble(const Program& program, const Op& op);

}  // namespace warpsim::exec
