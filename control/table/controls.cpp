#include "control/table/controls.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

namespace ghostnote {
namespace {

using enum Control::Kind;
using enum Control::Lands;

Control number(const char* name, KnobRef knob, float low, float high, Control::Lands lands,
               const char* help, Control::Kind kind = kNumber) {
  return {name, kind, knob, lands, help, low, high, {}, {}, true};
}
Control share(const char* name, KnobRef knob, const char* help) {
  return number(name, knob, 0, 1, kNextStep, help);
}
Control whole(const char* name, KnobRef knob, float high, const char* help) {
  return number(name, knob, 0, high, kNextBar, help, kWhole);
}
Control toggle(const char* name, KnobRef knob, const char* help, Control::Lands lands = kNextStep) {
  return number(name, knob, 0, 1, lands, help, kSwitch);
}
Control choice(const char* name, KnobRef knob, std::vector<std::string> choices,
               Control::Lands lands, const char* help) {
  Control row = number(name, knob, 0, static_cast<float>(choices.size() - 1), lands, help, kChoice);
  row.choices = std::move(choices);
  return row;
}
// It belongs to the rig or to the moment, so scenes leave it alone.
Control no_scene(Control row) {
  row.in_scenes = false;
  return row;
}
Control button(const char* name, decltype(Control::target) target, Control::Lands lands,
               const char* help) {
  return {name, kButton, target, lands, help};
}
Control command(const char* name, Action action, const char* arguments, Control::Lands lands,
                const char* help) {
  return {.name = name,
          .kind = kCommand,
          .target = action,
          .lands = lands,
          .help = help,
          .arguments = arguments};
}

std::vector<std::string> meter_names() {
  std::vector<std::string> names(kMeters.size());
  std::ranges::transform(kMeters, names.begin(), meter_name);
  return names;
}

// clang-format off
std::vector<Control> whole_kit_rows() {
  return {
    share("density", {&Knobs::density}, "How busy; 0.5 is as the model plays it"),
    share("intensity", {&Knobs::intensity}, "How hard; 0.5 is as the model plays it"),
    share("creativity", {&Knobs::creativity}, "Sampling temperature; 0 always gives the likeliest pattern"),
    share("listen", {&Knobs::listen}, "0 keeps its own groove, 1 shadows the performer"),
    choice("mode", {&Knobs::mode}, strings(kModeNames), kNextBar, "How the drums are made"),
    choice("style", {&Knobs::style}, strings(kStyleNames), kNextBar, "The style; changing it brings a new groove"),
    choice("source", {&Knobs::source}, strings(kSourceNames), kNextStep, "What the performer plays; pitch counts only for drums"),
    share("change", {&Knobs::change}, "The share of each measure that refill mode draws anew"),
    share("swing", {&Knobs::swing}, "Delays every second sixteenth; 0.67 gives triplets"),
    share("feel", {&Knobs::feel}, "Microtiming; 0 is on the grid and 1 as played"),
    number("tempo", {&Knobs::tempo}, 20, 300, kNow, "Quarter notes a minute, when no master or MIDI clock sets it"),
    choice("meter", {&Knobs::meter}, meter_names(), kNextBar, "The meter, when no master sets it"),
    whole("seed", {&Knobs::seed}, 16777215, "The same seed and playing give the same drums; changing it brings a new groove"),
    toggle("freeze", {&Knobs::freeze}, "Holds the loop as it is"),
    choice("capture", {&Knobs::capture}, strings(kCaptureModeNames), kNow, "What new playing does to the captured groove"),
    whole("auto_fill", {&Knobs::auto_fill}, 64, "A fill every so many bars; 0 for none"),
    whole("count_in", {&Knobs::count_in}, 4, "Bars of count-in after start"),
    no_scene(toggle("pause", {&Knobs::pause}, "Silences the groove while the clock runs on")),
    no_scene(toggle("record", {&Knobs::record}, "Records performer and drums to a MIDI file", kNow)),
    no_scene(choice("clock", {&Knobs::clock}, strings(kClockSourceNames), kNow, "Follow JACK's transport, be its timebase master, or follow MIDI clock")),
    no_scene(toggle("clock_always", {&Knobs::clock_always}, "MIDI clock out runs while stopped too", kNow)),
    no_scene(number("offset_ms", {&Knobs::offset_ms}, -100, 100, kNow, "Delays drums, click and clock; below 0 they go early")),

    button("start", Trigger::kStart, kNow, "Starts the song: from the top, unless a master leads"),
    button("stop", Trigger::kStop, kNow, "Stops the song"),
    button("go", Action::kGo, kNextBeat, "For a single switch: start when stopped, and fill when playing"),
    button("tap", Action::kTap, kNow, "Tap tempo"),
    button("fill", Trigger::kFill, kNextBeat, "A fill to the end of the bar, landing on a crash"),
    button("accent", Trigger::kAccent, kNextBeat, "A crash and a kick"),
    button("break", Trigger::kBreak, kNextBeat, "Silence to the end of the bar, then back with a crash"),
    button("transition", Action::kTransition, kNextBeat, "A fill into the next scene"),
    button("end", Trigger::kEnd, kNextBeat, "A fill, a last crash, and stop"),
    button("regenerate", Trigger::kRegenerate, kNextBar, "A new groove of its own; locks stay"),
    button("undo", Trigger::kUndo, kNextStep, "Goes back one groove, up to 32"),
    button("clear", Trigger::kClear, kNextStep, "Forgets the captured groove"),
    button("panic", Trigger::kPanic, kNow, "Ends every note, and calls off any fill, break or ending"),

    command("note", Action::kNote, "[pitch] [velocity]", kNow, "Plays a note as the performer"),
    command("cell", Action::kCell, "voice step [velocity] [lock|unlock]", kNextStep, "Sets or locks a cell; steps are 0 to 31"),
    command("pattern", Action::kPattern, "[voice [velocities or x..x]]", kNextStep, "Reads the loop, or writes a voice of it"),
    command("scene", Action::kScene, "[name|number|next|previous]", kNextBar, "Recalls a scene, or tells which is playing"),
    command("scenes", Action::kScenes, "", kNow, "Lists the setlist"),
    command("save", Action::kSave, "[name]", kNow, "Saves the controls and the loop as a scene; with no name, over the current one"),
    command("keep", Action::kKeep, "[bars]", kNow, "Saves the last bars (8, or up to 256) to a MIDI file"),
    command("model", Action::kModel, "[name]", kNextBar, "Loads fine-tuned models by name; default is the shipped set"),
    command("learn", Action::kLearn, "[control]", kNow, "Binds the next CC, note or Program Change to a control; with none, stops learning"),
    command("forget", Action::kForget, "control", kNow, "Drops a control's learned bindings"),
    command("status", Action::kStatus, "", kNow, "Replies with clock, position and health"),
    command("subscribe", Action::kSubscribe, "[port]", kNow, "Streams changes, beats, hits and patterns to the sender's host"),
    command("unsubscribe", Action::kUnsubscribe, "[port]", kNow, "Ends that stream"),
    command("reply_to", Action::kReplyTo, "port", kNow, "Sends this sender's replies to another port of its host"),
  };
}

std::vector<Control> voice_rows(int voice) {
  return {
    toggle("lock", {nullptr, &VoiceKnobs::lock, voice}, "Keeps the voice as it is"),
    toggle("mute", {nullptr, &VoiceKnobs::mute, voice}, "Silences the voice"),
    share("density", {nullptr, &VoiceKnobs::density, voice}, "How busy the voice is"),
    number("level", {nullptr, &VoiceKnobs::level, voice}, 0, 2, kNextStep, "Multiplies the voice's velocity"),
  };
}
// clang-format on

}  // namespace

std::string meter_name(Meter meter) { return fmt::format("{}/{}", meter.beats, meter.unit); }

float Control::check(const Argument& argument) const {
  switch (kind) {
    case kWhole:
      return static_cast<float>(whole_in(argument, name, as<int>(low), as<int>(high)));
    case kSwitch:
      return switch_of(argument, name) ? 1 : 0;
    case kChoice:
      return static_cast<float>(choice_of(argument, name, choices));
    default:
      return static_cast<float>(number_in(argument, name, low, high));
  }
}

Argument Control::show(const Knobs& knobs) const {
  const float value = knob().in(knobs);
  if (kind == kChoice) return choices[as<int>(value)];
  return kind == kNumber ? Argument(value) : Argument(as<int>(value));
}

const std::vector<Control>& controls() {
  static const std::vector<Control> table = [] {
    std::vector<Control> rows = whole_kit_rows();
    for (int voice = 0; voice < kVoices; ++voice) {
      for (Control& row : voice_rows(voice)) {
        row.name = std::string(kVoiceNames[voice]) + "/" + row.name;
        rows.push_back(row);
      }
    }
    return rows;
  }();
  return table;
}

const Control* find_control(std::string_view name) {
  static const auto index = [] {
    std::unordered_map<std::string, const Control*> by_name;
    for (const Control& row : controls()) by_name[row.name] = &row;
    return by_name;
  }();
  std::string plain = plain_name(name.substr(name.starts_with('/') ? 1 : 0));
  std::ranges::replace(plain, '.', '/');
  const auto found = index.find(plain);
  return found != index.end() ? found->second : nullptr;
}

const Control& control_named(std::string_view name) {
  if (const Control* found = find_control(name)) return *found;
  static const std::vector<std::string> names = control_names();
  name.remove_prefix(name.starts_with('/') ? 1 : 0);
  throw Refusal(fmt::format("there is no control called {}; {}", name,
                            suggest(name, names, "`ghostnote controls` lists them")));
}

std::vector<std::string> control_names() {
  std::vector<std::string> names;
  for (const Control& row : controls()) names.push_back(row.name);
  return names;
}

}  // namespace ghostnote
