#include "engine/net/shape.hpp"

#include <cmath>
#include <stdexcept>
#include <string>

namespace ghostnote {

float sinusoid(std::int64_t position, int index, int width) noexcept {
  const double rate = std::pow(1e4, -static_cast<double>(index - index % 2) / width);
  const double angle = static_cast<double>(position) * rate;
  return static_cast<float>(index % 2 == 0 ? std::sin(angle) : std::cos(angle));
}

void check_shape(const Shape& shape) {
  const auto within = [](const std::string& name, int value, int most) {
    if (value >= 1 && value <= most) return;
    throw std::runtime_error(name + " is " + std::to_string(value) + "; use 1 to " +
                             std::to_string(most));
  };
  within("inputs", shape.inputs, kMaxFeatures);
  within("outputs", shape.outputs, kMaxFeatures);
  within("d_model", shape.d_model, kMaxFeatures);
  within("ff", shape.ff, kMaxFeedForward);
  within("layers", shape.layers, kMaxLayers);
  within("heads", shape.heads, kMaxHeads);
  within("span", shape.span, kMaxPositions);
  if (shape.d_model % shape.heads != 0) {
    throw std::runtime_error("heads is " + std::to_string(shape.heads) +
                             "; use a divisor of d_model, " + std::to_string(shape.d_model));
  }
  within("the number of weights",
         shape.d_model *
             (shape.layers * (4 * shape.d_model + 2 * shape.ff) + shape.inputs + shape.outputs),
         kMaxWeights);
}

}  // namespace ghostnote
