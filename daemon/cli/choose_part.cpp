#include "daemon/cli/choose_part.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "control/config/config.hpp"

namespace ghostnote {
namespace {

bool suits(const Note& note, Source source) {
  if (note.channel == kDrumChannel) return source == Source::kDrums;
  if (source == Source::kBass) return note.program >= 32 && note.program <= 39;
  return source == Source::kKeys && note.program < 24;
}

std::string list_parts(const Song& song) {
  std::map<std::pair<int, int>, std::pair<int, int>> parts;  // Notes and program, by place.
  for (const Note& note : song.notes) {
    auto& [notes, program] = parts[{note.track, note.channel}];
    ++notes;
    program = note.program;
  }
  std::string list;
  for (const auto& [place, part] : parts) {
    std::string name = song.track_names[place.first].substr(0, 40);
    std::erase_if(name, [](unsigned char letter) { return letter < 0x20 || letter == 0x7f; });
    list += fmt::format(
        "\n  --track {:<2} --channel {:<2} {:>6} notes  {:<11}  {}", place.first + 1,
        place.second + 1, part.first,
        place.second == kDrumChannel ? "drums" : fmt::format("program {}", part.second + 1), name);
  }
  return list;
}

std::size_t count_channels(const std::vector<Note>& notes) {
  std::bitset<16> channels;
  for (const Note& note : notes) channels[note.channel] = true;
  return channels.count();
}

}  // namespace

std::string choose_part(Song& song, std::optional<int> track, std::optional<int> channel,
                        Source source) {
  const bool named = track || channel;
  if (!named && count_channels(song.notes) <= 1) return "";
  std::vector<Note> part = song.notes;
  std::erase_if(part, [&](const Note& note) {
    if (!named) return !suits(note, source);
    return note.track + 1 != track.value_or(note.track + 1) ||
           note.channel + 1 != channel.value_or(note.channel + 1);
  });
  if (part.empty() && named) {
    throw WrongCall("there are no notes on that track or channel; the parts are:" +
                    list_parts(song));
  }
  if (part.empty()) {
    return "this is a whole song, and all of it counts as the performer; to choose a part:" +
           list_parts(song);
  }
  std::string remark;
  if (!named) {
    remark =
        fmt::format("this is a whole song, and the performer is its {}; to choose another part:{}",
                    kSourceNames[static_cast<int>(source)], list_parts(song));
  }
  song.notes = std::move(part);
  return remark;
}

}  // namespace ghostnote
