// The stage's operations for wiring.hpp, and the memory that they work in. One thread at a time.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "engine/net/packer.hpp"
#include "engine/net/stage_network.hpp"

namespace ghostnote {

// Each result lasts until the next of its kind, which is as long as `forward` needs it.
class StageOps {
 public:
  using Linear = PackedLinear;
  using Norm = PackedNorm;
  using Bias = PackedDistances;

  StageOps(const Shape& shape, const Kernels& kernels)
      : shape_(shape),
        kernels_(kernels),
        inputs_(take_rows(shape.inputs)),
        stream_(take_rows(shape.d_model)),
        attended_(take_rows(shape.d_model)),
        scratch_(take_rows(std::max({3 * shape.d_model, shape.ff, shape.outputs}))),
        bytes_(take_zeros<std::int8_t>(memory_,
                                       kMaxPositions * padded(std::max(shape.d_model, shape.ff)))),
        ranges_(take_zeros<ByteRows::Range>(memory_, kMaxPositions)),
        outputs_(take_zeros<float>(memory_, kMaxPositions * shape.outputs)) {
    for (int layer = 0; layer < (shape.causal ? shape.layers : 1); ++layer) {
      caches_.push_back({take_zeros<float>(memory_, padded(shape.d_model) * kMaxPositions).data(),
                         take_rows(shape.d_model)});
    }
    if (shape.post_norm) {
      sinusoids_ = take_zeros<float>(memory_, (kMaxPositions + 1) * shape.d_model);
      for (int row = 0; row < kMaxPositions; ++row) write_sinusoids(row, row);
    }
  }

  void begin(std::int64_t position, bool cached) GN_REALTIME {
    position_ = position;
    cached_ = cached;
  }

  // One NaN would stay in the cache for good, so inputs are made finite on the way in.
  FloatRows embed(const Linear& weights, std::span<const float> inputs) GN_REALTIME {
    count_ = static_cast<int>(inputs.size()) / shape_.inputs;
    std::transform(inputs.begin(), inputs.end(), inputs_.data,
                   [](float value) { return std::abs(value) <= kMaxInputValue ? value : 0.0F; });
    const FloatRows stream = sized(stream_, shape_.d_model);
    kernels_.float_linear(weights, {inputs_.data, count_, shape_.inputs, shape_.inputs}, stream);
    return stream;
  }

  void relu_sinusoids(const FloatRows& stream) GN_REALTIME {
    const auto first = static_cast<int>(std::min<std::int64_t>(position_, kMaxPositions));
    if (first == kMaxPositions) write_sinusoids(first, position_);
    const float* wave = &sinusoids_[first * stream.width];
    for (int row = 0; row < count_; ++row) {
      for (float& value : std::span(stream.row(row), stream.width)) {
        value = std::max(value, 0.0F) + *wave++;
      }
    }
  }

  ByteRows read(const FloatRows& rows) GN_REALTIME {
    const ByteRows bytes{bytes_.data(), ranges_.data(), count_, rows.width};
    kernels_.quantise(rows, bytes);
    return bytes;
  }

  ByteRows norm(const Norm& weights, const FloatRows& stream) GN_REALTIME {
    const FloatRows normed = sized(attended_, stream.width);
    kernels_.norm(weights, stream, normed);
    return read(normed);
  }

  void renorm(const Norm& weights, const FloatRows& stream) GN_REALTIME {
    kernels_.norm(weights, stream, stream);
  }

  FloatRows linear(const Linear& weights, const ByteRows& in,
                   Finish finish = Finish::kStore) GN_REALTIME {
    const FloatRows out = sized(scratch_, weights.outputs);
    kernels_.linear(weights, in, out, finish);
    return out;
  }

  ByteRows relu_linear(const Linear& weights, const ByteRows& in) GN_REALTIME {
    return read(linear(weights, in, Finish::kRelu));
  }

  void add_linear(const FloatRows& stream, const Linear& weights, const ByteRows& in) GN_REALTIME {
    kernels_.linear(weights, in, stream, Finish::kAdd);
  }

  ByteRows attend(const Bias& bias, const FloatRows& qkv, int layer) GN_REALTIME {
    const Cache& cache = caches_[cached_ ? layer : 0];
    const int ring = ring_slots(shape_);
    const int slot = static_cast<int>(position_ % ring);
    const bool lapped = position_ >= ring;
    const int ahead = shape_.causal ? 0 : shape_.span - 1;
    const FloatRows out = sized(attended_, shape_.d_model);
    kernels_.attend({.qkv = qkv,
                     .heads = shape_.heads,
                     .first_slot = slot,
                     .slots = lapped ? ring : slot + count_,
                     .reach_back = shape_.span - 1,
                     .reach_ahead = lapped ? ring : ahead,
                     .distances = lapped ? bias.in_ring : bias.in_line,
                     .keys = cache.keys,
                     .values = cache.values},
                    out);
    return read(out);
  }

  std::span<const float> head(const Linear& weights, const FloatRows& stream) GN_REALTIME {
    const FloatRows out = sized(scratch_, weights.outputs);
    kernels_.float_linear(weights, stream, out);
    for (int row = 0; row < count_; ++row) {
      std::copy_n(out.row(row), out.width, &outputs_[row * out.width]);
    }
    return outputs_.first(count_ * out.width);
  }

 private:
  struct Cache {
    float* keys;
    FloatRows values;
  };

  // The extra vector is attention's room, and keeps rows from meeting in the same cache sets.
  static int stride_for(int width) noexcept { return padded(width) + kWidestVector; }

  FloatRows take_rows(int width) {
    const int stride = stride_for(width);
    return {take_zeros<float>(memory_, kMaxPositions * stride).data(), kMaxPositions, width,
            stride};
  }

  FloatRows sized(const FloatRows& rows, int width) const noexcept {
    return {rows.data, count_, width, stride_for(width)};
  }

  void write_sinusoids(int row, std::int64_t position) noexcept {
    const int width = shape_.d_model;
    for (int index = 0; index < width; ++index) {
      sinusoids_[row * width + index] = sinusoid(position, index, width);
    }
  }

  Shape shape_;
  const Kernels& kernels_;
  std::pmr::monotonic_buffer_resource memory_;
  FloatRows inputs_;
  FloatRows stream_;
  FloatRows attended_;
  FloatRows scratch_;
  std::span<std::int8_t> bytes_;
  std::span<ByteRows::Range> ranges_;
  std::span<float> outputs_;
  std::span<float> sinusoids_;  // A row for each position of a pass, and one for any later step.
  std::vector<Cache> caches_;
  std::int64_t position_ = 0;
  int count_ = 0;
  bool cached_ = false;
};

}  // namespace ghostnote
