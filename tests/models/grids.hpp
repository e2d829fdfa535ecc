// Drums and taps written as text: x is a loud hit, o a soft one. A row repeats to fill its steps.
#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "engine/music/pattern.hpp"

namespace ghostnote {

inline Hit written_hit(std::string_view row, std::size_t step) {
  const char mark = row[step % row.size()];
  return {mark == 'x' ? 0.8F : mark == 'o' ? 0.4F : 0, 0};
}

inline std::vector<StepHits> written_drums(const std::map<Voice, std::string_view>& rows,
                                           int bars = 2) {
  std::vector<StepHits> drums(bars * kBarSteps);
  for (const auto& [voice, row] : rows) {
    for (std::size_t step = 0; step < drums.size(); ++step)
      drums[step][voice] = written_hit(row, step);
  }
  return drums;
}

inline Groove written_groove(std::string_view row) {
  Groove groove;
  for (int step = 0; step < kLoopSteps; ++step) groove[step] = written_hit(row, step);
  return groove;
}

inline std::vector<StepHits> written_backbeat(int bars = 2) {
  return written_drums({{kKick, "x.......x.x....."}, {kSnare, "....x..."}, {kClosedHat, "o."}},
                       bars);
}

}  // namespace ghostnote
