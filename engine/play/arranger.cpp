#include "engine/play/arranger.hpp"

#include <algorithm>

namespace ghostnote {

void Arranger::Span::extend(std::int64_t beat, const BarGrid& grid) GN_REALTIME {
  if (beat < from || beat > until) from = beat;  // A second press doesn't cut the first short.
  last_landing = until;
  until = grid.bar_from(beat + 1);
}

void Arranger::fill(std::int64_t beat, const BarGrid& grid) GN_REALTIME {
  fill_.extend(beat, grid);
  rest_.until = std::min(rest_.until, beat);  // A fill brings the drums out of a break.
}

void Arranger::rest(std::int64_t beat, const BarGrid& grid) GN_REALTIME {
  rest_.extend(beat, grid);
  rest_.last_landing = kLongAgo;
}

void Arranger::end(std::int64_t beat, const BarGrid& grid) GN_REALTIME {
  if (ended(beat)) return;
  fill(beat, grid);
  last_step_ = fill_.until;
}

void Arranger::begin_song(std::int64_t step) GN_REALTIME {
  *this = {};
  song_start_ = step;
}

Cue Arranger::cue(std::int64_t step, const Place& place, int auto_fill_bars) const GN_REALTIME {
  if (step < count_until_) return {Cue::kCount};
  if (step >= last_step_) return {Cue::kRest, step == last_step_};
  if (rest_.holds(step)) return {Cue::kRest, step == accent_};

  Cue cue{fill_.holds(step) ? Cue::kFill : Cue::kGroove,
          step == accent_ || fill_.lands_on(step) || (rest_.lands_on(step) && place.step == 0)};
  if (auto_fill_bars > 0) {
    const std::int64_t bars =
        floor_div(step - std::max(song_start_, count_until_), place.meter.steps());
    const bool last_bar = floor_mod(bars + 1, auto_fill_bars) == 0;
    if (last_bar && 2 * (place.step - place.step_in_beat) >= place.meter.steps()) {
      cue.part = Cue::kFill;
    }
    if (bars > 0 && bars % auto_fill_bars == 0 && place.step == 0) cue.crash = true;
  }
  return cue;
}

}  // namespace ghostnote
