// Where bar lines and beats fall, and how any meter is laid over the models' two bars of 4/4.
// Plain values for any thread.
#pragma once

#include <cstdint>

#include "engine/base/realtime.hpp"
#include "engine/music/time.hpp"

namespace ghostnote {

// A step as a musician would count it. Everything counts from 0.
struct Place {
  std::int64_t bar = 0;
  int step = 0;  // In the bar.
  Meter meter;
  int beat = 0;  // As felt: 6/8 has two, and 7/8 three (2 + 2 + 3).
  int step_in_beat = 0;
  int beat_steps = 4;
  int slot = 0;  // The step of the models' loop that plays here.

  int steps_left() const noexcept { return meter.steps() - step; }
};

// Bars of one meter, from an anchor. Steps are whole sixteenths of the engine's ticks.
struct BarGrid {
  std::int64_t bar = 0;
  std::int64_t first_step = 0;  // Of `bar`.
  Meter meter;

  std::int64_t start_of(std::int64_t other_bar) const noexcept {
    return first_step + (other_bar - bar) * meter.steps();
  }
  Place place(std::int64_t step) const GN_REALTIME;
  // The first step at or after `step` that begins a beat, or a bar.
  std::int64_t beat_from(std::int64_t step) const GN_REALTIME;
  std::int64_t bar_from(std::int64_t step) const GN_REALTIME;

  void change_meter(std::int64_t from_bar, Meter next) noexcept {
    *this = {from_bar, start_of(from_bar), next};
  }
};

}  // namespace ghostnote
