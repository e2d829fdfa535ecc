// Chooses the logit above which each voice plays, from a network's answers to held-out examples.
#pragma once

#include <span>
#include <vector>

#include "engine/data/examples.hpp"
#include "engine/data/tally.hpp"

namespace ghostnote {

using Thresholds = std::array<float, kVoices>;

struct Answers {
  std::vector<Target> targets;  // [steps, cells]
  std::vector<float> outputs;   // [steps, 3 cells]
  int cells = kVoices;
  float weight = 1;
  float macro_weight = 0;  // How much the mean of the voices' F1 counts beside the overall one.
};

// The hits of the nine cells from `first_cell` on, as two hands would play them.
Tally tally_answers(const Answers& answers, int first_cell, const Thresholds& thresholds);

// Seeks F1, and macro F1 so that rare voices play, at about the human's number of hits.
Thresholds choose_thresholds(std::span<const Answers> lessons, int first_cell);

// Where a cell is as likely as not to raise an F1 of about 0.7.
inline constexpr float kPlainThreshold = -0.6F;
Thresholds plain_thresholds();

}  // namespace ghostnote
