// Smooths a jittery MIDI clock: a straight line through its recent pulses, which lets go of the
// past when the tempo steps. Owned by the JACK callback.
#pragma once

#include <array>
#include <cstdint>

#include "engine/base/realtime.hpp"
#include "engine/music/time.hpp"

namespace ghostnote {

class PulseFit {
 public:
  explicit PulseFit(double frames_per_second) noexcept : rate_(frames_per_second) {}

  void add(Frames pulse) GN_REALTIME;
  void forget() noexcept { count_ = 0; }

  bool knows_tempo() const noexcept { return count_ >= 2; }
  double interval_frames() const noexcept { return interval_; }
  // When the newest pulse was meant to come.
  Frames newest() const noexcept { return pulse(0) + Frames::nearest(correction_); }

 private:
  static constexpr int kWindow = 144;  // Six beats: under a fifth of the jitter gets through.

  Frames pulse(int age) const noexcept { return pulses_[(newest_ + kWindow - age) % kWindow]; }
  void fit() GN_REALTIME;

  double rate_;
  std::array<Frames, kWindow> pulses_{};
  int newest_ = 0;
  int count_ = 0;
  double interval_ = 0;
  double correction_ = 0;
  double drift_ = 0;   // How far pulses have lately been from the line, on one side of it.
  double jitter_ = 0;  // Mean change from one interval to the next.
};

}  // namespace ghostnote
