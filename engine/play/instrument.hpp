// `instrument` mode: walks the causal model along the steps, so that a tap costs one cached step
// and is answered in its own cycle. Owned by the JACK callback.
#pragma once

#include <cstdint>
#include <optional>

#include "engine/play/stage.hpp"

namespace ghostnote {

class Instrument {
 public:
  explicit Instrument(Stage& stage) noexcept : stage_(stage) {}

  // Tells the model of the silence before `step`. It is told no more than two bars of it.
  void rest_before(std::int64_t step, const BarGrid& grid,
                   const Conditions& conditions) GN_REALTIME;
  // The drums for a tap: always at least one, unless all are muted.
  StepHits answer(const Tap& tap, const BarGrid& grid, const Conditions& conditions) GN_REALTIME;
  void forget() noexcept { last_step_.reset(); }

 private:
  int run(std::int64_t step, Hit tap, const BarGrid& grid, Conditions conditions) GN_REALTIME;

  Stage& stage_;
  std::optional<std::int64_t> last_step_;  // That the model has seen.
  std::int64_t last_tap_step_ = 0;
  std::int64_t position_ = 0;
};

}  // namespace ghostnote
