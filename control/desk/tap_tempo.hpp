// A tempo from the last few taps of a foot. Control thread.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "control/system/threads.hpp"

namespace ghostnote {

class TapTempo {
 public:
  // Taps a minute, from the second tap on.
  std::optional<double> tap(std::int64_t now_ns) {
    constexpr std::int64_t kBounceNs = 120'000'000;
    constexpr std::size_t kMostTaps = 5;
    if (!taps_.empty() && now_ns - taps_.back() < kBounceNs) return {};
    if (!taps_.empty() && !belongs(now_ns - taps_.back())) taps_.clear();
    taps_.push_back(now_ns);
    if (taps_.size() > kMostTaps) taps_.pop_front();
    return taps_.size() < 2 ? std::nullopt : std::optional(60e9 / interval_ns());
  }

 private:
  double interval_ns() const {
    return static_cast<double>(taps_.back() - taps_.front()) /
           static_cast<double>(taps_.size() - 1);
  }
  // A pause, or a gap unlike the others, begins a new count.
  bool belongs(std::int64_t gap_ns) const {
    if (taps_.size() < 2) return gap_ns <= 3 * kSecondNs;
    const double ratio = static_cast<double>(gap_ns) / interval_ns();
    return ratio > 0.6 && ratio < 1.6;
  }

  std::deque<std::int64_t> taps_;
};

}  // namespace ghostnote
