#include "engine/train/learner.hpp"

#include <ATen/core/grad_mode.h>
#include <ATen/ops/zeros_like.h>

#include <cmath>

#include "engine/base/random.hpp"
#include "engine/train/losses.hpp"
#include "engine/train/torch_network.hpp"

namespace ghostnote {
namespace {

float rate_at(const Recipe& recipe, int update) {
  if (!recipe.anneal) return recipe.rate;
  const float progress = (update + 1.0F) / recipe.updates;
  return recipe.rate * std::min({progress / 0.02F, 1.0F, 0.02F + (1 - progress) / 0.7F});
}

// Muon's step: five Newton-Schulz iterations bring every singular value near 1.
at::Tensor orthogonalised(const at::Tensor& matrix, at::ScalarType precision) {
  if (matrix.size(0) > matrix.size(1)) return orthogonalised(matrix.t(), precision).t();
  at::Tensor x = matrix.div(matrix.norm().add(1e-7)).to(precision).contiguous();
  for (int iteration = 0; iteration < 5; ++iteration) {
    const at::Tensor gram = x.mm(x.t());
    x = x.addmm(gram.addmm(gram, gram, -4.775, 2.0315), x, 3.4445);
  }
  return x.to(at::kFloat);
}

at::Tensor dropout_factors(const Recipe& recipe) {
  std::vector<float> factors(2 * std::max(recipe.batch_steps, kMaxPositions) *
                             recipe.shape.d_model);
  for (std::size_t index = 0; index < factors.size(); ++index) {
    factors[index] = uniform(recipe.seed, index) < recipe.dropout ? 0 : 1 / (1 - recipe.dropout);
  }
  return to_tensor(factors, {-1});
}

at::Tensor inputs_of(const Batch& batch) {
  return to_tensor(batch.inputs, {batch.windows, batch.steps, -1});
}

}  // namespace

struct Learner::State {
  Recipe recipe;
  TorchNetwork network;
  TorchNetwork averaged;
  TorchOps ops;
  std::array<Tensors, kMemories.size()> memory;

  void move(const std::string& name, const at::Tensor& weights, int update) {
    const at::Tensor& gradient = weights.grad();
    const float rate = rate_at(recipe, update);
    const bool matrix = name.ends_with(".weight") && weights.dim() == 2;
    if (matrix) weights.mul_(1 - rate * recipe.weight_decay);
    // The published wiring has no bias for distance.
    if (recipe.as_published && name.ends_with("distance")) return;
    const at::Tensor& momentum = memory[kMomentum][name];
    if (recipe.optimizer == Optimizer::kSgd) {
      weights.sub_(gradient, rate);
    } else if (recipe.optimizer == Optimizer::kMuon && matrix && name.starts_with("layers.")) {
      momentum.lerp_(gradient, 0.05);
      // Scaled to the size of an Adam step, so that one rate serves both.
      const double size = 0.2 * std::sqrt(std::max(weights.size(0), weights.size(1)));
      weights.sub_(orthogonalised(gradient.lerp(momentum, 0.95), ops.precision), rate * size);
    } else {
      const at::Tensor& variance = memory[kVariance][name];
      momentum.lerp_(gradient, 0.1);
      variance.lerp_(gradient.square(), 0.01);
      const at::Tensor spread = variance.div(1 - std::pow(0.99, update + 1)).sqrt_().add_(1e-8);
      weights.addcdiv_(momentum, spread, -rate / (1 - std::pow(0.9, update + 1)));
    }
  }
};

Learner::Learner(const Recipe& recipe, const ModelFile& start, bool bfloat16)
    : state_(
          new State{recipe, TorchNetwork(start, recipe.seed), TorchNetwork(start, recipe.seed)}) {
  State& state = *state_;
  state.ops.precision = bfloat16 ? at::kBFloat16 : at::kFloat;
  if (recipe.dropout > 0) state.ops.dropout = dropout_factors(recipe).to(state.ops.precision);
  state.memory = {state.network.parameters(), state.averaged.parameters()};
  for (const auto& [name, weights] : state.network.parameters()) {
    state.memory[kMomentum][name] = at::zeros_like(weights);
    state.memory[kVariance][name] = at::zeros_like(weights);
    weights.requires_grad_(true);
  }
}

Learner::~Learner() = default;

double Learner::learn(const Batch& batch, int update) {
  State& state = *state_;
  state.ops.seed = derive(state.recipe.seed, update);
  const at::Tensor loss =
      batch_loss(state.recipe, batch, state.network.run(inputs_of(batch), state.ops));
  loss.backward();

  const at::NoGradGuard no_gradients;
  const float kept = std::min(state.recipe.average, update / (update + 10.0F));
  for (const auto& [name, weights] : state.network.parameters()) {
    state.move(name, weights, update);
    weights.mutable_grad().reset();
    state.averaged.parameters().at(name).lerp_(weights, 1 - kept);
  }
  return loss.item<double>();
}

std::vector<float> Learner::answer(const Batch& batch) const {
  const at::NoGradGuard no_gradients;
  std::vector<float> outputs;
  // Small pieces stay in the cache.
  for (const at::Tensor& piece : inputs_of(batch).split(16)) {
    const StoredTensor part =
        to_stored(state_->averaged.run(piece, {.precision = state_->ops.precision}));
    outputs.insert(outputs.end(), part.values.begin(), part.values.end());
  }
  return outputs;
}

void Learner::store(Memory memory, ModelFile& model) const {
  for (const auto& [name, tensor] : state_->memory[memory]) model.tensors[name] = to_stored(tensor);
}

void Learner::restore(Memory memory, const ModelFile& model) {
  const at::NoGradGuard no_gradients;
  for (const auto& [name, tensor] : state_->memory[memory]) {
    tensor.copy_(to_tensor(model.tensors.at(name).values, tensor.sizes()));
  }
}

}  // namespace ghostnote
