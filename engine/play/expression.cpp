#include "engine/play/expression.hpp"

#include <algorithm>

#include "engine/music/limbs.hpp"
#include "engine/play/density.hpp"

namespace ghostnote {
namespace {

constexpr float kLatestOffset = 0.7F;

float with_intensity(float velocity, float intensity) {
  const float push = 2 * intensity - 1;
  if (push < 0) return velocity * (1 + 0.85F * push);
  return velocity + push * std::min(velocity, 0.9F * (1 - velocity));
}

}  // namespace

StepHits express(const StepScores& scores, VoiceSet first, int step,
                 const Knobs& knobs) GN_REALTIME {
  const VoiceSet chosen = playable(scores, first);
  StepHits hits{};
  for (int voice = 0; voice < kVoices; ++voice) {
    if (!chosen[voice] || knobs.voices[voice].mute > 0) continue;
    const Score& score = scores[voice];
    const float swing = step % 2 == 1 ? knobs.swing / 2 : 0;
    hits[voice] = {with_intensity(score.velocity, knobs.intensity) * knobs.voices[voice].level,
                   std::clamp(score.offset * knobs.feel + swing, -0.5F, kLatestOffset)};
  }
  return hits;
}

Pattern perform(const Scores& scores, const CellMask& locked, const Knobs& knobs) GN_REALTIME {
  const Density density(scores, locked, knobs);
  Pattern pattern;
  for (int slot = 0; slot < kLoopSteps; ++slot) {
    const StepScores step = density.apply(scores[slot], locked[slot], slot);
    pattern[slot] = express(step, locked[slot], slot, knobs);
  }
  return pattern;
}

}  // namespace ghostnote
