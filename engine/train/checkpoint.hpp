// A training run on disk, in one file: a line of where it stands, then each of its memories.
#pragma once

#include <filesystem>
#include <limits>

#include "engine/train/learner.hpp"

namespace ghostnote {

struct Standing {
  int done = 0;  // Updates.
  int stale_checks = 0;
  double best_loss = std::numeric_limits<float>::max();
};

// `model` gives the kind and shape. Reading throws if the file has others, or is not whole.
void write_checkpoint(const std::filesystem::path& path, ModelFile model, const Learner& learner,
                      const Standing& standing);
Standing read_checkpoint(const std::filesystem::path& path, const ModelFile& model,
                         Learner& learner);

}  // namespace ghostnote
