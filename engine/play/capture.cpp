#include "engine/play/capture.hpp"

#include <algorithm>

namespace ghostnote {
namespace {

constexpr int kShortRestSteps = 8;

Hit aged(Hit hit, CaptureMode mode) {
  if (mode == CaptureMode::kOverdub) return hit;
  hit.velocity *= 0.6F;
  return mode == CaptureMode::kFade && hit.velocity > 0.15F ? hit : Hit{};
}

}  // namespace

void Capture::age(int slot, CaptureMode mode) GN_REALTIME {
  taps_by_slot_[slot] = aged(taps_by_slot_[slot], mode);
  for (Hit& hit : drums_[slot]) hit = aged(hit, mode);
}

void Capture::hear(const Tap& tap, const BarGrid& grid, CaptureMode mode) GN_REALTIME {
  const Place place = grid.place(tap.step);
  if (taps_ == 0) {
    first_step_ = tap.step;
    bar_steps_ = place.meter.steps();
  }
  const bool new_step = taps_ == 0 || tap.step > last_step_;
  if (new_step) {
    // After a long rest, only this bar's opening counts as played silence.
    const bool rested = taps_ == 0 || tap.step - last_step_ > kLoopSteps;
    for (std::int64_t step = rested ? tap.step - place.step : last_step_ + 1; step <= tap.step;
         ++step) {
      age(grid.place(step).slot, mode);
    }
    last_step_ = tap.step;
    ++taps_;
  }

  Hit& held = taps_by_slot_[place.slot];
  if (new_step || tap.hit.velocity > held.velocity) held = tap.hit;
  if (tap.voice >= 0) drums_[place.slot][tap.voice] = tap.hit;
  if (tap.step < first_step_ + bar_steps_) {  // A first bar stands for both.
    taps_by_slot_[place.slot ^ kBarSteps] = held;
    drums_[place.slot ^ kBarSteps] = drums_[place.slot];
  }
}

Groove Capture::groove_before(std::int64_t step, const BarGrid& grid,
                              CaptureMode mode) const GN_REALTIME {
  Groove groove = taps_by_slot_;
  if (step - last_step_ > kShortRestSteps) return groove;
  for (std::int64_t rest = last_step_ + 1; rest < step; ++rest) {
    Hit& hit = groove[grid.place(rest).slot];
    hit = aged(hit, mode);
  }
  return groove;
}

}  // namespace ghostnote
