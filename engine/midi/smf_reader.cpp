#include "engine/midi/smf_reader.hpp"

#include <algorithm>
#include <stdexcept>

#include "engine/base/files.hpp"

namespace ghostnote {
namespace {

[[noreturn]] void refuse(const std::string& cause) { throw std::runtime_error(cause); }

constexpr Ticks kTooLate = kQuarter * 4 * kMaxSongBars;

[[noreturn]] void refuse_length(const std::string& subject) {
  refuse(subject + " longer than the limit of " + std::to_string(kMaxSongBars) + " bars");
}

// Reads through one part of a file, and names it if it is cut short.
class ByteReader {
 public:
  ByteReader(std::string_view bytes, std::string name) : rest_(bytes), name_(std::move(name)) {}

  const std::string& name() const { return name_; }
  std::size_t left() const { return rest_.size(); }
  std::string_view take(std::size_t count) {
    if (count > rest_.size()) refuse(name_ + " is cut short");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }
  std::uint8_t byte() { return take(1)[0]; }
  std::uint32_t big_endian(int count) {
    std::uint32_t value = 0;
    for (const char part : take(count)) value = value << 8 | static_cast<std::uint8_t>(part);
    return value;
  }
  std::uint32_t variable() {
    std::uint32_t value = 0;
    for (int count = 0; count < 4; ++count) {
      const std::uint8_t part = byte();
      value = value << 7 | (part & 0x7f);
      if (part < 0x80) return value;
    }
    refuse(name_ + " has a number longer than 4 bytes");
  }

 private:
  std::string_view rest_;
  std::string name_;
};

std::string_view unwrap_rmid(std::string_view bytes) {
  if (!bytes.starts_with("RIFF")) return bytes;
  ByteReader riff(bytes, "the RIFF wrapper");
  if (riff.take(12).substr(8) != "RMID") refuse("this is a RIFF file, such as a WAV, but not MIDI");
  while (true) {
    const bool data = riff.take(4) == "data";
    const std::size_t size = __builtin_bswap32(riff.big_endian(4));
    if (data) return riff.take(size);
    riff.take(size + size % 2);
  }
}

struct Division {
  double ticks_per_unit = 0;
  bool smpte = false;  // Then the units are parts of a second, read as if at 120 bpm.
};

Division parse_division(std::uint32_t word) {
  const auto quarter = static_cast<double>(kQuarter.count);
  if (word == 0) refuse("the header gives 0 ticks to the quarter note");
  if (word < 0x8000) return {quarter / word, false};
  const int rate = 256 - static_cast<int>(word >> 8);
  if ((rate != 24 && rate != 25 && rate != 29 && rate != 30) || (word & 0xff) == 0) {
    refuse("the header's SMPTE time is not 24, 25, 29.97 or 30 frames a second with ticks in each");
  }
  return {2 * quarter / ((rate == 29 ? 30000.0 / 1001 : rate) * (word & 0xff)), true};
}

struct ProgramChange {
  Ticks time;
  std::uint8_t channel;
  std::uint8_t program;
};

class SongParser {
 public:
  explicit SongParser(Division division) : division_(division) {}

  std::size_t tracks() const { return song_.track_names.size(); }

  // Format 2's tracks are patterns that follow one another.
  void read_track(ByteReader track, bool after_the_last) {
    const Ticks start = after_the_last ? song_.end : Ticks(0);
    song_.track_names.emplace_back();
    double units = 0;
    std::uint8_t running = 0;  // Kept across meta events and SysEx, as real files expect.
    while (track.left() > 0) {
      units += track.variable();
      const double ticks = units * division_.ticks_per_unit + static_cast<double>(start.count);
      const Ticks time = Ticks::nearest(std::min(ticks, static_cast<double>(kTooLate.count)));
      // Real files hold stray events far past their music; only a note there is refused.
      if (time < kTooLate) song_.end = std::max(song_.end, time);
      const std::uint8_t first = track.byte();
      if (first == 0xff) {
        const std::uint8_t type = track.byte();
        const std::string_view data = track.take(track.variable());
        if (type == 0x2f) return;
        if (time < kTooLate) read_meta(time, type, data);
      } else if (first == 0xf0 || first == 0xf7) {
        track.take(track.variable());
      } else if (first > 0xf0) {
        refuse(track.name() + " has the system message F" + "0123456789ABCDEF"[first & 15] +
               ", which a MIDI file may not hold");
      } else {
        if (first >= 0x80) running = first;
        if (running == 0) refuse(track.name() + " has data before any status byte");
        read_message(track, time, running, first >= 0x80 ? track.byte() : first);
      }
    }
  }

  Song finish() && {
    settle(song_.tempos);
    settle(song_.meters);
    std::ranges::stable_sort(song_.notes, {}, &Note::time);
    std::ranges::stable_sort(programs_, {}, &ProgramChange::time);
    std::array<std::uint8_t, 16> programs{};
    auto change = programs_.begin();
    for (Note& note : song_.notes) {
      for (; change != programs_.end() && change->time <= note.time; ++change) {
        programs[change->channel] = change->program;
      }
      note.program = programs[note.channel];
    }
    if (division_.smpte) seconds_to_beats();
    return std::move(song_);
  }

