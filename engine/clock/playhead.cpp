#include "engine/clock/playhead.hpp"

namespace ghostnote {

SongPosition Playhead::song_position(Frames now) const GN_REALTIME {
  const Ticks here = position(now);
  const std::int64_t bar = grid.place(here.floor(kStep)).bar;
  return {bar, here - kStep * grid.start_of(bar), grid.meter};
}

void Playhead::roll(Frames from) GN_REALTIME {
  if (rolling_) return;
  timeline.anchor(from, parked_, timeline.tempo());
  rolling_ = moved_ = true;
}

void Playhead::stop(Frames now) GN_REALTIME {
  parked_ = position(now);
  rolling_ = false;
}

void Playhead::set_tempo(Frames now, Tempo tempo) GN_REALTIME {
  if (tempo != timeline.tempo()) timeline.anchor(now, position(now), tempo);
}

void Playhead::nudge(Frames now, Ticks position) GN_REALTIME {
  parked_ = position;
  timeline.anchor(now, position, timeline.tempo());
}

void Playhead::recount(Frames now, const SongPosition& song) GN_REALTIME {
  grid = {song.bar, (position(now) - song.in_bar).round(kStep), song.meter};
  song_start = grid.start_of(0);
  nudge(now, ticks_of(song));
}

void Playhead::locate(Frames now, const SongPosition& song, bool running) GN_REALTIME {
  const Ticks here = position(now);
  const std::int64_t bar_line = (here - song.in_bar).round(kStep);
  if (running && grid.bar_from(bar_line) == bar_line) {
    recount(now, song);
    return;
  }
  if (moved_) landing_step_ = grid.bar_from(here.round(kStep) + 1);
  moved_ = rolling_;
  grid = {song.bar, landing_step_, song.meter};
  song_start = grid.start_of(0);
  jumped_to_ = ticks_of(song);
  ++jumps_;
  nudge(now, jumped_to_);
}

}  // namespace ghostnote
