#include "tests/support/fake_generator.hpp"

#include <algorithm>

#include "engine/base/random.hpp"

namespace ghostnote {
namespace {

StepScores ride_for(Hit tap) {
  StepScores scores{};
  scores[kRide] = certain(tap);
  return scores;
}

}  // namespace

Scores FakeGenerator::accompany(const Groove& groove, const Conditions&) {
  Scores scores;
  std::ranges::transform(groove, scores.begin(), ride_for);
  return scores;
}

std::vector<StepScores> FakeGenerator::drumify(std::span<const Hit> taps, const Conditions&) {
  std::vector<StepScores> scores(taps.size());
  std::ranges::transform(taps, scores.begin(), ride_for);
  return scores;
}

std::vector<StepScores> FakeGenerator::follow(const Groove& groove, int next, int steps,
                                              const Conditions&) {
  std::vector<StepScores> scores(steps);
  for (int step = 0; step < steps; ++step) {
    scores[step] = ride_for(groove[(next + step + kBarSteps) % kLoopSteps]);
  }
  return scores;
}

StepScores FakeGenerator::answer(Hit tap, int, std::int64_t position, const Conditions&) noexcept {
  if (position != 0 && position != position_ && position != position_ + 1) {
    positions_in_order = false;
  }
  position_ = position;
  return ride_for(tap);
}

Scores FakeGenerator::refill(const Scores& loop, const CellMask& open, const Conditions& conditions,
                             const Scores* lean, float lean_weight) {
  Scores scores = loop;
  for (int slot = 0; slot < kLoopSteps; ++slot) {
    StepScores step{};
    step[kClosedHat] = {2, static_cast<float>(hat_velocity(slot)) / 127, offset};
    if (slot % 4 == 0) step[slot % 8 == 0 ? kKick : kSnare] = {3, 0.8F, offset};
    for (int voice = 0; voice < kVoices; ++voice) {
      const auto draw = [&](int what) {
        return uniform(conditions.seed, conditions.creativity * 100, slot, voice, what);
      };
      if (random) step[voice] = {8 * draw(0) - 6.8F, 0.2F + 0.7F * draw(1), 0.9F * draw(2) - 0.45F};
      if (!open[slot][voice]) continue;
      scores[slot][voice] =
          lean != nullptr && lean_weight > 0.5F ? (*lean)[slot][voice] : step[voice];
    }
  }
  return scores;
}

std::array<StepScores, kBarSteps> FakeGenerator::fill(const Scores&, const Conditions&) {
  std::array<StepScores, kBarSteps> scores{};
  for (StepScores& step : scores) step[kLowTom] = certain({0.7F, 0});
  return scores;
}

}  // namespace ghostnote
