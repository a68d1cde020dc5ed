// Moves runs of bytes to and from global memory, under the same rules as a warp's accesses.
#pragma once

#include "exec/async/form.hpp"
#include "exec/context.hpp"

namespace warpsim::exec {

/// How bytes that are written combine with those that are there.
class Combiner {
 public:
  Combiner() = default;
  Combiner(BulkForm::Update update, TensorMap::Type type);

  /// The log may be null.
  void write(std::byte* to, const std::byte* from, u32 bytes, WriteLog* log, bool concurrent) const;

 private:
  std::optional<AtomicKind> kind_;
  u32 element_bytes_ = 4;
};

// These report what is out of bounds, leave it alone, and return false.
bool read_global(Context& context, const Op& op, unsigned lane, Address address, u32 bytes, std::byte* to);
/// It writes up to `slack` more bytes, if the buffer has them.
bool write_global(Context& context, const Op& op, unsigned lane, Address address, u32 bytes, u32 slack,
                  const std::byte* from, const Combiner& combiner);

}  // namespace warpsim::exec
