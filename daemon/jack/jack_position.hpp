// JACK's position struct, to and from the engine's words.
#pragma once

#include <jack/transport.h>

#include "engine/base/realtime.hpp"
#include "engine/clock/transport.hpp"

namespace ghostnote {

Transport read_transport(jack_transport_state_t state, const jack_position_t& position) GN_REALTIME;
void write_position(const Bbt& bbt, jack_position_t& position) GN_REALTIME;

}  // namespace ghostnote
