#include "engine/data/examples.hpp"

#include <algorithm>
#include <stdexcept>

namespace ghostnote {

Batch make_batch(const Recipe& recipe, const Shelf& shelf, int windows, int steps, float progress,
                 std::uint64_t seed) {
  std::vector<float> shares_until;
  float total = 0;
  for (std::size_t lesson = 0; lesson < recipe.mix.size(); ++lesson) {
    if (shelf.has(static_cast<Lesson>(lesson))) total += recipe.mix[lesson];
    shares_until.push_back(total);
  }
  if (total == 0) throw std::runtime_error("the corpus has no data for any lesson of the recipe");

  const std::size_t features = steps * features_of(recipe.kind);
  const std::size_t cells = steps * cells_of(recipe.kind);
  Batch batch{windows, steps, std::vector<float>(windows * features),
              std::vector<Target>(windows * cells)};
  for (int window = 0; window < windows; ++window) {
    // Evenly spaced draws give every batch nearly the whole mix.
    const float draw = total * (window + uniform(seed)) / windows;
    const auto lesson = static_cast<Lesson>(
        std::ranges::lower_bound(shares_until, std::min(draw, total)) - shares_until.begin());
    Dice dice(derive(seed, window));
    const auto inputs = std::span(batch.inputs).subspan(window * features, features);
    const auto targets = std::span(batch.targets).subspan(window * cells, cells);
    if (recipe.kind == Kind::kMaskBeat) {
      make_loop_example(recipe, shelf, lesson, progress, dice, inputs, targets);
    } else {
      make_tap_example(recipe, shelf, lesson, dice, inputs, targets, batch.teacher_inputs);
    }
  }
  return batch;
}

Target target_for(Hit hit, Hit reference, bool learn_hit, bool learn_feel) {
  if (!hit) return {.hit_weight = learn_hit ? 1.0F : 0};
  return {1, hit.velocity - reference.velocity, hit.offset - reference.offset, learn_hit ? 1.0F : 0,
          learn_feel ? 1.0F : 0};
}

}  // namespace ghostnote
