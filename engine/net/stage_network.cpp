#include "engine/net/stage_network.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <stdexcept>

#include "engine/net/packer.hpp"
#include "engine/net/wiring.hpp"

namespace ghostnote {
namespace {

// The operations of wiring.hpp, and the memory that they work in. Each result lasts until the next
// of its kind, which is as long as `forward` needs it.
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

// A step reads every weight once, so on small pages it would wait on address translation too.
class HugePages : public std::pmr::memory_resource {
  static constexpr std::size_t kPage = 2 << 20;

  void* do_allocate(std::size_t bytes, std::size_t /*alignment*/) override {
    bytes = (bytes + kPage - 1) / kPage * kPage;
    void* const pages = operator new(bytes, std::align_val_t{kPage});
    madvise(pages, bytes, MADV_HUGEPAGE);  // Only a wish: small pages work too.
    return pages;
  }
  void do_deallocate(void* pages, std::size_t /*bytes*/, std::size_t /*alignment*/) override {
    operator delete(pages, std::align_val_t{kPage});
  }
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

struct PackedModel {
  PackedModel(const ModelFile& model, const Kernels& its_kernels)
      : kernels(its_kernels), memory(Packer::bytes_for(model.shape), model.shape.causal ? &pages : std::pmr::new_delete_resource()), weights([&] {
          Packer packer(model, kernels, memory);
          return Weights<StageOps>(model.shape, packer);
        }()) {}

  const Kernels& kernels;
  HugePages pages;
  std::pmr::monotonic_buffer_resource memory;
  Weights<StageOps> weights;
};

const Kernels& kernels_named(std::string_view target) {
  for (const Kernels* kernels : supported_kernels()) {
    if (target.empty() || kernels->name == target) return *kernels;
  }
  throw std::runtime_error("this processor cannot run the target " + std::string(target));
}

}  // namespace

struct StageNetwork::State {
  explicit State(std::shared_ptr<const PackedModel> packed)
      : model(std::move(packed)), ops(model->weights.shape, model->kernels) {}

  std::shared_ptr<const PackedModel> model;
  StageOps ops;
};

std::vector<std::string_view> stage_targets() {
  std::vector<std::string_view> names;
  for (const Kernels* kernels : supported_kernels()) names.push_back(kernels->name);
  return names;
}

StageNetwork::StageNetwork(const ModelFile& model, std::string_view target) {
  check_network(model);
  state_ = std::make_unique<State>(std::make_shared<PackedModel>(model, kernels_named(target)));
}

StageNetwork::StageNetwork(const StageNetwork& other)
    : state_(std::make_unique<State>(other.state_->model)) {}

StageNetwork::~StageNetwork() = default;

const Shape& StageNetwork::shape() const noexcept { return state_->model->weights.shape; }

std::string_view StageNetwork::target() const noexcept { return state_->model->kernels.name; }

std::span<const float> StageNetwork::pass(std::span<const float> inputs) GN_REALTIME {
  assert(std::ssize(inputs) % shape().inputs == 0);
  assert(!inputs.empty() && std::ssize(inputs) <= kMaxPositions * shape().inputs);
  state_->ops.begin(0, false);
  return forward(state_->ops, state_->model->weights, inputs);
}

std::span<const float> StageNetwork::step(std::span<const float> inputs,
                                          std::int64_t position) GN_REALTIME {
  assert(shape().causal && std::ssize(inputs) == shape().inputs && position >= 0);
  state_->ops.begin(position, true);
  return forward(state_->ops, state_->model->weights, inputs);
}

}  // namespace ghostnote
