// The two papers' measures of a set of two-bar loops.
#pragma once

#include <span>

#include "engine/eval/trials.hpp"

namespace ghostnote {

// The mean of 1 - |v[i] - v[i + 16]| over cells that are hit in both bars.
double velocity_similarity(std::span<const Drums> loops);
// The mean size of the offsets on eighth notes.
double timing_accuracy(std::span<const Drums> loops);
// The share of the loops that use each number of voices, from 0 to 9.
std::vector<double> voices_per_loop(std::span<const Drums> loops);

// The share of on-beat hits that fall on beats 1 and 3.
double beat_strength(std::span<const Drums> loops);
// The mean cosine between a loop's two bars.
double pattern_repetition(std::span<const Drums> loops);
// The entropy of the voices over all hits, in bits.
double instrument_balance(std::span<const Drums> loops);

}  // namespace ghostnote
