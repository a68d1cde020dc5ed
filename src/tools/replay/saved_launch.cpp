#include "replay/saved_launch.hpp"
#include "compiler/nvidia.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "device/module.hpp"
#include "replay/boast.hpp"
#include "replay/folders.hpp"

namespace warpsim::replay {
namespace {

using capture::Item;

/// For a program's constants, when they have no captured address: far from any buffer.
constexpr Address kSpareAddress = Address{1} << 44;

capture::Manifest read_manifest(const fs::path& path) {
  const std::string json = read_whole(path, capture::kMaxManifestBytes);
  try {
    return capture::parse_manifest(json);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("{}: {}", capture::kManifestFile, error.what()));
  }
}

compiler::Binary compile_source(const Source& source, const std::string& captured_options,
                                const config::Config& gpu) {
  const std::string options = source.build_options.value_or(captured_options);
  compiler::Result result =
      compiler::build(source.text, compiler::with_identity(gpu.answers_as_nvidia(), options));
  if (result.status != compiler::Result::Status::success)
    throw std::runtime_error("the source doesn't build:\n" + result.log);
  return std::move(result.binary);
}

const compiler::KernelInfo& kernel_named(const compiler::Binary& binary, const std::string& name) {
  const auto found = std::ranges::find(binary.kernels, name, &compiler::KernelInfo::name);
  if (found == binary.kernels.end()) throw std::runtime_error("the source has no kernel named " + name);
  return *found;
}

/// PTX need not say that a parameter is a pointer, so any kind may meet a value of a pointer's size.
bool suits(const Item& item, const device::Parameter& parameter) {
  using enum device::Parameter::Kind;
  const bool is_unmarked = parameter.kind == value && parameter.size == sizeof(Address);
  const bool is_image = parameter.kind == read_image || parameter.kind == write_image;
  switch (item.kind) {
    case Item::Kind::value: return !is_image && parameter.kind != local && item.size == parameter.size;
    case Item::Kind::local: return is_unmarked || parameter.kind == local;
    case Item::Kind::buffer: return is_unmarked || parameter.kind == global || parameter.kind == constant;
    default: return is_unmarked || is_image;
  }
}

}  // namespace

SavedLaunch::SavedLaunch(fs::path folder, const std::optional<Source>& source, const config::Config& gpu)
    : folder_(std::move(folder)) {
  const bool is_dump = !fs::exists(folder_ / capture::kManifestFile);
  if (is_dump && !source)
    throw std::runtime_error("it has no manifest. If BOAST wrote it, name the kernel's source with --source");
  if (!is_dump) manifest_ = read_manifest(folder_ / capture::kManifestFile);
  if (source && manifest_.cuda)
    throw std::runtime_error("--source takes OpenCL C, and this is a CUDA launch");
  if (source) {
    const compiler::Binary binary = compile_source(*source, manifest_.build_options, gpu);
    if (is_dump)
      manifest_ =
          describe_dump(folder_, kernel_named(binary, fs::canonical(folder_).parent_path().filename()));
    manifest_.entry = kernel_named(binary, manifest_.kernel).ptx_name;
    manifest_.variables = 0;  // They may have outgrown their place.
    load_kernel(binary.code, binary.source, gpu);
  } else {
    const fs::path captured_source = folder_ / capture::kSourceFile;
    load_kernel(read_whole(folder_ / capture::kPtxFile),
                fs::exists(captured_source) ? read_whole(captured_source) : "", gpu);
  }

  for (const capture::Block& block : manifest_.blocks) {
    const auto variables = block.address == manifest_.variables ? memory_.around(block.address)[0] : nullptr;
    if (variables && !variables->holds(block.address, block.size))
      throw std::runtime_error("the program's variables are not those that were captured");
    blocks_.push_back(variables ? variables : memory_.allocate_at(block.address, block.size));
  }
  for (const Item& item : manifest_.shared) load_memory(item);
  for (std::size_t index = 0; index < manifest_.arguments.size(); ++index)
    launch_.arguments.push_back(load_argument(manifest_.arguments[index], launch_.kernel->parameters[index]));
  launch_.dimensions = manifest_.dimensions;
  launch_.global_offset = manifest_.global_offset;
  launch_.global_size = manifest_.global_size;
  launch_.local_size = manifest_.local_size ? manifest_.local_size : launch_.kernel->required_group_size;
  if (const auto& cuda = manifest_.cuda) {
    launch_.dynamic_local_bytes = cuda->dynamic_local_bytes;
    launch_.stack_limit = cuda->stack_limit;
    launch_.cluster_size = cuda->cluster_size;
    launch_.cooperative = cuda->cooperative;
    launch_.heap = {cuda->heap.address, cuda->heap.size};
    launch_.overhead = Nanoseconds(std::llround(gpu.cuda.launch_overhead));
  }
  check_fit(gpu);
}

