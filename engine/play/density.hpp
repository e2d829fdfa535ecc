// The density knobs, which act at play time on a model's scores. Any thread.
#pragma once

#include "engine/base/realtime.hpp"
#include "engine/music/pattern.hpp"
#include "engine/play/knobs.hpp"

namespace ghostnote {

// Moves margins so that twice `density` times as many cells are above 0, in order of likelihood;
// then the same within each voice. `locked` cells heed only their voice's density.
class Density {
 public:
  Density(const Scores& scores, const CellMask& locked, const Knobs& knobs) GN_REALTIME;

  // Whether `knobs` would give the same again.
  bool suits(const Knobs& knobs) const GN_REALTIME;
  // One step of the loop that it was made from.
  StepScores apply(StepScores step, VoiceSet locked, int slot) const GN_REALTIME;

 private:
  using Row = std::array<float, kVoices + 1>;  // A value for each voice, then the overall one.

  static Row densities_of(const Knobs& knobs) GN_REALTIME;

  Row densities_;
  Row thresholds_{};
  bool moved_;
};

}  // namespace ghostnote
