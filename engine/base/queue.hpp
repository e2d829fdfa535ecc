// How events cross threads: a fixed queue with one writer and one reader, neither of whom waits.
#pragma once

#include <readerwriterqueue/readerwriterqueue.h>

#include <atomic>
#include <cstdint>
#include <type_traits>

namespace ghostnote {

template <typename Message>
class Queue {
  static_assert(std::is_trivially_copyable_v<Message>);

 public:
  explicit Queue(std::size_t capacity) : queue_(capacity) {}

  // A full queue drops the message and counts it.
  bool push(const Message& message) noexcept {
    if (queue_.try_enqueue(message)) return true;
    dropped_.fetch_add(1, std::memory_order_relaxed);
    return false;
  }
  // The oldest message, which stays in place until `pop`; or null.
  const Message* front() noexcept { return queue_.peek(); }
  void pop() noexcept { queue_.pop(); }

  // Hands over the messages that are there now, so that a busy writer can't keep the reader here.
  template <typename Reader>
  void drain(Reader read) {
    for (std::size_t left = size(); left > 0; --left) {
      const Message* message = front();
      if (message == nullptr) return;
      read(*message);
      pop();
    }
  }

  std::size_t size() const noexcept { return queue_.size_approx(); }
  std::uint32_t dropped() const noexcept { return dropped_.load(std::memory_order_relaxed); }

 private:
  moodycamel::ReaderWriterQueue<Message> queue_;
  std::atomic<std::uint32_t> dropped_{0};
};

}  // namespace ghostnote
