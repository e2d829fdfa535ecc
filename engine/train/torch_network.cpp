#include "engine/train/torch_network.hpp"

#include <ATen/Parallel.h>
#include <ATen/core/grad_mode.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/layer_norm.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/stack.h>

#include <cmath>
#include <functional>

#include "engine/base/random.hpp"
#include "engine/train/reference.hpp"

namespace ghostnote {
namespace {

class WeightMaker {
 public:
  WeightMaker(const ModelFile& model, std::uint64_t seed, Tensors& made)
      : model_(model), seed_(seed), made_(made) {}

  TorchOps::Linear linear_weights(const std::string& name, int inputs, int outputs) {
    const float reach = (name == "head" ? 0.1F : 1) / std::sqrt(static_cast<float>(inputs));
    const std::uint64_t seed = derive(seed_, made_.size());
    return {make(name + ".weight", {outputs, inputs},
                 [=](int index) { return reach * (2 * uniform(seed, index) - 1); }),
            make(name + ".bias", {outputs}, [](int) { return 0.0F; })};
  }

  TorchOps::Norm norm_weights(const std::string& name, int width) {
    return {make(name + ".weight", {width}, [](int) { return 1.0F; }),
            make(name + ".bias", {width}, [](int) { return 0.0F; })};
  }

  // Heads start out looking nearby, or at the same place in other eighths, beats or bars. The
  // published wiring has sinusoids instead.
  TorchOps::Bias bias_weights(const std::string& name, int heads, int span) {
    const int distances = 2 * span - 1;
    return make(name, {heads, distances}, [=, this](int index) {
      const int distance = std::abs(index % distances - span + 1);
      const int period = std::array{1, 16, 4, 2, 8}[index / distances % 5];
      if (model_.shape.post_norm) return 0.0F;
      if (period == 1) return -0.4F * static_cast<float>(std::min(distance, 12));
      return distance % period == 0 ? std::log2(static_cast<float>(period)) : 0;
    });
  }

 private:
  at::Tensor make(const std::string& name, at::IntArrayRef sizes,
                  const std::function<float(int)>& initial) {
    if (const auto found = model_.tensors.find(name); found != model_.tensors.end()) {
      return made_[name] = to_tensor(found->second.values, sizes);
    }
    const at::Tensor tensor = at::empty(sizes);
    auto* values = tensor.data_ptr<float>();
    for (int index = 0; index < tensor.numel(); ++index) values[index] = initial(index);
    return made_[name] = tensor;
  }

  const ModelFile& model_;
  std::uint64_t seed_;
  Tensors& made_;
};

Weights<TorchOps> make_weights(const ModelFile& model, std::uint64_t seed, Tensors& made) {
  WeightMaker maker(model, seed, made);
  return {model.shape, maker};
}

}  // namespace

at::Tensor to_tensor(std::span<const float> values, at::IntArrayRef sizes) {
  const at::Tensor tensor = at::empty({std::ssize(values)});
  std::ranges::copy(values, tensor.data_ptr<float>());
  return tensor.view(sizes).detach();
}

StoredTensor to_stored(const at::Tensor& tensor) {
  const at::Tensor dense = tensor.detach().contiguous();
  const float* values = dense.data_ptr<float>();
  return {dense.sizes().vec(), {values, values + dense.numel()}};
}

at::Tensor TorchOps::linear(const Linear& weights, const at::Tensor& x) const {
  return at::linear(x, weights.weight.to(precision), weights.bias.to(precision));
}

at::Tensor TorchOps::embed(const Linear& weights, const at::Tensor& x) const {
  return linear(weights, x.to(precision));
}

at::Tensor TorchOps::head(const Linear& weights, const at::Tensor& x) const {
  return linear(weights, x).to(at::kFloat);
}

at::Tensor TorchOps::relu_linear(const Linear& weights, const at::Tensor& x) const {
  return linear(weights, x).relu();
}

void TorchOps::add_linear(at::Tensor& stream, const Linear& weights, const at::Tensor& x) {
  at::Tensor change = linear(weights, x);
  if (dropout.defined()) {
    seed = derive(seed, 0);
    const auto start = static_cast<std::int64_t>(seed % (dropout.numel() - change.numel()));
    change = change.mul(dropout.narrow(0, start, change.numel()).view_as(change));
  }
  stream = stream.add(change);
}

at::Tensor TorchOps::norm(const Norm& weights, const at::Tensor& stream) const {
  return at::layer_norm(stream, {shape.d_model}, weights.weight.to(precision),
                        weights.bias.to(precision));
}

void TorchOps::relu_sinusoids(at::Tensor& stream) const {
  const at::Tensor rates =
      at::arange(0, shape.d_model, 2, at::kFloat).mul(-std::log(10000.0) / shape.d_model).exp();
  const at::Tensor angles = at::arange(stream.size(1), at::kFloat).outer(rates);
  stream = stream.relu().add(at::stack({angles.sin(), angles.cos()}, 2).flatten(1).to(precision));
}

at::Tensor TorchOps::attend(const Bias& distance, const at::Tensor& qkv, int /*layer*/) const {
  const std::int64_t windows = qkv.size(0);
  const std::int64_t positions = qkv.size(1);
  const std::int64_t width = shape.d_model / shape.heads;
  const std::vector<at::Tensor> parts = qkv.view({windows, positions, 3, shape.heads, width})
                                            .permute({2, 0, 3, 1, 4})
                                            .contiguous()
                                            .unbind();
  const at::Tensor steps = at::arange(positions, at::kLong);
  const at::Tensor ahead = steps.unsqueeze(0).sub(steps.unsqueeze(1));
  const at::Tensor barred =
      ahead.le(-shape.span).logical_or(ahead.ge(shape.causal ? 1 : shape.span));
  const at::Tensor bias =
      distance.index_select(1, ahead.add(shape.span - 1).clamp(0, 2 * shape.span - 2).flatten())
          .view({shape.heads, positions, positions})
          .masked_fill(barred, -1e9)
          .to(precision);
  const at::Tensor scores = parts[0]
                                .mul(1 / std::sqrt(static_cast<double>(width)))
                                .matmul(parts[1].transpose(2, 3))
                                .add(bias);
  return scores.softmax(-1).matmul(parts[2]).transpose(1, 2).flatten(2);
}

TorchNetwork::TorchNetwork(const ModelFile& model, std::uint64_t seed)
    : weights_(make_weights(model, seed, parameters_)) {}

at::Tensor TorchNetwork::run(const at::Tensor& inputs, TorchOps ops) const {
  ops.shape = shape();
  return forward(ops, weights_, inputs);
}

ReferenceNetwork::ReferenceNetwork(const ModelFile& model)
    : network_(std::make_shared<TorchNetwork>(model)) {}

std::span<const float> ReferenceNetwork::pass(std::span<const float> inputs) {
  const at::NoGradGuard no_gradients;
  outputs_ = to_stored(network_->run(to_tensor(inputs, {1, -1, network_->shape().inputs}))).values;
  return outputs_;
}

void set_torch_threads(int count) { at::set_num_threads(count); }

}  // namespace ghostnote
