#include "engine/midi/smf_writer.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace ghostnote {

void TrackWriter::message(Ticks time, std::initializer_list<int> bytes) {
  const std::int64_t delta = std::clamp<std::int64_t>(
      time.round(kQuarter / kFileTicksPerQuarter) - written_until_, 0, 0x0fffffff);
  written_until_ += delta;
  for (int shift = 21; shift > 0; shift -= 7) {
    if (delta >> shift != 0) bytes_ += static_cast<char>(0x80 | (delta >> shift & 0x7f));
  }
  bytes_ += static_cast<char>(delta & 0x7f);
  for (const int byte : bytes) bytes_ += static_cast<char>(byte);
}

void TrackWriter::tempo(Ticks time, Tempo tempo) {
  const int microseconds = static_cast<int>(std::min(std::lround(60e6 / tempo.bpm), 0xffffffL));
  message(time, {0xff, 0x51, 3, microseconds >> 16, microseconds >> 8, microseconds});
}

void TrackWriter::meter(Ticks time, Meter meter) {
  const int power = std::countr_zero(static_cast<unsigned>(meter.unit));
  message(time, {0xff, 0x58, 4, meter.beats, power, 96 / meter.unit, 8});
}

void TrackWriter::end(Ticks time) { message(time, {0xff, 0x2f, 0}); }

std::string smf_header(std::size_t track_bytes) {
  std::string header("MThd\0\0\0\6\0\0\0\1", 12);
  header += static_cast<char>(kFileTicksPerQuarter >> 8);
  header += static_cast<char>(kFileTicksPerQuarter & 0xff);
  header += "MTrk";
  for (int shift = 24; shift >= 0; shift -= 8) header += static_cast<char>(track_bytes >> shift);
  return header;
}

std::string serialize_song(const Song& song) {
  enum Kind { kMeter, kTempo, kOff, kOn };  // Their order at one time.
  struct Entry {
    Ticks time;
    Kind kind;
    std::size_t index;
    auto operator<=>(const Entry&) const = default;
  };
  std::vector<Entry> entries;
  for (std::size_t i = 0; i < song.meters.size(); ++i) {
    entries.push_back({song.meters[i].time, kMeter, i});
  }
  for (std::size_t i = 0; i < song.tempos.size(); ++i) {
    entries.push_back({song.tempos[i].time, kTempo, i});
  }
  const Ticks never(std::numeric_limits<std::int64_t>::max());
  std::vector<Ticks> next_of_pitch(16 * 128, never);
  for (std::size_t i = song.notes.size(); i-- > 0;) {
    const Note& note = song.notes[i];
    Ticks& next = next_of_pitch[note.channel * 128 + note.pitch];
    if (next == note.time) continue;
    entries.push_back({note.time, kOn, i});
    const Ticks end = note.time < song.end ? song.end : never;
    entries.push_back({std::min({note.time + kStep / 2, next, end}), kOff, i});
    next = note.time;
  }
  std::sort(entries.begin(), entries.end());

  TrackWriter track;
  for (const auto& [time, kind, index] : entries) {
    if (kind == kMeter) {
      track.meter(time, song.meters[index].meter);
    } else if (kind == kTempo) {
      track.tempo(time, song.tempos[index].tempo);
    } else {
      const Note& note = song.notes[index];
      track.message(time, {(kind == kOn ? 0x90 : 0x80) | note.channel, note.pitch,
                           kind == kOn ? note.velocity : 0});
    }
  }
  track.end(song.end);
  const std::string events = track.take();
  return smf_header(events.size()) + events;
}

}  // namespace ghostnote
