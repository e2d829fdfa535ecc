// A run of replayable random numbers, for making one training example.
#pragma once

#include <cstdint>
#include <iterator>

#include "engine/base/random.hpp"

namespace ghostnote {

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : seed_(seed) {}

  float between(float low, float high) { return low + (high - low) * uniform(seed_, throws_++); }
  bool chance(float probability) { return between(0, 1) < probability; }
  int below(std::int64_t count) { return static_cast<int>(derive(seed_, throws_++) % count); }
  // Bell-shaped about 0, and never past three deviations.
  float spread(float deviation) {
    float sum = 0;
    for (int term = 0; term < 3; ++term) sum += between(-deviation, deviation);
    return sum;
  }
  const auto& pick(const auto& choices) { return choices[below(std::ssize(choices))]; }

 private:
  std::uint64_t seed_;
  std::uint64_t throws_ = 0;
};

}  // namespace ghostnote
