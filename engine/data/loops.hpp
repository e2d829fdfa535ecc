// MaskBeat's data pipeline: from a drum track to distinct two-bar loops.
#pragma once

#include <bitset>
#include <span>
#include <vector>

#include "engine/data/corpus.hpp"
#include "engine/midi/song.hpp"

namespace ghostnote {

using LoopBits = std::bitset<kLoopSteps * kVoices>;

LoopBits bits_of(std::span<const StepHits> loop);

// Intersection over union; 1 for two silent loops.
float jaccard(const LoopBits& a, const LoopBits& b);

// Like `drum_steps`, but the grid leans with the track's swing, so that a late sixteenth stays on
// its own step instead of falling onto the next.
std::vector<StepHits> swung_steps(std::span<const Note> notes, const NoteMap& voices);

// For each style, the velocity under which a hit counts as a stray touch: the softest 2% of the
// training beats in that style, or in all styles.
using VelocityFloors = std::array<float, kStyleNames.size()>;
VelocityFloors velocity_floors(const Corpus& corpus);

// The two-bar windows that repeat, without their hits under `floor`: the autocorrelation of the
// steps' activity passes 0.8 at a lag of 16 to 64 steps, and 5% to 40% of the cells are hit.
std::vector<Pattern> extract_loops(std::span<const StepHits> steps, float floor);

// Windows whose second bar has a run of toms that the first lacks.
std::vector<Pattern> extract_fills(std::span<const StepHits> steps);

// Admits a loop unless one before it is a near duplicate, with a Jaccard index over 0.85.
class DistinctLoops {
 public:
  bool admit(const Pattern& loop);

 private:
  std::array<std::vector<LoopBits>, kLoopSteps * kVoices + 1> by_hits_;
};

}  // namespace ghostnote
