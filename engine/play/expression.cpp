#include "engine/play/expression.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <span>

#include "engine/music/limbs.hpp"

namespace ghostnote {
namespace {

constexpr float kAsPlayed = 0.5F;
constexpr float kLatestOffset = 0.7F;

// Cells that were written in all have one margin. Among equals, strong beats go out last and come
// in first, and the kick, snare and hat before the rest. No margin changes its sign.
float break_tie(float margin, int slot, int voice) {
  const int step = slot % kBarSteps;
  const int strength = std::min(std::countr_zero(static_cast<unsigned>(step + kBarSteps)), 2);
  const int rank = (voice <= kClosedHat ? 432 : 0) + strength * 144 + (kVoices - 1 - voice) * 16 +
                   (kBarSteps - 1 - step);
  const float nudge = static_cast<float>(rank) * 1e-5F;
  return margin > 0 ? margin + nudge : margin + nudge - 0.01F;
}

// The margin that must be beaten for `density`'s share of `margins` to play. Reorders them.
float threshold(std::span<float> margins, float density) {
  if (density == kAsPlayed || margins.empty()) return 0;
  const auto playing = std::ranges::count_if(margins, [](float margin) { return margin > 0; });
  const float base = std::max(static_cast<float>(playing), density > kAsPlayed ? 4.0F : 0.0F);
  const auto wanted = static_cast<std::size_t>(playing + std::lround(base * (2 * density - 1)));
  const auto first_silent = margins.begin() + std::min(wanted, margins.size() - 1);
  std::nth_element(margins.begin(), first_silent, margins.end(), std::greater());
  return density > kAsPlayed ? std::min(*first_silent, 0.0F) : std::max(*first_silent, 0.0F);
}

float with_intensity(float velocity, float intensity) {
  const float push = 2 * intensity - 1;
  if (push < 0) return velocity * (1 + 0.85F * push);
  return velocity + push * std::min(velocity, 0.9F * (1 - velocity));
}

}  // namespace

void apply_density(Scores& scores, const CellMask& locked, const Knobs& knobs) GN_REALTIME {
  const auto moved = [](const auto& owner) { return owner.density != kAsPlayed; };
  if (!moved(knobs) && std::ranges::none_of(knobs.voices, moved)) return;

  std::array<float, kLoopSteps * kVoices> margins;
  std::size_t count = 0;
  for (int slot = 0; slot < kLoopSteps; ++slot) {
    for (int voice = 0; voice < kVoices; ++voice) {
      float& margin = scores[slot][voice].margin;
      margin = break_tie(margin, slot, voice);
      if (!locked[slot][voice]) margins[count++] = margin;
    }
  }
  const float overall = threshold({margins.data(), count}, knobs.density);
  for (int voice = 0; voice < kVoices; ++voice) {
    for (int slot = 0; slot < kLoopSteps; ++slot) {
      margins[slot] = scores[slot][voice].margin -= locked[slot][voice] ? 0 : overall;
    }
    const float own = threshold({margins.data(), kLoopSteps}, knobs.voices[voice].density);
    for (StepScores& step : scores) step[voice].margin -= own;
  }
}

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

Pattern perform(Scores scores, const CellMask& locked, const Knobs& knobs) GN_REALTIME {
  apply_density(scores, locked, knobs);
  Pattern pattern;
  for (int slot = 0; slot < kLoopSteps; ++slot) {
    pattern[slot] = express(scores[slot], locked[slot], slot, knobs);
  }
  return pattern;
}

}  // namespace ghostnote
