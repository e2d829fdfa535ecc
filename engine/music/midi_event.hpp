// A short MIDI message at a frame of a cycle.
#pragma once

#include <array>
#include <cstdint>

#include "engine/base/fixed_list.hpp"

namespace ghostnote {

namespace midi {
inline constexpr std::uint8_t kNoteOff = 0x80;
inline constexpr std::uint8_t kNoteOn = 0x90;
inline constexpr std::uint8_t kControlChange = 0xb0;
inline constexpr std::uint8_t kProgramChange = 0xc0;
inline constexpr std::uint8_t kSongPosition = 0xf2;
inline constexpr std::uint8_t kClock = 0xf8;
inline constexpr std::uint8_t kStart = 0xfa;
inline constexpr std::uint8_t kContinue = 0xfb;
inline constexpr std::uint8_t kStop = 0xfc;
}  // namespace midi

struct MidiMessage {
  std::uint8_t status = 0;
  std::uint8_t first = 0;
  std::uint8_t second = 0;

  constexpr MidiMessage() = default;
  constexpr explicit MidiMessage(int its_status, int its_first = 0, int its_second = 0) noexcept
      : status(its_status), first(its_first & 0x7f), second(its_second & 0x7f) {}
  bool operator==(const MidiMessage&) const = default;

  int kind() const noexcept { return status < 0xf0 ? status & 0xf0 : status; }
  int channel() const noexcept { return status & 0x0f; }
  bool is_note_on() const noexcept { return kind() == midi::kNoteOn && second > 0; }
  std::size_t size() const noexcept {
    if (status > midi::kSongPosition) return 1;
    return kind() == midi::kProgramChange ? 2 : 3;
  }
  std::array<std::uint8_t, 3> bytes() const noexcept { return {status, first, second}; }

  // Anything that is not a whole message of up to three bytes has status 0, which nothing heeds.
  static MidiMessage parse(const std::uint8_t* data, std::size_t count) noexcept {
    if (count == 0 || count > 3 || data[0] < 0x80) return {};
    const MidiMessage message(data[0], count > 1 ? data[1] : 0, count > 2 ? data[2] : 0);
    return count >= message.size() ? message : MidiMessage();
  }
};

struct MidiEvent {
  std::uint32_t frame = 0;  // From the start of the cycle.
  MidiMessage message;
};

// One port's events for one cycle, in order of frame.
using MidiBuffer = FixedList<MidiEvent, 512>;

}  // namespace ghostnote
