// What the models are asked to play along with, and how the real engine is set to it.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "engine/data/corpus.hpp"
#include "engine/data/tally.hpp"
#include "engine/play/knobs.hpp"

namespace ghostnote {

using Drums = std::vector<StepHits>;

struct Trial {
  std::vector<Hit> taps;
  Drums human;
  Conditions conditions;  // With the true style.
};

// Whole performances, with `voices` flattened to taps.
std::vector<Trial> beat_trials(const Corpus& corpus, Split split,
                               VoiceSet voices = VoiceSet().set());
// The first 32 bars of each song in which both the drums and the part play.
std::vector<Trial> part_trials(const Corpus& corpus, Split split, Source source);
// Two bars of each performance at a time, hopping one.
std::vector<Trial> window_trials(const Corpus& corpus, Split split);

// The defaults, but for `mode`, and with no creativity.
Knobs exact_knobs(Mode mode = Mode::kFollow);

// As `ghostnote drumify` and `ghostnote render` would play a file of the trial's taps.
Drums drumified(const Trial& trial, Knobs knobs, Generator& generator);
Drums rendered(const Trial& trial, Knobs knobs, Generator& generator);

// `loop` with nothing left of its `hidden` cells.
Scores shown(std::span<const StepHits> loop, const CellMask& hidden);
Drums played(std::span<const StepScores> scores);
// Kick on 1 and 3, snare on 2 and 4, and eighths on the hat.
Drums rock_beat(std::size_t steps);

Tally tally_trials(std::span<const Trial> trials, const std::function<Drums(const Trial&)>& play);

// The F1 between bars `lag` apart, from `first_bar` on.
Tally repetition(std::span<const StepHits> drums, int first_bar, int lag = 1);

}  // namespace ghostnote
