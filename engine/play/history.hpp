// The last grooves, for `undo`. Owned by the JACK callback.
#pragma once

#include <array>

#include "engine/base/realtime.hpp"
#include "engine/music/pattern.hpp"

namespace ghostnote {

class History {
 public:
  static constexpr int kDepth = 32;

  // Before a command replaces the loop: any audible difference is worth keeping.
  void keep(const Scores& loop) GN_REALTIME;
  // At each bar line: a ghost note more or less is still the same groove.
  void bar_played(const Scores& loop) GN_REALTIME;
  // The latest groove that sounds unlike `current`, or null. It lasts until the next call.
  const Scores* undo(const Scores& current) GN_REALTIME;

 private:
  void keep_if_unlike(const Scores& loop, int cells) GN_REALTIME;

  std::array<Scores, kDepth> grooves_{};
  int newest_ = 0;
  int count_ = 0;
  int resting_bars_ = 0;
};

}  // namespace ghostnote
