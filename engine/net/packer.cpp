#include "engine/net/packer.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <numbers>
#include <vector>

namespace ghostnote {
namespace {

struct RoundedWeights {
  float scale;
  int sum;
};

// One output's weights over ±127. Written with integers so that the compiler uses vectors.
RoundedWeights round_weights(std::span<const float> weights, std::int8_t* bytes) {
  constexpr float kRounder = 0x1.8p23F;
  auto peak = std::bit_cast<std::int32_t>(1e-12F);
  for (const float weight : weights) {
    peak = std::max(peak, std::bit_cast<std::int32_t>(weight) & 0x7fffffff);
  }
  const float inverse = 127 / std::bit_cast<float>(peak);
  int sum = 0;
  for (const float weight : weights) {
    const int rounded =
        std::bit_cast<int>(weight * inverse + kRounder) - std::bit_cast<int>(kRounder);
    sum += rounded;
    *bytes++ = static_cast<std::int8_t>(rounded);
  }
  return {1 / inverse, sum};
}

}  // namespace

std::size_t Packer::bytes_for(const Shape& shape) {
  const std::size_t width = padded(shape.d_model);
  const std::size_t layer = width * (4 * width + 2 * padded(shape.ff));
  return shape.layers * (layer + layer / 2) +
         sizeof(float) * width * (padded(shape.inputs) + padded(shape.outputs));
}

const float* Packer::values(const std::string& name) const {
  return model_.tensors.at(name).values.data();
}

PackedLinear Packer::linear_weights(const std::string& name, int inputs, int outputs) {
  const float* matrix = values(name + ".weight");
  const float* bias = values(name + ".bias");
  if (name == "embed" || name == "head") {
    return {inputs, outputs, as_floats(matrix, bias, inputs, outputs)};
  }
  return {inputs, outputs, as_panels(matrix, bias, inputs, outputs)};
}

const float* Packer::as_floats(const float* matrix, const float* bias, int inputs, int outputs) {
  const int width = padded(outputs);
  const auto packed = take_zeros<float>(memory_, (1 + inputs) * width);
  for (int output = 0; output < outputs; ++output) {
    packed[output] = bias[output];
    for (int input = 0; input < inputs; ++input) packed[(1 + input) * width + output] = *matrix++;
  }
  return packed.data();
}

const std::int8_t* Packer::as_panels(const float* matrix, const float* bias, int inputs,
                                     int outputs) {
  const int across = kernels_.panel_outputs;
  const int lanes = kernels_.lanes;
  const int run = kernels_.run;
  const int header_bytes = PackedLinear::kPanelFloats * across * sizeof(float);
  const int panel_bytes = header_bytes + padded(inputs) * across;
  const auto packed = take_zeros<std::int8_t>(memory_, padded(outputs) / across * panel_bytes);
  std::vector<std::int8_t> bytes(padded(inputs));
  for (int output = 0; output < outputs; ++output, matrix += inputs) {
    const auto [scale, sum] = round_weights({matrix, matrix + inputs}, bytes.data());
    std::int8_t* const panel = &packed[output / across * panel_bytes];
    const int column = output % across;
    int field = 0;
    for (const float value : {scale, static_cast<float>(sum), bias[output]}) {
      std::memcpy(panel + (field++ * across + column) * sizeof value, &value, sizeof value);
    }
    std::int8_t* group = panel + header_bytes + column / lanes * lanes * 4 + column % lanes * run;
    const int second_pair = run == 4 ? 2 : 2 * lanes;
    const std::int8_t* const from = bytes.data();
    for (int input = 0; input < inputs; input += 4, group += 4 * across) {
      std::memcpy(group, from + input, 2);
      std::memcpy(group + second_pair, from + input + 2, 2);
    }
  }
  return packed.data();
}

PackedNorm Packer::norm_weights(const std::string& name, int width) {
  const auto copy = [&](const char* part) {
    float* const packed = take_zeros<float>(memory_, padded(width)).data();
    std::copy_n(values(name + part), width, packed);
    return packed;
  };
  return {copy(".weight"), copy(".bias")};
}

PackedDistances Packer::bias_weights(const std::string& name, int heads, int span) {
  const Shape& shape = model_.shape;
  const float* const biases = values(name);
  const auto table = [&](int lap) {
    const auto packed = take_zeros<float>(memory_, heads * DistanceTable::kWidth);
    for (int index = 0; index < std::ssize(packed); ++index) {
      const int head = index / DistanceTable::kWidth;
      int distance = index % DistanceTable::kWidth - kMaxPositions;
      if (distance > 0) distance -= lap;
      const bool seen = attends(shape, distance);
      packed[index] =
          seen ? biases[head * (2 * span - 1) + distance + span - 1] * std::numbers::log2e_v<float>
               : -std::numeric_limits<float>::infinity();
    }
    return DistanceTable{packed.data()};
  };
  return {table(0), shape.causal ? table(ring_slots(shape)) : DistanceTable{}};
}

}  // namespace ghostnote
