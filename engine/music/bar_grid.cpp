#include "engine/music/bar_grid.hpp"

#include <algorithm>

#include "engine/music/pattern.hpp"

namespace ghostnote {
namespace {

// Which of 4/4's beats a felt beat borrows. An odd count opens like a waltz, with a kick and two
// backbeats, and the rest go in pairs, so that the downbeat's accent comes only once in a bar.
int borrowed_beat(int beat, int beats, bool short_meter) {
  const int opening = beats % 2 == 1 && !short_meter ? 3 : 2;
  if (beat < opening) return beat == 2 ? 3 : beat;
  return 2 + (beat - opening) % 2;
}

}  // namespace

Place BarGrid::place(std::int64_t step) const GN_REALTIME {
  const int steps = meter.steps();
  Place place{.bar = bar + floor_div(step - first_step, steps),
              .step = static_cast<int>(floor_mod(step - first_step, steps)),
              .meter = meter};
  const bool compound = meter.unit == 8 && meter.beats % 3 == 0;
  const int usual = compound ? 6 : 4;
  const int beats = std::max(1, steps / usual);  // What is left over lengthens the last.
  place.beat = std::min(place.step / usual, beats - 1);
  place.step_in_beat = place.step - place.beat * usual;
  place.beat_steps = place.beat == beats - 1 ? steps - place.beat * usual : usual;

  // A long beat plays its off-beat eighth again.
  const int within = place.step_in_beat < 4 ? place.step_in_beat : 2 + place.step_in_beat % 2;
  place.slot = static_cast<int>(floor_mod(place.bar, 2)) * kBarSteps +
               4 * borrowed_beat(place.beat, beats, steps % usual != 0) + within;
  return place;
}

std::int64_t BarGrid::beat_from(std::int64_t step) const GN_REALTIME {
  const Place here = place(step);
  return here.step_in_beat == 0 ? step : step + here.beat_steps - here.step_in_beat;
}

std::int64_t BarGrid::bar_from(std::int64_t step) const GN_REALTIME {
  return step + floor_mod(first_step - step, meter.steps());
}

}  // namespace ghostnote
