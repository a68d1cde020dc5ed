#include "exec/async/global_bytes.hpp"

#include "exec/async/shared_bytes.hpp"
#include "exec/ops/locate.hpp"

namespace warpsim::exec {
namespace {

/// Calls `visit(span, bytes before it)` for each 32 elements, as if each lane had one.
template <typename Visit>
void each_span(std::byte* first, u32 bytes, u32 element_bytes, Visit visit) {
  for (u32 done = 0; done < bytes; done += kWarpSize * element_bytes) {
    const u32 count = std::min((bytes - done) / element_bytes, kWarpSize);
    Span span{{},
              first + done,
              kAllLanes >> (kWarpSize - count),
              element_bytes,
              4,
              count == kWarpSize ? Pattern::contiguous : Pattern::scattered};
    assign(span.offsets, span.lanes, [&](unsigned lane) { return lane * element_bytes; });
    visit(span, done);
  }
}

Span moved_to(const Span& original, const std::byte* base) {
  Span span = original;
  span.base = const_cast<std::byte*>(base);
  return span;
}

}  // namespace

Combiner::Combiner(BulkForm::Update update, TensorMap::Type type) {
  using enum AtomicKind;
  using Type = TensorMap::Type;
  if (update == BulkForm::Update::none) return;
  element_bytes_ = TensorMap{.type = type}.element_bytes();
  // Floats have only the first three, and floats of 32 bits or more only the first.
  const std::size_t index = static_cast<std::size_t>(update) - 1;
  const bool is_signed = type == Type::int32 || type == Type::int64;
  const std::array on_integers{
      add,    is_signed ? min_s : min_u, is_signed ? max_s : max_u, increment, decrement, bit_and, bit_or,
      bit_xor};
  kind_ = type < Type::f16 || index > 2                     ? on_integers[index]
          : type == Type::f16                               ? std::array{add_f16, min_f16, max_f16}[index]
          : type == Type::bf16                              ? std::array{add_bf16, min_bf16, max_bf16}[index]
          : type == Type::f32_ftz || type == Type::tf32_ftz ? add_float_flushed
                                                            : add_float;
  element_bytes_ = std::max(element_bytes_, 2U);
}

void Combiner::write(std::byte* to, const std::byte* from, u32 bytes, WriteLog* log, bool concurrent) const {
  if (!kind_ && log == nullptr) return void(std::memcpy(to, from, bytes));
  const u32 element_bytes = kind_ || bytes % 4 == 0 ? element_bytes_ : 1;
  each_span(to, bytes - bytes % element_bytes, element_bytes, [&](const Span& span, u32 done) {
    std::array<Row, 2> rows{};
    load_span(moved_to(span, from + done), false, {rows.data(), &rows[1]});
    const RowsIn data{rows.data(), element_bytes == 8 ? &rows[1] : nullptr};
    if (!kind_) return log->add_store(span, data);
    log != nullptr ? log->add_atomic(span, *kind_, data, {})
                   : update_span(span, *kind_, data, {}, concurrent);
  });
}

bool read_global(Context& context, const Op& op, unsigned lane, Address address, u32 bytes, std::byte* to) {
  const Region* region = context.grid().memory().find(address, bytes);
  if (region == nullptr) {
    report_outside(context, op, lane, address, Space::global);
    return false;
  }
  std::byte* const from = region->host + (address - region->address);
  if (ops::is_followed(context)) ops::announce(context, address, from, bytes, false);
  std::memcpy(to, from, bytes);
  if (context.log == nullptr || !context.log->may_store_to(from, bytes)) return true;
  each_span(from, bytes, bytes % 4 == 0 ? 4 : 1, [&](const Span& span, u32 done) {
    Row row{};
    load_span(span, false, {&row});
    context.log->forward(span, false, {&row});
    store_span(moved_to(span, to + done), {&row});
  });
  return true;
}

bool write_global(Context& context, const Op& op, unsigned lane, Address address, u32 bytes, u32 slack,
                  const std::byte* from, const Combiner& combiner) {
  const Region* region = context.grid().memory().find(address, bytes);
  if (region == nullptr) {
    report_outside(context, op, lane, address, Space::global);
    return false;
  }
  bytes = std::min<u64>(bytes + slack, region->address + region->size - address);
  std::byte* const to = region->host + (address - region->address);
  if (ops::is_followed(context)) ops::announce(context, address, to, bytes, true);
  combiner.write(to, from, bytes, context.log, context.concurrent);
  return true;
}

}  // namespace warpsim::exec
