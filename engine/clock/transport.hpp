// JACK's transport as one cycle reports it, in the engine's own words.
#pragma once

#include <cstdint>
#include <optional>

namespace ghostnote {

// A timebase master's claim, which may be nonsense. Bars and beats count from 1.
struct Bbt {
  std::int32_t bar = 1;
  std::int32_t beat = 1;
  double tick = 0;
  bool whole_ticks = true;  // Truncated or rounded; masters don't say which.
  double ticks_per_beat = 1920;
  double beats_per_bar = 4;
  double beat_type = 4;
  double bpm = 120;
  std::uint32_t frames_ago = 0;  // How long before the cycle all this was true.
};

struct Transport {
  enum class State { kStopped, kStarting, kRolling };

  State state = State::kStopped;
  std::uint32_t frame = 0;  // Wraps after a day.
  std::optional<Bbt> bbt;
};

// What the engine asks of the transport.
enum class TransportRequest { kNone, kStart, kStartFromTop, kStop };

}  // namespace ghostnote
