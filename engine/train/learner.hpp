// A network being trained, with its optimiser. LibTorch stays behind this header.
#pragma once

#include <memory>
#include <vector>

#include "engine/data/examples.hpp"
#include "engine/net/model_file.hpp"

namespace ghostnote {

class Learner {
 public:
  // `start` is an empty model of the right shape, a trained one, or a checkpoint.
  Learner(const Recipe& recipe, const ModelFile& start, bool bfloat16);
  ~Learner();

  // Takes step `update`, counted from 0, and gives the batch's loss.
  double learn(const Batch& batch, int update);

  // The averaged weights' outputs.
  std::vector<float> answer(const Batch& batch) const;

  // Puts the averaged weights into `model`, or all that it takes to go on.
  void store_weights(ModelFile& model) const;
  void store_checkpoint(ModelFile& model) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ghostnote
