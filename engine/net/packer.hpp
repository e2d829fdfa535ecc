// Turns a model's tensors into the forms of kernels.hpp. Never the callback.
#pragma once

#include <memory>
#include <memory_resource>
#include <span>
#include <string>

#include "engine/net/kernels.hpp"
#include "engine/net/model_file.hpp"

namespace ghostnote {

// Zeros that begin on a cache line and last as long as `memory`.
template <typename T>
std::span<T> take_zeros(std::pmr::memory_resource& memory, std::size_t count) {
  T* const data = static_cast<T*>(memory.allocate(count * sizeof(T), kCacheLine));
  std::uninitialized_value_construct_n(data, count);
  return {data, count};
}

// The slots that `StageNetwork::step` goes round.
constexpr int ring_slots(const Shape& shape) noexcept {
  return round_up(shape.span, kWidestVector);
}

struct PackedDistances {
  DistanceTable in_line;
  DistanceTable in_ring;  // For a full ring, where the slots after the query's are the oldest.
};

// The maker of wiring.hpp's `Weights`, for a model that has passed `check_network`.
class Packer {
 public:
  Packer(const ModelFile& model, const Kernels& kernels, std::pmr::memory_resource& memory)
      : model_(model), kernels_(kernels), memory_(memory) {}

  // Enough for a usual shape's weights to lie in one piece.
  static std::size_t bytes_for(const Shape& shape);

  PackedLinear linear_weights(const std::string& name, int inputs, int outputs);
  PackedNorm norm_weights(const std::string& name, int width);
  PackedDistances bias_weights(const std::string& name, int heads, int span);

 private:
  const float* values(const std::string& name) const;
  const float* as_floats(const float* matrix, const float* bias, int inputs, int outputs);
  const std::int8_t* as_panels(const float* matrix, const float* bias, int inputs, int outputs);

  const ModelFile& model_;
  const Kernels& kernels_;
  std::pmr::memory_resource& memory_;
};

}  // namespace ghostnote
