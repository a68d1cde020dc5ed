// The handlers that move blocks of matrices.
#include "exec/async/shared_bytes.hpp"
#include "exec/matrix/handlers.hpp"
#include "exec/matrix/tile_product.hpp"
#include "exec/ops/memory.hpp"

namespace warpsim::exec::ops {
namespace {

constexpr u32 kBlockLineBytes = 16;

/// Calls `visit(line, place)` for each line of so many blocks that is in bounds.
template <typename Visit>
void each_line(Context& context, const Op& op, unsigned blocks, Visit visit) {
  take_addresses(context, op);
  Access& access = context.access;
  access.space = Space::shared;
  access.pattern = Pattern::scattered;
  access.lanes = kAllLanes >> (kWarpSize - 8 * blocks);
  WorkGroup& group = *context.warp().group;
  for (unsigned lane = 0; lane < 8 * blocks; ++lane) {
    std::byte* place = find_shared(group, access.low[lane], kBlockLineBytes);
    place != nullptr ? visit(lane, place) : report_outside(context, op, lane, access.low[lane]);
  }
}

}  // namespace

void load_matrix(Context& context, const Op& op, Mask lanes) {
  std::array<Row, 4> blocks{};
  each_line(context, op, op.result_count, [&](unsigned line, const std::byte* place) {
    std::memcpy(&blocks[line / 8][line % 8 * 4], place, kBlockLineBytes);
  });
  for (unsigned i = 0; i < op.result_count; ++i)
    blend(context.row(op.results[i]), lanes, op.qualifiers.control != 0 ? transposed(blocks[i]) : blocks[i]);
}

void store_matrix(Context& context, const Op& op, Mask) {
  std::array<Row, 4> blocks;
  for (unsigned i = 1; i < op.source_count; ++i) {
    const Row& block = context.row(op.sources[i]);
    blocks[i - 1] = op.qualifiers.control != 0 ? transposed(block) : block;
  }
  each_line(context, op, op.source_count - 1, [&](unsigned line, std::byte* place) {
    std::memcpy(place, &blocks[line / 8][line % 8 * 4], kBlockLineBytes);
  });
}

void transpose_matrix(Context& context, const Op& op, Mask lanes) {
  blend(context.row(op.results[0]), lanes, transposed(context.row(op.sources[0])));
}

}  // namespace warpsim::exec::ops
