#include <algorithm>

#include "engine/base/files.hpp"
#include "engine/eval/evaluation.hpp"
#include "engine/eval/loop_measures.hpp"
#include "engine/eval/plots.hpp"
#include "engine/eval/table.hpp"
#include "engine/models/groove_model.hpp"
#include "engine/models/load.hpp"

namespace ghostnote {
namespace {

// The paper cuts by time before it quantises, and so loses a first downbeat that came early.
void cut_by_time(Trial& trial) {
  std::ranges::replace_if(
      trial.human[0], [](Hit hit) { return hit.offset < 0; }, Hit{});
  trial.taps[0] = flatten(trial.human[0]);
}

Scores accompanied(const GrooveModel& groove_model, const Trial& trial, bool styled) {
  Groove groove;
  std::ranges::copy(trial.taps, groove.begin());
  Conditions conditions = trial.conditions;
  if (!styled) conditions.style = kAnyStyle;
  return groove_model.accompany(groove, conditions);
}

Drums likelier_than_not(const GrooveModel& groove_model, const Trial& trial, bool styled) {
  const Scores scores = accompanied(groove_model, trial, styled);
  Drums drums(kLoopSteps);
  for (int step = 0; step < kLoopSteps; ++step) {
    for (int voice = 0; voice < kVoices; ++voice) {
      const Score& score = scores[step][voice];
      const float logit = score.margin + groove_model.model().threshold(Source::kTaps, voice);
      if (logit > 0) drums[step][voice] = {score.velocity, score.offset};
    }
  }
  return drums;
}

}  // namespace

void report_groove_paper(const Evaluation& evaluation) {
  const GrooveModel model(read_model(find_model(evaluation.models, Kind::kGroove)), stage_runtime);
  const std::vector<Trial> windows = window_trials(evaluation.corpus, evaluation.split);
  std::vector<Trial> cut = windows;
  std::ranges::for_each(cut, cut_by_time);
  const Table accuracy(evaluation.out,
                       "Hit accuracy at a threshold of 0.5, on the paper's cut (" +
                           std::to_string(cut.size()) + " windows)",
                       {"System", "Accuracy, %", "F1, %"});
  const auto row = [&](const std::string& name, const std::function<Drums(const Trial&)>& play) {
    const Tally tally = tally_trials(cut, play);
    accuracy.row(name, {100 * tally.accuracy(), 100 * tally.f1()}, 2);
  };
  row("silence", [](const Trial&) { return Drums(); });
  row("fixed rock beat", [](const Trial&) { return rock_beat(kLoopSteps); });
  row("groove", [&](const Trial& trial) { return likelier_than_not(model, trial, false); });
  row("groove, given the style",
      [&](const Trial& trial) { return likelier_than_not(model, trial, true); });

  std::array<NamedDrums, 2> sets{{{"human"}, {"groove"}}};
  for (const Trial& trial : windows) {
    sets[0].loops.push_back(trial.human);
    sets[1].loops.push_back(played(accompanied(model, trial, false)));
  }
  const Table feel(evaluation.out, "Two-bar windows, as played",
                   {"System", "Velocity similarity", "Timing accuracy", "Voices per loop"});
  for (const NamedDrums& set : sets) {
    const std::vector<double> shares = voices_per_loop(set.loops);
    double voices = 0;
    for (int count = 0; count <= kVoices; ++count) voices += count * shares[count];
    feel.row(set.name, {velocity_similarity(set.loops), timing_accuracy(set.loops), voices});
  }

  if (evaluation.plots.empty() || windows.empty()) return;
  write_file(evaluation.plots / "velocity-heat-maps.svg", velocity_heat_maps(sets));
  write_file(evaluation.plots / "voices-per-loop.svg", voices_per_loop_chart(sets));
  std::vector<NamedDrums> examples;
  for (std::size_t index = windows.size() / 12; index < windows.size();
       index += windows.size() / 6 + 1) {
    examples.push_back({std::string(kStyleNames[windows[index].conditions.style]) +
                            ": a human, and the groove model from their taps",
                        {sets[0].loops[index], sets[1].loops[index]}});
  }
  write_file(evaluation.plots / "accompaniment.svg", drum_grids(examples));
}

}  // namespace ghostnote
