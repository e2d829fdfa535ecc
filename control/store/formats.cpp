#include "control/store/formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <sstream>

namespace ghostnote {
namespace {

// The entries of a stored file, less its version. A file with no version is of the first.
std::vector<Yaml::Entry> versioned(const Yaml& file) {
  if (file.empty()) file.fail("the file is empty");
  std::vector<Yaml::Entry> entries = file.entries();
  std::erase_if(entries, [](const Yaml::Entry& entry) {
    if (entry.key != "format") return false;
    if (entry.value.whole(entry.key, 1, 1'000'000) > kStoreFormat) {
      entry.value.fail("this file's format is newer than this Ghostnote; upgrade to open it");
    }
    return true;
  });
  return entries;
}

std::string header() { return fmt::format("format: {}\n", kStoreFormat); }

void set_all(const ControlValues& values, Knobs& knobs) {
  for (const auto& [control, value] : values) control->knob().in(knobs) = value;
}

template <typename Wanted>
ControlValues values_of(const Knobs& knobs, Wanted wanted) {
  ControlValues values;
  for (const Control& row : controls()) {
    if (row.holds_value() && wanted(row)) values.emplace_back(&row, row.knob().in(knobs));
  }
  return values;
}

std::string controls_yaml(const char* section, const ControlValues& values) {
  Knobs knobs;
  set_all(values, knobs);
  std::string text = fmt::format("{}:\n", section);
  for (const auto& [control, value] : values) {
    text += fmt::format("  {}: {}\n", control->name, to_text(control->show(knobs)));
  }
  return text;
}

// We write a row's numbers on one line, which YAML reads ten times faster than it does a list.
std::vector<std::string> words_of(const Yaml& value) {
  std::vector<std::string> texts = value.texts();
  if (texts.size() != 1) return texts;
  std::istringstream line(texts[0]);
  return {std::istream_iterator<std::string>(line), {}};
}

void parse_row(const Yaml& row, int voice, LoopImage& loop) {
  const auto steps = [](const Yaml& value) {
    return value.here([&] { return parse_steps(value.text()); });
  };
  const auto numbers = [&](const Yaml::Entry& entry, float Score::*field, double low, double high,
                           double unit) {
    const std::vector<std::string> items = words_of(entry.value);
    if (items.size() != kLoopSteps && items.size() != kBarSteps) {
      entry.value.fail(fmt::format("{} has {} values; give 16 or 32", entry.key, items.size()));
    }
    for (int slot = 0; slot < kLoopSteps; ++slot) {
      const double number = entry.value.here(
          [&] { return number_in(items[slot % items.size()], entry.key, low, high); });
      loop.scores[slot][voice].*field = static_cast<float>(number / unit);
    }
  };

  for (StepScores& step : loop.scores) step[voice] = written({0.75F, 0});
  std::array<bool, kLoopSteps> hits{};
  for (const Yaml::Entry& entry :
       row.is_map() ? row.entries() : std::vector<Yaml::Entry>{{"hits", row}}) {
    if (entry.value.empty()) continue;
    if (entry.key == "hits") {
      hits = steps(entry.value);
    } else if (entry.key == "locks") {
      const std::array<bool, kLoopSteps> locks = steps(entry.value);
      for (int slot = 0; slot < kLoopSteps; ++slot) loop.cell_locks[slot][voice] = locks[slot];
    } else if (entry.key == "velocity") {
      numbers(entry, &Score::velocity, 1, 127, 127);
    } else if (entry.key == "offset") {
      numbers(entry, &Score::offset, -0.5, 0.5, 1);
    } else if (entry.key == "certainty") {
      numbers(entry, &Score::margin, 0, 100, 1);
    } else {
      entry.unknown({"hits", "locks", "velocity", "offset", "certainty"});
    }
  }
  for (int slot = 0; slot < kLoopSteps; ++slot) {
    float& margin = loop.scores[slot][voice].margin;
    margin = hits[slot] ? std::max(margin, 0.001F) : -margin;
  }
}

std::optional<LoopImage> parse_loop(const Yaml& map) {
  if (map.empty()) return {};
  LoopImage loop;
  for (const Yaml::Entry& entry : map.entries()) {
    const auto voice = std::ranges::find(kVoiceNames, entry.key) - kVoiceNames.begin();
    if (voice == kVoices) entry.unknown(strings(kVoiceNames));
    parse_row(entry.value, static_cast<int>(voice), loop);
  }
  return loop;
}

std::string loop_yaml(const std::optional<LoopImage>& loop) {
  if (!loop) return "";
  std::string text = "loop:\n";
  for (int voice = 0; voice < kVoices; ++voice) {
    std::string hits;
    std::string locks;
    std::array<std::array<float, kLoopSteps>, 3> lists{};
    for (int slot = 0; slot < kLoopSteps; ++slot) {
      const Score& score = loop->scores[slot][voice];
      const char* const gap = slot % 4 == 0 && slot > 0 ? " " : "";
      hits += gap + std::string(score.margin > 0 ? "x" : ".");
      locks += gap + std::string(loop->cell_locks[slot][voice] ? "x" : ".");
      lists[0][slot] = midi_velocity(score.velocity);
      lists[1][slot] = std::round(std::clamp(score.offset, -0.5F, 0.5F) * 1e4F) / 1e4F;
      lists[2][slot] = std::round(std::min(std::abs(score.margin), 100.0F) * 1e3F) / 1e3F;
    }
    text += fmt::format(
        "  {}:\n    hits:  {}\n    locks: {}\n    velocity: {}\n    offset: {}\n"
        "    certainty: {}\n",
        kVoiceNames[voice], '"' + hits + '"', '"' + locks + '"', fmt::join(lists[0], " "),
        fmt::join(lists[1], " "), fmt::join(lists[2], " "));
  }
  return text;
}

}  // namespace

std::array<bool, kLoopSteps> parse_steps(const std::string& text) {
  std::string marks = text;
  std::erase_if(marks, [](char mark) { return mark == ' ' || mark == '|'; });
  marks = plain_name(marks);  // Now X is x, and a dash is _.
  if (marks.find_first_not_of("x._") != std::string::npos ||
      (marks.size() != kBarSteps && marks.size() != kLoopSteps)) {
    throw Refusal("write 16 or 32 steps, each x or a dot, as in x... .... x... ....");
  }
  std::array<bool, kLoopSteps> steps{};
  for (int slot = 0; slot < kLoopSteps; ++slot) steps[slot] = marks[slot % marks.size()] == 'x';
  return steps;
}

Scene scene_of(const Knobs& knobs, const LoopImage& loop) {
  return {values_of(knobs, [](const Control& row) { return row.in_scenes; }), loop};
}

Scene parse_scene(const Yaml& file) {
  Scene scene;
  for (const Yaml::Entry& entry : versioned(file)) {
    if (entry.key == "controls") {
      scene.controls = parse_controls(entry.value);
      for (const auto& [control, value] : scene.controls) {
        if (!control->in_scenes)
          entry.value.fail(control->name + " is no part of a scene; remove it");
      }
    } else if (entry.key == "loop") {
      scene.loop = parse_loop(entry.value);
    } else {
      entry.unknown({"format", "controls", "loop"});
    }
  }
  return scene;
}

std::string scene_yaml(const Scene& scene) {
  return header() + controls_yaml("controls", scene.controls) + loop_yaml(scene.loop);
}

State parse_state(const Yaml& file) {
  State state;
  for (const Yaml::Entry& entry : versioned(file)) {
    if (entry.key == "controls" || entry.key == "rig") {
      set_all(parse_controls(entry.value), entry.key == "rig" ? state.rig : state.knobs);
    } else if (entry.key == "loop") {
      state.loop = parse_loop(entry.value);
    } else if (entry.key == "scene") {
      state.scene = entry.value.text();
    } else if (entry.key == "model" || entry.key == "rig_model") {
      (entry.key == "model" ? state.model : state.rig_model) = entry.value.text();
    } else {
      entry.unknown({"format", "scene", "model", "rig_model", "controls", "rig", "loop"});
    }
  }
  return state;
}

std::string state_yaml(const State& state) {
  const auto not_default = [&](const Control& row) {
    const Knobs defaults;
    return row.knob().in(state.rig) != row.knob().in(defaults);
  };
  return header() +
         fmt::format("scene: {}\nmodel: {}\nrig_model: {}\n", yaml_string(state.scene),
                     yaml_string(state.model), yaml_string(state.rig_model)) +
         controls_yaml("controls", values_of(state.knobs, [](const Control&) { return true; })) +
         controls_yaml("rig", values_of(state.rig, not_default)) + loop_yaml(state.loop);
}

State resume(State last, const Config& config) {
  const Knobs before = last.knobs;
  const auto newly_given = [&](const Control& row) {
    return row.knob().in(config.knobs) != row.knob().in(last.rig) ||
           std::ranges::find(config.insisted, &row) != config.insisted.end();
  };
  set_all(values_of(config.knobs, newly_given), last.knobs);
  if (last.knobs.seed != before.seed || last.knobs.style != before.style) last.loop.reset();
  if (config.model != last.rig_model) last.model = config.model;
  last.rig = config.knobs;
  last.rig_model = config.model;
  return last;
}

std::vector<Binding> parse_learned(const Yaml& file) {
  std::vector<Binding> bindings;
  for (const Yaml::Entry& entry : versioned(file)) {
    if (entry.key != "bindings") entry.unknown({"format", "bindings"});
    bindings = parse_bindings(entry.value);
  }
  return bindings;
}

std::string learned_yaml(const std::vector<Binding>& bindings) {
  std::string text = header() + "bindings:\n";
  for (const Binding& binding : bindings) text += "  - " + binding_yaml(binding) + "\n";
  return text;
}

}  // namespace ghostnote
