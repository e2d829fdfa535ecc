// The messages that carry notes and the loop, in and out.
#pragma once

#include <vector>

#include "control/table/message.hpp"
#include "engine/play/messages.hpp"

namespace ghostnote {

// Each throws a Refusal. A velocity is 0 to 127, or a share of that if it is 1 or less.
MidiMessage parse_note(const std::vector<Argument>& arguments);
CellEdit parse_cell(const std::vector<Argument>& arguments);
WriteLoop parse_pattern(const std::vector<Argument>& arguments);
int parse_voice(const Argument& argument);

// The loop as it sounds, with the knobs applied.
Pattern sounding_pattern(const Status& status);

// `/pattern` for each voice in order, then `/locks` for each, then `/groove`.
std::vector<Message> loop_messages(const Status& status);

}  // namespace ghostnote
