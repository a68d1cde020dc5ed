// Carries timed messages between the parts of the model, which run one after another within a window.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "support/prefetch.hpp"
#include "timing/time.hpp"

namespace warpsim::timing {

/// Messages have a `time`. They are posted in any order and read in order of time, and equal times in order
/// of posting.
template <typename Message>
class Mailbox {
 public:
  void post(const Message& message) {
    posted_.push_back(message);
    __builtin_prefetch(posted_.data() + posted_.size() + 2, 1);
    earliest_ = std::min(earliest_, message.time);
  }

  /// The time of the earliest unread message.
  Cycle next() const { return has_due() ? front().time : earliest_; }

  /// Makes the messages from before `end` due. None may be posted for that time afterwards.
  void open_until(Cycle end) {
    if (earliest_ >= end) return;
    if (read_ * 2 >= due_.size()) {
      due_.erase(due_.begin(), due_.begin() + read_);
      read_ = 0;
    }
    prefetch(posted_.data(), posted_.size());
    prefetch(due_.data() + due_.size(), std::min(posted_.size(), due_.capacity() - due_.size()));
    // A counting sort. No window is long.
    const Cycle first = earliest_;
    const bool few = posted_.size() <= kFew;
    const std::size_t old = due_.size();
    if (!few) make_places(first, end);
    std::size_t kept = 0;
    earliest_ = kNever;
    for (const Message& message : posted_) {
      if (message.time >= end) {
        earliest_ = std::min(earliest_, message.time);
        posted_[kept++] = message;
      } else if (few) {
        insert_in_order(message, old);
      } else {
        due_[places_[message.time - first]++] = message;
      }
    }
    posted_.resize(kept);
  }

  bool has_due() const { return read_ < due_.size(); }
  const Message& front() const { return due_[read_]; }
  void pop() { ++read_; }
  /// The due messages. Their times may be changed, if they stay in order.
  std::span<Message> due() { return std::span(due_).subspan(read_); }

 private:
  static constexpr std::size_t kFew = 16;

  void insert_in_order(const Message& message, std::size_t first) {
    std::size_t place = due_.size();
    due_.push_back(message);
    for (; place > first && due_[place - 1].time > message.time; --place) due_[place] = due_[place - 1];
    due_[place] = message;
  }

  /// Finds where in `due_` the messages of each cycle begin.
  void make_places(Cycle first, Cycle end) {
    places_.assign(end - first + 1, 0);
    for (const Message& message : posted_) ++places_[std::min(message.time, end) - first];
    places_.pop_back();
    std::uint32_t place = due_.size();
    for (std::uint32_t& count : places_) {
      const std::uint32_t size = std::exchange(count, place);
      place += size;
    }
    due_.resize(place);
  }

  std::vector<Message> posted_, due_;
  std::vector<std::uint32_t> places_;
  std::size_t read_ = 0;
  Cycle earliest_ = kNever;
};

}  // namespace warpsim::timing
