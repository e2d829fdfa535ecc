#include "engine/models/dynamics.hpp"

#include <algorithm>
#include <cmath>

#include "engine/models/encoding.hpp"

namespace ghostnote {
namespace {

// The changes that are weighed, in doublings of velocity. The models follow smaller ones unaided.
constexpr auto kChanges = std::to_array<float>(
    {-2, -1.75, -1.5, -1.25, -1, -0.75, -0.5, 0.5, 0.75, 1, 1.25, 1.5, 1.75, 2});
// The odds of each at any one tap. The models make little of a bass's or keys' level by themselves.
constexpr double kTapChangeOdds = 0.002;
constexpr double kPartChangeOdds = 0.01;
// A performer's strokes vary as much as a drummer's, or they are precise.
constexpr std::array kLoosenesses{1.0F, 0.2F};

// What one bar leads us to expect of the next. Its numbers were chosen on GMD's and Lakh's
// training files, to follow a real change soonest for the fewest false alarms.
class Expectation {
 public:
  Expectation(std::span<const Hit, kBarSteps> bar, float looseness)
      : bar_(bar),
        count_(static_cast<float>(kBarSteps - std::ranges::count(bar, 0.0F, &Hit::velocity))),
        looseness_(looseness) {}

  // The likelihood of a tap at `step`, if all is now played `gain` times as hard. It may be the
  // same stroke again, or like any other of the bar, or something new.
  float likelihood(float velocity, int step, float gain) const {
    float like_any = 0;
    for (const Hit tap : bar_) {
      if (tap) like_any += near(velocity, tap.velocity * gain, 2) / count_;
    }
    const float like_same = bar_[step] ? near(velocity, bar_[step].velocity * gain, 1) : like_any;
    return 0.6F * like_same + 0.4F * like_any + 0.03F * looseness_ * looseness_;
  }

 private:
  // Student's t with three degrees of freedom, whose long tails keep one stray tap from deciding.
  float near(float velocity, float meant, float width) const {
    const float spread = width * looseness_ * (0.02F + 0.1F * meant);
    const float miss = (velocity - std::min(meant, 1.0F)) / spread;
    const float fall = 1 + miss * miss / 3;
    return 0.3676F / (spread * fall * fall);
  }

  std::span<const Hit, kBarSteps> bar_;
  float count_;
  float looseness_;
};

// How well each account of a bar explains it: no change, or one change at one of its taps.
struct Accounts {
  void weigh(const Expectation& expected, std::span<const Hit, kBarSteps> bar) {
    std::array<float, kBarSteps> unchanged{};
    double no_change = 1;
    for (int step = 0; step < kBarSteps; ++step) {
      if (!bar[step]) continue;
      unchanged[step] = expected.likelihood(bar[step].velocity, step, 1);
      no_change *= unchanged[step];
    }
    total += no_change;
    for (const float change : kChanges) {
      const float gain = std::exp2(change);
      double weight = no_change * change_odds;
      for (int step = kBarSteps - 1; step >= 0; --step) {
        if (!bar[step]) continue;
        weight *= expected.likelihood(bar[step].velocity, step, gain) / unchanged[step];
        total += weight;
        weighted_change[step] += weight * change;
      }
    }
  }

  double change_odds;
  double total = 0;
  std::array<double, kBarSteps> weighted_change{};
};

}  // namespace

std::array<float, kBarSteps> hear_levels(std::span<const Hit, kLoopSteps> taps, Source source) {
  Accounts accounts{source_row(source) == 0 ? kTapChangeOdds : kPartChangeOdds};
  for (const float looseness : kLoosenesses) {
    accounts.weigh({taps.first<kBarSteps>(), looseness}, taps.last<kBarSteps>());
  }
  std::array<float, kBarSteps> levels;
  double change = 0;
  for (int step = 0; step < kBarSteps; ++step) {
    change += accounts.weighted_change[step] / accounts.total;
    levels[step] = std::exp2(static_cast<float>(change));
  }
  return levels;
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
