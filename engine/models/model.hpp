// A checked model file and something that runs it: what the three models have in common.
#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "engine/models/encoding.hpp"
#include "engine/net/model_file.hpp"

namespace ghostnote {

// [positions, inputs] to [positions, outputs], which last until the next call.
using Pass = std::function<std::span<const float>(std::span<const float>)>;
// Makes a model's Pass: on the stage runtime, or in evaluation on LibTorch.
using Runtime = std::function<Pass(const ModelFile&)>;

Pass stage_runtime(const ModelFile& file);

class Model {
 public:
  // Throws std::runtime_error if the file is not a model of this kind that fits this program.
  Model(const ModelFile& file, Kind kind, const Runtime& runtime);

  const Pass& pass() const { return pass_; }
  bool causal() const { return causal_; }
  bool as_published() const { return as_published_; }

  // `conditions`, with a style that the model never learnt changed to any.
  Conditions understood(Conditions conditions) const GN_REALTIME;

  float threshold(Source source, int cell) const GN_REALTIME;

  // The nine cells from `first_cell` on, in one step of a pass's outputs.
  StepScores scores(std::span<const float> outputs, int step, int first_cell, Source source,
                    Hit reference) const GN_REALTIME;

 private:
  int cells_;
  int styles_;
  bool causal_;
  bool as_published_;
  std::vector<float> thresholds_;
  Pass pass_;
};

// What `creativity` adds to a cell's margin. It is bounded, so that it swings doubtful cells and
// leaves sure ones alone. `restlessness`, 0 to 1, is how much of it changes from bar to bar.
float luck(const Conditions& conditions, int step, int voice, float restlessness) GN_REALTIME;

// Within what MIDI and the grid can hold.
Score bounded(Score score) GN_REALTIME;

}  // namespace ghostnote
