#include "engine/play/instrument.hpp"

#include <algorithm>
#include <tuple>

#include "engine/play/expression.hpp"

namespace ghostnote {

int Instrument::run(std::int64_t step, Hit tap, const BarGrid& grid,
                    Conditions conditions) GN_REALTIME {
  const Place place = grid.place(step);
  position_ = last_step_ ? position_ + step - *last_step_ : 0;
  last_step_ = step;
  conditions.bar = place.bar;
  const StepScores scores = stage_.generator->answer(tap, place.slot, position_, conditions);
  stage_.loop.set_heard(place.slot, tap ? scores : StepScores{});
  return place.slot;
}

void Instrument::rest_before(std::int64_t step, const BarGrid& grid,
                             const Conditions& conditions) GN_REALTIME {
  constexpr int kMostAtOnce = 4;  // Bounds the work after an xrun.
  if (last_step_ && (step > *last_step_ + 1 + kMostAtOnce || step > last_tap_step_ + kLoopSteps)) {
    forget();
  }
  while (last_step_ && *last_step_ + 1 < step) run(*last_step_ + 1, {}, grid, conditions);
}

StepHits Instrument::answer(const Tap& tap, const BarGrid& grid,
                            const Conditions& conditions) GN_REALTIME {
  rest_before(tap.step, grid, conditions);
  last_tap_step_ = std::max(tap.step, last_step_.value_or(tap.step));
  const int slot = run(last_tap_step_, tap.hit, grid, conditions);

  const VoiceSet locked = stage_.loop.locked()[slot];
  StepScores step = stage_.loop.sounding(slot, stage_.knobs);
  const auto rank = [&](int voice) {
    const VoiceKnobs& knobs = stage_.knobs.voices[voice];
    return std::tuple(knobs.mute == 0 && knobs.level > 0, !locked[voice], step[voice].margin);
  };
  int lead = tap.voice;
  if (lead >= 0) {
    step[lead].velocity = tap.hit.velocity;
  } else {
    lead = 0;
    for (int voice = 1; voice < kVoices; ++voice) lead = rank(voice) > rank(lead) ? voice : lead;
  }
  step[lead].margin = std::max(step[lead].margin, 0.001F);
  return express(step, VoiceSet(locked).set(lead), 0, stage_.knobs);
}

}  // namespace ghostnote
