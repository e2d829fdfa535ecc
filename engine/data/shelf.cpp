#include "engine/data/shelf.hpp"

#include <algorithm>
#include <cmath>

namespace ghostnote {
namespace {

Excerpt excerpt_of(const Take& take, int bar, int steps, int slot) {
  return {.drums = take.drums(bar * kBarSteps + slot, steps),
          .conditions = {.style = take.label.style, .bpm = take.label.bpm},
          .slot = slot,
          .played = take.label.played};
}

}  // namespace

Shelf::Shelf(const Corpus& corpus, Split first, Split last) {
  for (const Take& take : corpus) {
    if (take.label.split < first || take.label.split > last) continue;
    const Origin origin = take.label.origin;
    const int copies = origin == Origin::kBeat ? std::lround(std::pow(take.bars(), 0.6)) : 1;
    auto& takes = takes_[static_cast<int>(origin)];
    takes.insert(takes.end(), copies, &take);
    if (origin == Origin::kFill) {
      fills_[take.label.style].push_back(&take);
      fills_[kAnyStyle].push_back(&take);
    }
    if (origin != Origin::kSong) continue;
    for (const Source source : {Source::kBass, Source::kKeys}) {
      for (const int bar : take.bars_with(source)) {
        part_bars_[source_row(source)].push_back({&take, bar});
      }
    }
  }
}

bool Shelf::has(Lesson lesson) const {
  const auto any = [this](Origin origin) { return !takes_[static_cast<int>(origin)].empty(); };
  const auto part = [this](Source source) { return !part_bars_[source_row(source)].empty(); };
  switch (lesson) {
    case Lesson::kSongTaps:
    case Lesson::kBass:
      return part(Source::kBass);
    case Lesson::kKeys:
      return part(Source::kKeys);
    case Lesson::kBorrowedPart:
      return part(Source::kBass) && part(Source::kKeys) && any(Origin::kBeat);
    case Lesson::kElectronic:
      return any(Origin::kElectronic);
    case Lesson::kLoops:
      return any(Origin::kLoop);
    case Lesson::kPlayedFills:
      return any(Origin::kFill) && any(Origin::kBeat);
    case Lesson::kSongFills:
      return any(Origin::kSongFill);
    default:
      return any(Origin::kBeat);
  }
}

Excerpt Shelf::drums(Origin origin, int steps, int slot, Dice& dice) const {
  const Take& take = *dice.pick(takes_[static_cast<int>(origin)]);
  const int bar = dice.below(std::max(1, take.bars() - steps / kBarSteps + 1));
  Excerpt excerpt = excerpt_of(take, bar, steps, slot);
  if (origin == Origin::kElectronic) {
    const std::vector<StepHits> kit = take.drums(0, take.steps());
    for (int step = 0; step < steps; ++step) {
      excerpt.drums[step] = kit[(bar * kBarSteps + slot + step) % kit.size()];
    }
  }
  return excerpt;
}

Excerpt Shelf::with_part(Source source, int steps, int slot, Dice& dice) const {
  const auto [song, bar] = dice.pick(part_bars_[source_row(source)]);
  Excerpt excerpt = excerpt_of(*song, bar, steps, slot);
  excerpt.taps = song->part(source, bar * kBarSteps + slot, steps);
  excerpt.conditions.source = source;
  return excerpt;
}

std::vector<StepHits> Shelf::fill_bar(int style, Dice& dice) const {
  const Take& fill = *dice.pick(fills_[fills_[style].empty() ? kAnyStyle : style]);
  // Many end with the crash that begins the next bar.
  int bar = fill.bars() - 1;
  while (bar > 0 && count_hits(fill.drums(bar * kBarSteps + 8, 8)) < 2) --bar;
  return fill.drums(bar * kBarSteps, kBarSteps);
}

void vary_touch(Excerpt& excerpt, Dice& dice) {
  const float curve = dice.spread(0.15F);
  const float lean = dice.spread(0.03F);
  for (int voice = 0; voice < kVoices; ++voice) {
    // A power keeps full velocity full, as a pad that clips does.
    const float power = std::exp(curve + dice.spread(0.15F));
    for (StepHits& step : excerpt.drums) {
      Hit& hit = step[voice];
      if (!hit) continue;
      hit.velocity = std::pow(hit.velocity, power * (1 + dice.spread(0.06F)));
      hit = later(hit, lean);
    }
  }
  for (StepHits& step : excerpt.drums) {
    const float slip = dice.spread(0.02F);
    for (Hit& hit : step) hit = later(hit, slip);
  }
  excerpt.conditions.bpm *= std::exp(dice.spread(0.07F));
}

void graft(Excerpt& host, const Shelf& shelf, Dice& dice) {
  const int steps = static_cast<int>(host.drums.size());
  const auto distance = [&](const Excerpt& other) {
    return std::abs(std::log(other.conditions.bpm / host.conditions.bpm)) +
           (other.conditions.style == host.conditions.style ? 0 : 0.25F);
  };
  Excerpt donor = shelf.drums(Origin::kBeat, steps, host.slot, dice);
  for (int draw = 0; draw < 7; ++draw) {
    Excerpt other = shelf.drums(Origin::kBeat, steps, host.slot, dice);
    if (distance(other) < distance(donor)) donor = std::move(other);
  }
  const bool kick = dice.chance(0.5F);
  for (int step = 0; step < steps; ++step) {
    const Hit lead = flatten(host.drums[step]);
    const float lag = lead ? lead.offset - flatten(donor.drums[step]).offset : 0;
    for (const Voice voice : {kKick, kClosedHat, kOpenHat, kRide}) {
      if ((voice == kKick) == kick) host.drums[step][voice] = later(donor.drums[step][voice], lag);
    }
  }
}

Hit louder(Hit hit, float gain) {
  return hit ? Hit{std::clamp(hit.velocity * gain, 1 / 127.0F, 1.0F), hit.offset} : hit;
}

Hit later(Hit hit, float steps) {
  return hit ? Hit{hit.velocity, std::clamp(hit.offset + steps, -0.5F, 0.5F)} : hit;
}

}  // namespace ghostnote
