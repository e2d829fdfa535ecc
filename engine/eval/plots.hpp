// SVG plots of drums. Each function gives a whole file.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "engine/eval/trials.hpp"

namespace ghostnote {

struct NamedDrums {
  std::string name;
  std::vector<Drums> loops;
};

// For each voice and each set, where in the bar its hits fall, and how hard.
std::string velocity_heat_maps(std::span<const NamedDrums> sets);
std::string voices_per_loop_chart(std::span<const NamedDrums> sets);
// A row of grids for each set: darker is louder, and marks sit at their offsets.
std::string drum_grids(std::span<const NamedDrums> sets);

}  // namespace ghostnote
