#include "control/desk/midi_map.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ghostnote {
namespace {

constexpr int kLowHalf = 32;  // A 14-bit CC's second number is this far above its first.
constexpr float kFineSteps = 16383;
constexpr std::int64_t kEchoNs = 60'000'000;

std::optional<Binding::Source> source_of(MidiMessage midi) {
  if (midi.kind() == midi::kControlChange) return Binding::kCc;
  if (midi.kind() == midi::kProgramChange) return Binding::kProgram;
  if (midi.kind() == midi::kNoteOn || midi.kind() == midi::kNoteOff) return Binding::kNote;
  return {};
}

bool hears(const Binding& binding, MidiMessage midi) {
  const bool low_half = binding.type == Binding::kFine && midi.first == binding.number + kLowHalf;
  return source_of(midi) == binding.source &&
         (binding.number == Binding::kAny || binding.number == midi.first || low_half) &&
         (binding.channel == Binding::kAny || binding.channel == midi.channel());
}

bool pressed(MidiMessage midi) {
  return midi.kind() == midi::kProgramChange || (midi.kind() != midi::kNoteOff && midi.second > 0);
}

int relative_steps(Binding::Type type, int code) {
  if (type == Binding::kRelativeOffset) return code - 64;
  if (type == Binding::kRelativeSign) return code < 64 ? code : 64 - code;
  return code < 64 ? code : code - 128;
}

// A knob's centre detent sends 64, which must give exactly the middle.
float travel_of(int code) { return code <= 64 ? code / 128.0F : 0.5F + (code - 64) / 126.0F; }
int code_of(float travel) {
  return static_cast<int>(std::lround(travel <= 0.5F ? travel * 128 : 64 + (travel - 0.5F) * 126));
}

float travel_at(const Binding& binding, float value) {
  if (binding.high == binding.low) return value == binding.high ? 1 : 0;
  return std::clamp((value - binding.low) / (binding.high - binding.low), 0.0F, 1.0F);
}

float value_at(const Binding& binding, float travel) {
  const float value = std::lerp(binding.low, binding.high, travel);
  return binding.control->kind == Control::kNumber ? value : std::round(value);
}

// What a binding of a button or a command sends.
std::optional<Message> press(const Binding& binding, MidiMessage midi) {
  if (!pressed(midi)) return {};
  Message message{"/" + binding.control->name};
  if (binding.value) {
    message.arguments = {from_text(*binding.value)};
  } else if (binding.number == Binding::kAny) {
    message.arguments = {midi.first + 1};  // People count programs from 1.
  } else if (binding.control->name == "note") {
    message.arguments = {+midi.first, midi.second / 127.0};
  } else if (binding.control->name == "scene") {
    message.arguments = {"next"};
  }
  return message;
}

}  // namespace

bool same_message(const Binding& a, const Binding& b) {
  return a.source == b.source && a.number == b.number &&
         (a.channel == b.channel || a.channel == Binding::kAny || b.channel == Binding::kAny);
}

void MidiMap::bind(std::initializer_list<const std::vector<Binding>*> lists) {
  bound_.clear();
  for (const std::vector<Binding>* list : lists) {
    std::erase_if(bound_, [&](const Bound& lower) {
      return std::ranges::any_of(*list,
                                 [&](auto& each) { return same_message(lower.binding, each); });
    });
    for (const Binding& binding : *list) bound_.push_back({binding, std::max(binding.channel, 0)});
  }
}

std::optional<float> MidiMap::follow_travel(Bound& bound, float travel, float current) {
  const std::optional<float> last = std::exchange(bound.travel, travel);
  if (bound.binding.pickup && bound.given != current) {
    // A fast turn skips numbers, so it is enough to cross the value.
    const float target = travel_at(bound.binding, current);
    const bool crossed = last && (*last - target) * (travel - target) <= 0;
    if (!crossed && std::abs(travel - target) > 1 / 127.0F) return {};
  }
  bound.shown = value_at(bound.binding, travel);  // It needs no telling where it is.
  return bound.shown;
}

