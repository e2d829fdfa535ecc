// Runs a recipe from start to model file.
#pragma once

#include <filesystem>
#include <optional>
#include <ostream>

#include "engine/data/corpus.hpp"
#include "engine/data/recipe.hpp"
#include "engine/net/model_file.hpp"

namespace ghostnote {

struct TrainingRun {
  // Written at every check, with OUTPUT.checkpoint beside it until the run is over. A run that
  // finds the checkpoint goes on from it, to the same weights as if it had never stopped.
  std::filesystem::path output;
  std::optional<ModelFile> base;     // To fine-tune: gives the shape, weights and thresholds.
  std::optional<ModelFile> teacher;  // A groove transformer, for a recipe that has a teacher.
  // Learn from the held-out slice too. For a last run from a base, whose thresholds are chosen.
  bool use_held_out = false;
  bool bfloat16 = false;
  int pause_after = 0;    // Updates; 0 runs to the end.
  bool terminal = false;  // Redraw a progress bar between checks.
};

void train(Recipe recipe, const Corpus& corpus, const TrainingRun& run, std::ostream& log);

}  // namespace ghostnote
