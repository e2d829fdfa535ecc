// A model on LibTorch in 32-bit floats: what the stage runtime is held to. Never the callback.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "engine/net/model_file.hpp"

namespace ghostnote {

class TorchNetwork;

class ReferenceNetwork {
 public:
  explicit ReferenceNetwork(const ModelFile& model);

  // [positions, inputs] to [positions, outputs]. The result lasts until the next call.
  std::span<const float> pass(std::span<const float> inputs);

 private:
  std::shared_ptr<TorchNetwork> network_;
  std::vector<float> outputs_;
};

// The threads that LibTorch may use, for the whole process.
void set_torch_threads(int count);

}  // namespace ghostnote
