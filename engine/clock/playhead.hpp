// Where the song is, whichever clock moves it. Owned by the JACK callback.
//
// The engine's ticks only go forward through a show. A locate doesn't wind them back: it lays the
// song's bars anew over ticks that are still to come. So no step number is ever used twice.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "engine/base/realtime.hpp"
#include "engine/clock/timeline.hpp"
#include "engine/music/bar_grid.hpp"

namespace ghostnote {

// Who sets the time. Coasting means that the one who did has gone, or talks nonsense.
enum class Lead { kOwn, kJackMaster, kMidiClock, kCoasting };
inline constexpr std::array<std::string_view, 4> kLeadNames{"own", "jack", "midi", "coasting"};

struct SongPosition {
  std::int64_t bar = 0;
  Ticks in_bar;
  Meter meter;

  // For a song all in one meter.
  static SongPosition after(Ticks length, Meter meter) noexcept {
    const std::int64_t bar = length.floor(meter.bar());
    return {bar, length - meter.bar() * bar, meter};
  }
  Ticks length() const noexcept { return meter.bar() * bar + in_bar; }
};

class Playhead {
 public:
  Playhead(double frames_per_second, Tempo tempo, Meter meter) noexcept
      : timeline(frames_per_second, tempo), grid{.meter = meter} {}

  bool rolling() const noexcept { return rolling_; }
  Ticks position(Frames now) const noexcept { return rolling_ ? timeline.ticks_at(now) : parked_; }
  SongPosition song_position(Frames now) const GN_REALTIME;
  Ticks ticks_of(const SongPosition& song) const noexcept {
    return kStep * grid.start_of(song.bar) + song.in_bar;
  }
  // The first step to play from `position`: one that rounding has only just passed still counts.
  static std::int64_t step_from(Ticks position) noexcept {
    return (position - kStep / 16).ceil(kStep);
  }

  void roll(Frames from) GN_REALTIME;
  void stop(Frames now) GN_REALTIME;
  void set_tempo(Frames now, Tempo tempo) GN_REALTIME;
  // A small correction, which steps ride out: none is skipped or played again.
  void nudge(Frames now, Ticks position) GN_REALTIME;
  // A large correction in mid-flight: the steps keep their pulse and are counted anew.
  void recount(Frames now, const SongPosition& song) GN_REALTIME;
  // In a `running` song, a locate to the same place in another bar is a loop, and only a nudge.
  void locate(Frames now, const SongPosition& song, bool running) GN_REALTIME;

  // Counts the locates that break the run of steps, and says where the last one led.
  std::uint32_t jumps() const noexcept { return jumps_; }
  Ticks jumped_to() const noexcept { return jumped_to_; }

  Timeline timeline;
  BarGrid grid;
  Lead lead = Lead::kOwn;
  std::int64_t song_start = 0;  // The step of MIDI's song position 0.

 private:
  bool rolling_ = false;
  bool moved_ = false;  // Since the last jump.
  Ticks parked_;
  Ticks jumped_to_;
  std::int64_t landing_step_ = 0;
  std::uint32_t jumps_ = 0;
};

}  // namespace ghostnote
