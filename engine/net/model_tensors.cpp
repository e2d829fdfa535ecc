// Which tensors a shape needs, learnt by building its wiring.
#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <stdexcept>
#include <variant>

#include "engine/base/random.hpp"
#include "engine/net/model_file.hpp"
#include "engine/net/wiring.hpp"

namespace ghostnote {
namespace {

struct TensorLister {
  using Linear = std::monostate;
  using Norm = std::monostate;
  using Bias = std::monostate;

  Linear linear_weights(const std::string& name, int inputs, int outputs) {
    sizes[name + ".weight"] = {outputs, inputs};
    sizes[name + ".bias"] = {outputs};
    return {};
  }
  Norm norm_weights(const std::string& name, int width) {
    sizes[name + ".weight"] = sizes[name + ".bias"] = {width};
    return {};
  }
  Bias bias_weights(const std::string& name, int heads, int span) {
    sizes[name] = {heads, 2 * span - 1};
    return {};
  }

  std::map<std::string, std::vector<std::int64_t>> sizes;
};

std::size_t value_count(const std::vector<std::int64_t>& sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), std::size_t{1}, std::multiplies<>());
}

}  // namespace

std::map<std::string, std::vector<std::int64_t>> network_tensors(const Shape& shape) {
  check_shape(shape);
  TensorLister lister;
  const Weights<TensorLister> wiring(shape, lister);
  return lister.sizes;
}

void check_network(const ModelFile& model) {
  for (const auto& [name, sizes] : network_tensors(model.shape)) {
    const auto found = model.tensors.find(name);
    if (found == model.tensors.end()) throw std::runtime_error("tensor " + name + " is missing");
    const StoredTensor& tensor = found->second;
    if (tensor.sizes != sizes || tensor.values.size() != value_count(sizes)) {
      throw std::runtime_error("tensor " + name + " has the wrong size for the model's shape");
    }
    int unfit = 0;
    for (const float value : tensor.values) unfit += !(std::abs(value) <= kMaxWeightValue);
    if (unfit > 0) throw std::runtime_error("tensor " + name + " has a value too large to play");
  }
}

ModelFile random_model(const Shape& shape, std::uint64_t seed) {
  ModelFile model{.kind = "random", .shape = shape};
  for (const auto& [name, sizes] : network_tensors(shape)) {
    const bool weight = name.ends_with(".weight");
    const float centre = weight && sizes.size() == 1 ? 1 : 0;  // A norm's gain.
    float reach = name.ends_with("distance") ? 1 : 0.2F;
    // A matrix keeps the variance of its input, so that every layer shows in the output.
    if (weight && sizes.size() == 2) reach = std::sqrt(3.0F / static_cast<float>(sizes[1]));
    const std::uint64_t tensor_seed = derive(seed, model.tensors.size());
    std::vector<float> values(value_count(sizes));
    for (std::size_t index = 0; index < values.size(); ++index) {
      values[index] = centre + reach * (2 * uniform(tensor_seed, index) - 1);
    }
    model.tensors[name] = {sizes, std::move(values)};
  }
  return model;
}

}  // namespace ghostnote
