// A binding of a MIDI message to a control, and its form in YAML.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "control/config/yaml.hpp"
#include "control/table/controls.hpp"

namespace ghostnote {

struct Binding {
  enum Source { kCc, kNote, kProgram };
  enum Type {
    kAbsolute,
    kToggle,
    kMomentary,
    kFine,
    kRelativeTwos,
    kRelativeOffset,
    kRelativeSign
  };
  static constexpr int kAny = -1;

  Source source = kCc;
  int number = 0;  // May be kAny for a program.
  int channel = kAny;
  const Control* control = nullptr;
  Type type = kAbsolute;
  float low = 0;  // What the bottom and the top of the travel give.
  float high = 1;
  bool pickup = false;
  std::optional<std::string> value;  // What a press sends.
};

// The control's whole range. A note toggles a switch, and anything else is absolute.
Binding plain_binding(Binding::Source source, int number, int channel, const Control& control);

std::vector<Binding> parse_bindings(const Yaml& list);

// One item of such a list.
std::string binding_yaml(const Binding& binding);

}  // namespace ghostnote
