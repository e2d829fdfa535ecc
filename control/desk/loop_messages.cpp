#include "control/desk/loop_messages.hpp"

#include <algorithm>

#include "control/store/formats.hpp"
#include "engine/play/expression.hpp"

namespace ghostnote {
namespace {

constexpr float kPlainVelocity = 100 / 127.0F;

Hit parse_hit(const Argument& argument) {
  const double velocity = number_in(argument, "velocity", 0, 127);
  return {static_cast<float>(velocity <= 1 ? velocity : velocity / 127)};
}

// Never 1, which would be read back as full velocity.
int shown_velocity(Hit hit) { return hit ? std::max<int>(midi_velocity(hit.velocity), 2) : 0; }

}  // namespace

int parse_voice(const Argument& argument) {
  static const std::vector<std::string> names = strings(kVoiceNames);
  return choice_of(argument, "voice", names);
}

MidiMessage parse_note(const std::vector<Argument>& arguments) {
  if (arguments.size() > 2) throw Refusal("give a pitch and a velocity, a velocity, or nothing");
  const Hit hit = arguments.empty() ? Hit{kPlainVelocity} : parse_hit(arguments.back());
  const int pitch = arguments.size() == 2 ? whole_in(arguments[0], "pitch", 0, 127) : 38;
  return MidiMessage(midi::kNoteOn, pitch, hit ? midi_velocity(hit.velocity) : 0);
}

CellEdit parse_cell(const std::vector<Argument>& arguments) {
  if (arguments.size() < 3 || arguments.size() > 4) {
    throw Refusal("give a voice, a step, and a velocity or lock or unlock: /cell kick 0 100");
  }
  CellEdit edit{parse_voice(arguments[0]), whole_in(arguments[1], "step", 0, kLoopSteps - 1)};
  const std::string last = plain_name(to_text(arguments.back()));
  if (last == "lock" || last == "unlock") {
    edit.locked = last == "lock";
  } else if (arguments.size() == 4) {
    edit.locked = switch_of(arguments.back(), "lock");
  }
  if (arguments.size() == 4 || !edit.locked) edit.hit = parse_hit(arguments[2]);
  return edit;
}

WriteLoop parse_pattern(const std::vector<Argument>& arguments) {
  WriteLoop write{};
  const int voice = parse_voice(arguments.at(0));
  write.voices[voice] = true;
  const std::size_t count = arguments.size() - 1;
  if (count == 1) {
    const std::array<bool, kLoopSteps> steps = parse_steps(to_text(arguments[1]));
    for (int slot = 0; slot < kLoopSteps; ++slot) {
      write.hits[slot][voice] = {steps[slot] ? kPlainVelocity : 0};
    }
  } else if (count == kBarSteps || count == kLoopSteps) {
    for (int slot = 0; slot < kLoopSteps; ++slot) {
      write.hits[slot][voice] = parse_hit(arguments[1 + slot % count]);
    }
  } else {
    throw Refusal("give a voice, then 16 or 32 velocities or steps such as x...x...x...x...");
  }
  return write;
}

Pattern sounding_pattern(const Status& status) {
  return perform(status.sounding, status.locked, status.knobs);
}

std::vector<Message> loop_messages(const Status& status) {
  const Pattern pattern = sounding_pattern(status);
  std::vector<Message> messages;
  const auto add = [&](Message message, auto cell) {
    for (int slot = 0; slot < kLoopSteps; ++slot) message.arguments.emplace_back(cell(slot));
    messages.push_back(std::move(message));
  };
  for (int voice = 0; voice < kVoices; ++voice) {
    add({"/pattern", {std::string(kVoiceNames[voice])}},
        [&](int slot) { return shown_velocity(pattern[slot][voice]); });
  }
  for (int voice = 0; voice < kVoices; ++voice) {
    add({"/locks", {std::string(kVoiceNames[voice])}},
        [&](int slot) { return status.loop.cell_locks[slot][voice] ? 1 : 0; });
  }
  add({"/groove"}, [&](int slot) { return shown_velocity(status.groove[slot]); });
  return messages;
}

}  // namespace ghostnote
