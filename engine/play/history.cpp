#include "engine/play/history.hpp"

#include <algorithm>

namespace ghostnote {
namespace {

int cells_unlike(const Scores& a, const Scores& b) {
  int count = 0;
  for (int slot = 0; slot < kLoopSteps; ++slot) {
    for (int voice = 0; voice < kVoices; ++voice) {
      count += (a[slot][voice].margin > 0) != (b[slot][voice].margin > 0) ? 1 : 0;
    }
  }
  return count;
}

}  // namespace

void History::keep(const Scores& loop) GN_REALTIME { keep_if_unlike(loop, 1); }

void History::bar_played(const Scores& loop) GN_REALTIME {
  if (resting_bars_ > 0) {
    --resting_bars_;
  } else {
    keep_if_unlike(loop, 3);
  }
}

void History::keep_if_unlike(const Scores& loop, int cells) GN_REALTIME {
  if (cells_unlike(loop, {}) == 0) return;  // Nobody wants to go back to silence.
  if (count_ > 0 && cells_unlike(loop, grooves_[newest_]) < cells) return;
  newest_ = (newest_ + 1) % kDepth;
  grooves_[newest_] = loop;
  count_ = std::min(count_ + 1, kDepth);
}

const Scores* History::undo(const Scores& current) GN_REALTIME {
  resting_bars_ = 4;  // Or each bar between two presses would put back what the first took off.
  while (count_ > 0) {
    const Scores& groove = grooves_[newest_];
    newest_ = (newest_ + kDepth - 1) % kDepth;
    --count_;
    if (cells_unlike(current, groove) > 0) return &groove;
  }
  return nullptr;
}

}  // namespace ghostnote
