#include "engine/models/dynamics.hpp"

#include <algorithm>
#include <cmath>

#include "engine/models/encoding.hpp"

namespace ghostnote {
namespace {

constexpr float kLeastChange = 0.3F;  // In the logarithm of velocity.
constexpr float kStandsOut = 2.5F;    // Standard errors.

// How far velocities are apt to be from a guess. It starts from one miss of 0.1.
class Scatter {
 public:
  void add(float miss) {
    squares_ += miss * miss;
    ++count_;
  }
  float variance() const { return squares_ / count_; }

 private:
  float squares_ = 0.01F;
  float count_ = 1;
};

struct Evidence {
  float change = 0;
  float clarity = 0;
};

// Each tap of the bar from `turn` is set against the same stroke a bar before, or else the mean.
Evidence weigh_turn(std::span<const Hit> taps, int turn) {
  const float level = mean_velocity(taps.first(turn));
  const auto bar_before = [&](int step) {
    return step >= kBarSteps ? taps[step - kBarSteps] : Hit{};
  };
  Scatter about_level;
  Scatter between_bars;
  for (int step = 0; step < turn; ++step) {
    if (!taps[step]) continue;
    about_level.add(taps[step].velocity - level);
    if (bar_before(step)) between_bars.add(taps[step].velocity - bar_before(step).velocity);
  }
  float sum = 0;
  float weights = 0;
  for (int step = std::max(turn, kBarSteps); step < std::min<int>(turn + kBarSteps, taps.size());
       ++step) {
    if (!taps[step]) continue;
    const Hit pair = bar_before(step);
    const float expected = pair ? pair.velocity : level;
    const float weight =
        expected * expected / (pair ? 2 * between_bars.variance() : 4 * about_level.variance());
    sum += weight * std::log(taps[step].velocity / expected);
    weights += weight;
  }
  return weights > 0 ? Evidence{sum / weights, std::abs(sum) / std::sqrt(weights)} : Evidence{};
}

}  // namespace

LevelChange find_level_change(std::span<const Hit> taps) {
  LevelChange clearest;
  float clarity = kStandsOut;
  const auto first_tap = std::ranges::find_if(taps, [](Hit tap) { return tap.velocity > 0; });
  for (int turn = static_cast<int>(first_tap - taps.begin()) + 1; turn < std::ssize(taps); ++turn) {
    if (!taps[turn]) continue;
    const Evidence evidence = weigh_turn(taps, turn);
    if (std::abs(evidence.change) < kLeastChange || evidence.clarity <= clarity) continue;
    clarity = evidence.clarity;
    clearest = {turn, std::clamp(std::exp(evidence.change), 0.2F, 3.0F)};
  }
  return clearest;
}

float mean_velocity(std::span<const Hit> taps) {
  float sum = 0;
  int count = 0;
  for (const Hit tap : taps) {
    sum += tap.velocity;
    count += tap ? 1 : 0;
  }
  return count > 0 ? sum / count : kMiddleHit.velocity;
}

}  // namespace ghostnote
