#include "engine/eval/trials.hpp"

#include <algorithm>

#include "engine/music/limbs.hpp"
#include "engine/offline/offline.hpp"

namespace ghostnote {
namespace {

Conditions conditions_of(const Take& take, Source source = Source::kTaps) {
  return {.source = source, .style = take.label.style, .bpm = take.label.bpm};
}

Song song_of(const Trial& trial) {
  Drums taps(trial.taps.size());
  for (std::size_t step = 0; step < taps.size(); ++step) taps[step][kSnare] = trial.taps[step];
  return {.notes = drum_notes(taps),
          .tempos = {{Ticks(0), Tempo(trial.conditions.bpm)}},
          .end = kStep * std::ssize(taps)};
}

Drums drums_of(const Song& song, const Trial& trial) {
  Drums drums = drum_steps(song.notes, kGeneralMidiNotes);
  drums.resize(trial.taps.size());
  return drums;
}

}  // namespace

std::vector<Trial> beat_trials(const Corpus& corpus, Split split, VoiceSet voices) {
  std::vector<Trial> trials;
  for (const Take* take : takes_of(corpus, Origin::kBeat, split)) {
    const Drums human = take->drums(0, take->steps());
    trials.push_back({flatten_voices(human, voices), human, conditions_of(*take)});
  }
  return trials;
}

std::vector<Trial> part_trials(const Corpus& corpus, Split split, Source source) {
  std::vector<Trial> trials;
  for (const Take* take : takes_of(corpus, Origin::kSong, split)) {
    const std::vector<int> bars = take->bars_with(source);
    if (bars.empty()) continue;
    Trial& trial = trials.emplace_back(Trial{.conditions = conditions_of(*take, source)});
    for (const int bar : std::span(bars).first(std::min<std::size_t>(32, bars.size()))) {
      std::ranges::copy(take->part(source, bar * kBarSteps, kBarSteps),
                        std::back_inserter(trial.taps));
      std::ranges::copy(take->drums(bar * kBarSteps, kBarSteps), std::back_inserter(trial.human));
    }
  }
  return trials;
}

std::vector<Trial> window_trials(const Corpus& corpus, Split split) {
  std::vector<Trial> trials;
  for (const Take* take : takes_of(corpus, Origin::kBeat, split)) {
    for (int bar = 0; bar + 2 <= take->bars(); ++bar) {
      const Drums human = take->drums(bar * kBarSteps, kLoopSteps);
      if (count_hits(human) == 0) continue;
      trials.push_back({flatten_voices(human), human, conditions_of(*take)});
    }
  }
  return trials;
}

Knobs exact_knobs(Mode mode) { return {.creativity = 0, .mode = static_cast<float>(mode)}; }

Drums drumified(const Trial& trial, Knobs knobs, Generator& generator) {
  knobs.source = static_cast<float>(trial.conditions.source);
  return drums_of(drumify(song_of(trial), knobs, generator), trial);
}

Drums rendered(const Trial& trial, Knobs knobs, Generator& generator) {
  knobs.source = static_cast<float>(trial.conditions.source);
  return drums_of(
      render(song_of(trial), knobs, generator, {.bars = std::ssize(trial.taps) / kBarSteps}),
      trial);
}

Scores shown(std::span<const StepHits> loop, const CellMask& hidden) {
  Scores scores{};
  for (int step = 0; step < kLoopSteps; ++step) {
    for (int voice = 0; voice < kVoices; ++voice) {
      if (!hidden[step][voice]) scores[step][voice] = certain(loop[step][voice]);
    }
  }
  return scores;
}

Drums played(std::span<const StepScores> scores) {
  Drums drums(scores.size());
  std::ranges::transform(scores, drums.begin(), likeliest);
  return drums;
}

Drums rock_beat(std::size_t steps) {
  Drums drums(steps);
  for (std::size_t step = 0; step < steps; step += 2) {
    drums[step][kClosedHat].velocity = 0.6F;
    if (step % 4 == 0) drums[step][step % 8 == 0 ? kKick : kSnare].velocity = 0.8F;
  }
  return drums;
}

Tally tally_trials(std::span<const Trial> trials, const std::function<Drums(const Trial&)>& play) {
  Tally tally;
  for (const Trial& trial : trials) tally.add(play(trial), trial.human);
  return tally;
}

Tally repetition(std::span<const StepHits> drums, int first_bar, int lag) {
  Tally tally;
  const std::size_t later = (first_bar + lag) * kBarSteps;
  if (later < drums.size()) tally.add(drums.subspan(first_bar * kBarSteps), drums.subspan(later));
  return tally;
}

}  // namespace ghostnote
