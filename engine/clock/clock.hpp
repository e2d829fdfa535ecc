// The engine's sense of time: counts frames, and lets the chosen source move the playhead.
// Owned by the JACK callback.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "engine/clock/midi_clock_follower.hpp"
#include "engine/clock/playhead.hpp"
#include "engine/clock/transport_follower.hpp"

namespace ghostnote {

enum class ClockSource { kJack, kMaster, kMidi };
inline constexpr std::array<std::string_view, 3> kClockSourceNames{"jack", "master", "midi"};

struct CycleTime {
  double frames_per_second = 48000;
  std::uint32_t period = 256;
  std::uint32_t frame_clock = 0;  // The server's, which wraps after a day.
  Transport transport;
};

class Clock {
 public:
  Clock(Tempo tempo, Meter meter) noexcept : playhead(48000, tempo, meter) {}

  // Gives the frames that an xrun swallowed before this cycle.
  Frames begin_cycle(const CycleTime& cycle, ClockSource source) GN_REALTIME;
  Frames cycle_start() const noexcept { return start_; }
  Frames cycle_end() const noexcept { return end_; }
  void hear(MidiMessage message, Frames now) GN_REALTIME;

  // With no master, the tempo and meter are ours to set, and the song ours to end.
  bool sets_tempo() const noexcept { return sets_meter() && source_ != ClockSource::kMidi; }
  bool sets_meter() const noexcept { return !transport_.has_master(); }

  TransportRequest start() GN_REALTIME;
  TransportRequest stop() GN_REALTIME;

  // As timebase master: the position of the next cycle, which begins at the transport's `frame`.
  Bbt position_at(std::uint32_t frame) const GN_REALTIME;

  // A new server: its clock and transport have nothing to do with the last one's.
  void reconnect() GN_REALTIME;

  Playhead playhead;

 private:
  ClockSource source_ = ClockSource::kJack;
  TransportFollower transport_;
  MidiClockFollower midi_{48000};
  Frames start_;
  Frames end_;
  std::optional<std::uint32_t> expected_frame_clock_;
};

}  // namespace ghostnote
