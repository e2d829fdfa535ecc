#include "engine/data/thresholds.hpp"

#include <algorithm>
#include <cmath>

#include "engine/music/limbs.hpp"

namespace ghostnote {
namespace {

constexpr double kHitCountSlack = 0.04;
// A slice of a few dozen performances is noisy, so a threshold must earn its distance.
constexpr double kShrinkage = 0.001;

double merit(std::span<const Answers> lessons, int first_cell, const Thresholds& thresholds) {
  double sum = 0;
  double weights = 0;
  for (const Answers& answers : lessons) {
    const Tally tally = tally_answers(answers, first_cell, thresholds);
    const double excess = std::max(0.0, std::abs(tally.hit_ratio() - 1) - kHitCountSlack);
    sum +=
        answers.weight * (tally.f1() + answers.macro_weight * tally.macro_f1() - excess * excess);
    weights += answers.weight;
  }
  double distance = 0;
  for (const float threshold : thresholds) distance += std::pow(threshold - kPlainThreshold, 2);
  return ratio(sum, weights) - kShrinkage * distance;
}

}  // namespace

Thresholds plain_thresholds() {
  Thresholds thresholds{};
  thresholds.fill(kPlainThreshold);
  return thresholds;
}

Tally tally_answers(const Answers& answers, int first_cell, const Thresholds& thresholds) {
  Tally tally;
  const std::size_t cells = answers.cells;
  for (std::size_t step = 0; step < answers.targets.size() / cells; ++step) {
    const Target* targets = &answers.targets[step * cells + first_cell];
    const float* outputs = &answers.outputs[3 * step * cells + first_cell];
    StepScores scores;
    for (int voice = 0; voice < kVoices; ++voice) {
      if (targets[voice].hit_weight > 0) scores[voice].margin = outputs[voice] - thresholds[voice];
    }
    const VoiceSet played = playable(scores);
    for (int voice = 0; voice < kVoices; ++voice) {
      const Target& target = targets[voice];
      if (target.hit_weight == 0) continue;
      tally.add(voice, played[voice] ? kMiddleHit : Hit{}, target.hit > 0 ? kMiddleHit : Hit{});
    }
  }
  return tally;
}

Thresholds choose_thresholds(std::span<const Answers> lessons, int first_cell) {
  Thresholds best = plain_thresholds();
  double best_merit = merit(lessons, first_cell, best);
  for (const float stride : {0.4F, 0.4F, 0.2F, 0.2F, 0.1F}) {
    for (int voice = 0; voice < kVoices; ++voice) {
      for (const float move : {-stride, stride}) {
        Thresholds trial = best;
        trial[voice] += move;
        const double trial_merit = merit(lessons, first_cell, trial);
        if (trial_merit <= best_merit) continue;
        best = trial;
        best_merit = trial_merit;
        break;
      }
    }
  }
  return best;
}

}  // namespace ghostnote
