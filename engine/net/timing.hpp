// How fast this machine runs a network. Never the callback.
#pragma once

#include <optional>
#include <vector>

#include "engine/net/stage_network.hpp"

namespace ghostnote {

// Medians on the calling thread, with warm caches.
struct NetworkTiming {
  double pass_us = 0;             // 32 positions.
  std::optional<double> step_us;  // One position on a full cache; only a causal network has steps.
};

// Takes about a fifth of a second, on a copy of `network`.
NetworkTiming time_network(const StageNetwork& network);

double median(std::vector<double> values);

}  // namespace ghostnote
