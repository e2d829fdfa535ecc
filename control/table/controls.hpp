// The control table. OSC, MIDI bindings, YAML, --set, the web page, OSCQuery and the reference
// page all derive from it. Any thread but the JACK callback.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "control/table/message.hpp"
#include "engine/play/knobs.hpp"
#include "engine/play/messages.hpp"

namespace ghostnote {

// Controls that take more than a turn of a knob or a trigger of the engine.
enum class Action {
  kGo,
  kTap,
  kTransition,
  kKeep,
  kNote,
  kCell,
  kPattern,
  kScene,
  kScenes,
  kSave,
  kModel,
  kLearn,
  kForget,
  kStatus,
  kSubscribe,  // From here on, they are about the sender, and the OSC server takes them.
  kUnsubscribe,
  kReplyTo,
};

struct Control {
  // The first four hold a value. A button takes no argument, or one that is 0 on its release.
  enum Kind { kNumber, kWhole, kSwitch, kChoice, kButton, kCommand };
  enum Lands { kNow, kNextStep, kNextBeat, kNextBar };

  std::string name;
  Kind kind = kNumber;
  std::variant<KnobRef, Trigger, Action> target;
  Lands lands = kNow;
  std::string help;
  float low = 0;
  float high = 1;
  std::vector<std::string> choices;
  std::string arguments;  // Of a command, as the reference page shows them.
  bool in_scenes = false;

  bool holds_value() const { return kind <= kChoice; }
  const KnobRef& knob() const { return std::get<KnobRef>(target); }

  // The one check that every value passes, wherever it came from. Throws a Refusal.
  float check(const Argument& argument) const;
  // Its value in `knobs`, as a reply gives it: a choice by name.
  Argument show(const Knobs& knobs) const;
};

const std::vector<Control>& controls();

// Takes names as people type them, `Kick.Lock` too. Null if there is none.
const Control* find_control(std::string_view name);
// Throws a Refusal with a suggestion if there is none.
const Control& control_named(std::string_view name);
std::vector<std::string> control_names();

// "6/8".
std::string meter_name(Meter meter);

}  // namespace ghostnote
