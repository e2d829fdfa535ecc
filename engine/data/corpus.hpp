// Everything that training and evaluation read, on the grid and packed small.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

#include "engine/models/encoding.hpp"

namespace ghostnote {

enum class Origin : std::uint8_t {
  kBeat,        // A drummer keeping time.
  kFill,        // A drummer's fill, alone.
  kSong,        // Sequenced drums, with the song's bass and keys.
  kLoop,        // Two bars that repeat in a longer track.
  kSongFill,    // A bar of a sequenced track, and the fill that follows it.
  kElectronic,  // Machine-written patterns, stacked into a kit.
};
inline constexpr auto kOriginNames = std::to_array<std::string_view>(
    {"played beats", "played fills", "songs", "loops", "song fills", "electronic kits"});

// Checkpoints and thresholds are chosen on kHeldOut, a slice of the data sets' training parts.
enum class Split : std::uint8_t { kTrain, kHeldOut, kValidation };

// One performance, song or loop: whole 4/4 bars from a downbeat.
class Take {
 public:
  struct Label {
    Origin origin = Origin::kBeat;
    Split split = Split::kTrain;
    bool played = false;  // By a person, so that its velocities and timing are worth learning.
    std::uint8_t style = kAnyStyle;
    float bpm = 120;
  };

  Take(const Label& its_label, std::span<const StepHits> drums, std::span<const Hit> bass = {},
       std::span<const Hit> keys = {});

  int steps() const { return static_cast<int>(steps_.size()); }
  int bars() const { return steps() / kBarSteps; }

  // `count` steps from `first`, silent outside the take.
  std::vector<StepHits> drums(int first, int count) const;
  std::vector<Hit> part(Source source, int first, int count) const;  // Bass or keys.

  // The bars in which the drums play, and so does the bass or keys.
  std::vector<int> bars_with(Source source) const;

  Label label;

 private:
  struct PackedHit {
    std::uint8_t velocity = 0;
    std::int8_t offset = 0;
  };
  using PackedStep = std::array<PackedHit, kVoices + 2>;

  Hit at(int step, int column) const;

  friend void write_corpus(const std::filesystem::path& path, const std::vector<Take>& corpus);
  friend std::vector<Take> read_corpus(const std::filesystem::path& path);

  std::vector<PackedStep> steps_;
};

using Corpus = std::vector<Take>;

void write_corpus(const std::filesystem::path& path, const Corpus& corpus);
Corpus read_corpus(const std::filesystem::path& path);

std::vector<const Take*> takes_of(const Corpus& corpus, Origin origin, Split split);

Pattern as_pattern(std::span<const StepHits> steps);  // The first 32.

// The monotonic groove of some voices.
std::vector<Hit> flatten_voices(std::span<const StepHits> steps,
                                VoiceSet voices = VoiceSet().set());
inline constexpr VoiceSet kKickAndSnare{1 << kKick | 1 << kSnare};

}  // namespace ghostnote
