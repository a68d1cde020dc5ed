// The form that the passes work on: basic blocks of the machine's operations, on unlimited virtual registers.
#pragma once

#include <boost/container/small_vector.hpp>
#include <boost/container/static_vector.hpp>
#include <limits>
#include <utility>
#include <vector>

#include "exec/program.hpp"

namespace warpsim::lower {

using exec::i32;
using exec::i64;
using exec::Opcode;
using exec::Qualifiers;
using exec::Recipe;
using exec::Space;
using exec::u32;
using exec::u64;
using exec::Unit;

using Reg = u32;
using BlockId = u32;
inline constexpr u32 kNone = std::numeric_limits<u32>::max();

/// A 32-bit operand or a predicate.
struct Value {
  enum class Kind : std::uint8_t { truth, reg, literal, launch_word };
  Kind kind = Kind::truth;
  bool negated = false;  ///< Of a predicate, or of a float's sign.
  bool absolute = false;
  u32 id = 0;  ///< The register, the literal's bits, or the launch word's index.

  static Value reg(Reg reg) { return {Kind::reg, false, false, reg}; }
  static Value literal(u32 bits) { return {Kind::literal, false, false, bits}; }
  static Value launch_word(u32 index) { return {Kind::launch_word, false, false, index}; }
  static Value truth(bool holds) { return {Kind::truth, !holds}; }

  bool is_reg() const { return kind == Kind::reg; }
  bool is_literal() const { return kind == Kind::literal; }
  bool is(u32 bits) const { return *this == literal(bits); }
  Value operator!() const { return {kind, !negated, absolute, id}; }
  auto operator<=>(const Value&) const = default;
};

inline const Value kZero = Value::literal(0);
inline const Value kTrue = Value::truth(true);

/// A 64-bit operand. A narrower one leaves `high` zero.
struct Pair {
  Value low = kZero, high = kZero;

  static Pair literal(u64 bits) { return {Value::literal(bits), Value::literal(bits >> 32)}; }
  bool is_literal() const { return low.is_literal() && high.is_literal(); }
  u64 bits() const { return exec::join_words(low.id, high.id); }
  bool operator==(const Pair&) const = default;
};

/// Truth tables for logic3 and predicate_logic are written as expressions of these.
inline constexpr u32 kTableA = 0xf0, kTableB = 0xcc, kTableC = 0xaa;

/// The `control` of a float's sum or product that need not be rounded by itself.
inline constexpr u32 kMayContract = 1;
/// Likewise among the flags of one on halves.
inline constexpr u32 kMayContractHalves = 1U << 31;

/// The recipe of an approximate reciprocal that keeps denormals.
inline constexpr Recipe kScaledReciprocal = "AaAAFXF";

using Sources = boost::container::small_vector<Value, exec::kMaxSources>;
using Results = boost::container::small_vector<Reg, exec::kMaxResults>;

struct Origin {
  u32 ptx_line = 0;
  u32 site = 0;
};

struct Inst {
  Opcode opcode = Opcode::move;
  Results results;
  Sources sources;
  Qualifiers qualifiers;
  Origin origin;
  Value guard = kTrue;  ///< Only predication adds guards, and it comes after the SSA form.
  bool merges = false;  ///< Lanes whose guard fails still need the results' old values.
  bool is_uniform = false;
  Recipe recipe;  ///< If not the opcode's own.

  Recipe issued() const { return recipe.empty() ? exec::info(opcode).recipe : recipe; }
  Pair pair(unsigned first) const { return {sources[first], sources[first + 1]}; }

  /// Calls `visit(Reg)` for each register that is read.
  template <typename Visit>
  void each_read(Visit visit) const {
    for (const Value& source : sources) {
      if (source.is_reg()) visit(source.id);
    }
    if (guard.is_reg()) visit(guard.id);
    if (!merges) return;
    for (const Reg result : results) visit(result);
  }
};

/// Whether the results depend on the sources alone, and nothing else happens.
bool is_pure(const Inst& inst);
/// Whether it must stay even if nothing reads its results.
bool has_effect(const Inst& inst);

/// Whether it reads memory that may be as far away as DRAM.
bool is_slow_load(const Inst& inst);
/// Whether its expansion branches round a rare case.
bool has_branch_inside(const Inst& inst);
/// Whether it shifts a word by a literal from 1 to 31. It may be null.
bool is_small_shift(const Inst* shift);
/// Moves an access by so many bytes, if its instruction has room for that.
bool add_offset(Inst& access, i64 bytes);
/// Stands for instructions that only the hardware needs.
Inst filler(Recipe recipe, Origin origin);

struct Phi {
  Reg result = 0;
  std::vector<std::pair<BlockId, Value>> inputs;  ///< By predecessor.
};

struct Block {
  std::vector<Phi> phis;
  std::vector<Inst> code;
  /// None ends the work-item. With two, the first is taken if `condition` holds.
  boost::container::static_vector<BlockId, 2> successors;
  Value condition = kTrue;
  Origin origin;  ///< Of the branch.
  bool no_unroll = false;
  bool may_diverge = true;  ///< A branch may keep some of the warp's lanes from it.

  bool only_exits() const { return successors.empty() && code.empty(); }
};

struct Function {
  std::vector<Block> blocks;  ///< The first is the entry, and has no predecessor.
  std::vector<bool> is_predicate;
  u32 register_limit = 0;    ///< The most that a work-item may have.
  u32 free_registers = 0;    ///< It can have so many without a core holding fewer work-groups.
  u64 group_warps = 0;       ///< If a group's size is known.
  bool may_squeeze = false;  ///< In CUDA, if ptxas is also free to choose how many groups a core holds.
  u32 registers_needed = 0;  ///< Without spills, in the order that needs fewest.
  u32 array_registers = 0;   ///< That hold its private memory.
  u32 traded_registers = 0;  ///< The most that a warp can get from others, by setmaxnreg.
  exec::Program program;     ///< The passes fill it in.

  std::size_t register_count() const { return is_predicate.size(); }
  Reg add_register(bool predicate = false) {
    is_predicate.push_back(predicate);
    return is_predicate.size() - 1;
  }
  BlockId add_block() {
    blocks.emplace_back();
    return blocks.size() - 1;
  }
  /// An operation that copies a word or a predicate.
  Inst copy(Reg to, Value from, Origin origin = {}) const;

  /// Calls `visit(Value&)` for every operand that is read.
  template <typename Visit>
  void each_operand(Visit visit) {
    for (Block& block : blocks) {
      for (Phi& phi : block.phis) {
        for (auto& input : phi.inputs) visit(input.second);
      }
      for (Inst& inst : block.code) {
        for (Value& source : inst.sources) visit(source);
        visit(inst.guard);
      }
      visit(block.condition);
    }
  }
};

/// Whether the operation only copies its first source.
bool is_copy(const Inst& inst);

/// For each register, whether the GPU would hold it in every lane: it is neither a predicate nor uniform.
std::vector<bool> lane_registers(const Function& function);

}  // namespace warpsim::lower
