// Hears a sudden change in how hard the performer plays. Any thread.
#pragma once

#include <span>

#include "engine/music/pattern.hpp"

namespace ghostnote {

struct LevelChange {
  int step = 0;    // The first at the new level.
  float gain = 1;  // The new level over the old.
};

// The clearest change in `taps`, which are in order of time; a gain of 1 if none stands out from
// the performer's own accents.
LevelChange find_level_change(std::span<const Hit> taps);

// Of the steps that have a tap; half if none has.
float mean_velocity(std::span<const Hit> taps);

}  // namespace ghostnote
