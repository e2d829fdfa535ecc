#include <algorithm>

#include "engine/base/files.hpp"
#include "engine/eval/evaluation.hpp"
#include "engine/eval/plots.hpp"
#include "engine/eval/table.hpp"
#include "engine/models/load.hpp"

namespace ghostnote {
namespace {

constexpr int kSteadyBars = 12;
constexpr int kSettledBar = 4;
constexpr std::size_t kTrialsEach = 40;

// At most kTrialsEach of the trials, cut to kSteadyBars.
std::vector<Trial> openings(std::vector<Trial> trials) {
  constexpr std::size_t kSteps = kSteadyBars * kBarSteps;
  std::erase_if(trials, [](const Trial& trial) { return trial.taps.size() < kSteps; });
  trials.resize(std::min(trials.size(), kTrialsEach));
  for (Trial& trial : trials) trial.taps.resize(kSteps);
  return trials;
}

double mean_of(std::span<const Trial> trials, const std::function<double(Trial)>& measure) {
  double sum = 0;
  for (const Trial& trial : trials) sum += measure(trial);
  return ratio(sum, trials.size());
}

void report_repetition(const Evaluation& evaluation, Generator& generator) {
  const std::vector<Trial> trials = openings(beat_trials(evaluation.corpus, evaluation.split));
  const Table table(evaluation.out, "F1 between one bar and the next, when one bar of taps repeats",
                    {"Mode", "creativity 0", "0.3", "0.6", "1"});
  for (const Mode mode : {Mode::kFollow, Mode::kGroove, Mode::kRefill, Mode::kInstrument}) {
    std::vector<double> figures;
    for (const float creativity : {0.0F, 0.3F, 0.6F, 1.0F}) {
      Knobs knobs = exact_knobs(mode);
      knobs.creativity = creativity;
      figures.push_back(mean_of(trials, [&](Trial trial) {
        for (std::size_t step = 0; step < trial.taps.size(); ++step) {
          trial.taps[step] = trial.taps[2 * kBarSteps + step % kBarSteps];
        }
        ++knobs.seed;
        return repetition(rendered(trial, knobs, generator), kSettledBar).f1();
      }));
    }
    table.row(std::string(kModeNames[static_cast<int>(mode)]), figures, 2);
  }
}

double mean_velocity_in(const Drums& drums, int first, int steps) {
  const auto stretch = std::span(drums).subspan(first, steps);
  double sum = 0;
  for (const StepHits& step : stretch) {
    for (const Hit hit : step) sum += hit.velocity;
  }
  return ratio(sum, count_hits(stretch));
}

void report_dynamics(const Evaluation& evaluation, Generator& generator) {
  constexpr int kDrop = 8 * kBarSteps;
  const Table table(evaluation.out,
                    "The drums' velocity in follow mode, over what it would have been, after the "
                    "performer drops to half",
                    {"Source", "Second beat", "Second bar", "Fourth bar"});
  for (const Source source : {Source::kTaps, Source::kBass, Source::kKeys}) {
    const std::vector<Trial> trials = openings(
        source == Source::kTaps ? beat_trials(evaluation.corpus, evaluation.split)
                                : part_trials(evaluation.corpus, evaluation.split, source));
    constexpr std::array<std::pair<int, int>, 3> kStretches{{{4, 4}, {16, 16}, {48, 16}}};
    std::vector<double> quiet(kStretches.size());
    std::vector<double> loud(kStretches.size());
    for (Trial trial : trials) {
      const Drums before = rendered(trial, exact_knobs(), generator);
      for (Hit& tap : std::span(trial.taps).subspan(kDrop)) tap.velocity /= 2;
      const Drums after = rendered(trial, exact_knobs(), generator);
      for (std::size_t index = 0; index < kStretches.size(); ++index) {
        const auto [first, steps] = kStretches[index];
        quiet[index] += mean_velocity_in(after, kDrop + first, steps);
        loud[index] += mean_velocity_in(before, kDrop + first, steps);
      }
    }
    std::ranges::transform(quiet, loud, quiet.begin(), ratio);
    table.row(std::string(kSourceNames[static_cast<int>(source)]), quiet, 2);
  }
}

Drums two_bars(const Drums& drums, int bar) {
  return {drums.begin() + bar * kBarSteps, drums.begin() + (bar + 2) * kBarSteps};
}

void report_long_refills(const Evaluation& evaluation, Generator& generator) {
  constexpr int kBars = 256;
  constexpr int kStretch = 8 * kBarSteps;
  const Table table(
      evaluation.out, "256 bars of refill mode on the defaults, with no input",
      {"Seed", "Lowest density of 8 bars, over the first", "Highest", "F1 with two bars before",
       "Share of bars that changed", "F1 of the last 8 bars with the first"});
  std::vector<NamedDrums> pictures;
  for (int seed = 1; seed <= 5; ++seed) {
    const Knobs knobs{.mode = static_cast<float>(Mode::kRefill), .seed = static_cast<float>(seed)};
    const Drums drums = rendered({.taps = std::vector<Hit>(kBars * kBarSteps)}, knobs, generator);
    const auto first = std::span(drums).first(kStretch);
    std::vector<double> densities;
    for (std::size_t step = 0; step < drums.size(); step += kStretch) {
      densities.push_back(
          ratio(count_hits(std::span(drums).subspan(step, kStretch)), count_hits(first)));
    }
    int changed = 0;
    for (int bar = 0; bar + 2 < kBars; ++bar) {
      changed += repetition(std::span(drums).first((bar + 3) * kBarSteps), bar, 2).f1() < 1 ? 1 : 0;
    }
    table.row(
        std::to_string(seed),
        {std::ranges::min(densities), std::ranges::max(densities), repetition(drums, 0, 2).f1(),
         ratio(changed, kBars - 2), repetition(drums, 0, kBars - 8).f1()},
        2);
    pictures.push_back({"seed " + std::to_string(seed) + ": bars 1, 65 and 255 on",
                        {two_bars(drums, 0), two_bars(drums, 64), two_bars(drums, kBars - 2)}});
  }
  if (!evaluation.plots.empty()) write_file(evaluation.plots / "refill.svg", drum_grids(pictures));
}

void plot_styles(const Evaluation& evaluation, Generator& generator) {
  Trial pulse{.taps = std::vector<Hit>(kSteadyBars * kBarSteps)};
  for (int step = 0; step < std::ssize(pulse.taps); ++step) {
    if (std::string_view("x...x.x.x...x..x")[step % kBarSteps] == 'x') {
      pulse.taps[step] = {step % 8 == 4 ? 0.85F : 0.65F, 0};
    }
  }

  std::vector<NamedDrums> pictures;
  for (int style = 0; style < std::ssize(kStyleNames); ++style) {
    const Knobs knobs{.style = static_cast<float>(style)};
    const Scores loop = generator.refill({}, kAllCells, knobs.conditions(), nullptr, 0);
    Drums with_fill = played(loop);
    std::ranges::copy(played(generator.fill(loop, knobs.conditions())),
                      with_fill.begin() + kBarSteps);
    pictures.push_back(
        {std::string(kStyleNames[style]) +
             ": from nothing, with a fill, and following the same taps",
         {played(loop), with_fill, two_bars(rendered(pulse, knobs, generator), kSettledBar)}});
  }
  write_file(evaluation.plots / "styles.svg", drum_grids(pictures));
}

}  // namespace

void report_behaviour(const Evaluation& evaluation) {
  const auto generator = load_generator(evaluation.models);
  report_repetition(evaluation, *generator);
  report_dynamics(evaluation, *generator);
  report_long_refills(evaluation, *generator);
  if (!evaluation.plots.empty()) plot_styles(evaluation, *generator);
}

}  // namespace ghostnote