 private:
  // Sorts changes and keeps the last of those at one time.
  template <typename Change>
  static void settle(std::vector<Change>& changes) {
    std::ranges::stable_sort(changes, {}, &Change::time);
    const auto kept =
        std::unique(changes.rbegin(), changes.rend(),
                    [](const Change& a, const Change& b) { return a.time == b.time; });
    changes.erase(changes.begin(), kept.base());
  }

  void read_meta(Ticks time, std::uint8_t type, std::string_view data) {
    ByteReader reader(data, "a meta event");
    if (type == 0x03 && song_.track_names.back().empty()) song_.track_names.back() = data;
    if (type == 0x51 && data.size() == 3) {
      const std::uint32_t microseconds = reader.big_endian(3);
      if (microseconds > 0) song_.tempos.push_back({time, Tempo(60e6 / microseconds)});
    }
    if (type == 0x58 && data.size() >= 2) {
      const Meter meter{reader.byte(), 1 << std::min<int>(reader.byte(), 8)};
      if (meter.playable()) song_.meters.push_back({time, meter});
    }
  }

  void read_message(ByteReader& track, Ticks time, std::uint8_t status, std::uint8_t first) {
    const int kind = status >> 4;
    const auto channel = static_cast<std::uint8_t>(status & 15);
    const auto data = [](std::uint8_t byte) { return std::min<std::uint8_t>(byte, 127); };
    if (kind == 0xc) programs_.push_back({time, channel, data(first)});
    if (kind == 0xc || kind == 0xd) return;
    const std::uint8_t second = track.byte();
    if (kind != 0x9 || second == 0) return;
    if (time >= kTooLate) refuse_length(track.name() + " is");
    song_.notes.push_back(
        {time, channel, data(first), data(second), 0, static_cast<std::uint16_t>(tracks() - 1)});
  }

  // In SMPTE time, tempo moves no event: it says where the beats fall among them.
  void seconds_to_beats() {
    const std::vector<TempoChange> timed = song_.tempos;
    const auto convert = [&](Ticks& time, std::size_t tempo) {
      const Ticks since = time - timed[tempo].time;
      const double ticks = static_cast<double>(song_.tempos[tempo].time.count) +
                           static_cast<double>(since.count) * timed[tempo].tempo.bpm / 120;
      if (ticks >= static_cast<double>(kTooLate.count)) refuse_length("its tempos make it");
      time = Ticks::nearest(ticks);
    };
    const auto place = [&](Ticks& time) {
      convert(time,
              std::ranges::upper_bound(timed, time, {}, &TempoChange::time) - timed.begin() - 1);
    };
    for (std::size_t next = 1; next < timed.size(); ++next) {
      convert(song_.tempos[next].time, next - 1);
    }
    for (Note& note : song_.notes) place(note.time);
    for (MeterChange& change : song_.meters) place(change.time);
    place(song_.end);
  }

  Division division_;
  Song song_;
  std::vector<ProgramChange> programs_;
};

}  // namespace

Song parse_song(std::string_view bytes) {
  if (bytes.empty()) refuse("the file is empty");
  bytes = unwrap_rmid(bytes);
  if (!bytes.starts_with("MThd")) refuse("not a MIDI file: it does not begin with MThd");
  ByteReader file(bytes.substr(4), "the header");
  const std::uint32_t length = file.big_endian(4);
  if (length < 6 || length > file.left()) {
    refuse("the header gives its length as " + std::to_string(length) + " bytes, and " +
           (length < 6 ? "it needs 6" : std::to_string(file.left()) + " are left"));
  }
  ByteReader header(file.take(length), "the header");
  const std::uint32_t format = header.big_endian(2);
  const std::uint32_t tracks = header.big_endian(2);
  if (format > 2) refuse("the header gives format " + std::to_string(format) + ", not 0, 1 or 2");
  SongParser parser(parse_division(header.big_endian(2)));
  if (tracks == 0) refuse("the header gives no tracks");

  while (parser.tracks() < tracks) {
    const std::string name = "track " + std::to_string(parser.tracks() + 1);
    if (file.left() < 8) {
      refuse(name + " of " + std::to_string(tracks) + " is missing: no MTrk chunk is left");
    }
    const bool is_track = file.take(4) == "MTrk";
    const std::uint32_t size = file.big_endian(4);
    if (size > file.left()) {
      refuse((is_track ? name : "the chunk before " + name) + " is cut short: it claims " +
             std::to_string(size) + " bytes and " + std::to_string(file.left()) + " are left");
    }
    const std::string_view chunk = file.take(size);
    if (is_track) parser.read_track({chunk, name}, format == 2);
  }
  return std::move(parser).finish();
}

Song read_song(const std::filesystem::path& path) {
  const std::string bytes = read_file(path, kMaxMidiFileBytes);
  try {
    return parse_song(bytes);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(path.string() + ": " + error.what());
  }
}

}  // namespace ghostnote
