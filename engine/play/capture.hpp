// The performer's last two bars, with velocity and microtiming. Owned by the JACK callback.
//
// A silence is only written down once a later tap shows that it was part of the groove. So when
// the performer stops, the groove stays as they last played it.
#pragma once

#include <cstdint>
#include <optional>

#include "engine/music/bar_grid.hpp"
#include "engine/music/pattern.hpp"
#include "engine/play/knobs.hpp"

namespace ghostnote {

struct Tap {
  std::int64_t step = 0;
  Hit hit;
  int voice = -1;  // Known only of drums.
};

class Capture {
 public:
  // Of several taps on one step, the loudest stays.
  void hear(const Tap& tap, const BarGrid& grid, CaptureMode mode) GN_REALTIME;
  void clear() noexcept { *this = {}; }

  // Whether there is enough to play to by `step`: about a bar, and more than a stray note.
  bool ripe(std::int64_t step) const noexcept {
    return taps_ >= 3 && step >= first_step_ + bar_steps_ - 2;
  }
  // Whether the performer only began in the last three bars.
  bool fresh(std::int64_t step) const noexcept { return step < first_step_ + 3 * bar_steps_; }

  const Groove& taps() const noexcept { return taps_by_slot_; }
  const Pattern& drums() const noexcept { return drums_; }
  // The taps as they stand before `step`, with a short rest since the last one written in.
  Groove groove_before(std::int64_t step, const BarGrid& grid, CaptureMode mode) const GN_REALTIME;

 private:
  void age(int slot, CaptureMode mode) GN_REALTIME;

  Groove taps_by_slot_{};
  Pattern drums_{};
  std::int64_t first_step_ = 0;
  std::int64_t bar_steps_ = 0;  // In the meter of the first tap.
  std::int64_t last_step_ = 0;
  std::int64_t taps_ = 0;
};

}  // namespace ghostnote
