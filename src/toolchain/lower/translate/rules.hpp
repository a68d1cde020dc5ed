// The translation rules, by PTX opcode. To add an instruction, add its rule to the list in the file for its
// kind, and its forms to forms.def.
#pragma once

#include "exec/small_float.hpp"
#include "lower/translate/translator.hpp"

namespace warpsim::lower {

struct Rule {
  std::string_view opcode;
  void (*translate)(Translator&, Statement&);
};

using Rules = std::span<const Rule>;

/// These share opcodes such as `add`. The instruction's type chooses between them.
Rules integer_rules();
Rules float_rules();
Rules half_rules();

Rules bit_rules();
Rules compare_rules();
Rules convert_rules();
Rules memory_rules();
Rules control_rules();
Rules call_rules();
Rules barrier_rules();
Rules warp_rules();
Rules texture_rules();
/// Null unless it is a video instruction, or integer arithmetic on halves or with .relu.
const Rule* video_rule(const Statement& statement);
Rules matrix_rules();
/// None unless the statement is asynchronous. They go first, since some share opcodes such as `st`.
Rules async_rules(const Statement& statement);

/// The words that a list of elements of one type fills, in memory's order.
std::vector<Value> gather_words(Translator& t, std::span<const ptx::Operand> elements, Type type);
/// The reverse. The elements start `shift` bits into the first word.
void scatter_words(Translator& t, std::span<const ptx::Operand> elements, Type type,
                   const std::vector<Value>& words, unsigned shift = 0);

exec::AtomicKind take_atomic_kind(Statement& s, Type type, Space space);

exec::SmallFloat format_of(Type type);
/// Takes the modifiers that are HalfFlags.
u32 take_half_flags(Statement& s);
/// The 16-bit float that starts `shift` bits into a word.
Value half_to_f32(Translator& t, Value pair, Type type, unsigned shift = 0);
/// Two 32-bit floats as small ones, side by side.
Value narrow(Translator& t, Value upper, Value lower, Type to,
             exec::Rounding rounding = exec::Rounding::nearest, u32 flags = 0);
/// Translates a cvt, if it is of a form that only small floats and packed integers have.
bool convert_packed(Translator& t, Statement& s);
/// In CUDA, an acquire across the device empties L1 once its result has come.
void acquire_after(Translator& t, const Qualifiers& qualifiers, Value result = kZero);
/// The rank of the group that a shared address is in.
Value rank_in(Translator& t, Value address);

/// Takes .rn, .rm, .rp or .rz, if there is one.
exec::Rounding take_rounding(Statement& statement);

}  // namespace warpsim::lower
