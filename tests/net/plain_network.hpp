// The network of wiring.hpp in the plainest arithmetic, for any number of positions.
#pragma once

#include <span>
#include <vector>

#include "engine/net/model_file.hpp"

namespace ghostnote {

std::vector<float> plain_pass(const ModelFile& model, std::span<const float> inputs);

}  // namespace ghostnote
