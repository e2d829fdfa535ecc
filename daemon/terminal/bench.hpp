// `bench`: how fast this machine plays.
#pragma once

#include <vector>

#include "control/config/config.hpp"

namespace ghostnote {

// `shape` is d_model, ff, layers and heads for an untrained network. With none, it times the
// config's models and the engine.
void run_bench(const Config& config, const std::vector<int>& shape, bool as_json);

}  // namespace ghostnote
