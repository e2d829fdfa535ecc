// Hears the performer's notes: drops echoes, makes one tap of a chord or a flam, places it on the
// grid, and hands it to the capture and, in `instrument` mode, to the drums. Owned by the JACK
// callback.
#pragma once

#include <optional>

#include "engine/play/instrument.hpp"
#include "engine/play/player.hpp"

namespace ghostnote {

class Ear {
 public:
  Ear(Stage& stage, Planner& planner, Player& player, Queue<Event>& events) noexcept
      : stage_(stage), planner_(planner), player_(player), events_(events), instrument_(stage) {}

  // A message that was played at `played` and has reached us at `slice.now`. `chord_velocity` is
  // that of the loudest note on its frame.
  void hear(MidiMessage note, std::uint8_t chord_velocity, Frames played,
            const Slice& slice) GN_REALTIME;
  // No note from before `frame` is still to come.
  void heard_until(Frames frame) GN_REALTIME;
  void forget() noexcept { instrument_.forget(); }

 private:
  // With the song stopped, taps make a pulse of their own, which begins on the first.
  Ticks position(Frames frame) const GN_REALTIME;
  BarGrid grid() const noexcept { return rolling_ ? stage_.clock.playhead.grid : BarGrid{}; }

  Stage& stage_;
  Planner& planner_;
  Player& player_;
  Queue<Event>& events_;
  Instrument instrument_;
  bool rolling_ = false;
  Frames free_start_;
  std::optional<Frames> tap_frame_;
  std::int64_t tap_step_ = 0;
  VoiceSet tap_voices_;  // That the last tap has sounded.
};

}  // namespace ghostnote
