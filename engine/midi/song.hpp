// What Ghostnote keeps of a Standard MIDI File, and how it lies on the grid. Never the callback.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "engine/music/kit.hpp"
#include "engine/music/pattern.hpp"
#include "engine/music/time.hpp"

namespace ghostnote {

struct Note {
  Ticks time;
  std::uint8_t channel = kDrumChannel;  // From 0.
  std::uint8_t pitch = 0;
  std::uint8_t velocity = 0;
  std::uint8_t program = 0;  // The channel's, at that time.
  std::uint16_t track = 0;   // From 0.

  bool operator==(const Note&) const = default;
};

struct TempoChange {
  Ticks time;
  Tempo tempo;
};

struct MeterChange {
  Ticks time;
  Meter meter;
};

// Each list is in order of time. Tempos and meters begin with one at time 0.
struct Song {
  std::vector<Note> notes;
  std::vector<TempoChange> tempos{{}};
  std::vector<MeterChange> meters{{}};
  std::vector<std::string> track_names;  // One for each track of a file that was read.
  Ticks end;
};

// Each note goes to its nearest step, and the loudest wins. The results end with the last note.
std::vector<Hit> tap_steps(std::span<const Note> notes);
std::vector<StepHits> drum_steps(std::span<const Note> notes, const NoteMap& voices);

// General MIDI drums for `steps`, in order of time.
std::vector<Note> drum_notes(std::span<const StepHits> steps);

}  // namespace ghostnote
