#include "engine/eval/evaluation.hpp"
#include "engine/eval/table.hpp"
#include "engine/eval/trials.hpp"
#include "engine/models/load.hpp"

namespace ghostnote {
namespace {

class AccompanimentTable {
 public:
  AccompanimentTable(std::ostream& out, const std::string& title, std::vector<Trial> trials)
      : trials_(std::move(trials)),
        table_(out, title + " (" + std::to_string(trials_.size()) + " files)",
               {"System", "F1", "Macro F1", "Velocity error", "Offset error", "Spread", "Hits"}) {
    row("fixed rock beat", [](const Trial& trial) { return rock_beat(trial.taps.size()); });
  }

  Tally row(const std::string& name, const std::function<Drums(const Trial&)>& play) const {
    return show(name, tally_trials(trials_, play));
  }

  // How much of the score is owed to this song's part, and not to drums being alike everywhere.
  void follow_rows(Generator& generator) const {
    Tally own;
    Tally another;
    for (std::size_t index = 0; index < trials_.size(); ++index) {
      const Drums drums = rendered(trials_[index], exact_knobs(), generator);
      const Drums& other = trials_[(index + 1) % trials_.size()].human;
      own.add(drums, trials_[index].human);
      another.add(drums, std::span(other).first(std::min(drums.size(), other.size())));
    }
    show("`render`, follow", own);
    show("the same, against another file's drums", another);
  }

 private:
  Tally show(const std::string& name, const Tally& tally) const {
    table_.row(name, {tally.f1(), tally.macro_f1(), tally.velocity_error(), tally.offset_error(),
                      tally.spread(), tally.hit_ratio()});
    return tally;
  }

  std::vector<Trial> trials_;
  Table table_;
};

}  // namespace

void report_accompaniment(const Evaluation& evaluation) {
  const auto generator = load_generator(evaluation.models);
  const auto drumify = [&](const Trial& trial) {
    return drumified(trial, exact_knobs(), *generator);
  };
  const auto instrument = [&](const Trial& trial) {
    return rendered(trial, exact_knobs(Mode::kInstrument), *generator);
  };
  const Corpus& corpus = evaluation.corpus;
  std::ostream& out = evaluation.out;

  const AccompanimentTable all(out, "GMD, all voices flattened",
                               beat_trials(corpus, evaluation.split));
  all.row("silence", [](const Trial&) { return Drums(); });
  all.row("the human's own bar before", [](const Trial& trial) {
    Drums drums(kBarSteps);
    drums.insert(drums.end(), trial.human.begin(), trial.human.end());
    return drums;
  });
  const Tally drumify_tally = all.row("`drumify`", drumify);
  all.row("`drumify`, given the style", [&](const Trial& trial) {
    Knobs knobs = exact_knobs();
    knobs.style = static_cast<float>(trial.conditions.style);
    return drumified(trial, knobs, *generator);
  });
  all.row("`render`, instrument", instrument);
  all.follow_rows(*generator);

  std::vector<std::string> columns{"System"};
  std::vector<double> voice_f1;
  for (int voice = 0; voice < kVoices; ++voice) {
    columns.emplace_back(kVoiceNames[voice]);
    voice_f1.push_back(drumify_tally.f1(voice));
  }
  Table(out, "F1 of each voice", columns).row("`drumify`", voice_f1, 2);

  const AccompanimentTable sparse(out, "GMD, kick and snare flattened",
                                  beat_trials(corpus, evaluation.split, kKickAndSnare));
  sparse.row("`drumify`", drumify);

  for (const Source source : {Source::kBass, Source::kKeys}) {
    const AccompanimentTable part(out,
                                  "Lakh " + std::string(kSourceNames[static_cast<int>(source)]),
                                  part_trials(corpus, evaluation.split, source));
    part.row("`drumify`", drumify);
    part.follow_rows(*generator);
  }
}

void report_quantisation(const Evaluation& evaluation) {
  const std::vector<Trial> windows = window_trials(evaluation.corpus, evaluation.split);
  const Table table(evaluation.out, "F1 on two-bar GMD windows, by runtime",
                    {"Runtime", "groove", "causal, the second bar unheard", "MaskBeat, next bar"});
  CellMask second_bar{};
  std::fill(second_bar.begin() + kBarSteps, second_bar.end(), VoiceSet().set());
  for (const bool stage : {false, true}) {
    const auto generator =
        load_generator(evaluation.models, stage ? stage_runtime : evaluation.reference);
    std::array<Tally, 3> tallies;
    for (const Trial& trial : windows) {
      const Conditions conditions{.bpm = trial.conditions.bpm};
      const auto human_second = std::span(trial.human).last(kBarSteps);
      Groove groove;
      std::ranges::copy(trial.taps, groove.begin());
      tallies[0].add(played(generator->accompany(groove, conditions)), trial.human);
      std::copy_n(groove.begin(), kBarSteps, groove.begin() + kBarSteps);
      tallies[1].add(played(generator->follow(groove, kBarSteps, kBarSteps, conditions)),
                     human_second);
      const Scores loop =
          generator->refill(shown(trial.human, second_bar), second_bar, conditions, nullptr, 0);
      tallies[2].add(played(std::span(loop).last(kBarSteps)), human_second);
    }
    table.row(stage ? "stage runtime, 8 bits" : "LibTorch, 32-bit floats",
              {tallies[0].f1(), tallies[1].f1(), tallies[2].f1()}, 4);
  }
}

}  // namespace ghostnote
