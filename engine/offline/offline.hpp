// The drummer away from JACK: songs in, General MIDI drums out. Each result has the tempos and
// meters of its input.
#pragma once

#include <cstdint>
#include <optional>

#include "engine/midi/song.hpp"
#include "engine/play/knobs.hpp"

namespace ghostnote {

struct RenderOptions {
  std::optional<std::int64_t> bars;  // By default, up to the bar of the last note.
  std::uint32_t period = 4096;       // Changes nothing but the time that it takes.
  NoteMap drum_notes = kRolandNotes;
};

// The live engine on a simulated clock, with every note of `performance` as the performer's.
Song render(const Song& performance, const Knobs& knobs, Generator& generator,
            const RenderOptions& options = {});

// The groove transformer over all of `performance`, with no delay.
Song drumify(const Song& performance, const Knobs& knobs, Generator& generator,
             const NoteMap& drum_notes = kRolandNotes);

// A two-bar loop. If `drums` has notes, its first two bars with any are the start: locked voices
// stay, and so does all but `change` of the rest.
Song refill(const Song& drums, const Knobs& knobs, Generator& generator,
            const NoteMap& drum_notes = kRolandNotes);

// Two bars of 4/4.
Song loop_song(const Pattern& pattern, Tempo tempo);

}  // namespace ghostnote
