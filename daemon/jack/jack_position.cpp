#include "daemon/jack/jack_position.hpp"

namespace ghostnote {

Transport read_transport(jack_transport_state_t state,
                         const jack_position_t& position) GN_REALTIME {
  Transport transport{.frame = position.frame};
  if (state == JackTransportRolling || state == JackTransportLooping) {
    transport.state = Transport::State::kRolling;
  } else if (state != JackTransportStopped) {
    transport.state = Transport::State::kStarting;
  }
  if ((position.valid & JackPositionBBT) == 0) return transport;  // The other fields are junk.
  const bool exact = (position.valid & JackTickDouble) != 0;
  transport.bbt = {position.bar,
                   position.beat,
                   exact ? position.tick_double : position.tick,
                   !exact,
                   position.ticks_per_beat,
                   position.beats_per_bar,
                   position.beat_type,
                   position.beats_per_minute,
                   (position.valid & JackBBTFrameOffset) != 0 ? position.bbt_offset : 0};
  return transport;
}

void write_position(const Bbt& bbt, jack_position_t& position) GN_REALTIME {
  position.valid =
      static_cast<jack_position_bits_t>(JackPositionBBT | (bbt.whole_ticks ? 0 : JackTickDouble));
  position.bar = bbt.bar;
  position.beat = bbt.beat;
  position.tick = static_cast<std::int32_t>(bbt.tick);
  position.tick_double = bbt.tick;
  position.ticks_per_beat = bbt.ticks_per_beat;
  position.bar_start_tick = (bbt.bar - 1) * bbt.beats_per_bar * bbt.ticks_per_beat;
  position.beats_per_bar = static_cast<float>(bbt.beats_per_bar);
  position.beat_type = static_cast<float>(bbt.beat_type);
  position.beats_per_minute = bbt.bpm;
}

}  // namespace ghostnote
