// The operations on images, where those are CUDA's texture and surface objects. The first two sources are the
// address of an image::Texture. A lane whose handle leads to none counts as out of bounds.
#pragma once

#include "exec/context.hpp"

namespace warpsim::exec::ops {

/// Further sources: x, y, z, the layer and the level of detail.
void read_texture(Context& context, const Op& op, Mask lanes);
/// Further sources: x in bytes, y, z, the layer, and for a write the bytes.
void access_surface(Context& context, const Op& op, Mask lanes);
/// For ImageQuery::level, further sources: the three parts of each of two gradients.
void query_texture(Context& context, const Op& op, Mask lanes);

}  // namespace warpsim::exec::ops
