#include "exec/ops/print.hpp"

#include <fmt/format.h>

#include "exec/ops/memory.hpp"
#include "format/printf.hpp"

namespace warpsim::exec::ops {
namespace {

bool read_for_lane(Context& context, unsigned lane, Address address, void* into, std::size_t size) {
  Row byte{};
  context.access.size = 1;
  context.access.writes = false;
  for (std::size_t i = 0; i < size; ++i) {
    context.access.low[lane] = address + i;
    context.access.high[lane] = (address + i) >> 32;
    const Mask missed = locate(context, Space::generic, kLaneBit[lane], [&](const Span& span) {
      byte[lane] = read_as<std::uint8_t>(span.base + span.offset(lane));
      if (const WriteLog* log = log_for(context)) log->forward(span, false, {&byte});
    });
    if (missed != 0) return false;
    static_cast<unsigned char*>(into)[i] = byte[lane];
  }
  return true;
}

std::string place_of(const Context& context, unsigned lane) {
  const Warp& warp = context.warp();
  const auto item = [&](unsigned d) { return context.grid().local_id(warp.index, d)[lane]; };
  return fmt::format("block: [{},{},{}], thread: [{},{},{}]", warp.group->id(0), warp.group->id(1),
                     warp.group->id(2), item(0), item(1), item(2));
}

}  // namespace

void print(Context& context, const Op& op, Mask lanes) {
  each_lane(lanes, [&](unsigned lane) {
    const auto pointer = [&](unsigned first) {
      return join_words(context.row(op.sources[first])[lane], context.row(op.sources[first + 1])[lane]);
    };
    const format::MemoryReader read = [&](Address at, void* into, std::size_t size) {
      return read_for_lane(context, lane, at, into, size);
    };
    if (op.qualifiers.control == kFailedAssertion) {
      const auto text = [&](unsigned first) {
        return format::read_string(pointer(first), read).value_or("?");
      };
      context.findings().failed_assertions[context.work_item(lane)] =
          text(2) + ":" + std::to_string(context.row(op.sources[6])[lane]) + ": " + text(4) + ": " +
          place_of(context, lane) + " Assertion `" + text(0) + "` failed.";
      return;
    }
    const bool is_cuda = context.grid().program().is_cuda;
    unsigned count = 0;
    const auto text = is_cuda ? format::cuda_printf(pointer(0), pointer(2), read, count)
                              : format::kernel_printf(pointer(0), pointer(2), read);
    if (text) context.findings().printed[context.warp().group->number()] += *text;
    context.row(op.results[0])[lane] = text ? count : ~0U;
  });
}

}  // namespace warpsim::exec::ops
