// The network of wiring.hpp on ONNX Runtime, for comparison: one thread, every graph optimisation,
// fixed sizes, and inputs and outputs bound beforehand.
#pragma once

#include <functional>
#include <span>

#include "engine/net/model_file.hpp"

namespace ghostnote {

enum class OnnxWeights {
  kFloat,
  kInt8,        // What its quantize_dynamic tool gives.
  kInt8Blocks,  // MatMulNBits with 8-bit arithmetic, its kernel for language models.
};

// Each call of the result runs `inputs`, which must outlive it.
std::function<std::span<const float>()> onnx_pass(const ModelFile& model, std::span<float> inputs,
                                                  OnnxWeights weights, bool fused_attention);

}  // namespace ghostnote
