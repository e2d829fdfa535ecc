#include "engine/data/data_sets.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <sstream>

#include "engine/base/files.hpp"
#include "engine/base/random.hpp"
#include "engine/data/electronic.hpp"
#include "engine/data/loops.hpp"
#include "engine/midi/smf_reader.hpp"

namespace ghostnote {
namespace {

namespace fs = std::filesystem;

constexpr int kLoopsPerTrack = 4;  // So that long or restless tracks don't crowd out the rest.
constexpr int kMaxTakeBars = 2000;

// Chosen by name, so that a song's drums and its parts fall on the same side.
Split train_or_held_out(const fs::path& file, int one_in) {
  std::uint64_t hash = 0;
  for (const char letter : file.filename().string()) hash = derive(hash, letter);
  return hash % one_in == 0 ? Split::kHeldOut : Split::kTrain;
}

std::vector<Note> notes_where(const Song& song, const std::function<bool(const Note&)>& wanted) {
  std::vector<Note> notes;
  for (const Note& note : song.notes) {
    if (note.time < Meter{}.bar() * kMaxTakeBars && wanted(note)) notes.push_back(note);
  }
  return notes;
}

std::vector<Note> drum_track(const Song& song) {
  return notes_where(song, [](const Note& note) { return note.channel == kDrumChannel; });
}

std::vector<Hit> part_taps(const Song& song, int low_program, int high_program) {
  return tap_steps(notes_where(song, [=](const Note& note) {
    return note.channel != kDrumChannel && note.program >= low_program &&
           note.program <= high_program;
  }));
}

// The tempo or meter in force halfway through the notes.
template <typename Change>
Change midway(const Song& song, const std::vector<Change>& changes) {
  const Ticks middle = song.notes[song.notes.size() / 2].time;
  return *std::prev(std::ranges::upper_bound(changes, middle, {}, &Change::time));
}

float bpm_of(const Song& song) { return static_cast<float>(midway(song, song.tempos).tempo.bpm); }

void for_each_song(const fs::path& folder, std::ostream& log,
                   const std::function<void(const fs::path&, const Song&)>& use) {
  if (!fs::is_directory(folder)) throw std::runtime_error(folder.string() + ": not a folder");
  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    std::string extension = entry.path().extension();
    std::ranges::transform(extension, extension.begin(), [](char c) { return std::tolower(c); });
    if (extension == ".mid" || extension == ".midi") files.push_back(entry.path());
  }
  std::ranges::sort(files);
  for (const fs::path& file : files) {
    try {
      const Song song = read_song(file);
      if (!song.notes.empty() && midway(song, song.meters).meter == Meter{}) use(file, song);
    } catch (const std::runtime_error& error) {
      log << "left out " << error.what() << '\n';
    }
  }
}

void for_each_lakh_song(const fs::path& folder, std::ostream& log,
                        const std::function<void(Take::Label, const Song&)>& use) {
  for (const bool train : {true, false}) {
    for_each_song(folder / (train ? "train" : "validation"), log,
                  [&](const fs::path& file, const Song& song) {
                    use({.split = train ? train_or_held_out(file, 10) : Split::kValidation,
                         .bpm = bpm_of(song)},
                        song);
                  });
  }
}

std::uint8_t gmd_style(const std::string& label) {
  static const std::map<std::string, std::string> kNearest{{"gospel", "soul"},
                                                           {"highlife", "afrobeat"}};
  std::string name = label.substr(0, label.find('/'));
  if (kNearest.contains(name)) name = kNearest.at(name);
  return (std::ranges::find(kStyleNames, name) - kStyleNames.begin()) % kStyleNames.size();
}

struct Track {
  Take::Label label;
  std::vector<Note> notes;
};

std::vector<Track> read_gmd(const fs::path& folder) {
  enum Column { kStyle = 3, kBpm, kBeatType, kMeter, kFile, kSplit = 10 };
  const fs::path index = folder / "info.csv";
  std::istringstream lines(read_file(index, 16 << 20));
  std::vector<Track> tracks;
  std::string line;
  std::getline(lines, line);
  for (int number = 2; std::getline(lines, line); ++number) {
    std::erase(line, '\r');
    std::istringstream fields(line);
    std::vector<std::string> row;
    for (std::string field; std::getline(fields, field, ',');) row.push_back(field);
    const float bpm = row.size() > kSplit ? std::strtof(row[kBpm].c_str(), nullptr) : 0;
    if (!(bpm > 0)) {
      throw std::runtime_error(index.string() + ":" + std::to_string(number) +
                               ": not a row of the Groove MIDI Dataset");
    }
    if (row[kMeter] != "4-4" || row[kSplit] == "test") continue;
    tracks.push_back(
        {{.origin = row[kBeatType] == "fill" ? Origin::kFill : Origin::kBeat,
          .split = row[kSplit] == "train" ? train_or_held_out(row[kFile], 5) : Split::kValidation,
          .played = true,
          .style = gmd_style(row[kStyle]),
          .bpm = bpm},
         read_song(folder / row[kFile]).notes});
  }
  return tracks;
}

// Keeps each split's loops distinct within that split.
class LoopCollector {
 public:
  explicit LoopCollector(Corpus& corpus) : corpus_(corpus), floors_(velocity_floors(corpus)) {}

