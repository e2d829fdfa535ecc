// `play`: a MIDI file stands in for the performer, for a demo or a sound check.
#pragma once

#include <filesystem>

#include "control/config/config.hpp"

namespace ghostnote {

// Loops the file's notes into play_in, and into the JACK ports that `also` matches, in time with
// the timebase master. Returns on a signal, or when a performer plays a note.
void run_stand_in(const std::filesystem::path& file, const Patterns& also, const Config& config);

}  // namespace ghostnote
