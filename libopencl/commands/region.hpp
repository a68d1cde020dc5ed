// Boxes of bytes in buffers, images and host memory. Every read, write, copy and fill is made of these.
#pragma once

#include "opencl/objects/memory.hpp"
#include "opencl/schedule/command.hpp"

namespace warpsim::opencl {

/// Where the rows of a box begin.
struct Rows {
  std::byte* first = nullptr;
  std::size_t row_pitch = 0, slice_pitch = 0;

  std::byte* at(std::size_t row, std::size_t slice) const {
    return first + row * row_pitch + slice * slice_pitch;
  }
};

struct Region {
  std::shared_ptr<Memory> memory;  ///< Null for the application's own memory.
  Rows rows;
  Dim3 extent{};  ///< Bytes in a row, rows in a slice, and slices.

  /// The distance from its first byte to just after its last.
  std::size_t span() const;
  Use use(bool reads, bool writes) const {
    return {memory, memory->offset_of(rows.first), span(), reads, writes};
  }
};

// Each of these fails unless the region lies within its object.

Region buffer_range(const std::shared_ptr<Memory>& buffer, std::size_t offset, std::size_t size);
Region host_range(const void* host, std::size_t size);
/// A pitch of 0 means no gaps.
Region buffer_box(const std::shared_ptr<Memory>& buffer, const size_t* origin, const size_t* extent,
                  std::size_t row_pitch, std::size_t slice_pitch);
Region host_box(const void* host, const size_t* origin, const size_t* extent, std::size_t row_pitch,
                std::size_t slice_pitch);
/// `origin` and `extent` count texels.
Region image_box(const std::shared_ptr<Memory>& memory, const size_t* origin, const size_t* extent);

/// An image's size in the coordinates of the API, where the layers follow the last axis that the image has.
Dim3 texel_extent(const image::Layout& layout);
Rows rows_of(const image::Layout& layout, std::byte* data);
bool has_slices(const image::Layout& layout);

/// The extent is that of both.
void copy_rows(const Rows& from, const Rows& to, const Dim3& extent);

/// Checks the host's access and that the regions, which have the same extent, share no byte.
Command copy_command(const Region& from, const Region& to);
/// Checks that the pattern is of a size that the API allows and that tiles the region.
Command fill_command(const Region& region, const void* pattern, std::size_t pattern_size);

}  // namespace warpsim::opencl
