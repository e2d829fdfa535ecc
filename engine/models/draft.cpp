#include "engine/models/draft.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/base/random.hpp"
#include "engine/models/model.hpp"
#include "engine/music/limbs.hpp"

namespace ghostnote {
namespace {

constexpr float kLeastMargin = 0.01F;
// An ornament is known by a margin under this, which also makes it the first that `density` takes.
constexpr float kOrnamentMargin = 0.25F;
constexpr float kOrnamentsPerHit = 0.36F;  // At a creativity of 1.
constexpr float kInertia = 1.2F;  // In logits, for a hit of the groove to stay where it is.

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

// Moves all of `cells`, which are likeliest first, up or down together until just `count` of them
// can sound.
void hold_count(Scores& scores, std::span<const Cell> cells, Pattern pattern, int count) {
  const auto margin = [&](Cell cell) -> float& { return scores[cell.step][cell.voice].margin; };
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

std::vector<Cell> cells_in(const CellMask& mask) {
  std::vector<Cell> cells;
  for (int step = 0; step < kLoopSteps; ++step) {
    for (int voice = 0; voice < kVoices; ++voice) {
      if (mask[step][voice]) cells.push_back({step, voice});
    }
  }
  return cells;
}

Draft::Draft(const Scores& loop, const CellMask& open, const Conditions& conditions,
             const Scores* lean, float lean_weight)
    : shown{.pattern = sounding(loop), .hidden = open},
      scores_(loop),
      before_(shown.pattern),
      open_(cells_in(open)),
      conditions_(conditions),
      lean_(lean),
      lean_weight_(lean == nullptr ? 0 : lean_weight) {
  for (const auto [step, voice] : open_) shown.pattern[step][voice] = {};
}

void Draft::keep_groove() {
  int all_hits = 0;
  int open_hits = 0;
  int kept_ornaments = 0;
  for (const Cell cell : cells_in(kAllCells)) {
    if (!before_[cell.step][cell.voice]) continue;
    const bool open = shown.hidden[cell.step][cell.voice];
    if (scores_[cell.step][cell.voice].margin < kOrnamentMargin) {
      kept_ornaments += open ? 0 : 1;
      continue;
    }
    ++all_hits;
    open_hits += open ? 1 : 0;
    urge(cell, kInertia * (1 - lean_weight_));
  }
  const float leaning = lean_ == nullptr ? 0 : hits_in(sounding(*lean_), open_);
  hits_ = static_cast<int>(std::lerp(1.0F * open_hits, leaning, lean_weight_) +
                           uniform(0, conditions_.bar));
  // Between the open cells' own share and what the whole loop lacks, so that density stays level.
  const float rate = kOrnamentsPerHit * conditions_.creativity;
  const float room = rate * all_hits - kept_ornaments;
  const float wanted = std::min(std::midpoint(room, rate * open_hits), room + 1);
  ornaments_ = static_cast<int>(wanted + uniform(hand()));
}

std::vector<Cell> Draft::weigh(Scores& opinion) const {
  std::vector<Cell> cells = cells_in(shown.hidden);
  for (const auto [step, voice] : cells) {
    float& margin = opinion[step][voice].margin;
    if (lean_ != nullptr) margin = std::lerp(margin, (*lean_)[step][voice].margin, lean_weight_);
    margin += urges_[step][voice] + luck(conditions_, step, voice, restlessness);
  }
  std::ranges::stable_sort(cells, std::greater{},
                           [&](Cell cell) { return opinion[cell.step][cell.voice].margin; });
  if (hits_ && !cells.empty())
    hold_count(opinion, cells, shown.pattern, *hits_ - hits_in(shown.pattern, open_));
  return cells;
}

void Draft::settle_surest(Scores opinion, double share) {
  std::vector<Cell> cells = weigh(opinion);
  // Silence is nearly always surer than a hit, so each is ranked among its own.
  const auto hits = std::ranges::count_if(
      cells, [&](Cell cell) { return opinion[cell.step][cell.voice].margin > 0; });
  cells.erase(cells.begin() + std::lround(std::ceil(share * hits)),
              cells.end() - std::lround(share * (std::ssize(cells) - hits)));
  settle(opinion, cells);
}

void Draft::settle_step(Scores opinion, int step) {
  std::vector<Cell> cells = weigh(opinion);
  std::erase_if(cells, [step](Cell cell) { return cell.step != step; });
  settle(opinion, cells);
}

void Draft::settle(const Scores& opinion, const std::vector<Cell>& cells) {
  for (const Cell cell : cells) {
    Score& score = scores_[cell.step][cell.voice] = opinion[cell.step][cell.voice];
    if (score.margin > 0 && fits(shown.pattern[cell.step], cell.voice)) {
      place_hit(cell);
      score.margin += kOrnamentMargin;
    } else {
      score.margin = std::min(score.margin, -kLeastMargin);
    }
    shown.hidden[cell.step].reset(cell.voice);
  }
}

void Draft::place_hit(Cell cell) {
  shown.pattern[cell.step][cell.voice] = kMiddleHit;
  shown.unfelt[cell.step].set(cell.voice);
}

std::uint64_t Draft::hand() const {
  return conditions_.creativity > 0 ? derive(conditions_.seed, conditions_.bar) : 0;
}

void Draft::add_ornaments() {
  if (ornaments_ <= 0) return;
  std::vector<Cell> cells = open_;
  // Only in the voices that the loop uses, since a lone tom or cymbal sounds like a slip.
  std::erase_if(cells, [this](Cell cell) {
    return std::ranges::count_if(shown.pattern, [cell](const StepHits& step) {
             return step[cell.voice].velocity > 0;
           }) < 2;
  });
  // Gumbel noise draws each cell as often as the network would play it.
  std::ranges::stable_sort(cells, std::greater{}, [this](Cell cell) {
    return scores_[cell.step][cell.voice].margin -
           std::log(-std::log(uniform(hand(), cell.step, cell.voice)));
  });
  for (const Cell cell : cells) {
    const StepHits& step = shown.pattern[cell.step];
    if (step[cell.voice] || !fits(step, cell.voice)) continue;
    place_hit(cell);
    float& margin = scores_[cell.step][cell.voice].margin;
    margin = kOrnamentMargin / (2 - margin);
    if (--ornaments_ == 0) break;
  }
}

Scores Draft::with_feel(const Scores& opinion) const {
  Scores result = scores_;
  for (const Cell cell : open_) {
    Score& score = result[cell.step][cell.voice];
    const Score& feel = score.margin > 0 ? opinion[cell.step][cell.voice] : score;
    // A hit that stays keeps its feel, which would otherwise wear down to the average.
    const Hit old = hits_ ? before_[cell.step][cell.voice] : Hit{};
    score = old ? Score{score.margin, old.velocity, old.offset}
                : humanised({score.margin, feel.velocity, feel.offset}, cell, hand());
    if (lean_ == nullptr) continue;
    const Score& other = (*lean_)[cell.step][cell.voice];
    score.velocity = std::lerp(score.velocity, other.velocity, lean_weight_);
    score.offset = std::lerp(score.offset, other.offset, lean_weight_);
  }
  return result;
}

}  // namespace ghostnote