  void add(Take::Label label, std::span<const Note> notes, const NoteMap& voices) {
    const std::vector<StepHits> steps = swung_steps(notes, voices);
    label.origin = Origin::kLoop;
    keep(label, extract_loops(steps, floors_[label.style]), kLoopsPerTrack);
    label.origin = Origin::kSongFill;
    if (!label.played) keep(label, extract_fills(steps), 1);
  }

 private:
  void keep(const Take::Label& label, const std::vector<Pattern>& loops, int most) {
    // The commonest first, so that a song gives its beats before its intro.
    std::vector<LoopBits> bits;
    bits.reserve(loops.size());
    for (const Pattern& loop : loops) bits.push_back(bits_of(loop));
    std::multimap<std::ptrdiff_t, int, std::greater<>> ranked;
    DistinctLoops within_track;
    for (int index = 0; index < std::ssize(loops); ++index) {
      if (!within_track.admit(loops[index])) continue;
      ranked.emplace(std::ranges::count(bits, bits[index]), index);
    }
    for (const auto& [count, index] : ranked) {
      if (most-- == 0) break;
      if (distinct_[label.split].admit(loops[index])) corpus_.emplace_back(label, loops[index]);
    }
  }

  Corpus& corpus_;
  VelocityFloors floors_;
  std::map<Split, DistinctLoops> distinct_;
};

}  // namespace

Corpus prepare_corpus(const DataFolders& folders, std::ostream& log) {
  Corpus corpus;
  const std::vector<Track> gmd = folders.gmd.empty() ? std::vector<Track>{} : read_gmd(folders.gmd);
  for (const Track& track : gmd) {
    corpus.emplace_back(track.label, drum_steps(track.notes, kRolandNotes));
  }
  LoopCollector loops(corpus);
  for (const Track& track : gmd) {
    if (track.label.origin == Origin::kBeat) loops.add(track.label, track.notes, kRolandNotes);
  }
  if (!folders.lakh_drums.empty()) {
    for_each_lakh_song(folders.lakh_drums, log, [&](Take::Label label, const Song& song) {
      loops.add(label, drum_track(song), kGeneralMidiNotes);
    });
  }
  if (!folders.lakh_songs.empty()) {
    for_each_lakh_song(folders.lakh_songs, log, [&](Take::Label label, const Song& song) {
      label.origin = Origin::kSong;
      // General MIDI's basses, and its pianos, mallets and organs.
      corpus.emplace_back(label, drum_steps(drum_track(song), kGeneralMidiNotes),
                          part_taps(song, 32, 39), part_taps(song, 0, 20));
    });
  }
  if (!folders.electronic.empty()) {
    std::ranges::move(stack_electronic_kits(folders.electronic / "catalog.json"),
                      std::back_inserter(corpus));
  }
  std::erase_if(corpus, [](const Take& take) { return take.steps() == 0; });
  return corpus;
}

Corpus read_own_drumming(const fs::path& folder, std::ostream& log) {
  Corpus corpus;
  int bars = 0;
  for_each_song(folder, log, [&](const fs::path&, const Song& song) {
    // A DAW may export a drum clip on any channel.
    std::vector<Note> notes = drum_track(song);
    if (notes.empty()) notes = notes_where(song, [](const Note&) { return true; });
    const std::vector<StepHits> steps = drum_steps(notes, kRolandNotes);
    if (count_hits(steps) == 0) return;
    Take::Label label{.played = true, .bpm = bpm_of(song)};
    const int length = static_cast<int>(steps.size() + kBarSteps - 1) / kBarSteps;
    const std::size_t kept = length < 10 ? steps.size() : (length - length / 5) * kBarSteps;
    corpus.emplace_back(label, std::span(steps).first(kept));
    label.split = Split::kHeldOut;
    if (kept < steps.size()) corpus.emplace_back(label, std::span(steps).subspan(kept));
    bars += length;
  });
  if (bars < 8) {
    throw std::runtime_error(folder.string() + ": found " + std::to_string(bars) +
                             " bars of drums in 4/4 MIDI files; give at least 8");
  }
  return corpus;
}

}  // namespace ghostnote
