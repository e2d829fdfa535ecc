#include "engine/models/groove_model.hpp"

#include <algorithm>
#include <cmath>

namespace ghostnote {

GrooveModel::GrooveModel(const ModelFile& file, const Runtime& runtime)
    : model_(file, Kind::kGroove, runtime),
      window_steps_(file.shape.span > kLoopSteps ? kMaxPositions : kLoopSteps) {}

std::vector<StepScores> GrooveModel::window(std::span<const Hit> taps,
                                            const Conditions& conditions) const {
  const int steps = static_cast<int>(taps.size());
  std::vector<float> inputs(taps.size() * kTapFeatures);
  for (int step = 0; step < steps; ++step) {
    const auto features = std::span(inputs).subspan(step * kTapFeatures, kTapFeatures);
    if (model_.as_published()) {
      encode_plain_tap(taps[step], features);
    } else {
      encode_tap(Kind::kGroove, taps, step, step, model_.understood(conditions), features);
    }
  }
  const std::span<const float> outputs = model_.pass()(inputs);
  std::vector<StepScores> scores(steps);
  for (int step = 0; step < steps; ++step) {
    scores[step] = model_.scores(outputs, step, 0, conditions.source, reference_for(taps[step]));
  }
  return scores;
}

Scores GrooveModel::accompany(const Groove& groove, const Conditions& conditions) const {
  Scores scores;
  std::ranges::copy(window(groove, conditions), scores.begin());
  for (int step = 0; step < kLoopSteps; ++step) {
    for (int voice = 0; voice < kVoices; ++voice) {
      scores[step][voice].margin += luck(conditions, step, voice, kAccompanyingRestlessness);
    }
  }
  return scores;
}

std::vector<StepScores> GrooveModel::drumify(std::span<const Hit> taps,
                                             const Conditions& conditions) const {
  const std::size_t bars = (taps.size() + kBarSteps - 1) / kBarSteps;
  std::vector<Hit> padded(taps.begin(), taps.end());
  padded.resize(std::max<std::size_t>(bars * kBarSteps, kLoopSteps));
  const std::size_t length = std::min<std::size_t>(window_steps_, padded.size());

  // Windows hop by a bar, and each step takes the mean of all that cover it.
  std::vector<StepScores> scores(padded.size());
  std::vector<int> opinions(padded.size());
  for (std::size_t first = 0; first + length <= padded.size(); first += kBarSteps) {
    const auto heard = std::span(padded).subspan(first, length);
    if (std::ranges::count(heard, Hit{}) == std::ssize(heard)) continue;
    const std::vector<StepScores> latest = window(heard, conditions);
    for (std::size_t step = 0; step < length; ++step) {
      const float share = 1.0F / ++opinions[first + step];
      for (int voice = 0; voice < kVoices; ++voice) {
        Score& mean = scores[first + step][voice];
        const Score& score = latest[step][voice];
        mean = {std::lerp(mean.margin, score.margin, share),
                std::lerp(mean.velocity, score.velocity, share),
                std::lerp(mean.offset, score.offset, share)};
      }
    }
  }
  scores.resize(taps.size());
  Conditions now = conditions;
  for (std::size_t step = 0; step < scores.size(); ++step) {
    now.bar = conditions.bar + static_cast<std::int64_t>(step / kBarSteps);
    for (int voice = 0; voice < kVoices; ++voice) {
      scores[step][voice].margin +=
          luck(now, static_cast<int>(step % kLoopSteps), voice, kAccompanyingRestlessness);
    }
  }
  return scores;
}

}  // namespace ghostnote
