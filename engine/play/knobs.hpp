// The value of every control, and its default. All are floats, so that one
// message can carry any; a choice is its index. The control table names and checks them.
#pragma once

#include <array>
#include <string_view>

#include "engine/clock/clock.hpp"
#include "engine/music/generator.hpp"

namespace ghostnote {

enum class Mode { kFollow, kGroove, kRefill, kInstrument };
inline constexpr std::array<std::string_view, 4> kModeNames{"follow", "groove", "refill",
                                                            "instrument"};

// What new playing does to the groove captured two bars ago.
enum class CaptureMode { kReplace, kOverdub, kFade };
inline constexpr std::array<std::string_view, 3> kCaptureModeNames{"replace", "overdub", "fade"};

inline constexpr auto kMeters = std::to_array<Meter>(
    {{4, 4}, {3, 4}, {5, 4}, {6, 8}, {7, 8}, {12, 8}, {2, 4}, {6, 4}, {7, 4}, {5, 8}, {9, 8}});

template <typename Choice>
constexpr Choice as(float knob) noexcept {
  return static_cast<Choice>(static_cast<int>(knob));
}

struct VoiceKnobs {
  float lock = 0;
  float mute = 0;
  float density = 0.5F;
  float level = 1;
};

struct Knobs {
  float density = 0.5F;
  float intensity = 0.5F;
  float creativity = 0.3F;
  float listen = 0.85F;
  float mode = 0;
  float style = 0;
  float source = 0;
  float change = 0.25F;
  float swing = 0;
  float feel = 1;
  float tempo = 120;
  float meter = 0;
  float seed = 1;
  float freeze = 0;
  float pause = 0;
  float capture = 0;
  float auto_fill = 0;
  float count_in = 0;
  float record = 0;
  float clock = 0;
  float clock_always = 0;
  float offset_ms = 0;
  std::array<VoiceKnobs, kVoices> voices{};

  Conditions conditions() const noexcept {
    return {as<Source>(source), as<int>(style), tempo, creativity, as<std::uint64_t>(seed)};
  }
  VoiceSet locked_voices() const noexcept {
    VoiceSet locked;
    for (int voice = 0; voice < kVoices; ++voice) locked[voice] = voices[voice].lock > 0;
    return locked;
  }
};

// Points at one of the knobs, in any Knobs.
struct KnobRef {
  float Knobs::*whole = nullptr;
  float VoiceKnobs::*of_voice = nullptr;
  int voice = 0;

  bool operator==(const KnobRef&) const = default;
  template <typename AnyKnobs>
  auto& in(AnyKnobs& knobs) const noexcept {
    return whole != nullptr ? knobs.*whole : knobs.voices[voice].*of_voice;
  }
};

}  // namespace ghostnote
