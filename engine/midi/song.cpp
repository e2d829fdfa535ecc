#include "engine/midi/song.hpp"

#include <algorithm>

namespace ghostnote {
namespace {

std::size_t step_count(std::span<const Note> notes) {
  return notes.empty() ? 0 : notes.back().time.round(kStep) + 1;
}

void keep_louder(Hit& cell, const Note& note) {
  const Ticks offset = note.time - kStep * note.time.round(kStep);
  const Hit hit{note.velocity / 127.0F, static_cast<float>(offset.over(kStep))};
  if (hit.velocity > cell.velocity) cell = hit;
}

}  // namespace

std::vector<Hit> tap_steps(std::span<const Note> notes) {
  std::vector<Hit> steps(step_count(notes));
  for (const Note& note : notes) keep_louder(steps[note.time.round(kStep)], note);
  return steps;
}

std::vector<StepHits> drum_steps(std::span<const Note> notes, const NoteMap& voices) {
  std::vector<StepHits> steps(step_count(notes));
  for (const Note& note : notes) {
    if (voices[note.pitch] < 0) continue;
    keep_louder(steps[note.time.round(kStep)][voices[note.pitch]], note);
  }
  return steps;
}

std::vector<Note> drum_notes(std::span<const StepHits> steps) {
  std::vector<Note> notes;
  for (std::size_t step = 0; step < steps.size(); ++step) {
    for (int voice = 0; voice < kVoices; ++voice) {
      const Hit hit = steps[step][voice];
      if (!hit) continue;
      const Ticks time = kStep * static_cast<std::int64_t>(step) + kStep.scaled(hit.offset);
      notes.push_back({.time = std::max(time, Ticks(0)),
                       .pitch = kGeneralMidiKit[voice].note,
                       .velocity = midi_velocity(hit.velocity)});
    }
  }
  std::ranges::stable_sort(notes, {}, &Note::time);
  return notes;
}

}  // namespace ghostnote
