// How long the callback takes. It adds; any one other thread reads.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <numeric>

namespace ghostnote {

class CycleTimes {
 public:
  void add(std::int64_t nanoseconds) noexcept {
    auto& count = counts_[std::min<std::size_t>(nanoseconds / kBinNs, counts_.size() - 1)];
    count.store(count.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
    for (std::atomic<std::int64_t>* longest : {&worst_ns_, &recent_ns_}) {
      if (nanoseconds > longest->load(std::memory_order_relaxed)) *longest = nanoseconds;
    }
  }

  // The time that `share` of all cycles kept within, to a quarter of a microsecond up to 256.
  double within_us(double share) const {
    const double total = std::accumulate(counts_.begin(), counts_.end(), 0.0);
    double seen = 0;
    for (std::size_t bin = 0; bin + 1 < counts_.size() && total > 0; ++bin) {
      seen += counts_[bin];
      if (seen >= share * total) return static_cast<double>(bin + 1) * kBinNs / 1000;
    }
    return worst_us();
  }
  double worst_us() const { return static_cast<double>(worst_ns_) / 1000; }
  // The longest since the last call.
  double take_recent_seconds() { return static_cast<double>(recent_ns_.exchange(0)) / 1e9; }

 private:
  static constexpr std::int64_t kBinNs = 250;
  std::array<std::atomic<std::uint32_t>, 1025> counts_{};
  std::atomic<std::int64_t> worst_ns_{0};
  std::atomic<std::int64_t> recent_ns_{0};
};

}  // namespace ghostnote
