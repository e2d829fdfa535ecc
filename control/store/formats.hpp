// What users store, as YAML: scenes, the last state and learned bindings. Each file gives its
// format's version. A later Ghostnote must go on reading every version that was released.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "control/config/config.hpp"

namespace ghostnote {

inline constexpr int kStoreFormat = 1;

// One written by hand may have only some controls, and no loop.
struct Scene {
  ControlValues controls;
  std::optional<LoopImage> loop;
};

Scene scene_of(const Knobs& knobs, const LoopImage& loop);
Scene parse_scene(const Yaml& file);
std::string scene_yaml(const Scene& scene);

struct State {
  Knobs knobs;
  std::optional<LoopImage> loop;
  std::string scene;
  std::string model = "default";
  // What the config said then, so that a later change to the config is seen and wins.
  Knobs rig;
  std::string rig_model = "default";
};

State parse_state(const Yaml& file);
std::string state_yaml(const State& state);
// `last` brought up to date with `config`.
State resume(State last, const Config& config);

std::vector<Binding> parse_learned(const Yaml& file);
std::string learned_yaml(const std::vector<Binding>& bindings);

// "x..." for 16 or 32 steps, where spaces and | are for the eye. Throws a Refusal.
std::array<bool, kLoopSteps> parse_steps(const std::string& text);

}  // namespace ghostnote
