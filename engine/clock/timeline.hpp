// The only converter between ticks and frames. It works from an anchor, so rounding never piles
// up. Owned by the JACK callback.
#pragma once

#include "engine/music/time.hpp"

namespace ghostnote {

class Timeline {
 public:
  Timeline(double frames_per_second, Tempo tempo) noexcept
      : rate_(frames_per_second), before_{.tempo = tempo}, after_(before_) {}

  double rate() const noexcept { return rate_; }
  Tempo tempo() const noexcept { return after_.tempo; }
  Frames seconds(double count) const noexcept { return Frames::nearest(count * rate_); }
  // The musical length of some frames, at the newest tempo.
  Ticks length(Frames frames) const noexcept { return length(frames, after_); }

  Ticks ticks_at(Frames frame) const noexcept {
    const Anchor& anchor = frame < after_.frame ? before_ : after_;
    return anchor.ticks + length(frame - anchor.frame, anchor);
  }
  Frames frame_at(Ticks ticks) const noexcept {
    const Anchor& anchor = ticks < after_.ticks ? before_ : after_;
    const auto distance = static_cast<double>((ticks - anchor.ticks).count);
    return anchor.frame + Frames::nearest(distance / ticks_per_frame(anchor));
  }

  void anchor(Frames frame, Ticks ticks, Tempo tempo) noexcept {
    before_ = after_ = {frame, ticks, tempo};
  }
  // A new tempo from `ticks` on, which may still be to come.
  void bend(Ticks ticks, Tempo tempo) noexcept {
    if (tempo == after_.tempo) return;
    const Frames frame = frame_at(ticks);
    if (ticks >= after_.ticks) before_ = after_;
    after_ = {frame, ticks, tempo};
  }

 private:
  struct Anchor {
    Frames frame;
    Ticks ticks;
    Tempo tempo;
  };

  double ticks_per_frame(const Anchor& anchor) const noexcept {
    return anchor.tempo.bpm * static_cast<double>(kQuarter.count) / (60 * rate_);
  }
  Ticks length(Frames frames, const Anchor& anchor) const noexcept {
    return Ticks::nearest(static_cast<double>(frames.count) * ticks_per_frame(anchor));
  }

  double rate_;
  Anchor before_;
  Anchor after_;
};

}  // namespace ghostnote
