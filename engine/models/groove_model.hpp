// The groove transformer: drums for taps that have all been heard. The worker's thread.
#pragma once

#include "engine/models/model.hpp"

namespace ghostnote {

class GrooveModel {
 public:
  GrooveModel(const ModelFile& file, const Runtime& runtime);

  // As in Generator.
  Scores accompany(const Groove& groove, const Conditions& conditions) const;
  std::vector<StepScores> drumify(std::span<const Hit> taps, const Conditions& conditions) const;

  const Model& model() const { return model_; }

 private:
  std::vector<StepScores> window(std::span<const Hit> taps, const Conditions& conditions) const;

  Model model_;
  int window_steps_;
};

// How much of the luck in an accompaniment changes from bar to bar.
inline constexpr float kAccompanyingRestlessness = 0.7F;

}  // namespace ghostnote
