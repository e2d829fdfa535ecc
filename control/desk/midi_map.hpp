// Turns a controller's MIDI into messages, and the controls' state back into MIDI. Control thread.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "control/config/binding.hpp"
#include "engine/music/midi_event.hpp"

namespace ghostnote {

class MidiMap {
 public:
  // Lists in rising rank: a binding hides those of earlier lists that have its message.
  void bind(std::initializer_list<const std::vector<Binding>*> lists);

  // What `midi` asks for, which may be no messages; or nothing at all if it is not bound.
  std::optional<std::vector<Message>> translate(MidiMessage midi, const Knobs& knobs,
                                                std::int64_t now_ns);

  // For LEDs and motor faders: each binding whose control no longer stands where it shows.
  std::vector<MidiMessage> feedback(const Knobs& knobs, std::int64_t now_ns);
  // A controller has just been plugged in, and shows nothing.
  void forget_shown();

 private:
  struct Bound {
    Binding binding;
    int channel = 0;                // That it was last heard on.
    std::optional<float> travel;    // Where the hardware was last heard to be, 0 to 1.
    std::optional<float> given;     // The value that it last gave its control.
    std::optional<float> shown;     // The value that the hardware shows.
    std::optional<float> before;    // What a held momentary binding goes back to.
    int coarse = 0;                 // The high half of a 14-bit value.
    std::vector<MidiMessage> sent;  // Feedback that could come back as input.
    std::int64_t sent_ns = 0;
  };

  static std::optional<float> new_value(Bound& bound, MidiMessage midi, float current);
  static std::optional<float> follow_travel(Bound& bound, float travel, float current);

  std::vector<Bound> bound_;
};

// The binding that MIDI learn makes of `midi`. There is none for a release, for bank select, or
// for CC 4, which an e-kit's hi-hat sends all the time.
std::optional<Binding> learn_binding(MidiMessage midi, const Control& control);

bool same_message(const Binding& a, const Binding& b);

}  // namespace ghostnote
