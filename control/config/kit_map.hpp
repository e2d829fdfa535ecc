// Kit maps in YAML: a note and a channel for each voice, and any other notes that it is heard on.
#pragma once

#include "control/config/yaml.hpp"
#include "engine/music/kit.hpp"

namespace ghostnote {

struct KitMap {
  Kit pads = kGeneralMidiKit;
  NoteMap voices;
};

// A voice that is left out keeps General MIDI's note.
KitMap parse_kit(const Yaml& map);

}  // namespace ghostnote
