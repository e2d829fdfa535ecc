// The knobs that act at play time, between a model's scores and the hits that sound. Any thread.
#pragma once

#include "engine/base/realtime.hpp"
#include "engine/music/pattern.hpp"
#include "engine/play/knobs.hpp"

namespace ghostnote {

// One step after limbs, mutes, intensity, levels, feel and swing. `first` wins any contest for a
// hand, and `step` counts from a bar line. Swing can take an offset past 0.5.
StepHits express(const StepScores& scores, VoiceSet first, int step,
                 const Knobs& knobs) GN_REALTIME;

// A whole loop, after `Density` and then the above.
Pattern perform(const Scores& scores, const CellMask& locked, const Knobs& knobs) GN_REALTIME;

}  // namespace ghostnote
