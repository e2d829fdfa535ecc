// Which MIDI notes are which voices, coming in and going out. Any thread.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <initializer_list>

#include "engine/base/nearest.hpp"
#include "engine/music/pattern.hpp"

namespace ghostnote {

inline constexpr std::uint8_t kDrumChannel = 9;  // Channel 10, as people count.

// The voice of each note, or -1.
using NoteMap = std::array<std::int8_t, 128>;

constexpr NoteMap with_notes(NoteMap map, Voice voice, std::initializer_list<int> notes) {
  for (const int note : notes) map[note] = static_cast<std::int8_t>(voice);
  return map;
}

inline constexpr NoteMap kGeneralMidiNotes = [] {
  NoteMap map{};
  map.fill(-1);
  map = with_notes(map, kKick, {35, 36});
  map = with_notes(map, kSnare, {37, 38, 39, 40});
  map = with_notes(map, kClosedHat, {42, 44});
  map = with_notes(map, kOpenHat, {46});
  map = with_notes(map, kLowTom, {41, 43});
  map = with_notes(map, kMidTom, {45, 47});
  map = with_notes(map, kHighTom, {48, 50});
  map = with_notes(map, kCrash, {49, 52, 55, 57});
  return with_notes(map, kRide, {51, 53, 59});
}();

// Roland kits, and so the Groove MIDI Dataset, add hi-hat edges and a tom rim.
inline constexpr NoteMap kRolandNotes = with_notes(
    with_notes(with_notes(kGeneralMidiNotes, kClosedHat, {22}), kOpenHat, {26}), kLowTom, {58});

// MIDI's 1 to 127 for a hit's velocity: a quiet hit never rounds to a note-off.
inline std::uint8_t midi_velocity(float velocity) noexcept {
  return static_cast<std::uint8_t>(std::clamp(nearest<int>(velocity * 127), 1, 127));
}

struct Pad {
  std::uint8_t note = 0;
  std::uint8_t channel = kDrumChannel;

  bool operator==(const Pad&) const = default;
};

// Where each voice is sent.
using Kit = std::array<Pad, kVoices>;
inline constexpr Kit kGeneralMidiKit{{{36}, {38}, {42}, {46}, {43}, {47}, {50}, {49}, {51}}};

}  // namespace ghostnote
