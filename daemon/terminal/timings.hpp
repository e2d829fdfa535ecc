// What `bench` measures beside the networks: the engine in each mode, and the system's wake-ups.
#pragma once

#include <optional>
#include <vector>

#include "engine/play/knobs.hpp"

namespace ghostnote {

inline constexpr int kBenchRate = 48000;
inline constexpr int kBenchPeriod = 64;

struct Spread {
  double median_us = 0;
  double p99_us = 0;
  double worst_us = 0;
};

Spread spread_of(std::vector<double> times_us);

struct ModeTiming {
  Spread callback;
  double measure_us = 0;  // Median. In `instrument` mode, for a bar of taps.
};

// Four bars of sixteenths at 180 bpm on a simulated clock. Before each cycle, other memory goes
// through the caches, as a synth's would.
ModeTiming time_mode(Mode mode, Generator& generator);

struct WakeTiming {
  Spread lateness;
  bool realtime = false;
};

// A second of timers on a thread that asks for real-time priority.
WakeTiming time_wakes();

// The smallest JACK period, from 32, that has half its time left for a synth after `busy_us`.
int smallest_period(double busy_us);

}  // namespace ghostnote
