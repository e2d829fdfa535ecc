// What happens to the song around the groove: count-in, fills, accents, breaks and the ending.
// Owned by the JACK callback.
#pragma once

#include <cstdint>
#include <limits>

#include "engine/base/realtime.hpp"
#include "engine/music/bar_grid.hpp"

namespace ghostnote {

struct Cue {
  enum Part { kGroove, kFill, kRest, kCount };
  Part part = kGroove;
  bool crash = false;
};

// A press up to a sixteenth after a beat or bar line was meant for it.
inline std::int64_t first_step_meant(Ticks pressed) noexcept {
  return (pressed - kStep).floor(kStep) + 1;
}

class Arranger {
 public:
  // Each takes the beat that was meant, and lasts to the end of its bar.
  void fill(std::int64_t beat, const BarGrid& grid) GN_REALTIME;
  void rest(std::int64_t beat, const BarGrid& grid) GN_REALTIME;
  void end(std::int64_t beat, const BarGrid& grid) GN_REALTIME;
  void accent(std::int64_t beat) noexcept { accent_ = beat; }
  void count_in(std::int64_t until) noexcept { count_until_ = until; }
  // The song's bars count from here for automatic fills, and an ending is forgotten.
  void begin_song(std::int64_t step) GN_REALTIME;

  Cue cue(std::int64_t step, const Place& place, int auto_fill_bars) const GN_REALTIME;
  std::int64_t fill_ends() const noexcept { return fill_.until; }
  bool ended(std::int64_t step) const noexcept { return step > last_step_; }
  // Whether the last crash has had a beat to itself.
  bool over(std::int64_t step) const noexcept { return step - 4 >= last_step_; }

 private:
  static constexpr std::int64_t kLongAgo = std::numeric_limits<std::int64_t>::min();

  struct Span {
    std::int64_t from = kLongAgo;
    std::int64_t until = kLongAgo;
    std::int64_t last_landing = kLongAgo;

    bool holds(std::int64_t step) const noexcept { return step >= from && step < until; }
    bool lands_on(std::int64_t step) const noexcept {
      return step == until || step == last_landing;
    }
    void extend(std::int64_t beat, const BarGrid& grid) GN_REALTIME;
  };

  Span fill_;
  Span rest_;
  std::int64_t accent_ = kLongAgo;
  std::int64_t count_until_ = kLongAgo;
  std::int64_t song_start_ = 0;
  std::int64_t last_step_ = std::numeric_limits<std::int64_t>::max();
};

}  // namespace ghostnote
