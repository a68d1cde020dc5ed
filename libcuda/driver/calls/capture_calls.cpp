// Entry points that capture streams' work into graphs.
#include "cuda/core/graph.hpp"
#include "cuda/core/stream.hpp"

namespace warpsim::cuda {
namespace {

constexpr int kRelaxed = 2;

void begin_capture(Stream& stream, const std::shared_ptr<Graph>& graph, int mode) {
  require(mode >= 0 && mode <= kRelaxed);
  require(!stream.is_legacy(), Result::stream_capture_unsupported);
  require(!stream.capture, Result::illegal_state);
  stream.join(std::make_shared<Capture>(Capture{
      graph ? graph : make_graph(), &stream, mode == kRelaxed ? 0 : this_thread().serial, graph != nullptr}));
}

/// Whether the origin comes after the last nodes of every other stream.
bool is_joined(const Capture& capture) {
  std::set<Handle> before;
  for (std::vector<Handle> left = capture.origin->frontier; !left.empty();) {
    const auto node = find<Node>(left.back());
    left.pop_back();
    if (node && before.insert(node->handle).second)
      left.insert(left.end(), node->dependencies.begin(), node->dependencies.end());
  }
  return std::ranges::all_of(capture.streams, [&](const auto& member) {
    const auto stream = member.lock();
    return !stream ||
           std::ranges::all_of(stream->frontier, [&](Handle node) { return before.contains(node); });
  });
}

}  // namespace

extern "C" {

Result cuStreamBeginCapture_v2(Handle stream, int mode) {
  return entry([&] { begin_capture(*stream_for(stream), nullptr, mode); });
}

Result cuStreamBeginCaptureToGraph(Handle handle, Handle graph, const Handle* dependencies,
                                   const Uint64* /*edges*/, Size count, int mode) {
  return entry([&] {
    const auto stream = stream_for(handle);
    const auto first = list_of(dependencies, count);
    begin_capture(*stream, get<Graph>(graph, Result::invalid_value), mode);
    stream->frontier.assign(first.begin(), first.end());
  });
}

Result cuStreamEndCapture(Handle handle, Handle* graph) {
  return entry([&] {
    const auto stream = stream_for(handle);
    const auto capture = stream->capture;
    store(graph, nullptr);
    require(capture != nullptr, Result::illegal_state);
    if (capture->origin != stream.get()) capture->spoil(Result::stream_capture_unmatched);
    require(capture->thread == 0 || capture->thread == this_thread().serial,
            Result::stream_capture_wrong_thread);
    const Result verdict = capture->status != Capture::active ? Result::stream_capture_invalidated
                           : is_joined(*capture)              ? Result::success
                                                              : Result::stream_capture_unjoined;
    if (verdict == Result::success) store(graph, capture->graph->handle);
    capture->end(verdict == Result::success);
    require(verdict == Result::success, verdict);
  });
}

Result cuStreamGetCaptureInfo_v3(Handle handle, int* status, Uint64* id, Handle* graph,
                                 const Handle** dependencies, const Uint64** edges, Size* count) {
  return answer(status, [&] {
    const auto stream = stream_for(handle);
    const auto captures = [](const auto& other) { return other->blocks() && other->capture; };
    require(!stream->is_legacy() || std::ranges::none_of(stream->context->streams, captures),
            Result::stream_capture_implicit);
    if (!stream->capture) return Capture::none;
    store(id, stream->capture->id);
    store(graph, stream->capture->graph->handle);
    store(dependencies, stream->frontier.data());
    stream->plain_edges.resize(stream->frontier.size());
    store(edges, stream->plain_edges.data());
    store(count, stream->frontier.size());
    return stream->capture->status;
  });
}

Result cuStreamGetCaptureInfo_v2(Handle stream, int* status, Uint64* id, Handle* graph,
                                 const Handle** dependencies, Size* count) {
  return cuStreamGetCaptureInfo_v3(stream, status, id, graph, dependencies, nullptr, count);
}

Result cuStreamGetCaptureInfo(Handle stream, int* status, Uint64* id) {
  return cuStreamGetCaptureInfo_v2(stream, status, id, nullptr, nullptr, nullptr);
}

Result cuStreamIsCapturing(Handle stream, int* status) {
  return cuStreamGetCaptureInfo(stream, status, nullptr);
}

Result cuStreamUpdateCaptureDependencies(Handle handle, const Handle* dependencies, Size count,
                                         unsigned replaces) {
  return entry([&] {
    const auto stream = stream_for(handle);
    require(stream->capture != nullptr, Result::illegal_state);
    require(replaces <= 1);
    // The list may be the stream's own.
    const auto given = list_of(dependencies, count);
    const std::vector<Handle> nodes(given.begin(), given.end());
    if (replaces != 0) stream->frontier.clear();
    stream->depend_on(nodes);
  });
}

Result cuStreamUpdateCaptureDependencies_v2(Handle stream, const Handle* dependencies,
                                            const Uint64* /*edges*/, Size count, unsigned replaces) {
  return cuStreamUpdateCaptureDependencies(stream, dependencies, count, replaces);
}

/// The mode says which calls a card refuses during a capture. We allow them all.
Result cuThreadExchangeStreamCaptureMode(int* mode) {
  return entry([&] {
    require(given(mode) >= 0 && *mode <= kRelaxed);
    std::swap(*mode, this_thread().capture_mode);
  });
}

}  // extern "C"
}  // namespace warpsim::cuda
