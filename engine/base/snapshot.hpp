// How current state crosses threads: the writer fills one of three copies while the reader keeps
// another, and they swap through the third. Neither waits.
#pragma once

#include <array>
#include <atomic>
#include <type_traits>

namespace ghostnote {

template <typename State>
class Snapshot {
  static_assert(std::is_trivially_copyable_v<State>);

 public:
  // The writer's copy holds old state: fill in all of it, then publish.
  State& draft() noexcept { return copies_[writing_]; }
  void publish() noexcept {
    writing_ = spare_.exchange(writing_ | kFresh, std::memory_order_acq_rel) & ~kFresh;
  }

  // Makes `current` the latest that was published, and says whether that is new.
  bool refresh() noexcept {
    if ((spare_.load(std::memory_order_relaxed) & kFresh) == 0) return false;
    reading_ = spare_.exchange(reading_, std::memory_order_acq_rel) & ~kFresh;
    return true;
  }
  const State& current() const noexcept { return copies_[reading_]; }

 private:
  static constexpr int kFresh = 4;
  std::array<State, 3> copies_{};
  int writing_ = 0;
  int reading_ = 1;
  std::atomic<int> spare_{2};
};

}  // namespace ghostnote
