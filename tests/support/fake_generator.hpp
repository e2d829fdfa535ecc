// Models whose answers a test can foresee.
#pragma once

#include "engine/music/generator.hpp"

namespace ghostnote {

// Its own groove is a closed hat on every step, whose velocity tells the step of the bar, with a
// kick on 1 and 3 and a snare on 2 and 4. To a tap it answers with a ride of the same velocity.
class FakeGenerator : public Generator {
 public:
  static int hat_velocity(int step) { return 40 + step % kBarSteps; }
  static int step_of_hat(int velocity) { return velocity - 40; }

  Scores accompany(const Groove& groove, const Conditions& conditions) override;
  std::vector<StepScores> drumify(std::span<const Hit> taps, const Conditions& conditions) override;
  std::vector<StepScores> follow(const Groove& groove, int next, int steps,
                                 const Conditions& conditions) override;
  StepScores answer(Hit tap, int slot, std::int64_t position,
                    const Conditions& conditions) noexcept override;
  Scores refill(const Scores& loop, const CellMask& open, const Conditions& conditions,
                const Scores* lean, float lean_weight) override;
  std::array<StepScores, kBarSteps> fill(const Scores& loop, const Conditions& conditions) override;

  float offset = 0;     // Of every hit of its own groove.
  bool random = false;  // Its own groove is then noise, from the seed, in place of the above.
  bool positions_in_order = true;

 private:
  std::int64_t position_ = 0;
};

}  // namespace ghostnote
