#include "tests/benchmarks/net_onnx.hpp"

#include <onnxruntime_cxx_api.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "engine/net/wiring.hpp"

namespace ghostnote {
namespace {

using Name = std::string;
using Sizes = std::vector<std::int64_t>;
using Numbers = std::vector<std::pair<const char*, std::int64_t>>;

constexpr const char* kContrib = "com.microsoft";

// Its activations are the names of a graph's values.
struct OnnxOps {
  using Linear = Name;
  using Norm = Name;
  using Bias = Name;

  static Linear linear_weights(const Name& name, int, int) { return name; }
  static Norm norm_weights(const Name& name, int) { return name; }
  static Bias bias_weights(const Name& name, int, int) { return name; }

  Name fresh() { return "v" + std::to_string(++names); }

  template <typename T>
  Name constant(const Sizes& sizes, const std::vector<T>& values) {
    auto tensor =
        Ort::Value::CreateTensor<T>(Ort::AllocatorWithDefaultOptions(), sizes.data(), sizes.size());
    std::copy(values.begin(), values.end(), tensor.template GetTensorMutableData<T>());
    Name name = fresh();
    graph.AddInitializer(name, tensor, false);
    return name;
  }
  Name stored(const Name& name) {
    return constant(model.tensors.at(name).sizes, model.tensors.at(name).values);
  }

  std::vector<Name> nodes(const Name& type, const std::vector<Name>& inputs, int count,
                          std::vector<Ort::OpAttr> attributes = {}, const char* domain = "") {
    std::vector<Name> outputs(count);
    for (Name& output : outputs) output = fresh();
    Ort::Node made(type, domain, fresh(), inputs, outputs, attributes);
    graph.AddNode(made);
    return outputs;
  }
  Name node(const Name& type, const std::vector<Name>& inputs) { return nodes(type, inputs, 1)[0]; }

  static std::vector<Ort::OpAttr> attributes(const Numbers& numbers) {
    std::vector<Ort::OpAttr> made;
    for (const auto& [name, value] : numbers) made.emplace_back(name, &value, 1, ORT_OP_ATTR_INT);
    return made;
  }

  Name reshape(const Name& x, const Sizes& sizes) {
    return node("Reshape", {x, constant({std::ssize(sizes)}, sizes)});
  }
  Name transpose(const Name& x, const Sizes& order) {
    std::vector<Ort::OpAttr> perm;
    perm.emplace_back("perm", order.data(), order.size(), ORT_OP_ATTR_INTS);
    return nodes("Transpose", {x}, 1, std::move(perm))[0];
  }

  Name float_linear(const Linear& name, const Name& x) {
    const Name product = node("MatMul", {x, transpose(stored(name + ".weight"), {1, 0})});
    return node("Add", {product, stored(name + ".bias")});
  }

  Name linear(const Linear& name, const Name& x) {
    if (weights == OnnxWeights::kFloat) return float_linear(name, x);
    const StoredTensor& matrix = model.tensors.at(name + ".weight");
    const std::int64_t outputs = matrix.sizes[0];
    const std::int64_t inputs = matrix.sizes[1];
    float peak = 0;
    for (const float value : matrix.values) peak = std::max(peak, std::abs(value));
    const auto rounded = [&](std::int64_t output, std::int64_t input) {
      return std::lround(matrix.values[output * inputs + input] * 127 / peak);
    };
    if (weights == OnnxWeights::kInt8) {
      std::vector<std::int8_t> bytes(inputs * outputs);
      for (int at = 0; at < std::ssize(bytes); ++at)
        bytes[at] = rounded(at % outputs, at / outputs);
      return nodes("DynamicQuantizeMatMul",
                   {x, constant({inputs, outputs}, bytes), constant<float>({}, {peak / 127}),
                    constant<std::int8_t>({}, {0}), stored(name + ".bias")},
                   1, {}, kContrib)[0];
    }
    const std::int64_t block = std::clamp<std::int64_t>(inputs & -inputs, 16, 128);
    const std::int64_t blocks = (inputs + block - 1) / block;
    std::vector<std::uint8_t> bytes(outputs * blocks * block, 128);
    for (int at = 0; at < inputs * outputs; ++at) {
      bytes[at / inputs * blocks * block + at % inputs] += rounded(at / inputs, at % inputs);
    }
    const Name scales = constant({outputs * blocks}, std::vector(outputs * blocks, peak / 127));
    const Numbers numbers{
        {"K", inputs}, {"N", outputs}, {"bits", 8}, {"block_size", block}, {"accuracy_level", 4}};
    const Name product =
        nodes("MatMulNBits", {x, constant({outputs, blocks, block}, bytes), scales}, 1,
              attributes(numbers), kContrib)[0];
    return node("Add", {product, stored(name + ".bias")});
  }

