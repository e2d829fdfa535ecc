// Examples for MaskBeat: a loop with some of it hidden.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "engine/data/examples.hpp"

namespace ghostnote {
namespace {

Origin origin_of(Lesson lesson) {
  switch (lesson) {
    case Lesson::kElectronic:
      return Origin::kElectronic;
    case Lesson::kLoops:
      return Origin::kLoop;
    case Lesson::kSongFills:
      return Origin::kSongFill;
    default:
      return Origin::kBeat;
  }
}

// Drops hits, or echoes them half a bar away.
void vary_density(std::vector<StepHits>& drums, Dice& dice) {
  const float change = dice.between(-0.2F, 0.2F);
  for (int step = 0; step < kLoopSteps; ++step) {
    for (int voice = 0; voice < kVoices; ++voice) {
      Hit& hit = drums[step][voice];
      if (!hit || !dice.chance(std::abs(change))) continue;
      if (change > 0) drums[(step + 8) % kLoopSteps][voice] = hit;
      if (change < 0) hit = {};
    }
  }
}

void hide_steps(CellMask& hidden, Dice& dice) {
  if (dice.chance(0.35F)) {
    const int first = dice.chance(0.75F) ? kBarSteps : 0;
    for (int step = first; step < first + kBarSteps; ++step) hidden[step].set();
    return;
  }
  const float share = dice.between(0.1F, 0.9F);
  for (VoiceSet& step : hidden) {
    if (dice.chance(share)) step.set();
  }
}

void hide_voices(CellMask& hidden, Dice& dice) {
  VoiceSet voices;
  voices.set(dice.pick(std::array{kKick, kKick, kKick, kSnare, kSnare, kClosedHat}));
  if (dice.chance(0.35F)) voices = VoiceSet(dice.below(1 << kVoices));
  std::ranges::fill(hidden, voices);
}

// What is left part of the way through decoding, on MaskGIT's cosine schedule. Cells that are
// settled early are mostly whole silent voices, and the same in both bars.
void hide_cells(CellMask& hidden, Dice& dice) {
  const float share = std::cos(dice.between(0, std::numbers::pi_v<float> / 2));
  const bool mirrored = dice.chance(0.5F);
  for (int voice = 0; voice < kVoices; ++voice) {
    const float voice_share = share + dice.spread(0.25F);
    for (int step = 0; step < kLoopSteps; ++step) {
      hidden[step][voice] = mirrored && step >= kBarSteps ? hidden[step - kBarSteps][voice]
                                                          : dice.chance(voice_share);
    }
  }
}

CellMask draw_mask(bool fill, float progress, Dice& dice) {
  CellMask hidden{};
  const float kind = dice.between(0, 1);
  // Whole steps come first, to learn the groove; masks of voices join in over the first tenth.
  if (!dice.chance(progress * 10) || kind < 0.54F) {
    hide_steps(hidden, dice);
  } else if (kind < 0.76F) {
    hide_voices(hidden, dice);
  } else if (kind < 0.96F) {
    hide_cells(hidden, dice);
  } else {
    hidden = kAllCells;
  }
  if (fill) {
    hide_cells(hidden, dice);
    if (dice.chance(0.3F)) hidden = kAllCells;
    std::fill_n(hidden.begin(), kBarSteps, VoiceSet());
  }
  return hidden;
}

}  // namespace

void make_loop_example(const Recipe& recipe, const Shelf& shelf, Lesson lesson, float progress,
                       Dice& dice, std::span<float> inputs, std::span<Target> targets) {
  const Augmentation& augment = recipe.augment;
  Excerpt excerpt = shelf.drums(origin_of(lesson), kLoopSteps, 0, dice);
  std::vector<StepHits>& drums = excerpt.drums;
  MaskedLoop loop{.fill = lesson == Lesson::kPlayedFills || lesson == Lesson::kSongFills};
  if (lesson == Lesson::kPlayed && dice.chance(augment.graft)) graft(excerpt, shelf, dice);
  if (lesson == Lesson::kPlayedFills) {
    std::ranges::copy(shelf.fill_bar(excerpt.conditions.style, dice), drums.begin() + kBarSteps);
  }
  if (dice.chance(augment.touch)) vary_touch(excerpt, dice);
  if (dice.chance(augment.density)) vary_density(drums, dice);
  if (lesson == Lesson::kPlayed && dice.chance(augment.revoice)) {
    const int one = kClosedHat + dice.below(kVoices - kClosedHat);
    const int other = kClosedHat + dice.below(kVoices - kClosedHat);
    for (StepHits& step : drums) std::swap(step[one], step[other]);
  }
  if (!loop.fill && excerpt.played && dice.chance(augment.shift)) {
    std::rotate(drums.begin(), drums.begin() + 1 + dice.below(kBarSteps), drums.end());
  }
  if (lesson != Lesson::kElectronic && !dice.chance(augment.style)) {
    excerpt.conditions.style = kAnyStyle;
  }

  loop.pattern = as_pattern(drums);
  if (dice.chance(0.2F)) {
    loop.density = count_hits(drums) * std::exp(dice.spread(0.08F)) / (kLoopSteps * kVoices);
  }
  const bool autoregressive = recipe.shape.causal;
  if (!autoregressive) loop.hidden = draw_mask(loop.fill, progress, dice);
  // Decoding settles hits first and gives them their feel last, so it shows many without any.
  if (dice.chance(excerpt.played ? 0.08F : 0.6F)) {
    loop.unfelt = kAllCells;
  } else if (dice.chance(0.3F)) {
    loop.unfelt = draw_mask(loop.fill, 1, dice);
  }
  if (excerpt.played && dice.chance(0.1F)) {
    for (int step = 0; step < kLoopSteps; ++step) {
      loop.unfelt[step] |= std::exchange(loop.hidden[step], {});
    }
  }
  encode_loop(loop, excerpt.conditions, autoregressive, inputs);
  for (int step = 0; step < kLoopSteps; ++step) {
    for (int voice = 0; voice < kVoices; ++voice) {
      const bool hidden = autoregressive || loop.hidden[step][voice];
      targets[step * kVoices + voice] =
          target_for(drums[step][voice], kMiddleHit, hidden,
                     excerpt.played && (hidden || loop.unfelt[step][voice]));
    }
  }
}

}  // namespace ghostnote
