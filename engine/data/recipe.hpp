// How one model is trained. control/recipe reads it from YAML.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/models/encoding.hpp"
#include "engine/net/shape.hpp"

namespace ghostnote {

// The kinds of example. docs/training.md describes each.
enum class Lesson {
  kFlattened,
  kKickSnare,
  kThinned,
  kAccents,
  kJittered,
  kFlatVelocity,
  kKickAsBass,
  kSongTaps,
  kBass,
  kKeys,
  kBorrowedPart,
  kElectronic,  // For MaskBeat too, as are only those that follow.
  kPlayed,
  kLoops,
  kPlayedFills,
  kSongFills,
};
inline constexpr auto kLessonNames = std::to_array<std::string_view>(
    {"flattened", "kick_snare", "thinned", "accents", "jittered", "flat_velocity", "kick_as_bass",
     "song_taps", "bass", "keys", "borrowed_part", "electronic", "played", "loops", "played_fills",
     "song_fills"});

constexpr bool teaches(Lesson lesson, Kind kind) {
  return kind == Kind::kMaskBeat ? lesson >= Lesson::kElectronic : lesson <= Lesson::kElectronic;
}

enum class Optimizer { kSgd, kAdamW, kMuon };
inline constexpr std::array<std::string_view, 3> kOptimizerNames{"sgd", "adamw", "muon"};

struct LossWeights {
  float silence = 1;  // The groove transformer paper's penalty, p, on cells with no hit.
  float velocity = 1;
  float offset = 1;
  float focal_gamma = 0;  // With an alpha of 0.5, 0 is plain cross-entropy.
  float focal_alpha = 0.5F;
  float dependency = 0;
  float groove = 0;
};

// The chance of each change to an example.
struct Augmentation {
  float touch = 0;     // Another drummer's velocity curves, lean and tempo.
  float graft = 0;     // The kick or the cymbals of another performance.
  float dynamics = 0;  // A sudden change of level.
  float fill = 0;      // A fill spliced in.
  float revoice = 0;   // Two hats, toms or cymbals of a loop change places.
  float shift = 0;     // A loop turned by 1 to 16 steps.
  float density = 0;   // A fifth more or fewer hits in a loop, at most.
  float style = 0;     // The style is told.
};

struct Recipe {
  Kind kind = Kind::kGroove;
  // The groove transformer as published: plain taps in, sigmoid and tanh heads, squared errors.
  bool as_published = false;
  Shape shape;
  std::uint64_t seed = 1;

  std::array<float, kLessonNames.size()> mix{};  // Each lesson's share of the examples.
  Augmentation augment;
  std::vector<int> windows{kLoopSteps};  // Lengths in steps, taken in turn by the batches.
  int batch_steps = 2048;                // The steps of music in a batch.

  int updates = 1000;
  Optimizer optimizer = Optimizer::kMuon;
  float rate = 0.002F;
  bool anneal = true;  // Warm up, then fall to nothing; otherwise the rate stays.
  float weight_decay = 0;
  float dropout = 0;
  float average = 0;  // The share that a running average of the weights keeps at each update.
  LossWeights loss;
  float teacher = 0;  // The share of a causal model's targets that a groove transformer gives.

  int check_every = 500;
  int patience = 0;  // Stop after this many checks with no gain, and keep the best; 0 never does.
  std::string data;  // What the weights saw, in words, for the model file.
};

}  // namespace ghostnote
