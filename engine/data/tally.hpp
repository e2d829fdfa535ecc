// Counts how drums agree with a human's, cell by cell.
#pragma once

#include <array>
#include <span>

#include "engine/music/pattern.hpp"

namespace ghostnote {

class Tally {
 public:
  void add(int voice, Hit played, Hit human);
  // Over the human's steps: any that `played` lacks are silent.
  void add(std::span<const StepHits> played, std::span<const StepHits> human);

  double f1() const;
  double f1(int voice) const;
  double macro_f1() const;
  double accuracy() const;
  double hit_ratio() const;
  // Mean absolute errors, on the hits that both have.
  double velocity_error() const;
  double offset_error() const;
  // The mean size of the offsets, over the human's.
  double spread() const;

 private:
  using PerVoice = std::array<double, kVoices>;

  PerVoice both_{};
  PerVoice played_{};
  PerVoice human_{};
  double cells_ = 0;
  double velocity_error_ = 0;
  double offset_error_ = 0;
  double played_offsets_ = 0;
  double human_offsets_ = 0;
};

// 0 where there is nothing to divide by.
inline double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }

}  // namespace ghostnote
