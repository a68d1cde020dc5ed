// Streams and events: the default stream's rules, and capture into graphs.
#pragma once

#include "cuda/core/work.hpp"

namespace warpsim::cuda {

inline constexpr int kMostUrgent = -5;

struct Capture {
  enum Status : std::uint8_t { none, active, invalidated };

  /// Nothing more can be captured.
  [[noreturn]] void spoil(Result code);
  /// Its streams go back to running what they are given.
  void end(bool is_good = false);

  std::shared_ptr<Graph> graph;
  const Stream* origin = nullptr;
  Uint64 thread = 0;  ///< The one that must end it, or 0.
  bool has_given_graph = false;
  Uint64 id = ++library().serial;
  Status status = active;
  std::vector<std::weak_ptr<Stream>> streams;
};

struct Stream : Object, std::enable_shared_from_this<Stream> {
  enum Flag : std::uint8_t { non_blocking = 1 };

  explicit Stream(Context& home);

  bool is_legacy() const { return context->legacy_stream.get() == this; }
  bool blocks() const { return (flags & non_blocking) == 0; }
  /// Does it after what the stream has, and `also`, or else captures it. The host's call takes time.
  void enqueue(Work work, const runtime::TaskPtr& also = nullptr);
  /// In a capture, the event then stands for the last nodes.
  void record(const std::shared_ptr<Event>& event);
  /// What its next command waits for.
  std::vector<runtime::Dependency> predecessors() const;
  /// What must end for it to be idle.
  std::vector<runtime::Dependency> awaited() const;
  /// For its own commands. It doesn't fail if they do.
  void wait();
  void synchronize();
  /// Fails, and spoils the capture, if there is one.
  void require_no_capture() const;
  void join(const std::shared_ptr<Capture>& joined);
  /// Adds to its frontier.
  void depend_on(const std::vector<Handle>& nodes);
  void close();

  const std::shared_ptr<Context> context;
  const std::shared_ptr<runtime::Stream> line;
  const Uint64 id = ++library().serial;
  unsigned flags = 0;
  int priority = 0;
  std::map<int, LaunchAttribute::Value> attributes;
  runtime::TaskPtr last;
  Uint64 thread = 0;          ///< If it is a thread's default stream.
  bool is_destroyed = false;  ///< It stays in its context's list until its commands have ended.

  std::shared_ptr<Capture> capture;
  std::vector<Handle> frontier;     ///< What the next captured node depends on.
  std::vector<Uint64> plain_edges;  ///< For the application to read.
};

struct Event : Object {
  enum Flag : std::uint8_t { blocking = 1, untimed = 2, interprocess = 4 };

  bool is_timed() const { return (flags & untimed) == 0; }

  unsigned flags = 0;
  runtime::TaskPtr task;  ///< Null until it is recorded.
  Health health;
  /// If it was last recorded in a capture: that, and the nodes that it stands for.
  std::shared_ptr<Capture> capture;
  std::vector<Handle> frontier;
};

std::shared_ptr<Stream> make_stream(Context& context);
/// It may be a default stream. Fails if its context has faulted.
std::shared_ptr<Stream> stream_for(Handle handle);
/// Returns when the task has ended, and notes if it failed.
void wait_for(const runtime::TaskPtr& task, Result& health);
/// Whether the host can know that it has ended.
bool is_over(const runtime::TaskPtr& task, Result& health);

}  // namespace warpsim::cuda
