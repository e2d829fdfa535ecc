// What a drummer with two hands can play on one step. Any thread.
#pragma once

#include "engine/base/realtime.hpp"
#include "engine/music/pattern.hpp"

namespace ghostnote {

// The voices with a margin above 0, taken in order of margin with `first` ahead of the rest,
// leaving out any that would need a third stick or both an open and a closed hat.
VoiceSet playable(const StepScores& scores, VoiceSet first = {}) GN_REALTIME;

// The playable voices as hits.
StepHits likeliest(const StepScores& scores) GN_REALTIME;

}  // namespace ghostnote