void SavedLaunch::load_kernel(const std::string& ptx, const std::string& source, const config::Config& gpu) {
  memory_ = device::AddressSpace(manifest_.variables != 0 ? manifest_.variables : kSpareAddress);
  const device::ModuleOptions options{.source = source, .is_cuda = manifest_.cuda.has_value()};
  launch_.kernel = device::Module(ptx, gpu, memory_, options).kernel(manifest_.entry);
  if (!launch_.kernel) throw std::runtime_error("the program has no kernel named " + manifest_.entry);
  if (launch_.kernel->parameters.size() != manifest_.arguments.size()) {
    throw std::runtime_error(fmt::format("the kernel takes {} arguments, but {} were captured",
                                         launch_.kernel->parameters.size(), manifest_.arguments.size()));
  }
}

device::BufferArgument SavedLaunch::place_of(const Item& item) const {
  const auto& block = blocks_[*manifest_.block_of(item)];
  return {block, item.address - block->address()};
}

std::string_view SavedLaunch::bytes_of(const Item& item) const {
  const device::BufferArgument place = place_of(item);
  return {reinterpret_cast<const char*>(place.allocation->data() + place.offset), item.size};
}

device::BufferArgument SavedLaunch::load_memory(const Item& item) const {
  device::BufferArgument place = place_of(item);
  read_exactly(folder_ / item.input_file(), place.allocation->data() + place.offset, item.size);
  return place;
}

device::Argument SavedLaunch::load_argument(const Item& item, const device::Parameter& parameter) const {
  if (!suits(item, parameter))
    throw std::runtime_error(item.input_file() + " is not of the kind or size that the kernel takes there");
  if (item.kind == Item::Kind::local) return device::LocalArgument{item.size};
  if (item.kind == Item::Kind::buffer) return load_memory(item);
  if (item.kind == Item::Kind::image) return device::ImageArgument{load_memory(item), item.layout};
  device::ValueArgument value(item.size);
  read_exactly(folder_ / item.input_file(), value.data(), value.size());
  return value;
}

/// The launch was valid where it was captured, but the GPU or the source may be another.
void SavedLaunch::check_fit(const config::Config& gpu) const {
  const device::Kernel& kernel = *launch_.kernel;
  const auto bytes = device::local_memory_bytes(kernel, launch_.arguments, launch_.dynamic_local_bytes);
  if (!manifest_.cuda && bytes > gpu.local.max_per_group) {
    throw std::runtime_error(fmt::format("it needs {} bytes of local memory, and local.max_per_group is {}",
                                         bytes, gpu.local.max_per_group));
  }
  if (!launch_.local_size) return;
  const Dim3& local = *launch_.local_size;
  for (unsigned axis = 0; axis < local.size(); ++axis) {
    if (launch_.global_size[axis] % local[axis] != 0 || local != kernel.required_group_size.value_or(local))
      throw std::runtime_error("its sizes don't suit the kernel's reqd_work_group_size");
  }
  if (volume(local) > kernel.max_group_size) {
    throw std::runtime_error(
        fmt::format("its work-groups have {} work-items, and on this GPU the limit is {}", volume(local),
                    kernel.max_group_size));
  }
  const std::uint64_t together = launch_.cooperative ? volume(launch_.global_size) / volume(local)
                                                     : volume(launch_.cluster_size.value_or(Dim3{1, 1, 1}));
  if (together > 1 &&
      together > std::uint64_t{device::groups_per_core(kernel, volume(local), bytes, gpu)} * gpu.core.count)
    throw std::runtime_error(
        fmt::format("{} of its work-groups must run at once, and this GPU can't hold them", together));
}

}  // namespace warpsim::replay
