#include "engine/clock/midi_clock_follower.hpp"

#include <algorithm>

namespace ghostnote {

void MidiClockFollower::hear(MidiMessage message, Frames now, Playhead& playhead) GN_REALTIME {
  const auto halt = [&] {
    if (playhead.rolling()) {
      playhead.stop(now);
      if (present_) playhead.nudge(now, next_position_);
    }
  };
  const auto go_to = [&](int sixteenths) {
    armed_ = armed_ || playhead.rolling();
    halt();
    playhead.locate(now, SongPosition::after(kStep * sixteenths, playhead.grid.meter), false);
  };
  switch (message.status) {
    case midi::kClock:
      pulse(now, playhead);
      break;
    case midi::kStart:
      go_to(0);
      armed_ = true;
      break;
    case midi::kContinue:
      armed_ = !playhead.rolling();
      break;
    case midi::kStop:
      halt();
      armed_ = false;
      break;
    case midi::kSongPosition:
      go_to(message.second << 7 | message.first);
      break;
    default:
      break;
  }
}

void MidiClockFollower::watch(Frames now, Playhead& playhead) GN_REALTIME {
  const Timeline& timeline = playhead.timeline;
  // Three pulses missed; or, before the tempo is known, a wait longer than 20 bpm's.
  const bool overdue = fit_.knows_tempo() ? timeline.length(now - last_pulse_) > kPulse.scaled(3.5)
                                          : now - last_pulse_ > timeline.seconds(0.15);
  if (overdue) present_ = false;
  playhead.lead = present_ || !playhead.rolling() ? Lead::kMidiClock : Lead::kCoasting;
}

void MidiClockFollower::pulse(Frames now, Playhead& playhead) GN_REALTIME {
  watch(now, playhead);
  // Senders that clock while stopped often begin a new phase with the song.
  const bool off_phase =
      armed_ &&
      (playhead.timeline.length(now - last_pulse_) - kPulse).magnitude() > kPulse.scaled(0.15);
  if (!present_ || off_phase) fit_.forget();
  if (!present_) next_position_ = kPulse * playhead.position(now).round(kPulse);
  present_ = true;
  last_pulse_ = now;
  fit_.add(now);

  if (fit_.knows_tempo()) {
    const double bpm = playhead.timeline.rate() * 60 / 24 / std::max(fit_.interval_frames(), 1.0);
    playhead.set_tempo(now, Tempo(std::clamp(bpm, 10.0, 1000.0)));
  }
  if (armed_) {
    armed_ = false;
    next_position_ = playhead.position(now);
    playhead.roll(now);
  }
  if (!playhead.rolling()) return;
  // A flood of pulses can't drive the song faster than the fastest tempo.
  next_position_ = std::min(next_position_, playhead.position(now) + kStep);
  playhead.nudge(fit_.newest(), next_position_);
  next_position_ = next_position_ + kPulse;
}

}  // namespace ghostnote
