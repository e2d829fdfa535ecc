// The losses of both papers, and ours.
#pragma once

#include <span>

#include "engine/data/examples.hpp"

namespace at {
class Tensor;
}

namespace ghostnote {

// `outputs` is [windows, steps, 3 cells].
at::Tensor batch_loss(const Recipe& recipe, const Batch& batch, const at::Tensor& outputs);

// The same for outputs that need no gradient.
double measure_loss(const Recipe& recipe, const Batch& batch, std::span<const float> outputs);

}  // namespace ghostnote
