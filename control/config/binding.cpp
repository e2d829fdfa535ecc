#include "control/config/binding.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace ghostnote {
namespace {

constexpr std::size_t kMaxBindings = 1024;
constexpr std::array<std::string_view, 3> kBindingSources{"cc", "note", "program"};
constexpr std::array<std::string_view, 7> kBindingTypes{
    "absolute",      "toggle",          "momentary",    "14bit",
    "relative_twos", "relative_offset", "relative_sign"};

// Its message and its control.
Binding parse_ends(const Yaml& item, const std::vector<Yaml::Entry>& entries) {
  std::optional<Binding::Source> source;
  int number = 0;
  const Control* control = nullptr;
  for (const Yaml::Entry& entry : entries) {
    const Yaml& value = entry.value;
    const auto* const named = std::ranges::find(kBindingSources, entry.key);
    if (named != kBindingSources.end()) {
      if (source) value.fail("a binding takes one of cc, note and program");
      source = static_cast<Binding::Source>(named - kBindingSources.begin());
      const bool any = source == Binding::kProgram && plain_name(value.text()) == "any";
      number = any ? Binding::kAny : value.whole(entry.key, 0, source == Binding::kCc ? 119 : 127);
    } else if (entry.key == "control") {
      control = value.here([&] { return &control_named(value.text()); });
    } else {
      const std::vector<std::string> known{"cc",   "note",  "program", "control", "channel",
                                           "type", "range", "pickup",  "value"};
      if (std::ranges::find(known, entry.key) == known.end()) entry.unknown(known);
    }
  }
  if (!source || control == nullptr) {
    item.fail("a binding needs a message and a control, as in {cc: 21, control: density}");
  }
  return plain_binding(source.value_or(Binding::kCc), number, Binding::kAny, *control);
}

void parse_option(const std::string& key, const Yaml& value, Binding& binding) {
  const Control& control = *binding.control;
  const auto checked = [&](const Yaml& number) {
    return number.here([&] { return control.check(number.text()); });
  };
  if (key == "channel" && plain_name(value.text()) != "any") {
    binding.channel = value.whole(key, 1, 16) - 1;
  } else if (key == "value") {
    binding.value = value.text();
    if (control.holds_value()) binding.high = checked(value);
  } else if ((key == "type" || key == "range" || key == "pickup") && !control.holds_value()) {
    value.fail(fmt::format("{} holds no value; remove {}", control.name, key));
  } else if (key == "pickup") {
    binding.pickup = value.is_on(key);
  } else if (key == "range") {
    const std::vector<Yaml> ends = value.items();
    if (ends.size() != 2) value.fail("a range has two ends, as in [0.2, 0.8]");
    binding.low = checked(ends[0]);
    binding.high = checked(ends[1]);
  } else if (key == "type") {
    binding.type = static_cast<Binding::Type>(
        value.here([&] { return choice_of(value.text(), key, strings(kBindingTypes)); }));
    if (binding.type >= Binding::kFine && binding.source != Binding::kCc) {
      value.fail("only a cc can be 14bit or relative");
    }
    if (binding.type == Binding::kFine && binding.number > 31) {
      value.fail("a 14bit cc is 0 to 31, and its low half comes on the cc 32 above");
    }
  }
}

}  // namespace

Binding plain_binding(Binding::Source source, int number, int channel, const Control& control) {
  const bool toggles = source != Binding::kCc && control.kind == Control::kSwitch;
  return {
      source,      number,      channel, &control, toggles ? Binding::kToggle : Binding::kAbsolute,
      control.low, control.high};
}

std::vector<Binding> parse_bindings(const Yaml& list) {
  std::vector<Binding> bindings;
  for (const Yaml& item : list.items()) {
    if (bindings.size() == kMaxBindings) {
      item.fail(fmt::format("there are more bindings than the limit of {}", kMaxBindings));
    }
    const std::vector<Yaml::Entry> entries = item.entries();
    bindings.push_back(parse_ends(item, entries));
    for (const auto& [key, value] : entries) parse_option(key, value, bindings.back());
  }
  return bindings;
}

std::string binding_yaml(const Binding& binding) {
  const Control& control = *binding.control;
  const auto or_any = [](int number, int first) {
    return number == Binding::kAny ? "any" : std::to_string(number + first);
  };
  std::string text =
      fmt::format("{{{}: {}, channel: {}, control: {}", kBindingSources[binding.source],
                  or_any(binding.number, 0), or_any(binding.channel, 1), control.name);
  if (control.holds_value()) {
    text += fmt::format(", type: {}, range: [{}, {}], pickup: {}", kBindingTypes[binding.type],
                        binding.low, binding.high, binding.pickup);
  }
  if (binding.value) text += ", value: " + yaml_string(*binding.value);
  return text + "}";
}

}  // namespace ghostnote
