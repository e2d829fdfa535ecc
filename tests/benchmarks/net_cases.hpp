// The networks that the benchmarks time: two of the papers' sizes, and those in models/.
#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <vector>

#include "engine/base/random.hpp"
#include "engine/net/model_file.hpp"

namespace ghostnote {

inline const std::vector<std::string> kNetCases{"128,512,4,4", "512,2048,8,8", "causal", "groove",
                                                "maskbeat"};

inline std::filesystem::path case_path(const std::string& name) {
  return GHOSTNOTE_SOURCE_DIR "/models/" + name + ".safetensors";
}

// `name` is d_model,ff,layers,heads or a shipped model's. A pass of random weights looks both
// ways, which is the more work.
inline ModelFile case_model(const std::string& name, bool for_steps) {
  Shape shape{.inputs = 27, .outputs = 27, .causal = for_steps};
  const bool is_shape = std::sscanf(name.c_str(), "%d,%d,%d,%d", &shape.d_model, &shape.ff,
                                    &shape.layers, &shape.heads) == 4;
  return is_shape ? random_model(shape, 1) : read_model(case_path(name));
}

inline std::vector<float> case_inputs(const Shape& shape, int positions) {
  std::vector<float> inputs(positions * shape.inputs);
  for (std::size_t index = 0; index < inputs.size(); ++index) inputs[index] = uniform(2, index);
  return inputs;
}

}  // namespace ghostnote
