// What the parts of the engine share. Owned by the JACK callback.
#pragma once

#include "engine/clock/clock.hpp"
#include "engine/play/capture.hpp"
#include "engine/play/history.hpp"
#include "engine/play/loop.hpp"
#include "engine/play/messages.hpp"

namespace ghostnote {

struct Stage {
  Stage(const Knobs& first_knobs, Generator& first_generator)
      : knobs(first_knobs),
        mode(as<Mode>(knobs.mode)),
        generator(&first_generator),
        clock(Tempo(knobs.tempo), kMeters[as<int>(knobs.meter)]) {}

  // The groove to keep, undo to or fill from. `instrument`'s answers are no groove.
  const Scores& groove() const noexcept {
    return mode == Mode::kInstrument ? loop.own() : loop.mixed();
  }

  Knobs knobs;
  Mode mode;  // The knob's, from the bar line after it moved.
  Generator* generator;
  Clock clock;
  Wiring wiring;
  Capture capture;
  Loop loop;
  History history;
};

}  // namespace ghostnote
