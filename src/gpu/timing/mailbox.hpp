// Carries timed messages to a part of the model, where they are few or come nearly in order. PacketSorter is
// for the rest.
#pragma once

#include "support/preload.hpp"
#include "timing/fifo.hpp"
#include "warpsim/time.hpp"

namespace warpsim::timing {

/// Messages have a `time`. They are posted in any order and read in order of time, and equal times in order
/// of posting.
template <typename Message>
class Mailbox {
 public:
  void post(const Message& message) {
    Message* hole = messages_.extend(1);
    preload_for_appending(hole);
    if (message.time < latest_) [[unlikely]] {
      for (; hole != messages_.begin() + due_ && hole[-1].time > message.time; --hole) *hole = hole[-1];
    }
    *hole = message;
    latest_ = std::max(latest_, message.time);
  }

  /// The time of the earliest unread message.
  Cycle next() const { return messages_.empty() ? kNever : front().time; }

  /// Makes the messages from before `end` due. None may be posted for that time afterwards. Calls
  /// `opened(message)` for each, which may change their times if they stay in order.
  template <typename Opened>
  void open_until(Cycle end, Opened opened) {
    messages_.rewind();
    Message* message = messages_.begin() + due_;
    for (; message != messages_.end() && message->time < end; ++message) opened(*message);
    due_ = message - messages_.begin();
  }
  void open_until(Cycle end) {
    open_until(end, [](const Message&) {});
  }

  bool has_due() const { return due_ != 0; }
  std::span<const Message> due() const { return {messages_.begin(), due_}; }
  std::span<const Message> unread() const { return messages_; }
  const Message& front() const { return messages_.front(); }
  void pop() {
    messages_.pop();
    --due_;
  }

 private:
  Fifo<Message> messages_;
  std::size_t due_ = 0;
  Cycle latest_ = 0;  ///< That was ever posted.
};

}  // namespace warpsim::timing
