// What the rules for matrices and asynchronous copies have in common.
#pragma once

#include "exec/matrix/form.hpp"
#include "lower/translate/rules.hpp"

namespace warpsim::lower {

using exec::Element;
using exec::MatrixForm;
using Values = std::vector<Value>;

// matrix_rules.cpp

struct Shape {
  u32 m = 0, n = 0, k = 0;
  bool operator==(const Shape&) const = default;
};
Shape take_shape(Statement& s);
/// All that are left, in order.
std::vector<Element> take_elements(Statement& s);
/// Takes the modifiers that say how the product is summed. Fails if the types don't go together.
MatrixForm take_form(Statement& s, Element sum, Element a, Element b);

/// The words of a vector of registers.
Values read_fragment(Translator& t, const ptx::Operand& operand, Element element, std::size_t words);
void write_fragment(Translator& t, const ptx::Operand& operand, Element element, const Values& words);

/// One mma.sync. The sources are A, B and C.
Values multiply(Translator& t, MatrixForm form, const Sources& sources,
                exec::Rounding rounding = exec::Rounding::nearest);
Values load_blocks(Translator& t, Value address, unsigned count, bool transposes);

// wmma_rules.cpp
void translate_wmma(Translator& t, Statement& s);

// async_rules.cpp

/// The whole address in `[base + offset]`. One in shared memory is its low word, even if it is generic.
Pair read_address(Translator& t, const ptx::Operand& operand);
/// Of an mbarrier's operations.
inline constexpr Qualifiers kOnMbarrier{
    .space = Space::shared, .size = 8, .ordering = exec::Ordering::relaxed};

// copy_rules.cpp
void translate_cp(Translator& t, Statement& s);
void translate_tensormap(Translator& t, Statement& s);

}  // namespace warpsim::lower
