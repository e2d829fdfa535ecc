// The size and wiring of a transformer whose positions are steps.
#pragma once

#include <cstdint>

namespace ghostnote {

inline constexpr int kMaxPositions = 64;   // In one pass.
inline constexpr int kMaxFeatures = 1024;  // For inputs, outputs and d_model.
inline constexpr int kMaxFeedForward = 4096;
inline constexpr int kMaxLayers = 32;
inline constexpr int kMaxHeads = 32;
inline constexpr int kMaxWeights = 32'000'000;

struct Shape {
  int inputs = 0;  // Features of one step.
  int outputs = 0;
  int d_model = 128;
  int ff = 256;
  int layers = 4;
  int heads = 4;
  // Attention reaches positions fewer than `span` steps away, with a learned bias for each head
  // and distance. At most kMaxPositions.
  int span = 32;
  bool causal = false;
  // The groove transformer paper's wiring: ReLU and sinusoids after the embedding, and each norm
  // after its block instead of before.
  bool post_norm = false;

  bool operator==(const Shape&) const = default;
};

// Whether a query sees a key that is `distance` steps after it.
constexpr bool attends(const Shape& shape, int distance) noexcept {
  return -shape.span < distance && distance < (shape.causal ? 1 : shape.span);
}

// Vaswani's code for a position, in the `index` of `width` features.
float sinusoid(std::int64_t position, int index, int width) noexcept;

// Throws std::runtime_error, naming the field, for a shape past the limits above.
void check_shape(const Shape& shape);

}  // namespace ghostnote
