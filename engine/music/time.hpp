// Musical time and sample time, as types that don't mix. Any thread.
#pragma once

#include <compare>
#include <cstdint>

#include "engine/base/nearest.hpp"

namespace ghostnote {

constexpr std::int64_t floor_div(std::int64_t a, std::int64_t b) noexcept {
  return a / b - (a % b < 0 ? 1 : 0);
}
constexpr std::int64_t floor_mod(std::int64_t a, std::int64_t b) noexcept {
  return a - floor_div(a, b) * b;
}

template <typename Unit>
struct Count {
  std::int64_t count = 0;

  constexpr Count() = default;
  constexpr explicit Count(std::int64_t value) noexcept : count(value) {}
  constexpr auto operator<=>(const Count&) const = default;
  constexpr Count operator+(Count other) const noexcept { return Count(count + other.count); }
  constexpr Count operator-(Count other) const noexcept { return Count(count - other.count); }
  constexpr Count operator*(std::int64_t times) const noexcept { return Count(count * times); }
  constexpr Count operator/(std::int64_t parts) const noexcept { return Count(count / parts); }
  constexpr Count scaled(double factor) const noexcept {
    return nearest(static_cast<double>(count) * factor);
  }
  constexpr Count magnitude() const noexcept { return Count(count < 0 ? -count : count); }
  constexpr double over(Count unit) const noexcept {
    return static_cast<double>(count) / static_cast<double>(unit.count);
  }
  // The number of whole `unit`s, rounded down, up or to the nearest.
  constexpr std::int64_t floor(Count unit) const noexcept { return floor_div(count, unit.count); }
  constexpr std::int64_t ceil(Count unit) const noexcept { return -floor_div(-count, unit.count); }
  constexpr std::int64_t round(Count unit) const noexcept { return (*this + unit / 2).floor(unit); }
  static constexpr Count nearest(double value) noexcept {
    return Count(ghostnote::nearest<std::int64_t>(value));
  }
};

using Ticks = Count<struct TickUnit>;
using Frames = Count<struct FrameUnit>;

// A tick is far finer than a frame, and a quarter divides exactly into triplets and MIDI clocks.
inline constexpr Ticks kQuarter{960'000};
inline constexpr Ticks kStep = kQuarter / 4;

// Quarter notes a minute.
struct Tempo {
  double bpm = 120;

  constexpr Tempo() = default;
  constexpr explicit Tempo(double value) noexcept : bpm(value) {}
  constexpr bool operator==(const Tempo&) const = default;
};

struct Meter {
  int beats = 4;
  int unit = 4;

  constexpr bool operator==(const Meter&) const = default;
  // Whether its bars are whole sixteenths, and of a length that people count.
  constexpr bool playable() const noexcept {
    return beats >= 1 && beats <= 32 && unit >= 1 && unit <= 16 && 16 % unit == 0;
  }
  constexpr int steps() const noexcept { return beats * 16 / unit; }
  constexpr Ticks bar() const noexcept { return kStep * steps(); }
};

}  // namespace ghostnote
