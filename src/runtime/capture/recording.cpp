#include "capture/recording.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "stats/statistics_file.hpp"

namespace warpsim::capture {
namespace {

namespace fs = std::filesystem;

std::string bytes_of_number(std::uint64_t number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

/// The memory behind an argument, or null.
const device::BufferArgument* memory_of(const device::Argument& argument) {
  if (const auto* picture = std::get_if<device::ImageArgument>(&argument)) return &picture->memory;
  const auto* buffer = std::get_if<device::BufferArgument>(&argument);
  return buffer != nullptr && buffer->allocation ? buffer : nullptr;
}

/// The file of an argument that is not memory.
std::string bytes_of(const device::Argument& argument) {
  if (const auto* value = std::get_if<device::ValueArgument>(&argument))
    return {reinterpret_cast<const char*>(value->data()), value->size()};
  if (const auto* local = std::get_if<device::LocalArgument>(&argument)) return bytes_of_number(local->size);
  if (const auto* sampler = std::get_if<image::Sampler>(&argument)) return bytes_of_number(sampler->bits());
  return bytes_of_number(std::get<device::BufferArgument>(argument).offset);
}

/// "<lx,ly,lz><gx,gy,gz>": the local size, then the number of groups.
std::string problem_size(stats::Sizes global, stats::Sizes local) {
  global.resize(3, 1);
  local.resize(3, 1);
  return fmt::format("<{},{},{}><{},{},{}>", local[0], local[1], local[2], global[0] / local[0],
                     global[1] / local[1], global[2] / local[2]);
}

}  // namespace

std::string_view Recording::Kept::bytes() const {
  return {reinterpret_cast<const char*>(allocation->data()) + (item.address - allocation->address()),
          item.size};
}

void Recording::describe(const device::Launch& launch) {
  manifest_ = {.kernel = origin_.kernel,
               .entry = launch.kernel->entry,
               .build_options = origin_.build_options,
               .launch = origin_.launch,
               .dimensions = launch.dimensions,
               .global_offset = launch.global_offset,
               .global_size = launch.global_size,
               .local_size = launch.local_size,
               .variables = device::variables_address(*launch.kernel),
               .arguments = origin_.arguments};
  if (origin_.is_cuda) {
    manifest_.cuda = {launch.dynamic_local_bytes,
                      launch.stack_limit,
                      launch.cluster_size,
                      launch.cooperative,
                      {launch.heap.address, launch.heap.size}};
  }
  for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
    const device::Argument& argument = launch.arguments[index];
    Item& item = manifest_.arguments[index];
    if (const auto* memory = memory_of(argument)) {
      const auto* picture = std::get_if<device::ImageArgument>(&argument);
      item.kind = picture != nullptr ? Item::Kind::image : Item::Kind::buffer;
      if (picture != nullptr) item.layout = picture->layout;
      item.address = memory->allocation->address() + memory->offset;
      kept_.push_back({item, memory->allocation});
      blocks_[memory->allocation->address()] = memory->allocation->size();
    } else if (const auto* local = std::get_if<device::LocalArgument>(&argument)) {
      item.kind = Item::Kind::local;
      item.size = local->size;
    } else {
      item.size = bytes_of(argument).size();
    }
  }
}

void Recording::save_inputs(device::Launch& launch, const device::AddressSpace& memory) {
  describe(launch);
  make_folder();
  for (const Kept& each : kept_) save(each.item.input_file(), each.bytes());
  for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
    const Item& item = manifest_.arguments[index];
    if (!item.is_memory()) save(item.input_file(), bytes_of(launch.arguments[index]));
  }
  if (origin_.is_cuda) {
    // The watcher doesn't hear of these.
    for (const Address address : {manifest_.variables, launch.heap.address}) {
      if (address != 0) save_other(memory.around(address)[0]);
    }
  } else {
    for (const auto& block : memory.shared_blocks()) save_other(block);
  }
  save(kPtxFile, origin_.ptx);
  if (!origin_.source.empty()) save(kSourceFile, origin_.source);
  save_manifest();
  launch.watcher = [this](const auto& block, device::Range bytes) { return before_access(block, bytes); };
}

void Recording::save_other(const std::shared_ptr<device::Allocation>& block) {
  others_.insert(block->address());
  const Kept other{{.name = fmt::format("shared-{}", manifest_.shared.size()),
                    .kind = Item::Kind::buffer,
                    .size = block->size(),
                    .address = block->address(),
                    .written = true},
                   block};
  save(other.item.input_file(), other.bytes());
  manifest_.shared.push_back(other.item);
  kept_.push_back(other);
  blocks_[block->address()] = block->size();
}

/// The kernel is running, so an error waits for its end.
device::Range Recording::before_access(const std::shared_ptr<device::Allocation>& block,
                                       device::Range bytes) {
  // For a launch that never ends the manifest is kept up to date, but not at a cost that grows as a square.
  constexpr std::uint64_t kFew = 64;
  const device::Range whole{block->address(), block->size()};
  if (error_ || others_.contains(block->address())) return whole;
  for (const Item& item : manifest_.arguments) {
    if (item.is_memory() && Block{item.address, item.size}.holds(bytes.address, bytes.size))
      return {item.address, item.size};
  }
  try {
    save_other(block);
    ++reached_;
    if (reached_ <= kFew || std::has_single_bit(reached_)) save_manifest();
  } catch (const std::runtime_error&) {
    error_ = std::current_exception();
  }
  return whole;
}

void Recording::save_manifest() {
  manifest_.blocks.clear();
  for (const auto& [address, size] : blocks_) manifest_.blocks.push_back({address, size});
  save(kManifestFile, to_json(manifest_));
}

void Recording::save_outputs(const device::Completion& completion) {
  if (error_) std::rethrow_exception(error_);
  if (reached_ > 0) save_manifest();
  if (completion.fault) return;
  for (const Kept& each : kept_) {
    if (each.item.written) save(each.item.output_file(), each.bytes());
  }
  save(kProblemSizeFile, problem_size(completion.stats.global_size, completion.stats.local_size));
}

/// Another process, or an earlier run, may have taken the launch's number.
void Recording::make_folder() {
  constexpr std::size_t kLongestName = 255;
  std::string name = origin_.kernel.substr(0, kLongestName);
  std::ranges::replace(name, '/', '_');
  const fs::path parent = root_ / name;
  fs::create_directories(parent);
  folder_ = parent / std::to_string(origin_.launch);
  for (unsigned attempt = 2; !fs::create_directory(folder_); ++attempt)
    folder_ = parent / fmt::format("{}.{}", origin_.launch, attempt);
}

/// A file appears whole, or not at all.
void Recording::save(const std::string& name, std::string_view bytes) const {
  const fs::path path = folder_ / name, partial = folder_ / ".partial";
  const int file = open_aside(partial, O_WRONLY | O_CREAT | O_TRUNC);
  bool saved = file >= 0 && write_all(file, bytes) == bytes.size();
  if (file >= 0) saved = close(file) == 0 && saved;
  if (saved && std::rename(partial.c_str(), path.c_str()) == 0) return;
  const std::string reason = std::strerror(errno);
  std::remove(partial.c_str());
  stats::report_loss();
  throw std::runtime_error(fmt::format("can't write {}: {}", path.string(), reason));
}

}  // namespace warpsim::capture
