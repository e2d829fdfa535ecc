#include "engine/models/maskbeat.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace ghostnote {
namespace {

constexpr int kFreshPasses = 4;
constexpr int kFillPasses = 5;
constexpr float kFreshDensity = 0.11F;  // A kick, a backbeat and eighths, and a few more.

// The Groove MIDI Dataset's kick pad reads soft, and a beat that stands alone needs a floor.
void firm_up_kick(Scores& scores, std::span<const Cell> cells) {
  for (const auto [step, voice] : cells) {
    float& velocity = scores[step][voice].velocity;
    if (voice == kKick) velocity = std::pow(velocity, 0.55F);
  }
}

void end_on_toms(Scores& scores) {
  constexpr int kLeastToms = 2;
  constexpr float kSureMargin = 12;
  std::vector<Score*> toms;  // The likeliest on each step of the last beat.
  for (StepScores& step : std::span(scores).last(4)) {
    toms.push_back(
        &*std::ranges::max_element(std::span(step).subspan(kLowTom, 3), {}, &Score::margin));
  }
  std::ranges::stable_sort(toms, std::greater{}, &Score::margin);
  for (Score* tom : std::span(toms).first(kLeastToms)) tom->margin = kSureMargin;
}

}  // namespace

MaskBeat::MaskBeat(const ModelFile& file, const Runtime& runtime)
    : model_(file, Kind::kMaskBeat, runtime) {}

Scores MaskBeat::predict(const MaskedLoop& loop, const Conditions& conditions) const {
  std::vector<float> inputs(kLoopSteps * kLoopFeatures);
  encode_loop(loop, model_.understood(conditions), model_.causal(), inputs);
  const std::span<const float> outputs = model_.pass()(inputs);
  Scores scores;
  for (int step = 0; step < kLoopSteps; ++step) {
    scores[step] = model_.scores(outputs, step, 0, Source::kTaps, kMiddleHit);
  }
  return scores;
}

// MaskGIT's cosine schedule, or for the autoregressive baseline one step a pass. A last pass gives
// the new hits their velocity and timing.
Scores MaskBeat::decode(Draft& draft, int passes, const Conditions& conditions) const {
  if (model_.causal()) {
    for (int step = 0; step < kLoopSteps; ++step) {
      if (draft.shown.hidden[step].any()) draft.settle_step(predict(draft.shown, conditions), step);
    }
  } else {
    const auto left = [&](int done) {
      return done == passes ? 0 : std::cos(std::numbers::pi / 2 * done / passes);
    };
    for (int pass = 0; pass < passes; ++pass) {
      draft.settle_surest(predict(draft.shown, conditions), 1 - left(pass + 1) / left(pass));
    }
  }
  draft.add_ornaments();
  return draft.with_feel(predict(draft.shown, conditions));
}

Scores MaskBeat::refill(const Scores& loop, const CellMask& open, const Conditions& conditions,
                        const Scores* lean, float lean_weight) const {
  const std::vector<Cell> cells = cells_in(open);
  if (cells.empty()) return loop;
  Draft draft(loop, open, conditions, lean, lean_weight);
  if (cells.size() <= kBarSteps * kVoices) {
    // With half the loop to go by, one pass is the most accurate. Blank cells have no groove yet.
    const auto blank = [&](Cell cell) { return loop[cell.step][cell.voice] == Score{}; };
    if (!std::ranges::all_of(cells, blank)) draft.keep_groove();
    return decode(draft, 1, conditions);
  }

  draft.restlessness = 0;
  const bool from_nothing = lean == nullptr && count_hits(draft.shown.pattern) == 0;
  if (from_nothing) draft.shown.density = kFreshDensity;
  Scores scores = decode(draft, kFreshPasses, conditions);
  if (from_nothing) firm_up_kick(scores, cells);
  // The first cells were settled knowing little, so each bar is gone over beside the other.
  for (const int kept : {0, kBarSteps}) {
    CellMask bar = open;
    std::fill_n(bar.begin() + kept, kBarSteps, VoiceSet());
    scores = refill(scores, bar, conditions, lean, lean_weight);
  }
  return scores;
}

std::array<StepScores, kBarSteps> MaskBeat::fill(const Scores& loop,
                                                 const Conditions& conditions) const {
  CellMask second_bar = kAllCells;
  std::fill_n(second_bar.begin(), kBarSteps, VoiceSet());
  Draft draft(loop, second_bar, conditions, nullptr, 0);
  draft.shown.fill = true;
  // A fill's likeliest cells are the beat's own, so toms are urged, more and more to the end.
  for (int step = kBarSteps; step < kLoopSteps; ++step) {
    const float rise = std::max(0.0F, (step - kBarSteps - 3) / 12.0F);
    for (const Voice tom : {kLowTom, kMidTom, kHighTom}) draft.urge({step, tom}, 1.2F * rise);
  }
  Scores scores = decode(draft, kFillPasses, conditions);
  end_on_toms(scores);
  std::array<StepScores, kBarSteps> bar;
  std::copy_n(scores.begin() + kBarSteps, kBarSteps, bar.begin());
  return bar;
}

}  // namespace ghostnote
