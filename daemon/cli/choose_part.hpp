// Which notes of a MIDI file are the performer's.
#pragma once

#include <optional>
#include <string>

#include "engine/midi/song.hpp"
#include "engine/music/generator.hpp"

namespace ghostnote {

// Keeps only the part that `track` and `channel` (each from 1) name. With neither, a file on one
// channel is one part, and in a whole song `source` finds the bass, keys or drums, or else all of
// it stays. For such a guess, the result says what was kept and lists the parts.
std::string choose_part(Song& song, std::optional<int> track, std::optional<int> channel,
                        Source source);

}  // namespace ghostnote