  Name embed(const Linear& name, const Name& x) { return float_linear(name, x); }
  Name head(const Linear& name, const Name& x) { return float_linear(name, x); }
  Name relu_linear(const Linear& name, const Name& x) { return node("Relu", {linear(name, x)}); }
  void add_linear(Name& stream, const Linear& name, const Name& x) {
    stream = node("Add", {stream, linear(name, x)});
  }
  Name norm(const Norm& name, const Name& x) {
    return node("LayerNormalization", {x, stored(name + ".weight"), stored(name + ".bias")});
  }
  void renorm(const Norm& name, Name& stream) { stream = norm(name, stream); }
  static Name read(const Name& stream) { return stream; }

  void relu_sinusoids(Name& stream) {
    std::vector<float> waves;
    for (int position = 0; position < positions; ++position) {
      for (int index = 0; index < model.shape.d_model; ++index) {
        waves.push_back(sinusoid(position, index, model.shape.d_model));
      }
    }
    stream =
        node("Add", {node("Relu", {stream}), constant({positions, model.shape.d_model}, waves)});
  }

  Name attend(const Bias& name, const Name& qkv, int /*layer*/) {
    const Shape& shape = model.shape;
    std::vector<float> biases;
    for (int head = 0; head < shape.heads; ++head) {
      const float* own = &model.tensors.at(name).values[head * (2 * shape.span - 1)];
      for (int pair = 0; pair < positions * positions; ++pair) {
        const int distance = pair % positions - pair / positions;
        biases.push_back(attends(shape, distance) ? own[distance + shape.span - 1] : -1e4F);
      }
    }
    const Name bias = constant({1, shape.heads, positions, positions}, biases);
    const auto parts = nodes("Split", {qkv}, 3, attributes({{"axis", 2}}));
    if (fused_attention) {
      return nodes("MultiHeadAttention", {parts[0], parts[1], parts[2], "", "", bias}, 1,
                   attributes({{"num_heads", shape.heads}}), kContrib)[0];
    }
    const int width = shape.d_model / shape.heads;
    const auto by_head = [&](int part, const Sizes& order) {
      return transpose(reshape(parts[part], {1, positions, shape.heads, width}), order);
    };
    Name scores = node("MatMul", {by_head(0, {0, 2, 1, 3}), by_head(1, {0, 2, 3, 1})});
    scores = node("Mul", {scores, constant<float>({}, {1 / std::sqrt(static_cast<float>(width))})});
    const Name shares = node("Softmax", {node("Add", {scores, bias})});
    const Name mixed = node("MatMul", {shares, by_head(2, {0, 2, 1, 3})});
    return reshape(transpose(mixed, {0, 2, 1, 3}), {1, positions, shape.d_model});
  }

  const ModelFile& model;
  int positions;
  OnnxWeights weights;
  bool fused_attention;
  Ort::Graph graph;
  int names = 0;
};

std::vector<Ort::ValueInfo> one_value(const Name& name, const Sizes& sizes) {
  const Ort::TensorTypeAndShapeInfo tensor(ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT, sizes);
  std::vector<Ort::ValueInfo> values;
  values.emplace_back(name, Ort::TypeInfo::CreateTensorInfo(tensor.GetConst()).GetConst());
  return values;
}

}  // namespace

std::function<std::span<const float>()> onnx_pass(const ModelFile& model, std::span<float> inputs,
                                                  OnnxWeights weights, bool fused_attention) {
  static const Ort::Env environment(ORT_LOGGING_LEVEL_ERROR);
  const int positions = static_cast<int>(inputs.size()) / model.shape.inputs;
  const Sizes input_sizes{1, positions, model.shape.inputs};
  const Sizes output_sizes{1, positions, model.shape.outputs};

  OnnxOps ops{model, positions, weights, fused_attention};
  const Name output = forward(ops, Weights<OnnxOps>(model.shape, ops), Name("input"));
  auto graph_inputs = one_value("input", input_sizes);
  auto graph_outputs = one_value(output, output_sizes);
  ops.graph.SetInputs(graph_inputs);
  ops.graph.SetOutputs(graph_outputs);
  Ort::Model onnx({{"", 17}, {kContrib, 1}});
  onnx.AddGraph(ops.graph);

  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(1).SetInterOpNumThreads(1).SetGraphOptimizationLevel(ORT_ENABLE_ALL);
  const auto session = std::make_shared<Ort::Session>(environment, onnx, options);
  const auto outputs = std::make_shared<std::vector<float>>(positions * model.shape.outputs);
  const auto tensor = [](std::span<float> values, const Sizes& sizes) {
    return Ort::Value::CreateTensor(
        Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault), values.data(),
        values.size(), sizes.data(), sizes.size());
  };
  const auto binding = std::make_shared<Ort::IoBinding>(*session);
  binding->BindInput("input", tensor(inputs, input_sizes));
  binding->BindOutput(output.c_str(), tensor(*outputs, output_sizes));
  return [session, binding, outputs] {
    session->Run(Ort::RunOptions(nullptr), *binding);
    return std::span<const float>(*outputs);
  };
}

}  // namespace ghostnote
