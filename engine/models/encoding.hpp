// What the networks' inputs and outputs mean. Training and playing share it. Any thread.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "engine/base/realtime.hpp"
#include "engine/music/generator.hpp"

namespace ghostnote {

enum class Kind { kCausal, kGroove, kMaskBeat };
inline constexpr std::array<std::string_view, 3> kKindNames{"causal", "groove", "maskbeat"};

inline constexpr int kTapFeatures = 112;
inline constexpr int kLoopFeatures = 192;

// The causal model scores each voice twice: on the step just heard, and this many steps later.
inline constexpr int kStepsAhead = 2;
// The oldest tap that a step's features hold.
inline constexpr int kTapMemory = 32;
// Each of these sources has its own thresholds; an e-kit's hits count as taps.
inline constexpr int kHeardSources = 3;

constexpr int features_of(Kind kind) {
  return kind == Kind::kMaskBeat ? kLoopFeatures : kTapFeatures;
}

// A step's outputs are this many hit logits, then as many velocities, then as many offsets.
constexpr int cells_of(Kind kind) { return kind == Kind::kCausal ? 2 * kVoices : kVoices; }

constexpr int source_row(Source source) {
  return source == Source::kDrums ? 0 : static_cast<int>(source);
}

// Velocities and offsets are predicted as differences from those of the step's tap, or of this.
inline constexpr Hit kMiddleHit{0.5F, 0};
constexpr Hit reference_for(Hit tap) { return tap.velocity > 0 ? tap : kMiddleHit; }

int count_hits(std::span<const StepHits> steps);

// The features of taps[index], which lies in `slot`. Steps outside `taps` count as unheard.
void encode_tap(Kind kind, std::span<const Hit> taps, int index, int slot,
                const Conditions& conditions, std::span<float> out) GN_REALTIME;

// The groove transformer paper's input: hit, velocity and offset, and nothing else.
void encode_plain_tap(Hit tap, std::span<float> out) GN_REALTIME;

// A loop as MaskBeat is shown it.
struct MaskedLoop {
  Pattern pattern{};
  CellMask hidden{};  // Cells to predict.
  CellMask unfelt{};  // Hits that are shown without their velocity and offset.
  float density = 0;  // The share of cells with a hit that is asked for; 0 leaves it open.
  bool fill = false;  // The second bar is a fill.
};

// All 32 steps. `causal` is for the autoregressive baseline, whose steps see only earlier ones.
void encode_loop(const MaskedLoop& loop, const Conditions& conditions, bool causal,
                 std::span<float> out);

}  // namespace ghostnote
