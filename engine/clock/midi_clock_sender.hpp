// MIDI clock out: pulses on their exact frames, with Start, Stop, Continue and song position.
// Owned by the JACK callback.
#pragma once

#include <algorithm>

#include "engine/clock/playhead.hpp"
#include "engine/music/midi_event.hpp"

namespace ghostnote {

// The part of a cycle that is being played: from `now` up to but not including `until`.
struct Slice {
  Frames cycle_start;
  Frames now;
  Frames until;

  // Whatever is overdue goes out at once.
  MidiEvent event(Frames due, MidiMessage message) const noexcept {
    return {static_cast<std::uint32_t>((std::max(due, now) - cycle_start).count), message};
  }
};

class MidiClockSender {
 public:
  // Pulses leave `latency` early. With `always` they go on while the song is stopped.
  void send(const Playhead& playhead, const Slice& slice, Frames latency, bool always,
            MidiBuffer& out) GN_REALTIME;
  void halt(const Slice& slice, MidiBuffer& out) GN_REALTIME;

 private:
  bool following_ = false;  // The playhead, as it was when `song_start_` was taken.
  bool running_ = false;    // As the receivers believe.
  std::int64_t song_start_ = 0;
  std::uint32_t jumps_ = 0;
  std::int64_t next_pulse_ = 0;
  std::int64_t cue_step_ = 0;
  double idle_pulse_frame_ = 0;
};

}  // namespace ghostnote