std::optional<float> MidiMap::new_value(Bound& bound, MidiMessage midi, float current) {
  const Binding& binding = bound.binding;
  switch (binding.type) {
    case Binding::kToggle:
      if (!pressed(midi)) return {};
      return travel_at(binding, current) < 0.5F ? binding.high : binding.low;
    case Binding::kMomentary:
      if (!pressed(midi)) return std::exchange(bound.before, std::nullopt);
      bound.before = bound.before.value_or(current);
      return binding.high;
    case Binding::kFine:
      if (midi.first == binding.number) bound.coarse = midi.second;
      return follow_travel(
          bound,
          (bound.coarse * 128 + (midi.first == binding.number ? 0 : midi.second)) / kFineSteps,
          current);
    case Binding::kAbsolute:
      if (binding.number == Binding::kAny) {
        return std::clamp<float>(midi.first, binding.control->low, binding.control->high);
      }
      if (binding.source == Binding::kCc && !binding.value) {
        return follow_travel(bound, travel_of(midi.second), current);
      }
      return pressed(midi) ? std::optional(binding.high) : std::nullopt;
    default: {
      const float span = binding.high - binding.low;
      const bool shares = binding.control->kind == Control::kNumber && std::abs(span) <= 2;
      const float step = shares ? span / 100 : std::copysign(1.0F, span);
      return std::clamp(current + step * relative_steps(binding.type, midi.second),
                        std::min(binding.low, binding.high), std::max(binding.low, binding.high));
    }
  }
}

std::optional<std::vector<Message>> MidiMap::translate(MidiMessage midi, const Knobs& knobs,
                                                       std::int64_t now_ns) {
  const bool by_number = std::ranges::any_of(bound_, [&](const Bound& bound) {
    return bound.binding.number != Binding::kAny && hears(bound.binding, midi);
  });
  std::optional<std::vector<Message>> messages;
  for (Bound& bound : bound_) {
    const Binding& binding = bound.binding;
    if (!hears(binding, midi) || (by_number && binding.number == Binding::kAny)) continue;
    if (!messages) messages.emplace();
    const auto echo = std::ranges::find(bound.sent, midi);
    if (echo != bound.sent.end() && now_ns - bound.sent_ns < kEchoNs) {
      bound.sent.erase(echo);
      continue;
    }
    bound.channel = midi.channel();
    const Control& control = *binding.control;
    if (!control.holds_value()) {
      if (const auto message = press(binding, midi)) messages->push_back(*message);
    } else if (const auto value = new_value(bound, midi, control.knob().in(knobs))) {
      bound.given = value;
      messages->push_back({"/" + control.name, {*value}});
    }
  }
  return messages;
}

std::vector<MidiMessage> MidiMap::feedback(const Knobs& knobs, std::int64_t now_ns) {
  std::vector<MidiMessage> out;
  for (Bound& bound : bound_) {
    const Binding& binding = bound.binding;
    if (!binding.control->holds_value() || binding.source == Binding::kProgram) continue;
    const float value = binding.control->knob().in(knobs);
    if (std::exchange(bound.shown, value) == value) continue;

    const bool lamp = binding.source == Binding::kNote || binding.value;
    const float travel = lamp ? (value == binding.high ? 1 : 0) : travel_at(binding, value);
    const int status =
        (binding.source == Binding::kCc ? midi::kControlChange : midi::kNoteOn) | bound.channel;
    if (now_ns - bound.sent_ns >= kEchoNs) bound.sent.clear();
    bound.sent_ns = now_ns;
    const auto send = [&](int number, int code) {
      out.emplace_back(status, number, code);
      // A momentary pad's real release looks like the echo of its light going out.
      if (code > 0 || binding.type != Binding::kMomentary) bound.sent.push_back(out.back());
    };
    if (binding.type == Binding::kFine) {
      const auto code = static_cast<int>(std::lround(travel * kFineSteps));
      send(binding.number, code >> 7);
      send(binding.number + kLowHalf, code);
    } else {
      send(binding.number, code_of(travel));
    }
  }
  return out;
}

void MidiMap::forget_shown() {
  for (Bound& bound : bound_) bound.shown.reset();
}

std::optional<Binding> learn_binding(MidiMessage midi, const Control& control) {
  const std::optional<Binding::Source> source = source_of(midi);
  if (!source || (source == Binding::kNote && !pressed(midi))) return {};
  const int number = midi.first;
  if (source == Binding::kCc && (number == 0 || number == 4 || number == 32 || number >= 120)) {
    return {};
  }
  const bool by_program =
      source == Binding::kProgram && (control.kind == Control::kChoice || control.name == "scene");
  return plain_binding(*source, by_program ? Binding::kAny : number, midi.channel(), control);
}

}  // namespace ghostnote
