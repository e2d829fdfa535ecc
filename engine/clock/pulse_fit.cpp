#include "engine/clock/pulse_fit.hpp"

#include <algorithm>
#include <cmath>

namespace ghostnote {

void PulseFit::add(Frames pulse_frame) GN_REALTIME {
  constexpr int kKeptAfterStep = 3;
  if (count_ > kKeptAfterStep) {
    const auto interval = static_cast<double>((pulse_frame - pulse(0)).count);
    const double change = interval - static_cast<double>((pulse(0) - pulse(1)).count);
    // Jitter falls on both sides of the line and cancels; a new tempo piles up on one.
    drift_ += (interval - correction_ - interval_ - drift_) / 3;
    if (std::abs(drift_) > std::max(0.0011 * rate_, 0.9 * jitter_)) {
      count_ = kKeptAfterStep - 1;
      drift_ = 0;
    }
    jitter_ += (std::abs(change) - jitter_) / 48;
  }
  newest_ = (newest_ + 1) % kWindow;
  pulses_[newest_] = pulse_frame;
  count_ = std::min(count_ + 1, kWindow);
  fit();
}

void PulseFit::fit() GN_REALTIME {
  correction_ = 0;
  if (!knows_tempo()) return;
  const double count = count_;
  const double middle = (count - 1) / 2;
  double sum = 0;
  double moment = 0;
  for (int age = 0; age < count_; ++age) {
    const auto frames = static_cast<double>((pulse(age) - pulse(0)).count);
    sum += frames;
    moment += frames * (middle - age);
  }
  interval_ = moment * 12 / (count * (count * count - 1));
  correction_ = sum / count + interval_ * middle;
}

}  // namespace ghostnote
