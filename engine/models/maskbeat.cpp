#include "engine/models/maskbeat.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

#include "engine/base/random.hpp"
#include "engine/music/limbs.hpp"

namespace ghostnote {
namespace {

constexpr int kLoopCells = kLoopSteps * kVoices;
constexpr float kLeastMargin = 0.01F;
constexpr float kSureMargin = 12;
constexpr float kFreshDensity = 0.11F;  // A kick, a backbeat and eighths, and a few more.

struct Cell {
  int step;
  int voice;
};

std::vector<Cell> cells_in(const CellMask& mask) {
  std::vector<Cell> cells;
  for (int step = 0; step < kLoopSteps; ++step) {
    for (int voice = 0; voice < kVoices; ++voice) {
      if (mask[step][voice]) cells.push_back({step, voice});
    }
  }
  return cells;
}

Pattern sounding(const Scores& scores) {
  Pattern pattern;
  std::ranges::transform(scores, pattern.begin(), likeliest);
  return pattern;
}

int hits_in(const Pattern& pattern, std::span<const Cell> cells) {
  return static_cast<int>(std::ranges::count_if(
      cells, [&](Cell cell) { return static_cast<bool>(pattern[cell.step][cell.voice]); }));
}

// Whether one more hit leaves a step playable.
bool fits(StepHits step, int voice) {
  step[voice] = kMiddleHit;
  StepScores scores;
  std::ranges::transform(step, scores.begin(), certain);
  return likeliest(scores) == step;
}

// Moves all of `cells` up or down together until just `count` of them can sound.
void hold_count(Scores& scores, std::vector<Cell> cells, Pattern pattern, int count) {
  const auto margin = [&](Cell cell) -> float& { return scores[cell.step][cell.voice].margin; };
  std::ranges::stable_sort(cells, std::greater{}, margin);
  float last_in = margin(cells.front()) + 1;
  float first_out = margin(cells.back()) - 1;
  for (const Cell cell : cells) {
    if (!fits(pattern[cell.step], cell.voice)) continue;
    if (count-- <= 0) {
      first_out = margin(cell);
      break;
    }
    pattern[cell.step][cell.voice] = kMiddleHit;
    last_in = margin(cell);
  }
  // The least move that does it, so that margins keep their meaning.
  const float slack = std::min(0.1F, (last_in - first_out) / 2);
  const float cut = std::max(std::min(0.0F, last_in - slack), first_out + slack);
  for (const Cell cell : cells) margin(cell) -= cut;
}

// The network gives each hit's middle velocity and time. A hand scatters about those: by these
// deviations, with the voices of a step leaning together.
Score humanised(Score score, Cell cell, std::uint64_t seed) {
  const auto bell = [&](auto... keys) {
    return 2.45F * (uniform(seed, keys..., 0) - uniform(seed, keys..., 1));
  };
  score.velocity *= 1 + 0.06F * bell(0, cell.step, cell.voice);
  score.offset += 0.035F * bell(1, cell.step) + 0.02F * bell(2, cell.step, cell.voice);
  return bounded(score);
}

}  // namespace

// A loop on its way to being refilled.
struct MaskBeat::Draft {
  Scores scores;
  MaskedLoop loop;
  int passes = 2;
  float restlessness = 1;
  std::optional<int> hits;  // How many of the open cells must sound.
  const Scores* lean = nullptr;
  float lean_weight = 0;
  std::array<std::array<float, kVoices>, kLoopSteps> urge{};  // Added to the margins.
};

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

// Each pass settles the open cells that it is surest of, on a cosine schedule; the autoregressive
// baseline settles one step a pass. A last pass gives the new hits their velocity and timing.
Scores MaskBeat::decode(Draft draft, const Conditions& conditions) const {
  MaskedLoop& loop = draft.loop;
  const std::vector<Cell> open = cells_in(loop.hidden);
  for (const auto [step, voice] : open) loop.pattern[step][voice] = {};
  const int passes = model_.causal() ? kLoopSteps : draft.passes;
  for (int pass = 1; pass <= passes; ++pass) {
    std::vector<Cell> cells = cells_in(loop.hidden);
    if (cells.empty()) break;
    Scores scores = predict(loop, conditions);
    const auto margin = [&](Cell cell) -> float& { return scores[cell.step][cell.voice].margin; };
    for (const Cell cell : cells) {
      if (draft.lean != nullptr) {
        const float other = (*draft.lean)[cell.step][cell.voice].margin;
        margin(cell) = std::lerp(margin(cell), other, draft.lean_weight);
      }
      margin(cell) += draft.urge[cell.step][cell.voice] + luck(conditions, cell.step, cell.voice, draft.restlessness);
    }
    if (draft.hits) hold_count(scores, cells, loop.pattern, *draft.hits - hits_in(loop.pattern, open));

    if (model_.causal()) {
      std::erase_if(cells, [pass](Cell cell) { return cell.step >= pass; });
    } else {
      // Silence is nearly always surer than a hit, so each is ranked among its own.
      std::ranges::stable_sort(cells, std::greater{}, margin);
      const auto cosine = [&](int done) { return std::cos(std::numbers::pi / 2 * done / passes); };
      const double settled = pass == passes ? 1 : 1 - cosine(pass) / cosine(pass - 1);
      const auto hits = std::ranges::count_if(cells, [&](Cell cell) { return margin(cell) > 0; });
      cells.erase(cells.begin() + std::lround(std::ceil(settled * hits)),
                  cells.end() - std::lround(settled * (std::ssize(cells) - hits)));
    }
    std::ranges::stable_sort(cells, std::greater{}, margin);
    for (const auto [step, voice] : cells) {
      Score score = scores[step][voice];
      if (score.margin > 0 && fits(loop.pattern[step], voice)) {
        loop.pattern[step][voice] = kMiddleHit;
        loop.unfelt[step].set(voice);
      } else {
        score.margin = std::min(score.margin, -kLeastMargin);
      }
      draft.scores[step][voice] = score;
      loop.hidden[step].reset(voice);
    }
  }

  const Scores felt = predict(loop, conditions);
  const std::uint64_t hand = conditions.creativity > 0 ? derive(conditions.seed, conditions.bar) : 0;
  for (const Cell cell : open) {
    Score& score = draft.scores[cell.step][cell.voice];
    const Score& feel = score.margin > 0 ? felt[cell.step][cell.voice] : score;
    score = humanised({score.margin, feel.velocity, feel.offset}, cell, hand);
  }
  return draft.scores;
}

Scores MaskBeat::refill(const Scores& loop, const CellMask& open, const Conditions& conditions,
                        const Scores* lean, float lean_weight) const {
  const std::vector<Cell> cells = cells_in(open);
  if (cells.empty()) return loop;
  Draft draft{.scores = loop,
              .loop = {.pattern = sounding(loop), .hidden = open},
              .restlessness = 0.5F,
              .lean = lean,
              .lean_weight = lean == nullptr ? 0 : lean_weight};
  const int old_hits = hits_in(draft.loop.pattern, cells);
  const bool from_nothing = count_hits(draft.loop.pattern) == old_hits && cells.size() > kLoopCells / 2;
  const bool redrawn = std::ranges::any_of(
      cells, [&](Cell cell) { return loop[cell.step][cell.voice] != Score{}; });
  if (from_nothing) {
    draft.passes = 6;
    draft.restlessness = 0.05F;
    if (lean == nullptr) draft.loop.density = kFreshDensity;
  } else if (redrawn) {
    // Left to itself a loop that is refilled for ever drifts, sparse or busy. So hits move, and
    // their number changes only towards the lean's.
    const float leaning = lean == nullptr ? 0 : hits_in(sounding(*lean), cells);
    draft.hits = static_cast<int>(std::lerp<float>(old_hits, leaning, draft.lean_weight) +
                                  uniform(0, conditions.bar));
  }
  return decode(draft, conditions);
}

std::array<StepScores, kBarSteps> MaskBeat::fill(const Scores& loop,
                                                 const Conditions& conditions) const {
  Draft draft{.scores = loop, .loop = {.pattern = sounding(loop), .fill = true}, .passes = 5};
  std::fill(draft.loop.hidden.begin() + kBarSteps, draft.loop.hidden.end(), VoiceSet().set());
  // A fill's likeliest cells are the beat's own, so toms are urged, more and more to the end.
  for (int step = kBarSteps; step < kLoopSteps; ++step) {
    const float rise = std::max(0.0F, (step - kBarSteps - 3) / 12.0F);
    for (const Voice tom : {kLowTom, kMidTom, kHighTom}) draft.urge[step][tom] = 1.2F * rise;
    draft.urge[step][kSnare] = 0.5F * rise;
  }
  Scores scores = decode(draft, conditions);
  constexpr int kLeastToms = 2;
  std::vector<Score*> toms;  // The likeliest on each step of the last beat.
  for (StepScores& step : std::span(scores).last(4)) {
    toms.push_back(&*std::ranges::max_element(std::span(step).subspan(kLowTom, 3), {}, &Score::margin));
  }
  std::ranges::stable_sort(toms, std::greater{}, &Score::margin);
  for (Score* tom : std::span(toms).first(kLeastToms)) tom->margin = kSureMargin;
  std::array<StepScores, kBarSteps> bar;
  std::copy_n(scores.begin() + kBarSteps, kBarSteps, bar.begin());
  return bar;
}

}  // namespace ghostnote
