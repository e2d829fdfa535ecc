// OSC packets, by liblo's codec. Bundles are unpacked here, because liblo sets no limit on their
// depth or on how many it holds for later.
#pragma once

#include <string>
#include <string_view>

#include "control/table/message.hpp"

namespace ghostnote {

std::string encode_osc(const Message& message);

// Gives `on_message` each message in order, and `on_fault` an `/error` for each part that is
// refused. A bundle dated up to a second ahead is run at once, and one later than that refused.
void decode_osc(std::string_view packet, const Listener& on_message, const Listener& on_fault);

}  // namespace ghostnote
