// The network of wiring.hpp on LibTorch's operations.
#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>
#include <map>
#include <span>
#include <string>

#include "engine/net/model_file.hpp"
#include "engine/net/wiring.hpp"

namespace ghostnote {

using Tensors = std::map<std::string, at::Tensor>;

at::Tensor to_tensor(std::span<const float> values, at::IntArrayRef sizes);
StoredTensor to_stored(const at::Tensor& tensor);

class TorchOps {
 public:
  struct Linear {
    at::Tensor weight;
    at::Tensor bias;
  };
  using Norm = Linear;
  using Bias = at::Tensor;

  Shape shape;
  at::ScalarType precision = at::kFloat;
  // In training, dropout's factors. Drawing fresh ones would take a third of the time, so each
  // use reads these from a place that `seed` picks.
  at::Tensor dropout;
  std::uint64_t seed = 0;

  at::Tensor linear(const Linear& weights, const at::Tensor& x) const;
  at::Tensor embed(const Linear& weights, const at::Tensor& x) const;
  at::Tensor head(const Linear& weights, const at::Tensor& x) const;
  at::Tensor relu_linear(const Linear& weights, const at::Tensor& x) const;
  void add_linear(at::Tensor& stream, const Linear& weights, const at::Tensor& x);
  at::Tensor norm(const Norm& weights, const at::Tensor& stream) const;
  void renorm(const Norm& weights, at::Tensor& stream) const { stream = norm(weights, stream); }
  static at::Tensor read(const at::Tensor& stream) { return stream; }
  void relu_sinusoids(at::Tensor& stream) const;
  at::Tensor attend(const Bias& distance, const at::Tensor& qkv, int layer) const;
};

class TorchNetwork {
 public:
  // Weights that the file lacks are drawn from `seed`.
  explicit TorchNetwork(const ModelFile& model, std::uint64_t seed = 0);

  // [windows, positions, inputs] to [windows, positions, outputs].
  at::Tensor run(const at::Tensor& inputs, TorchOps ops = {}) const;

  const Shape& shape() const { return weights_.shape; }
  const Tensors& parameters() const { return parameters_; }

 private:
  Tensors parameters_;
  Weights<TorchOps> weights_;
};

}  // namespace ghostnote
