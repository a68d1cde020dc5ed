// A context: what one user of a device owns there.
#pragma once

#include "cuda/core/library.hpp"

namespace warpsim::cuda {

struct Module;
struct Stream;

/// The first fault of a context, which all its later calls return. Its commands share it.
using Health = std::shared_ptr<Result>;

struct Context : Object, std::enable_shared_from_this<Context> {
  enum Limit : std::uint8_t { stack, printf_buffer, heap_size };

  explicit Context(int device) : ordinal(device) {}

  bool is_primary() const { return device_at(ordinal).primary.get() == this; }
  /// Fails if a kernel has faulted.
  void check() const { require(*health == Result::success, *health); }
  /// Waits for all its commands, and then checks.
  void synchronize();
  /// Waits for all its commands, and lets go of all that it owns.
  void reset();

  const int ordinal;
  unsigned flags = 0;
  unsigned retained = 0;  ///< A primary context needs 1. For another, those beyond its maker.
  Health health = std::make_shared<Result>();

  /// All that may have commands left, destroyed ones too.
  std::vector<std::shared_ptr<Stream>> streams;
  std::shared_ptr<Stream> legacy_stream;
  std::shared_ptr<runtime::Stream> graph_stream;  ///< The nodes of graphs bring their own order.

  std::map<Handle, std::shared_ptr<Module>> instances;  ///< Of libraries, by their handles.
  std::set<Handle> peers;
  std::shared_ptr<Block> heap;

  struct Preferences {
    std::array<Size, 7> limits{1 << 10, 8 << 20, 8 << 20, 2, 2048, 64, 0};
    int cache = 0, bank_size = 1;
  } preferences;
};

/// Null if there is none.
Handle current_handle();
/// The calling thread's. It may have faulted.
std::shared_ptr<Context> current_context();
std::shared_ptr<Context> healthy_context();
/// Null stands for the current one.
std::shared_ptr<Context> context_for(Handle handle);

}  // namespace warpsim::cuda
