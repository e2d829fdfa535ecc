// The causal transformer: drums for the tap just heard, and for steps still to come.
#pragma once

#include "engine/models/model.hpp"
#include "engine/net/stage_network.hpp"

namespace ghostnote {

class CausalModel {
 public:
  CausalModel(const ModelFile& file, const Runtime& runtime);

  // As in Generator: `answer` belongs to the JACK callback, and `follow` to the worker.
  std::vector<StepScores> follow(const Groove& groove, int next, int steps,
                                 const Conditions& conditions) const;
  StepScores answer(Hit tap, int slot, std::int64_t position,
                    const Conditions& conditions) GN_REALTIME;

 private:
  Model model_;

  // These are `answer`'s alone.
  StageNetwork stepper_;
  std::array<Hit, kTapMemory + 1> heard_{};  // The latest is last.
  std::int64_t position_ = 0;
};

}  // namespace ghostnote
