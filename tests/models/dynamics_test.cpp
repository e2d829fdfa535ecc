#include "engine/models/dynamics.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "engine/base/random.hpp"
#include "tests/models/grids.hpp"

namespace ghostnote {
namespace {

using testing::Each;
using testing::FloatNear;

// Each stroke up to a sixth harder or softer than written.
Groove loosely(std::string_view row, int seed) {
  Groove groove = written_groove(row);
  for (int step = 0; step < kLoopSteps; ++step) {
    groove[step].velocity *= 1 + (uniform(seed, step) - 0.5F) / 3;
  }
  return groove;
}

TEST(Levels, AccentsAndGhostNotesChangeNoneEvenWhenTheyMove) {
  for (int seed = 0; seed < 20; ++seed) {
    EXPECT_THAT(hear_levels(loosely("x.o.x.o.x.x.oooo", seed)), Each(FloatNear(1, 0.05)));
    EXPECT_THAT(hear_levels(loosely("x.o.x.o.x.x.x.o.x.x.o.x.oxo.o.x.", seed)),
                Each(FloatNear(1, 0.2)));
  }
}

TEST(Levels, ADropOrARiseIsHeardFromItsFirstTap) {
  for (const float gain : {0.3F, 0.5F, 2.0F}) {
    for (int seed = 0; seed < 20; ++seed) {
      Groove groove = loosely("o.o.o.o.", seed);
      for (Hit& tap : std::span(groove).last(6)) tap.velocity *= gain;
      const std::array<float, kBarSteps> levels = hear_levels(groove);
      const auto share_of_change = [&](int step) {
        return std::log(levels[step]) / std::log(gain);
      };
      EXPECT_LT(share_of_change(9), 0.5) << gain << ' ' << seed;
      EXPECT_GT(share_of_change(10), 0.5) << gain << ' ' << seed;
      EXPECT_NEAR(levels.back() / gain, 1, 0.25) << gain << ' ' << seed;
    }
  }
}

TEST(Levels, AChangeIsMeasuredTrueWhenStrokesAreEvenAndOnAverageWhenLoose) {
  constexpr int kSeeds = 100;
  for (const float gain : {0.3F, 0.5F, 1.0F, 2.0F}) {
    const auto share_heard = [&](Groove groove) {
      for (Hit& tap : std::span(groove).last(6)) tap.velocity *= gain;
      return hear_levels(groove).back() / gain;
    };
    EXPECT_NEAR(share_heard(written_groove("o.o.o.o.")), 1, 0.03) << gain;
    float mean = 0;
    for (int seed = 0; seed < kSeeds; ++seed)
      mean += share_heard(loosely("o.o.o.o.", seed)) / kSeeds;
    EXPECT_NEAR(mean, 1, 0.05) << gain;
  }
}

TEST(Levels, WithABarOfSilenceThereIsNothingToCompare) {
  EXPECT_THAT(hear_levels(Groove{}), Each(1.0F));
  EXPECT_THAT(hear_levels(written_groove("x.o.x.o.x.o.x.o.................")), Each(1.0F));
  EXPECT_THAT(hear_levels(written_groove("................x.o.x.o.x.o.x.o.")),
              Each(FloatNear(1, 0.01)));
}

}  // namespace
}  // namespace ghostnote
