// The models as the rest of the engine sees them: plain patterns in, scores out.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "engine/base/realtime.hpp"
#include "engine/music/pattern.hpp"
#include "engine/music/styles.hpp"

namespace ghostnote {

enum class Source { kTaps, kBass, kKeys, kDrums };
inline constexpr std::array<std::string_view, 4> kSourceNames{"taps", "bass", "keys", "drums"};

struct Conditions {
  Source source = Source::kTaps;
  int style = kAnyStyle;
  float bpm = 120;
  // At 0 the scores are the likeliest, whatever the seed. Above 0 they include the luck of the
  // draw, most of which belongs to the seed and only some to the bar, so that bars mostly repeat.
  float creativity = 0;
  std::uint64_t seed = 0;
  std::int64_t bar = 0;
};

// Every result is a pure function of the arguments, but for `answer`, which has a memory.
// `answer` belongs to the JACK callback, and all the rest to one other thread.
class Generator {
 public:
  virtual ~Generator() = default;

  // The groove transformer: drums for two bars of taps.
  virtual Scores accompany(const Groove& groove, const Conditions& conditions) = 0;

  // The groove transformer over any length. taps[0] is a downbeat; one result for each tap.
  virtual std::vector<StepScores> drumify(std::span<const Hit> taps,
                                          const Conditions& conditions) = 0;

  // The causal transformer, playing ahead of the performer. `groove` is a ring of the last 32
  // steps heard, the oldest in slot `next`. Gives up to 16 unheard `steps` from slot `next` on. The
  // engine asks again on every step, so result[1] is the one that mostly gets played.
  virtual std::vector<StepScores> follow(const Groove& groove, int next, int steps,
                                         const Conditions& conditions) = 0;

  // The causal transformer, one cached step: drums for `tap` (which may be no hit) in `slot`.
  // `position` counts steps from 0, which forgets all before. It rises by one, or stays to
  // replace the last step.
  virtual StepScores answer(Hit tap, int slot, std::int64_t position,
                            const Conditions& conditions) GN_REALTIME = 0;

  // MaskBeat: `loop` with its `open` cells drawn anew and the others as they were. `lean`, if
  // given, holds another opinion of each cell, which counts for `lean_weight` (0 to 1).
  virtual Scores refill(const Scores& loop, const CellMask& open, const Conditions& conditions,
                        const Scores* lean, float lean_weight) = 0;

  // MaskBeat: a bar of fill to follow the first bar of `loop`. It may be entered on any beat, so
  // it builds to its end, and its last beat always has toms.
  virtual std::array<StepScores, kBarSteps> fill(const Scores& loop,
                                                 const Conditions& conditions) = 0;
};

}  // namespace ghostnote
