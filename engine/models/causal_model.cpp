#include "engine/models/causal_model.hpp"

#include <algorithm>

#include "engine/models/dynamics.hpp"
#include "engine/models/groove_model.hpp"
#include "engine/net/kernels.hpp"

namespace ghostnote {
namespace {

// Takes out of `taps` a change of level, and gives the gain that puts it back into the drums. So
// the drums answer it at once and in full, and keep their pattern. Sequenced songs don't teach how
// loud a drummer is beside a bass or keys, so those are always brought to one level.
float level_taps(std::span<Hit, kLoopSteps> taps, Source source) {
  constexpr float kPartLevel = 0.72F;
  const std::array<float, kBarSteps> levels = hear_levels(taps, source);
  for (int step = 0; step < kBarSteps; ++step) taps[kBarSteps + step].velocity /= levels[step];
  const float level = source_row(source) == 0 ? 1 : mean_velocity(taps) / kPartLevel;
  for (Hit& tap : taps) tap.velocity = std::min(1.0F, tap.velocity / level);
  return levels.back() * level;
}

}  // namespace

CausalModel::CausalModel(const ModelFile& file, const Runtime& runtime)
    : model_(file, Kind::kCausal, runtime), stepper_(file) {}

std::vector<StepScores> CausalModel::follow(const Groove& groove, int next, int steps,
                                            const Conditions& conditions) const {
  // Each position scores the step kStepsAhead after it. The first results so rest on heard taps
  // alone, and the others on the guess that the performer goes round the same two bars again.
  const int positions = round_up(kLoopSteps + steps - kStepsAhead, kBandRows);  // Whole tiles.
  std::array<Hit, kLoopSteps + kBarSteps> taps;
  std::ranges::rotate_copy(groove, groove.begin() + next, taps.begin());
  const float gain = level_taps(std::span(taps).first<kLoopSteps>(), conditions.source);
  std::copy_n(taps.begin(), kBarSteps, taps.begin() + kLoopSteps);
  std::vector<float> inputs(positions * kTapFeatures);
  for (int step = 0; step < positions; ++step) {
    encode_tap(Kind::kCausal, taps, step, next + step, model_.understood(conditions),
               std::span(inputs).subspan(step * kTapFeatures, kTapFeatures));
  }
  const std::span<const float> outputs = model_.pass()(inputs);
  std::vector<StepScores> scores(steps);
  for (int step = 0; step < steps; ++step) {
    scores[step] = model_.scores(outputs, kLoopSteps + step - kStepsAhead, kVoices,
                                 conditions.source, kMiddleHit);
    for (int voice = 0; voice < kVoices; ++voice) {
      Score& score = scores[step][voice];
      score.margin +=
          luck(conditions, (next + step) % kLoopSteps, voice, kAccompanyingRestlessness);
      score.velocity *= gain;
      score = bounded(score);
    }
  }
  return scores;
}

StepScores CausalModel::answer(Hit tap, int slot, std::int64_t position,
                               const Conditions& conditions) GN_REALTIME {
  if (position != position_) std::shift_left(heard_.begin(), heard_.end(), 1);
  position_ = position;
  heard_.back() = tap;
  const int known = static_cast<int>(std::min<std::int64_t>(position + 1, std::ssize(heard_)));
  std::array<float, kTapFeatures> features{};
  encode_tap(Kind::kCausal, std::span(heard_).last(known), known - 1, slot,
             model_.understood(conditions), features);
  StepScores scores =
      model_.scores(stepper_.step(features, position), 0, 0, conditions.source, reference_for(tap));
  for (int voice = 0; voice < kVoices; ++voice) {
    scores[voice].margin += luck(conditions, slot, voice, kAccompanyingRestlessness);
  }
  return scores;
}

}  // namespace ghostnote
