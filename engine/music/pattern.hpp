// What is played, on a grid of sixteenths: the performer's taps, drum hits, and a model's scores.
// Plain values for any thread.
#pragma once

#include <array>
#include <bitset>
#include <string_view>

namespace ghostnote {

enum Voice : int { kKick, kSnare, kClosedHat, kOpenHat, kLowTom, kMidTom, kHighTom, kCrash, kRide };
inline constexpr int kVoices = 9;
inline constexpr std::array<std::string_view, kVoices> kVoiceNames{
    "kick", "snare", "closed_hat", "open_hat", "low_tom", "mid_tom", "high_tom", "crash", "ride"};

// The models think in loops of two 4/4 bars. A slot is a step's place in that loop.
inline constexpr int kBarSteps = 16;
inline constexpr int kLoopSteps = 32;

// One stroke, of the performer or of a voice.
struct Hit {
  float velocity = 0;  // MIDI velocity over 127; 0 is no hit.
  float offset = 0;    // From the grid line, in steps: -0.5 to 0.5.

  explicit operator bool() const noexcept { return velocity > 0; }
  bool operator==(const Hit&) const = default;
};

// A model's opinion of one cell. Velocity and offset are filled in for unlikely cells too, since
// `density` may bring them in.
struct Score {
  float margin = -8;  // In logits over the model's threshold: above 0, it plays the cell.
  float velocity = 0.5F;
  float offset = 0;

  bool operator==(const Score&) const = default;
};

using StepHits = std::array<Hit, kVoices>;
using StepScores = std::array<Score, kVoices>;
using VoiceSet = std::bitset<kVoices>;

using Groove = std::array<Hit, kLoopSteps>;  // The performer's taps: the paper's monotonic groove.
using Pattern = std::array<StepHits, kLoopSteps>;
using Scores = std::array<StepScores, kLoopSteps>;
using CellMask = std::array<VoiceSet, kLoopSteps>;

inline constexpr CellMask kAllCells = [] {
  CellMask cells;
  cells.fill(VoiceSet((1 << kVoices) - 1));
  return cells;
}();

// The loudest hit of a step.
inline Hit flatten(const StepHits& step) noexcept {
  Hit loudest;
  for (const Hit& hit : step) {
    if (hit.velocity > loudest.velocity) loudest = hit;
  }
  return loudest;
}

// The score of a cell that is given, not guessed.
inline Score certain(Hit hit) noexcept {
  return hit ? Score{4, hit.velocity, hit.offset} : Score{};
}

}  // namespace ghostnote
