// Examples for the two models that listen: what someone might have played, beside the drums.
#include <algorithm>
#include <cmath>

#include "engine/data/examples.hpp"
#include "engine/models/dynamics.hpp"

namespace ghostnote {
namespace {

// Fingers keep the loud strokes, and leave out much the same ones in every bar.
void thin(std::vector<Hit>& taps, Dice& dice) {
  const float bar = mean_velocity(taps) * dice.between(0.3F, 1.2F);
  std::array<float, kBarSteps> habit{};
  for (float& bias : habit) bias = dice.spread(0.15F);
  for (std::size_t step = 0; step < taps.size(); ++step) {
    if (taps[step].velocity + habit[step % kBarSteps] + dice.spread(0.05F) < bar) taps[step] = {};
  }
}

void keep_accents(std::vector<Hit>& taps, Dice& dice) {
  const float bar = mean_velocity(taps) * dice.between(0.95F, 1.25F);
  const float loudest = std::ranges::max(taps, {}, &Hit::velocity).velocity;
  std::ranges::replace_if(
      taps, [&](Hit tap) { return tap.velocity < std::min(bar, 0.9F * loudest); }, Hit{});
}

void jitter(std::vector<Hit>& taps, Dice& dice) {
  const float timing = dice.between(0.01F, 0.08F);
  const float force = dice.between(0.05F, 0.3F);
  const float level = mean_velocity(taps);
  const float range = dice.between(0.4F, 1);  // Pads give less of it than drums.
  for (Hit& tap : taps) {
    if (!tap) continue;
    tap.velocity = level + range * (tap.velocity - level);
    tap = later(louder(tap, std::exp(dice.spread(force))), dice.spread(timing));
  }
}

// Keys with no velocity, and sometimes a sequencer's timing too.
void level_out(std::vector<Hit>& taps, Dice& dice) {
  const float level = std::min(1.0F, mean_velocity(taps) * dice.between(1, 1.3F));
  const bool on_grid = dice.chance(0.4F);
  for (Hit& tap : taps) {
    if (tap) tap = {level, on_grid ? 0 : tap.offset};
  }
}

void tap_along(Excerpt& excerpt, Lesson lesson, Dice& dice) {
  std::vector<Hit>& taps = excerpt.taps;
  taps = flatten_voices(excerpt.drums);
  switch (lesson) {
    case Lesson::kKickAsBass:
      taps = flatten_voices(excerpt.drums, VoiceSet().set(kKick));
      excerpt.conditions.source = dice.chance(0.7F) ? Source::kBass : Source::kKeys;
      break;
    case Lesson::kKickSnare:
      taps = flatten_voices(excerpt.drums, kKickAndSnare);
      break;
    case Lesson::kThinned:
      thin(taps, dice);
      break;
    case Lesson::kAccents:
      keep_accents(taps, dice);
      break;
    case Lesson::kJittered:
    case Lesson::kFlatVelocity:
      tap_along(excerpt,
                dice.pick(std::array{Lesson::kFlattened, Lesson::kKickSnare, Lesson::kThinned}),
                dice);
      (lesson == Lesson::kJittered ? jitter : level_out)(taps, dice);
      break;
    default:
      break;
  }
}

// Sets another song's bass or keys beside the drums, with the drummer's timing, and the drums at
// the part's level. Songs are sequenced, so this is where those sources get a human feel.
void borrow_part(Excerpt& excerpt, const Shelf& shelf, Dice& dice) {
  const Source source = dice.chance(0.6F) ? Source::kBass : Source::kKeys;
  const std::vector<Hit> strokes = flatten_voices(excerpt.drums);
  excerpt.taps = shelf.with_part(source, std::ssize(strokes), excerpt.slot, dice).taps;
  excerpt.conditions.source = source;
  const float gain = 0.85F * mean_velocity(excerpt.taps) / mean_velocity(strokes);
  const bool on_grid = dice.chance(0.3F);
  for (std::size_t step = 0; step < strokes.size(); ++step) {
    Hit& tap = excerpt.taps[step];
    if (tap && strokes[step] && !on_grid) tap.offset = strokes[step].offset;
    for (Hit& hit : excerpt.drums[step]) hit = louder(hit, gain);
  }
}

void splice_fill(Excerpt& excerpt, const Shelf& shelf, Dice& dice) {
  const std::vector<StepHits> fill = shelf.fill_bar(excerpt.conditions.style, dice);
  const int start = dice.below(std::ssize(excerpt.drums) / kBarSteps) * kBarSteps - excerpt.slot;
  for (int step = std::max(-start, dice.below(2) * 8); step < kBarSteps; ++step) {
    excerpt.drums[start + step] = fill[step];
  }
}

// Performer and drummer drop or rise together, at any step, or stay quiet throughout.
void change_level(Excerpt& excerpt, Dice& dice) {
  const int steps = static_cast<int>(excerpt.taps.size());
  const int turn = dice.chance(0.25F) ? 0 : dice.below(steps);
  const bool drops = turn == 0 || dice.chance(0.6F);
  const float gain = dice.between(0.35F, 0.7F);
  for (int step = drops ? turn : 0; step < (drops ? steps : turn); ++step) {
    excerpt.taps[step] = louder(excerpt.taps[step], gain);
    for (Hit& hit : excerpt.drums[step]) hit = louder(hit, gain);
  }
}

Excerpt draw_excerpt(const Recipe& recipe, const Shelf& shelf, Lesson lesson, int steps, int slot,
                     Dice& dice) {
  const Augmentation& augment = recipe.augment;
  if (lesson == Lesson::kBass || lesson == Lesson::kKeys) {
    const Source source = lesson == Lesson::kBass ? Source::kBass : Source::kKeys;
    Excerpt excerpt = shelf.with_part(source, steps, slot, dice);
    if (dice.chance(augment.touch)) {
      excerpt.conditions.bpm *= std::exp(dice.spread(0.04F));
      const float gain = std::exp(dice.spread(0.15F));
      for (Hit& tap : excerpt.taps) tap = louder(tap, gain);
      if (dice.chance(0.4F)) jitter(excerpt.taps, dice);
    }
    return excerpt;
  }
  const bool electronic = lesson == Lesson::kElectronic;
  Excerpt excerpt =
      lesson == Lesson::kSongTaps
          ? shelf.with_part(Source::kBass, steps, slot, dice)
          : shelf.drums(electronic ? Origin::kElectronic : Origin::kBeat, steps, slot, dice);
  excerpt.conditions.source = Source::kTaps;
  if (excerpt.played && dice.chance(augment.graft)) graft(excerpt, shelf, dice);
  if (excerpt.played && shelf.has(Lesson::kPlayedFills) && dice.chance(augment.fill)) {
    splice_fill(excerpt, shelf, dice);
  }
  if (dice.chance(augment.touch)) vary_touch(excerpt, dice);
  if (lesson == Lesson::kBorrowedPart ||
      (electronic && shelf.has(Lesson::kBorrowedPart) && dice.chance(0.4F))) {
    borrow_part(excerpt, shelf, dice);
  } else if (excerpt.played) {
    tap_along(excerpt, lesson, dice);
  } else {
    tap_along(excerpt,
              dice.pick(std::array{Lesson::kFlattened, Lesson::kKickSnare, Lesson::kJittered,
                                   Lesson::kFlatVelocity}),
              dice);
  }
  return excerpt;
}

}  // namespace

void make_tap_example(const Recipe& recipe, const Shelf& shelf, Lesson lesson, Dice& dice,
                      std::span<float> inputs, std::span<Target> targets,
                      std::vector<float>& teacher_inputs) {
  const bool causal = recipe.kind == Kind::kCausal;
  const int cells = cells_of(recipe.kind);
  const int steps = static_cast<int>(targets.size()) / cells;
  // The ring that `follow` hears begins on any step.
  const int slot = causal && dice.chance(0.7F) ? dice.below(kBarSteps) : 0;
  Excerpt excerpt = draw_excerpt(recipe, shelf, lesson, steps + kStepsAhead, slot, dice);
  if (dice.chance(recipe.augment.dynamics)) change_level(excerpt, dice);
  const bool only_with_style = lesson == Lesson::kElectronic || lesson == Lesson::kKickAsBass;
  if (!only_with_style && !dice.chance(recipe.augment.style)) excerpt.conditions.style = kAnyStyle;

  const auto taps = std::span<const Hit>(excerpt.taps).first(steps);
  for (int step = 0; step < steps; ++step) {
    const auto features = inputs.subspan(step * kTapFeatures, kTapFeatures);
    if (recipe.as_published) {
      encode_plain_tap(taps[step], features);
    } else {
      encode_tap(recipe.kind, taps, step, slot + step, excerpt.conditions, features);
    }
    if (recipe.teacher > 0) {
      teacher_inputs.resize(teacher_inputs.size() + kTapFeatures);
      encode_tap(Kind::kGroove, taps, step, slot + step, excerpt.conditions,
                 std::span(teacher_inputs).last(kTapFeatures));
    }
    for (int cell = 0; cell < cells; ++cell) {
      const bool ahead = cell >= kVoices;
      const int voice = cell % kVoices;
      // A borrowed part says nothing of these drums, but their style does, the kick aside.
      const bool learn_hit = lesson != Lesson::kBorrowedPart ||
                             (excerpt.conditions.style != kAnyStyle && voice != kKick);
      const Hit reference = recipe.as_published ? Hit{} : reference_for(ahead ? Hit{} : taps[step]);
      targets[step * cells + cell] =
          target_for(excerpt.drums[step + (ahead ? kStepsAhead : 0)][voice], reference, learn_hit,
                     excerpt.played);
    }
  }
}

}  // namespace ghostnote
