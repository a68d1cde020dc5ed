// Launches: their arguments, their limits, and what their faults mean.
#include <fmt/core.h>

#include <cstring>

#include "cuda/core/work.hpp"

namespace warpsim::cuda {
namespace {

constexpr Dim3 kLargestGrid{0x7fffffff, 0xffff, 0xffff}, kLargestBlock{1024, 1024, 64};

Dim3 to_dim3(Triple size) { return {size.x, size.y, size.z}; }

/// The block of parameters that a launch's `extra` list points to.
std::span<const std::byte> packed_parameters(void* const* extra) {
  const std::byte* bytes = nullptr;
  Size size = 0;
  for (; *extra != nullptr; extra += 2) {
    const auto key = reinterpret_cast<std::uintptr_t>(*extra);
    require(key == KernelWork::kPointerKey || key == KernelWork::kSizeKey);
    if (key == KernelWork::kPointerKey) bytes = static_cast<const std::byte*>(extra[1]);
    if (key == KernelWork::kSizeKey) size = given(static_cast<const Size*>(extra[1]));
  }
  return {bytes, bytes != nullptr ? size : 0};
}

/// A card maps memory in pages of 2 MiB, so a smaller overrun gets only our warning.
bool is_unmapped(Address address) {
  constexpr Size kPage = 2 << 20;
  const auto [before, after] = library().below->address_space.around(address);
  return !(before && address - before->address() < before->size() + kPage) &&
         !(after && after->address() - address < kPage);
}

Result verdict_on(const device::Completion& completion) {
  if (completion.failed_assertion) return Result::assert;
  if (std::ranges::any_of(completion.bad_addresses, is_unmapped)) return Result::illegal_address;
  return completion.fault ? Result::launch_failed : Result::success;
}

capture::Origin origin_of(const Function& function, const device::Launch& launch) {
  capture::Origin origin{
      .kernel = launch.kernel->name, .ptx = function.module.lock()->code->ptx(), .is_cuda = true};
  for (const device::Argument& argument : launch.arguments) {
    capture::Item& item = origin.arguments.emplace_back();
    item.name = fmt::format("argument-{}", origin.arguments.size() - 1);
    if (const auto* buffer = std::get_if<device::BufferArgument>(&argument)) {
      item.size = buffer->allocation->size() - buffer->offset;
      item.written = true;
    }
  }
  return origin;
}

/// A pointer that is known for one is bound in advance, which is faster, and gives it a name in warnings.
void add_argument(const device::ValueArgument& value, runtime::Command& command) {
  device::Launch& launch = command.launch()->launch;
  launch.arguments.emplace_back(value);
  Pointer address = 0;
  if (value.size() != sizeof address) return;
  std::memcpy(&address, value.data(), sizeof address);
  const auto block = block_at(address);
  if (!block) return;
  launch.arguments.back() = device::BufferArgument{block->buffer->allocation, address - block->address()};
  command.uses.push_back({block->buffer, 0, block->size()});
}

}  // namespace

KernelWork::KernelWork(const KernelNode& call, Context& context)
    : function(function_for(call.function, context)), shape(call.shape) {
  require(call.arguments == nullptr || call.extra == nullptr);
  const auto packed = call.extra != nullptr ? packed_parameters(call.extra) : std::span<const std::byte>();
  Size offset = 0;
  for (const device::Parameter& parameter : function->kernel()->parameters) {
    offset = round_up(offset, parameter.alignment);
    require(call.arguments != nullptr || fits(offset, parameter.size, packed.size()));
    const auto* bytes = call.arguments != nullptr
                            ? static_cast<const std::byte*>(call.arguments[arguments.size()])
                            : packed.data() + offset;
    require(bytes != nullptr);
    arguments.emplace_back(bytes, bytes + parameter.size);
    offset += parameter.size;
  }
}

void KernelWork::set_attribute(int id, const LaunchAttribute::Value& value) {
  constexpr int kLastId = 16;
  require(id >= 0 && id <= kLastId);
  attributes[id] = value;
}

std::optional<Dim3> KernelWork::cluster_size() const {
  const auto own = function->cluster_size();
  const auto asked = attributes.find(LaunchAttribute::cluster);
  if (asked == attributes.end() || to_dim3(asked->second.size) == Dim3{}) return own;
  require(!own || own == to_dim3(asked->second.size), Result::invalid_cluster_size);
  return to_dim3(asked->second.size);
}

void KernelWork::check() const {
  const device::Kernel& kernel = *function->kernel();
  const Dim3 grid = to_dim3(shape.grid), block = to_dim3(shape.block);
  for (unsigned axis = 0; axis < 3; ++axis)
    require(grid[axis] - 1 < kLargestGrid[axis] && block[axis] - 1 < kLargestBlock[axis]);
  multiply_add(volume(grid), volume(block));
  require(volume(block) <= std::min<Size>(gpu().core.max_group_size, kernel.declared_group_size));
  require(block == kernel.required_group_size.value_or(block));
  require(shape.shared_bytes <= function->max_dynamic_shared());
  const Size resident = blocks_per_core(*function, volume(block), shape.shared_bytes);
  require(resident > 0, Result::launch_out_of_resources);

  const auto cluster = cluster_size();
  require(cluster || !kernel.needs_cluster, Result::invalid_cluster_size);
  for (unsigned axis = 0; cluster && axis < 3; ++axis)
    require((*cluster)[axis] > 0 && grid[axis] % (*cluster)[axis] == 0, Result::invalid_cluster_size);
  const Size blocks = cluster ? volume(*cluster) : 1;
  require(blocks <= largest_cluster(*function) && clusters_at_once(*function, shape, blocks) > 0,
          Result::invalid_cluster_size);
  if (const auto together = attributes.find(LaunchAttribute::cooperative);
      together != attributes.end() && together->second.number != 0) {
    require(volume(grid) <= clusters_at_once(*function, shape, blocks) * blocks,
            Result::cooperative_launch_too_large);
  }
}

runtime::Command KernelWork::command(Context& context, int stream_priority) const {
  const auto number = [&](int id, int usual) {
    return attributes.contains(id) ? attributes.at(id).number : usual;
  };
  runtime::Command made{runtime::KernelLaunch()};
  device::Launch& launch = made.launch()->launch;
  launch.kernel = function->kernel();
  const Dim3 grid = to_dim3(shape.grid), block = to_dim3(shape.block);
  for (unsigned axis = 0; axis < 3; ++axis) {
    launch.global_size[axis] = grid[axis] * block[axis];
    if (launch.global_size[axis] > 1) launch.dimensions = axis + 1;
  }
  launch.local_size = block;
  launch.dynamic_local_bytes = shape.shared_bytes;
  launch.cluster_size = cluster_size();
  launch.cooperative = number(LaunchAttribute::cooperative, 0) != 0;
  launch.priority = number(LaunchAttribute::priority, stream_priority);
  launch.stack_limit = context.preferences.limits[Context::stack];
  launch.overhead = rounded(gpu().cuda.launch_overhead);
  for (const device::ValueArgument& value : arguments) add_argument(value, made);

  made.launch()->approve = [health = context.health](const device::Completion& completion) {
    const Result verdict = verdict_on(completion);
    if (*health == Result::success) *health = verdict;
    return verdict == Result::success;
  };
  library().below->observers.launch_enqueued(*made.launch(), launch.kernel->name,
                                             [&] { return origin_of(*function, launch); });
  if (launch.kernel->uses_heap) {
    const Size size = std::max<Size>(context.preferences.limits[Context::heap_size], 1 << 20);
    if (!context.heap) context.heap = allocate(Block::Kind::hidden, size, context);
    launch.heap = {context.heap->address(), context.heap->size()};
  }
  return made;
}

unsigned blocks_per_core(Function& function, Size threads, Size dynamic_shared) {
  const device::Kernel& kernel = *function.kernel();
  if (threads == 0 || threads > kernel.max_group_size || dynamic_shared > function.max_dynamic_shared())
    return 0;
  return device::groups_per_core(kernel, threads, device::local_memory_bytes(kernel, {}, dynamic_shared),
                                 gpu());
}

unsigned clusters_at_once(Function& function, const LaunchShape& shape, Size cluster_blocks) {
  const device::Kernel& kernel = *function.kernel();
  const Size threads = volume(to_dim3(shape.block));
  if (blocks_per_core(function, threads, shape.shared_bytes) == 0) return 0;
  return device::resident_clusters(
      kernel, threads, device::local_memory_bytes(kernel, {}, shape.shared_bytes), cluster_blocks, gpu());
}

Size largest_cluster(Function& function) {
  const Size most = function.attribute(FunctionAttribute::allows_large_clusters) != 0 ? 16 : 8;
  return std::min(most, function.kernel()->max_cluster_groups);
}

}  // namespace warpsim::cuda
