// Hears a sudden change in how hard the performer plays. Any thread.
#pragma once

#include <array>
#include <span>

#include "engine/music/generator.hpp"

namespace ghostnote {

// How hard each step of the second bar of `taps` is played, over the first bar. It stays near 1
// unless a change stands out from the performer's own accents and ghost notes. The taps are in
// order of time.
std::array<float, kBarSteps> hear_levels(std::span<const Hit, kLoopSteps> taps,
                                         Source source = Source::kTaps);

// Of the steps that have a tap; half if none has.
float mean_velocity(std::span<const Hit> taps);

}  // namespace ghostnote
