#include "device/arguments.hpp"

#include <cstring>

#include "device/kernel_code.hpp"

namespace warpsim::device {
namespace {

constexpr std::uint64_t kVectorAlignment = 16;

/// Places a __local argument after `used` bytes, and returns its offset.
std::uint64_t place_local(const Kernel& kernel, std::size_t index, LocalArgument argument,
                          std::uint64_t& used) {
  constexpr std::uint64_t kBeyondAnyLimit = std::uint64_t{1} << 40;
  const std::uint64_t offset =
      round_up(used, std::max<std::uint64_t>(kernel.code->local_alignments[index], kVectorAlignment));
  used = offset + std::min(argument.size, kBeyondAnyLimit);
  return offset;
}

/// The `extern __shared__` array follows the kernel's own variables.
std::uint64_t own_local_bytes(const Kernel& kernel, std::uint64_t dynamic_bytes) {
  return dynamic_bytes == 0 ? kernel.local_bytes
                            : round_up(kernel.local_bytes, kVectorAlignment) + dynamic_bytes;
}

}  // namespace

std::uint64_t local_memory_bytes(const Kernel& kernel, const std::vector<Argument>& arguments,
                                 std::uint64_t dynamic_bytes) {
  std::uint64_t used = own_local_bytes(kernel, dynamic_bytes);
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    if (const auto* local = std::get_if<LocalArgument>(&arguments[index]))
      place_local(kernel, index, *local, used);
  }
  return used;
}

std::shared_ptr<Allocation> allocation_at(const Launch& launch, Address address) {
  if (launch.preview) {
    const auto& copies = launch.preview->memory;
    const auto copy =
        std::ranges::find_if(copies, [&](const auto& block) { return block->holds(address, 1); });
    return copy == copies.end() ? nullptr : *copy;
  }
  const auto block = launch.kernel->code->memory.around(address)[0];
  return block && block->holds(address, 1) ? block : nullptr;
}

std::vector<std::shared_ptr<Allocation>> allocations_of(const Launch& launch) {
  std::vector<std::shared_ptr<Allocation>> blocks{launch.kernel->code->variables};
  for (const Argument& argument : launch.arguments) {
    if (const auto* buffer = std::get_if<BufferArgument>(&argument)) blocks.push_back(buffer->allocation);
    if (const auto* picture = std::get_if<ImageArgument>(&argument))
      blocks.push_back(picture->memory.allocation);
    const auto* value = std::get_if<ValueArgument>(&argument);
    for (std::size_t end = sizeof(Address); value != nullptr && end <= value->size();
         end += sizeof(Address)) {
      Address address = 0;
      std::memcpy(&address, value->data() + end - sizeof address, sizeof address);
      blocks.push_back(allocation_at(launch, address));
    }
  }
  std::erase(blocks, nullptr);
  return blocks;
}

exec::Bindings bind_arguments(const Launch& launch, Reach& reach, const config::Config& config) {
  const Kernel& kernel = *launch.kernel;
  const exec::Program& program = kernel.code->program;
  exec::Bindings bindings{.launch_words = std::vector<exec::u32>(program.launch_words)};
  bindings.memory.extend_to(reach);
  if (kernel.code->variables) bindings.variables = reach.bind(kernel.code->variables, bindings.memory, true);
  if (kernel.uses_heap) {
    const auto heap = allocation_at(launch, launch.heap.address);
    if (heap) bindings.heap = reach.bind(heap, bindings.memory, true);
  }
  bindings.stack_limit = std::min<std::uint64_t>(launch.stack_limit, 1 << 24);
  bindings.cycle_ns = 1000 / config.core.clock_mhz;

  std::uint64_t local_bytes = own_local_bytes(kernel, launch.dynamic_local_bytes);
  if (launch.dynamic_local_bytes != 0)
    bindings.shared_arguments.push_back(exec::kSharedStart + local_bytes - launch.dynamic_local_bytes);
  for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
    const Argument& argument = launch.arguments[index];
    const auto put = [&](const void* bytes, std::size_t size) {
      auto* parameter =
          reinterpret_cast<std::byte*>(bindings.launch_words.data()) + program.parameter_offsets[index];
      std::copy_n(static_cast<const std::byte*>(bytes), std::min(size, kernel.parameters[index].size),
                  parameter);
    };
    if (const auto* value = std::get_if<ValueArgument>(&argument)) {
      put(value->data(), value->size());
      continue;
    }
    std::uint64_t handle = 0;
    if (const auto* buffer = std::get_if<BufferArgument>(&argument)) {
      handle = buffer->offset;
      if (buffer->allocation) handle += reach.bind(buffer->allocation, bindings.memory).address;
    } else if (const auto* local = std::get_if<LocalArgument>(&argument)) {
      handle = exec::kSharedStart + place_local(kernel, index, *local, local_bytes);
      bindings.shared_arguments.push_back(handle);
    } else if (const auto* picture = std::get_if<ImageArgument>(&argument)) {
      handle = bindings.images.size();
      const BufferArgument& memory = picture->memory;
      const exec::Region whole = reach.bind(memory.allocation, bindings.memory, true);
      bindings.images.push_back({picture->layout, whole.address + memory.offset, whole.host + memory.offset});
    } else {
      handle = std::get<image::Sampler>(argument).bits();
    }
    put(&handle, sizeof handle);
  }
  bindings.shared_bytes = local_bytes;
  return bindings;
}

}  // namespace warpsim::device
