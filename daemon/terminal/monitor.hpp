// `monitor`: the running daemon's grid, clock and load.
#pragma once

#include <optional>

#include "control/config/config.hpp"

namespace ghostnote {

// Returns on a signal, or when `bars` have gone by. Throws if no daemon answers at first; one that
// goes away later is waited for.
void run_monitor(const Config& config, std::optional<int> bars);

}  // namespace ghostnote
