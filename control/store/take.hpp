// A stretch of the show, performer and drums, as a MIDI file.
#pragma once

#include <bitset>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "engine/base/files.hpp"
#include "engine/midi/smf_writer.hpp"
#include "engine/play/messages.hpp"

namespace ghostnote {

Ticks time_of(const Event& event);

// Turns the engine's events into a track. The drums are General MIDI on channel 10, and a
// performer who plays on that channel is moved to 11.
class Take {
 public:
  explicit Take(Ticks bar_line) : origin_(bar_line) {}

  // In order of time.
  void add(const Event& event);
  void end_notes();
  // The bytes since the last call.
  std::string take() { return track_.take(); }

 private:
  void write(const DrumPlayed& drum);
  void write(const NoteHeard& heard);
  void write(const BeatPlayed& beat);
  void note(Ticks time, int channel, int pitch, int velocity);

  Ticks origin_;
  Ticks now_;
  TrackWriter track_;
  std::bitset<16 * 128> sounding_;
  std::vector<DrumPlayed> drums_;  // Those still sounding.
  std::optional<Tempo> tempo_;
  std::optional<Meter> meter_;
};

// A MIDI file that grows, and is whole after each of its writes, so that a crash loses only what
// had not been appended yet. For the errands' thread.
class GrowingFile {
 public:
  explicit GrowingFile(const std::filesystem::path& path);

  void append(const std::string& events);

 private:
  void write_at(std::size_t position, std::string_view bytes) const;

  Descriptor file_;
  std::size_t track_bytes_ = 0;
};

}  // namespace ghostnote
