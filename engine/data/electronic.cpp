#include "engine/data/electronic.hpp"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "engine/base/files.hpp"
#include "engine/data/dice.hpp"
#include "engine/midi/song.hpp"

namespace ghostnote {
namespace {

constexpr int kKitsPerGenre = 400;
constexpr int kKitBeats = 16;

struct Genre {
  std::string_view style;  // Also its tag in the catalogue.
  float low_bpm;
  float high_bpm;
  bool four_on_the_floor;
};
constexpr std::array<Genre, 3> kGenres{
    {{"house", 112, 130, true}, {"techno", 120, 145, true}, {"dnb", 160, 178, false}}};

bool lists(const nlohmann::json& list, std::string_view word) {
  return std::find(list.begin(), list.end(), word) != list.end();
}

std::vector<Note> repeated_notes(const nlohmann::json& entry, const nlohmann::json& pitches) {
  std::vector<Note> notes;
  const int length = std::max(1, entry.at("lengthBeats").get<int>());
  for (int start = 0; start < kKitBeats; start += length) {
    for (const auto& hit : entry.at("hits")) {
      const double beat = std::clamp<double>(start + hit.at("time").get<double>(), 0, kKitBeats);
      const int pitch = pitches.at(hit.at("sound").get<std::string>());
      notes.push_back({.time = kQuarter.scaled(beat),
                       .pitch = static_cast<std::uint8_t>(pitch & 127),
                       .velocity = hit.at("velocity")});
    }
  }
  return notes;
}

bool on_every_beat(const std::vector<Note>& notes) {
  return std::ranges::count_if(notes, [](const Note& note) {
           return note.time.count % kQuarter.count == 0;
         }) >= kKitBeats;
}

void stack_genre(const nlohmann::json& catalog, const Genre& genre, Corpus& corpus) {
  std::map<std::string, std::vector<std::vector<Note>>> groups;
  for (const auto& entry : catalog.at("entries")) {
    const auto& tags = entry.at("tags");
    if (!lists(tags, genre.style) || lists(tags, "fill") || lists(tags, "fills")) continue;
    std::vector<Note> notes = repeated_notes(entry, catalog.at("layoutNotes").at("GM"));
    if (entry.at("group") == "Kick" && genre.four_on_the_floor && !on_every_beat(notes)) continue;
    groups[entry.at("group")].push_back(std::move(notes));
  }
  const auto style =
      static_cast<std::uint8_t>(std::ranges::find(kStyleNames, genre.style) - kStyleNames.begin());
  Dice dice(style);
  for (int kit = 0; kit < kKitsPerGenre; ++kit) {
    std::vector<Note> notes;
    for (const char* group : {"Kick", "Snare", "Hats"}) {
      if (groups[group].empty()) continue;
      std::ranges::copy(dice.pick(groups[group]), std::back_inserter(notes));
    }
    if (notes.empty()) return;
    std::ranges::stable_sort(notes, {}, &Note::time);
    std::vector<StepHits> steps = drum_steps(notes, kGeneralMidiNotes);
    steps.resize(kKitBeats * 4);
    corpus.emplace_back(Take::Label{.origin = Origin::kElectronic,
                                    .style = style,
                                    .bpm = dice.between(genre.low_bpm, genre.high_bpm)},
                        steps);
  }
}

}  // namespace

Corpus stack_electronic_kits(const std::filesystem::path& catalog) {
  Corpus corpus;
  try {
    const auto parsed = nlohmann::json::parse(read_file(catalog, 64 << 20));
    for (const Genre& genre : kGenres) stack_genre(parsed, genre, corpus);
  } catch (const nlohmann::json::exception& error) {
    throw std::runtime_error(catalog.string() + ": " + error.what());
  }
  return corpus;
}

}  // namespace ghostnote
