#include <algorithm>

#include "engine/base/files.hpp"
#include "engine/base/random.hpp"
#include "engine/data/loops.hpp"
#include "engine/eval/evaluation.hpp"
#include "engine/eval/loop_measures.hpp"
#include "engine/eval/table.hpp"
#include "engine/models/maskbeat.hpp"

namespace ghostnote {
namespace {

constexpr int kGeneratedLoops = 1000;
constexpr float kSamplingCreativity = 0.6F;

enum Gap { kHalfTheSteps, kNextBar, kKickVoice, kSnareVoice };
constexpr std::array kGaps{kHalfTheSteps, kNextBar, kKickVoice, kSnareVoice};

CellMask gap_mask(Gap gap, std::size_t window) {
  std::array<int, kLoopSteps> steps{};
  for (int step = 0; step < kLoopSteps; ++step) steps[step] = step;
  if (gap == kHalfTheSteps)
    std::ranges::sort(steps, {}, [=](int step) { return derive(window, step); });
  CellMask mask{};
  if (gap >= kKickVoice) {
    mask.fill(VoiceSet().set(gap == kKickVoice ? kKick : kSnare));
  } else {
    for (const int step : std::span(steps).last(kBarSteps)) mask[step].set();
  }
  return mask;
}

using Refiller = std::function<Drums(const Scores&, const CellMask&, const Conditions&)>;

// F1 on the hidden cells of each kind of gap, then the feel of the hits put into half the steps.
std::vector<double> refill_figures(std::span<const Trial> windows, const Refiller& refill) {
  std::array<Tally, kGaps.size()> tallies;
  for (std::size_t window = 0; window < windows.size(); ++window) {
    const Trial& trial = windows[window];
    for (const Gap gap : kGaps) {
      const CellMask hidden = gap_mask(gap, window);
      const Drums drums = refill(shown(trial.human, hidden), hidden, {.bpm = trial.conditions.bpm});
      for (int step = 0; step < kLoopSteps; ++step) {
        for (int voice = 0; voice < kVoices; ++voice) {
          if (!hidden[step][voice]) continue;
          tallies[gap].add(voice, drums[step][voice], trial.human[step][voice]);
        }
      }
    }
  }
  return {tallies[0].f1(),
          tallies[1].f1(),
          tallies[2].f1(),
          tallies[3].f1(),
          tallies[0].velocity_error(),
          tallies[0].offset_error(),
          tallies[0].spread()};
}

std::vector<Drums> loops_of(const Corpus& corpus, Split split, bool by_people) {
  std::vector<Drums> loops;
  if (by_people) {
    for (const Trial& trial : window_trials(corpus, split)) loops.push_back(trial.human);
    return loops;
  }
  for (const Take* take : takes_of(corpus, Origin::kLoop, split)) {
    if (!take->label.played) loops.push_back(take->drums(0, kLoopSteps));
  }
  return loops;
}

// The paper's three measures, then the median and the highest IoU with a nearest training loop.
std::vector<double> loop_figures(std::span<const Drums> loops, std::span<const LoopBits> training) {
  std::vector<double> nearest{};
  const std::size_t stride = (loops.size() + kGeneratedLoops - 1) / kGeneratedLoops;
  for (std::size_t index = 0; index < loops.size(); index += stride) {
    const LoopBits bits = bits_of(loops[index]);
    float best = 0;
    for (const LoopBits& other : training) best = std::max(best, jaccard(bits, other));
    nearest.push_back(best);
  }
  if (nearest.empty()) nearest.push_back(NAN);
  std::ranges::sort(nearest);
  return {
      beat_strength(loops), pattern_repetition(loops), instrument_balance(loops),
      nearest[nearest.size() / 2],
      ratio(std::ranges::count_if(nearest, [](double iou) { return iou > 0.9; }), nearest.size())};
}

}  // namespace

void report_loops(const Evaluation& evaluation, const std::vector<std::filesystem::path>& files) {
  std::vector<MaskBeat> models;
  models.reserve(files.size());
  for (const auto& file : files) models.emplace_back(read_model(file), stage_runtime);

  const std::vector<Trial> windows = window_trials(evaluation.corpus, evaluation.split);
  const Table refills(evaluation.out, "Refilling two-bar GMD windows",
                      {"System", "F1, half the steps", "F1, next bar", "F1, kick", "F1, snare",
                       "Velocity error", "Offset error", "Spread"});
  refills.row("fixed rock beat",
              refill_figures(windows, [](auto&&...) { return rock_beat(kLoopSteps); }));
  refills.row("copy the other bar", refill_figures(windows, [](Scores loop, auto&&...) {
                std::rotate(loop.begin(), loop.begin() + kBarSteps, loop.end());
                return played(loop);
              }));
  for (std::size_t index = 0; index < files.size(); ++index) {
    refills.row(files[index].stem(), refill_figures(windows, [&](const auto&... question) {
                  return played(models[index].refill(question..., nullptr, 0));
                }));
  }

  std::vector<LoopBits> training;
  for (const bool by_people : {true, false}) {
    for (const Drums& loop : loops_of(evaluation.corpus, Split::kTrain, by_people)) {
      training.push_back(bits_of(loop));
    }
  }
  const Table loops(evaluation.out, "Loops from nothing, at a creativity of 0.6",
                    {"System", "Beat strength", "Pattern repetition", "Instrument balance",
                     "Median IoU with the nearest training loop", "Share over 0.9"});
  loops.row("human, GMD",
            loop_figures(loops_of(evaluation.corpus, evaluation.split, true), training));
  loops.row("sequenced, Lakh",
            loop_figures(loops_of(evaluation.corpus, evaluation.split, false), training));

  for (std::size_t index = 0; index < files.size(); ++index) {
    std::vector<Drums> made;
    for (std::uint64_t seed = 0; seed < kGeneratedLoops; ++seed) {
      const Conditions conditions{
          .bpm = 80 + 70 * uniform(seed), .creativity = kSamplingCreativity, .seed = seed};
      made.push_back(played(models[index].refill({}, kAllCells, conditions, nullptr, 0)));
    }
    loops.row(files[index].stem(), loop_figures(made, training));
  }
}

}  // namespace ghostnote
