// Moves the playhead with MIDI clock: tempo from the pulses' spacing, position from their count.
// Owned by the JACK callback.
#pragma once

#include "engine/clock/playhead.hpp"
#include "engine/clock/pulse_fit.hpp"
#include "engine/music/midi_event.hpp"

namespace ghostnote {

inline constexpr Ticks kPulse = kQuarter / 24;

class MidiClockFollower {
 public:
  explicit MidiClockFollower(double frames_per_second) noexcept : fit_(frames_per_second) {}

  void hear(MidiMessage message, Frames now, Playhead& playhead) GN_REALTIME;
  // Call once a cycle, to notice that the clock has gone. The playhead then coasts.
  void watch(Frames now, Playhead& playhead) GN_REALTIME;

 private:
  void pulse(Frames now, Playhead& playhead) GN_REALTIME;

  PulseFit fit_;
  Frames last_pulse_;
  Ticks next_position_;  // Of the next pulse, while rolling.
  bool present_ = false;
  bool armed_ = false;  // The next pulse sets the song rolling.
};

}  // namespace ghostnote
