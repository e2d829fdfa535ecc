// Writes Standard MIDI Files of format 0, whole or piece by piece.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>

#include "engine/midi/song.hpp"

namespace ghostnote {

inline constexpr int kFileTicksPerQuarter = 960;

// The events of a track. One that is out of order is moved up to the time of the last.
class TrackWriter {
 public:
  void message(Ticks time, std::initializer_list<int> bytes);
  void tempo(Ticks time, Tempo tempo);
  void meter(Ticks time, Meter meter);
  void end(Ticks time);

  // The bytes written since the last call.
  std::string take() { return std::move(bytes_); }

 private:
  std::string bytes_;
  std::int64_t written_until_ = 0;
};

// All that comes before the events of a file's one track.
std::string smf_header(std::size_t track_bytes);

// Notes last a thirty-second, or until the next of their pitch, or until the song's end.
std::string serialize_song(const Song& song);

}  // namespace ghostnote
