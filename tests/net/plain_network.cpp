#include "tests/net/plain_network.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <valarray>

#include "engine/net/wiring.hpp"

namespace ghostnote {
namespace {

struct PlainOps {
  using Row = std::valarray<double>;
  using Rows = std::vector<Row>;
  using Linear = std::string;
  using Norm = std::string;
  using Bias = std::string;

  static Linear linear_weights(const std::string& name, int, int) { return name; }
  static Norm norm_weights(const std::string& name, int) { return name; }
  static Bias bias_weights(const std::string& name, int, int) { return name; }

  const std::vector<float>& values(const std::string& name) const {
    return model.tensors.at(name).values;
  }

  Rows linear(const Linear& name, const Rows& in) const {
    const std::vector<float>& bias = values(name + ".bias");
    Rows out;
    for (const Row& row : in) {
      const float* weight = values(name + ".weight").data();
      Row& result = out.emplace_back(bias.size());
      for (std::size_t output = 0; output < bias.size(); ++output) {
        double sum = bias[output];
        for (const double value : row) sum += value * *weight++;
        result[output] = sum;
      }
    }
    return out;
  }
  Rows embed(const Linear& name, const Rows& in) const { return linear(name, in); }
  Rows head(const Linear& name, const Rows& in) const { return linear(name, in); }
  static Rows read(const Rows& stream) { return stream; }

  static Rows relu(Rows rows) {
    for (Row& row : rows) row = row.apply([](double value) { return std::max(value, 0.0); });
    return rows;
  }
  Rows relu_linear(const Linear& name, const Rows& in) const { return relu(linear(name, in)); }

  void add_linear(Rows& stream, const Linear& name, const Rows& in) const {
    const Rows added = linear(name, in);
    for (std::size_t row = 0; row < stream.size(); ++row) stream[row] += added[row];
  }

  Rows norm(const Norm& name, Rows rows) const {
    const std::vector<float>& gain = values(name + ".weight");
    const std::vector<float>& bias = values(name + ".bias");
    for (Row& row : rows) {
      row -= row.sum() / model.shape.d_model;
      row /= std::sqrt((row * row).sum() / model.shape.d_model + 1e-5);
      for (std::size_t index = 0; index < row.size(); ++index) {
        row[index] = row[index] * gain[index] + bias[index];
      }
    }
    return rows;
  }
  void renorm(const Norm& name, Rows& stream) const { stream = norm(name, stream); }

  void relu_sinusoids(Rows& stream) const {
    stream = relu(stream);
    for (int position = 0; position < std::ssize(stream); ++position) {
      for (int index = 0; index < model.shape.d_model; ++index) {
        const int pair = index / 2;
        const double angle = position / std::pow(10000, 2.0 * pair / model.shape.d_model);
        stream[position][index] += index % 2 == 0 ? std::sin(angle) : std::cos(angle);
      }
    }
  }

  Rows attend(const Bias& name, const Rows& qkv, int /*layer*/) const {
    const Shape& shape = model.shape;
    const int width = shape.d_model / shape.heads;
    const int count = static_cast<int>(qkv.size());
    Rows out(count, Row(shape.d_model));
    for (int head = 0; head < shape.heads; ++head) {
      const float* bias = &values(name)[head * (2 * shape.span - 1) + shape.span - 1];
      const auto part = [&](int position, int which) {
        return &qkv[position][which * shape.d_model + head * width];
      };
      for (int query = 0; query < count; ++query) {
        const int end = std::min(count, query + (shape.causal ? 1 : shape.span));
        double total = 0;
        double* result = &out[query][head * width];
        for (int key = std::max(0, query - shape.span + 1); key < end; ++key) {
          const double* q = part(query, 0);
          const double score = std::inner_product(q, q + width, part(key, 1), 0.0);
          const double weight = std::exp(score / std::sqrt(width) + bias[key - query]);
          total += weight;
          const double* value = part(key, 2);
          for (int index = 0; index < width; ++index) result[index] += weight * value[index];
        }
        for (int index = 0; index < width; ++index) result[index] /= total;
      }
    }
    return out;
  }

  const ModelFile& model;
};

}  // namespace

std::vector<float> plain_pass(const ModelFile& model, std::span<const float> inputs) {
  PlainOps ops{model};
  PlainOps::Rows rows;
  for (; !inputs.empty(); inputs = inputs.subspan(model.shape.inputs)) {
    std::copy_n(inputs.begin(), model.shape.inputs, begin(rows.emplace_back(model.shape.inputs)));
  }
  std::vector<float> outputs;
  for (const PlainOps::Row& row : forward(ops, Weights<PlainOps>(model.shape, ops), rows)) {
    outputs.insert(outputs.end(), begin(row), end(row));
  }
  return outputs;
}

}  // namespace ghostnote
