// A network being trained, with its optimiser. LibTorch stays behind this header.
#pragma once

#include <memory>
#include <vector>

#include "engine/data/examples.hpp"
#include "engine/net/model_file.hpp"

namespace ghostnote {

// All that a Learner holds, each in the form of a model: its weights, their running average, and
// the optimiser's momentum and variance.
enum Memory { kWeights, kAverage, kMomentum, kVariance };
inline constexpr std::array kMemories{kWeights, kAverage, kMomentum, kVariance};

class Learner {
 public:
  // `start` is a trained model, or has only a shape.
  Learner(const Recipe& recipe, const ModelFile& start, bool bfloat16);
  ~Learner();

  // Takes step `update`, counted from 0, and gives the batch's loss.
  double learn(const Batch& batch, int update);

  // The averaged weights' outputs.
  std::vector<float> answer(const Batch& batch) const;

  void store(Memory memory, ModelFile& model) const;
  void restore(Memory memory, const ModelFile& model);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ghostnote
