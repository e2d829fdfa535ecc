#include "engine/play/density.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <span>

#include "engine/base/nearest.hpp"

namespace ghostnote {
namespace {

constexpr float kAsPlayed = 0.5F;
constexpr int kCells = kVoices * kLoopSteps;
constexpr float kLeftOut = -std::numeric_limits<float>::infinity();

// Cells that were written in all have one margin. Among equals, strong beats go out last and come
// in first, and the kick, snare and hat before the rest. No margin changes its sign.
float break_tie(float margin, int slot, int voice) {
  const int step = slot % kBarSteps;
  const int strength = (step % 2 == 0 ? 1 : 0) + (step % 4 == 0 ? 1 : 0);
  const int rank = (voice <= kClosedHat ? 432 : 0) + strength * 144 + (kVoices - 1 - voice) * 16 +
                   (kBarSteps - 1 - step);
  return margin + static_cast<float>(rank) * 1e-5F - (margin > 0 ? 0 : 0.01F);
}

template <std::size_t kCount>
int count_above(std::span<const float, kCount> margins, float level) {
  int count = 0;
  for (const float margin : margins) count += margin > level ? 1 : 0;
  return count;
}

// The margin that must be beaten for `density`'s share of `margins` to play.
template <std::size_t kCount>
float threshold(std::span<const float, kCount> margins, float density) {
  if (density == kAsPlayed) return 0;
  const bool more = density > kAsPlayed;
  const int playing = count_above(margins, 0);
  const float change = static_cast<float>(std::max(playing, more ? 4 : 0)) * (2 * density - 1);
  const int wanted = std::min(playing + nearest<int>(change), count_above(margins, kLeftOut) - 1);
  if (wanted < 0) return 0;

  // The lowest level with no more than `wanted` above it, found a bit at a time, since floats of
  // one sign are ordered as their bits are. On a cold core nth_element's branches cost more.
  std::uint32_t bits = more ? 1U << 31 : 0;
  for (std::uint32_t bit = 1U << 30; bit > 0; bit /= 2) {
    const std::uint32_t trial = more ? bits + bit : bits + bit - 1;
    const bool few_enough = count_above(margins, std::bit_cast<float>(trial)) <= wanted;
    bits += few_enough == more ? bit : 0;
  }
  return std::bit_cast<float>(bits);
}

}  // namespace

Density::Row Density::densities_of(const Knobs& knobs) GN_REALTIME {
  Row densities;
  std::ranges::transform(knobs.voices, densities.begin(), &VoiceKnobs::density);
  densities.back() = knobs.density;
  return densities;
}

Density::Density(const Scores& scores, const CellMask& locked, const Knobs& knobs) GN_REALTIME
    : densities_(densities_of(knobs)),
      moved_(std::ranges::any_of(densities_, [](float density) { return density != kAsPlayed; })) {
  if (!moved_) return;
  std::array<float, kCells> margins;  // One voice after another.
  for (int voice = 0; voice < kVoices; ++voice) {
    float* const row = &margins[voice * kLoopSteps];
    for (int slot = 0; slot < kLoopSteps; ++slot) row[slot] = scores[slot][voice].margin;
    for (int slot = 0; slot < kLoopSteps; ++slot) row[slot] = break_tie(row[slot], slot, voice);
  }
  std::array<float, kCells> unlocked = margins;
  for (int slot = 0; slot < kLoopSteps; ++slot) {
    for (int voice = 0; voice < kVoices && locked[slot].any(); ++voice) {
      if (locked[slot][voice]) unlocked[voice * kLoopSteps + slot] = kLeftOut;
    }
  }
  const float overall = thresholds_.back() = threshold<kCells>(unlocked, knobs.density);
  for (int cell = 0; cell < kCells; ++cell)
    margins[cell] -= unlocked[cell] > kLeftOut ? overall : 0;
  for (int voice = 0; voice < kVoices; ++voice) {
    const auto row = std::span(margins).subspan(voice * kLoopSteps).first<kLoopSteps>();
    thresholds_[voice] = threshold<kLoopSteps>(row, densities_[voice]);
  }
}

bool Density::suits(const Knobs& knobs) const GN_REALTIME {
  return densities_of(knobs) == densities_;
}

StepScores Density::apply(StepScores step, VoiceSet locked, int slot) const GN_REALTIME {
  for (int voice = 0; voice < kVoices && moved_; ++voice) {
    step[voice].margin = break_tie(step[voice].margin, slot, voice) -
                         (locked[voice] ? 0 : thresholds_.back()) - thresholds_[voice];
  }
  return step;
}

}  // namespace ghostnote
