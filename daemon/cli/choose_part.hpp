// Which notes of a MIDI file are the performer's.
#pragma once

#include <optional>

#include "engine/midi/song.hpp"
#include "engine/music/generator.hpp"

namespace ghostnote {

// Keeps only the part that `track` and `channel` (each from 1) name. With neither, a file on one
// channel is one part, and in a whole song `source` finds the bass or the drums. If that leaves a
// choice, it throws a WrongCall that lists the parts.
void choose_part(Song& song, std::optional<int> track, std::optional<int> channel, Source source);

}  // namespace ghostnote
