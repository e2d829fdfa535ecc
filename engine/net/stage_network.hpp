// The stage runtime: the network of wiring.hpp on packed weights and vector instructions.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "engine/base/realtime.hpp"
#include "engine/net/model_file.hpp"

namespace ghostnote {

// All memory is taken at construction. One thread at a time uses an object; a copy shares the
// weights and has its own working memory and cache, so it can go to another thread.
class StageNetwork {
 public:
  explicit StageNetwork(const ModelFile& model);
  StageNetwork(const StageNetwork& other);
  StageNetwork& operator=(const StageNetwork&) = delete;
  ~StageNetwork();

  const Shape& shape() const noexcept;

  // [positions, inputs] to [positions, outputs], for 1 to kMaxPositions positions. The result
  // lasts until the next call, and the cache of `step` is lost.
  std::span<const float> pass(std::span<const float> inputs) GN_REALTIME;

  // One position of a causal network, on cached keys and values. `position` is 0 to begin again,
  // one more than last time, or the same to replace the last step. It has no upper limit.
  std::span<const float> step(std::span<const float> inputs, std::int64_t position) GN_REALTIME;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ghostnote
