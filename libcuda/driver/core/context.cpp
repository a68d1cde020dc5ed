#include "cuda/core/context.hpp"

#include "cuda/core/memory.hpp"
#include "cuda/core/stream.hpp"

namespace warpsim::cuda {

void Context::synchronize() {
  // Other threads may change the list meanwhile.
  for (const auto& stream : std::vector(streams)) stream->wait();
  check();
}

void Context::reset() {
  for (const auto& stream : std::vector(streams)) stream->wait();
  std::vector<std::shared_ptr<Object>> owned;
  for (const auto& [key, object] : library().objects) {
    if (object->owner == this) owned.push_back(object);
  }
  for (const auto& object : owned) retire(*object);
  release_blocks_of(*this);
  legacy_stream.reset();
  instances.clear();
  peers.clear();
  heap.reset();
  preferences = {};
  health = std::make_shared<Result>();
  for (const auto& stream : std::exchange(streams, {})) stream->close();
}

Handle current_handle() {
  const Thread& thread = this_thread();
  return thread.depth == 0 ? nullptr : thread.contexts[thread.depth - 1];
}

std::shared_ptr<Context> current_context() {
  require(current_handle() != nullptr, Result::invalid_context);
  auto context = get<Context>(current_handle(), Result::context_is_destroyed);
  require(context->retained > 0 || !context->is_primary(), Result::context_is_destroyed);
  return context;
}

std::shared_ptr<Context> healthy_context() {
  auto context = current_context();
  context->check();
  return context;
}

std::shared_ptr<Context> context_for(Handle handle) {
  return handle == nullptr ? current_context() : get<Context>(handle, Result::invalid_context);
}

}  // namespace warpsim::cuda
