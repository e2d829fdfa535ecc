// A list in memory that it already owns. When full, it drops what is added and counts that.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

namespace ghostnote {

template <typename T, std::size_t kCapacity>
class FixedList {
 public:
  void add(const T& item) noexcept { insert(end(), item); }
  void insert(T* before, const T& item) noexcept {
    if (size_ == kCapacity) {
      ++dropped_;
      return;
    }
    std::move_backward(before, end(), end() + 1);
    *before = item;
    ++size_;
  }
  void remove(T* item) noexcept {
    std::move(item + 1, end(), item);
    --size_;
  }
  template <typename Predicate>
  void remove_if(Predicate unwanted) noexcept {
    size_ = std::remove_if(begin(), end(), unwanted) - begin();
  }
  void clear() noexcept { size_ = 0; }

  bool empty() const noexcept { return size_ == 0; }
  bool full() const noexcept { return size_ == kCapacity; }
  std::size_t size() const noexcept { return size_; }
  std::size_t dropped() const noexcept { return dropped_; }
  T* begin() noexcept { return items_.data(); }
  T* end() noexcept { return begin() + size_; }
  const T* begin() const noexcept { return items_.data(); }
  const T* end() const noexcept { return begin() + size_; }

 private:
  std::size_t size_ = 0;
  std::size_t dropped_ = 0;
  std::array<T, kCapacity> items_{};
};

}  // namespace ghostnote
