// `drumify` and `refill`: the models over a file, with the knobs applied as on stage.
#include <algorithm>

#include "engine/base/random.hpp"
#include "engine/offline/offline.hpp"
#include "engine/offline/song_map.hpp"
#include "engine/play/composer.hpp"
#include "engine/play/density.hpp"
#include "engine/play/expression.hpp"

namespace ghostnote {
namespace {

// Where a song's step lies when each of its bars is laid over one of the models'.
std::size_t model_step(const Place& place) {
  return static_cast<std::size_t>(place.bar) * kBarSteps + place.slot % kBarSteps;
}

// `steps` on the models' grid, in whole loops.
template <typename Step>
std::vector<Step> to_model_grid(const std::vector<Step>& steps, const SongMap& map) {
  std::vector<Step> result(static_cast<std::size_t>(map.bars() + 1) / 2 * kLoopSteps);
  for (std::size_t step = 0; step < steps.size(); ++step) {
    if (steps[step] != Step{}) result[model_step(map.place(step))] = steps[step];
  }
  return result;
}

template <typename Step>
std::array<Step, kLoopSteps> loop_at(const std::vector<Step>& steps, std::size_t first) {
  std::array<Step, kLoopSteps> loop{};
  std::copy_n(steps.begin() + first, std::min<std::size_t>(kLoopSteps, steps.size() - first),
              loop.begin());
  return loop;
}

// The tempo that most of the notes are played at.
Conditions conditions_for(const Song& song, const SongMap& map, const Knobs& knobs) {
  Conditions conditions = knobs.conditions();
  const Ticks middle = song.notes.empty() ? Ticks(0) : song.notes[song.notes.size() / 2].time;
  conditions.bpm = static_cast<float>(map.tempo_at(middle).bpm);
  return conditions;
}

std::vector<StepScores> surround(const std::vector<StepHits>& drums, Generator& generator,
                                 const Conditions& conditions) {
  std::vector<StepScores> scores;
  for (std::size_t first = 0; first < drums.size(); first += kLoopSteps) {
    Request request{.ticket = {Job::kSurround}, .generator = &generator, .conditions = conditions};
    request.conditions.bar = static_cast<std::int64_t>(first / kBarSteps);
    keep_drumming(loop_at(drums, first), request);
    const Scores loop = request.performers.any() ? compose(request).scores : Scores{};
    scores.insert(scores.end(), loop.begin(), loop.end());
  }
  return scores;
}

}  // namespace

Song drumify(const Song& performance, const Knobs& knobs, Generator& generator,
             const NoteMap& drum_notes_in) {
  const SongMap map(performance);
  const Conditions conditions = conditions_for(performance, map, knobs);
  std::vector<StepScores> scores;
  if (conditions.source == Source::kDrums) {
    scores = surround(to_model_grid(drum_steps(performance.notes, drum_notes_in), map), generator,
                      conditions);
  } else {
    std::vector<Hit> taps = to_model_grid(tap_steps(performance.notes), map);
    taps.resize(map.bars() * kBarSteps);
    scores = generator.drumify(taps, conditions);
  }
  for (std::size_t first = 0; first < scores.size(); first += kLoopSteps) {
    const Density density(loop_at(scores, first), {}, knobs);
    for (int slot = 0; slot < kLoopSteps && first + slot < scores.size(); ++slot) {
      scores[first + slot] = density.apply(scores[first + slot], {}, slot);
    }
  }

  std::vector<StepHits> steps(map.start_of(map.bars()));
  for (std::size_t step = 0; step < steps.size(); ++step) {
    const Place place = map.place(step);
    steps[step] = express(scores[model_step(place)], {}, place.step, knobs);
  }
  return map.with_notes(drum_notes(steps), map.bars());
}

Song refill(const Song& drums, const Knobs& knobs, Generator& generator,
            const NoteMap& drum_notes_in) {
  const SongMap map(drums);
  const Conditions conditions = conditions_for(drums, map, knobs);
  const std::vector<StepHits> steps = to_model_grid(drum_steps(drums.notes, drum_notes_in), map);
  const auto first_hit =
      std::ranges::find_if(steps, [](auto& step) { return bool(flatten(step)); });

  Scores loop{};
  CellMask open = kAllCells;
  CellMask locked{};
  if (first_hit != steps.end()) {
    const std::size_t first = (first_hit - steps.begin()) / kBarSteps * kBarSteps;
    const Pattern start = loop_at(steps, first);
    const bool one_bar = static_cast<std::int64_t>(first / kBarSteps) + 1 == map.bars();
    locked.fill(knobs.locked_voices());
    for (int slot = 0; slot < kLoopSteps; ++slot) {
      std::ranges::transform(start[one_bar ? slot % kBarSteps : slot], loop[slot].begin(), certain);
      open[slot] = uniform(conditions.seed, slot) < knobs.change ? ~locked[slot] : VoiceSet();
    }
  }
  const Scores scores = generator.refill(loop, open, conditions, nullptr, 0);
  Pattern pattern = perform(scores, locked, knobs);
  // A file's locked voices stay even where it asks for a third hand.
  for (int slot = 0; slot < kLoopSteps; ++slot) {
    for (int voice = 0; voice < kVoices; ++voice) {
      if (!locked[slot][voice] || pattern[slot][voice]) continue;
      if (knobs.voices[voice].density != VoiceKnobs().density) continue;
      StepScores alone{};
      alone[voice] = loop[slot][voice];
      pattern[slot][voice] = express(alone, {}, slot, knobs)[voice];
    }
  }
  return loop_song(pattern, Tempo(conditions.bpm));
}

Song loop_song(const Pattern& pattern, Tempo tempo) {
  return {.notes = drum_notes(pattern), .tempos = {{Ticks(0), tempo}}, .end = kStep * kLoopSteps};
}

}  // namespace ghostnote
