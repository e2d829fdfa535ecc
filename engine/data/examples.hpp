// Batches of training examples. Each is a pure function of the recipe, the data and a seed.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/data/recipe.hpp"
#include "engine/data/shelf.hpp"

namespace ghostnote {

// What one output should have been. Velocity and offset are as the network gives them.
struct Target {
  float hit = 0;
  float velocity = 0;
  float offset = 0;
  float hit_weight = 0;
  float feel_weight = 0;
};

struct Batch {
  int windows = 0;
  int steps = 0;
  std::vector<float> inputs;    // [windows, steps, features]
  std::vector<Target> targets;  // [windows, steps, cells]
  // The same windows as a groove transformer hears them, if the recipe has a teacher.
  std::vector<float> teacher_inputs;
};

// `windows` examples of `steps` steps, drawn by the recipe's mix from the lessons that `shelf`
// has. `progress`, from 0 to 1, brings in MaskBeat's instrument masks.
Batch make_batch(const Recipe& recipe, const Shelf& shelf, int windows, int steps, float progress,
                 std::uint64_t seed);

// One example of each family.
void make_tap_example(const Recipe& recipe, const Shelf& shelf, Lesson lesson, Dice& dice,
                      std::span<float> inputs, std::span<Target> targets,
                      std::vector<float>& teacher_inputs);
void make_loop_example(const Recipe& recipe, const Shelf& shelf, Lesson lesson, float progress,
                       Dice& dice, std::span<float> inputs, std::span<Target> targets);

Target target_for(Hit hit, Hit reference, bool learn_hit, bool learn_feel);

}  // namespace ghostnote
