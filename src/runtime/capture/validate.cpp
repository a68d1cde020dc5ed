// What must hold of a manifest before anything is allocated or read for it.
#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <stdexcept>

#include "capture/manifest.hpp"

namespace warpsim::capture {
namespace {

constexpr Address kAddressLimit = Address{1} << 56;
constexpr std::uint64_t kMaxValueBytes = 1 << 20;

void insist(bool holds, const std::string& subject, const char* complaint) {
  if (!holds) throw std::runtime_error(fmt::format("{:.100} {}", subject, complaint));
}

void check_range(const Manifest& manifest) {
  insist(manifest.dimensions >= 1 && manifest.dimensions <= 3, "the launch", "must have 1 to 3 dimensions");
  std::uint64_t items = 1;
  for (unsigned axis = 0; axis < 3; ++axis) {
    const std::uint64_t size = manifest.global_size[axis], offset = manifest.global_offset[axis];
    insist(size > 0 && !__builtin_mul_overflow(items, size, &items) && offset <= UINT64_MAX - size,
           "the global size", "is empty or too large");
    insist(axis < manifest.dimensions || (size == 1 && offset == 0), "the global size",
           "has more dimensions than the launch");
    const std::uint64_t local = manifest.local_size ? (*manifest.local_size)[axis] : 1;
    insist(local > 0 && size % local == 0, "the local size", "must divide the global size");
  }
}

void check_cuda(const Manifest& manifest, const CudaLaunch& cuda) {
  constexpr std::uint64_t kMostBytes = 1 << 24, kLargestCluster = 16;
  insist(manifest.local_size.has_value(), "the local size", "must be given for CUDA");
  insist(std::max(cuda.dynamic_local_bytes, cuda.stack_limit) <= kMostBytes,
         "the dynamic local memory or the stack", "is too large");
  const Dim3 cluster = cuda.cluster_size.value_or(Dim3{1, 1, 1});
  for (unsigned axis = 0; axis < 3; ++axis) {
    insist(
        cluster[axis] > 0 && manifest.global_size[axis] / (*manifest.local_size)[axis] % cluster[axis] == 0,
        "the cluster size", "must divide the number of groups");
  }
  insist(volume(cluster) <= kLargestCluster, "the cluster size", "is too large");
  insist(cuda.heap.size == 0 || manifest.block_of({.size = cuda.heap.size, .address = cuda.heap.address}),
         "the heap", "lies in none of the blocks");
}

bool image_fits(const Item& item) {
  const image::Layout& layout = item.layout;
  const auto formats = image::supported_formats();
  if (std::ranges::find(formats, layout.format) == formats.end()) return false;
  const std::uint64_t texel = image::texel_size(layout.format);
  const std::pair<std::uint64_t, std::uint64_t> steps[] = {{layout.width, texel},
                                                           {layout.height, layout.row_pitch},
                                                           {layout.depth, layout.slice_pitch},
                                                           {layout.layers, layout.slice_pitch}};
  std::uint64_t end = texel;
  for (const auto& [count, pitch] : steps) {
    if (count == 0 || count > INT32_MAX || pitch > kAddressLimit / count) return false;
    end += (count - 1) * pitch;
  }
  return end <= item.size;
}

void check_item(const Manifest& manifest, const Item& item) {
  const bool is_file_name = !item.name.empty() && item.name.size() <= 250 &&
                            item.name.find_first_of(std::string_view("/\0", 2)) == std::string::npos;
  insist(is_file_name, fmt::format("'{}'", item.name), "can't be the name of an argument");
  if (item.kind == Item::Kind::value)
    insist(item.size <= kMaxValueBytes, item.name, "is too large for a value");
  if (item.is_memory()) insist(manifest.block_of(item).has_value(), item.name, "lies in none of the blocks");
  if (item.kind == Item::Kind::image)
    insist(image_fits(item), item.name, "has an unknown format, or a layout that doesn't fit its size");
}

}  // namespace

void validate(const Manifest& manifest) {
  check_range(manifest);
  Address end = 0;
  for (const Block& block : manifest.blocks) {
    insist(block.address > 0 && block.address >= end && block.address < kAddressLimit &&
               block.size < kAddressLimit,
           "the blocks", "must be in order of address, and apart");
    end = block.address + block.size;
  }
  insist(manifest.variables < kAddressLimit, "the variables", "lie beyond the GPU's addresses");
  if (manifest.cuda) check_cuda(manifest, *manifest.cuda);

  std::set<std::string> names;
  for (const auto* list : {&manifest.arguments, &manifest.shared}) {
    for (const Item& item : *list) {
      check_item(manifest, item);
      insist(names.insert(item.name).second, item.name, "is named twice");
    }
  }
  for (const Item& item : manifest.shared)
    insist(item.kind == Item::Kind::buffer, item.name, "must be a buffer");
}

}  // namespace warpsim::capture
