// MaskBeat: redraws some cells of a loop to fit the rest. The worker's thread.
#pragma once

#include "engine/models/draft.hpp"
#include "engine/models/model.hpp"

namespace ghostnote {

class MaskBeat {
 public:
  MaskBeat(const ModelFile& file, const Runtime& runtime);

  // As in Generator.
  Scores refill(const Scores& loop, const CellMask& open, const Conditions& conditions,
                const Scores* lean, float lean_weight) const;
  std::array<StepScores, kBarSteps> fill(const Scores& loop, const Conditions& conditions) const;

 private:
  Scores predict(const MaskedLoop& loop, const Conditions& conditions) const;
  Scores decode(Draft& draft, int passes, const Conditions& conditions) const;

  Model model_;
};

}  // namespace ghostnote
