#include "engine/play/density.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "engine/base/random.hpp"

namespace ghostnote {
namespace {

// Margins of every size and both signs, no two of them near enough for a tie.
Scores ranked_scores(int playing) {
  Scores scores;
  for (int cell = 0; cell < kLoopSteps * kVoices; ++cell) {
    const int rank = cell * 101 % (kLoopSteps * kVoices);
    const auto distance = static_cast<float>(rank < playing ? playing - rank : playing - rank - 1);
    scores[cell / kVoices][cell % kVoices].margin = distance * std::abs(distance) / 20;
  }
  return scores;
}

TEST(Density, PlaysItsShareOfTheLikeliestUnlockedCells) {
  for (const int playing : {0, 1, 40, 200, 288}) {
    const Scores scores = ranked_scores(playing);
    CellMask locked{};
    std::vector<float> unlocked;
    for (int slot = 0; slot < kLoopSteps; ++slot) {
      for (int voice = 0; voice < kVoices; ++voice) {
        locked[slot][voice] = uniform(playing, slot, voice) < 0.2;
        if (!locked[slot][voice]) unlocked.push_back(scores[slot][voice].margin);
      }
    }
    std::ranges::sort(unlocked, std::greater());
    const auto before = std::ranges::count_if(unlocked, [](float margin) { return margin > 0; });

    for (const float knob : {0.0F, 0.125F, 0.375F, 0.5F, 0.625F, 1.0F}) {
      const auto base = static_cast<float>(knob > 0.5F ? std::max<long>(before, 4) : before);
      const long wanted = before + std::lround(base * (2 * knob - 1));
      const float first_silent = unlocked[std::min<long>(wanted, std::ssize(unlocked) - 1)];
      const float level = knob < 0.5F ? std::max(first_silent, 0.0F) : std::min(first_silent, 0.0F);
      const Density density(scores, locked, {.density = knob});
      for (int slot = 0; slot < kLoopSteps; ++slot) {
        const StepScores step = density.apply(scores[slot], locked[slot], slot);
        for (int voice = 0; voice < kVoices; ++voice) {
          ASSERT_EQ(step[voice].margin > 0,
                    scores[slot][voice].margin > (locked[slot][voice] ? 0 : level))
              << playing << " playing, at " << knob;
        }
      }
    }
  }
}

TEST(Density, LeavesALoopThatIsAllLocked) {
  const Scores scores = ranked_scores(40);
  for (const float knob : {0.0F, 1.0F}) {
    const Density density(scores, kAllCells, {.density = knob});
    for (int slot = 0; slot < kLoopSteps; ++slot) {
      const StepScores step = density.apply(scores[slot], kAllCells[slot], slot);
      for (int voice = 0; voice < kVoices; ++voice) {
        ASSERT_EQ(step[voice].margin > 0, scores[slot][voice].margin > 0);
      }
    }
  }
}

}  // namespace
}  // namespace ghostnote
