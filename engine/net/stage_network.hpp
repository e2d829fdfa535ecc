// The stage runtime: the network of wiring.hpp on packed weights and vector instructions.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "engine/base/realtime.hpp"
#include "engine/net/model_file.hpp"

namespace ghostnote {

inline constexpr float kMaxInputValue = 1000;  // A larger input, or a NaN, is read as 0.

// The instruction sets that this processor can run, fastest first, such as "neon-dotprod".
std::vector<std::string_view> stage_targets();

// All memory is taken at construction. One thread at a time uses an object; a copy shares the
// weights and has its own working memory and cache, so it can go to another thread.
class StageNetwork {
 public:
  // On the fastest target, unless one is named. Throws as `check_network` does.
  explicit StageNetwork(const ModelFile& model, std::string_view target = {});
  StageNetwork(const StageNetwork& other);
  StageNetwork& operator=(const StageNetwork&) = delete;
  ~StageNetwork();

  const Shape& shape() const noexcept;
  std::string_view target() const noexcept;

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
