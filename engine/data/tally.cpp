#include "engine/data/tally.hpp"

#include <cmath>
#include <numeric>

namespace ghostnote {
namespace {

double total(std::span<const double> counts) { return std::reduce(counts.begin(), counts.end()); }

}  // namespace

void Tally::add(int voice, Hit played, Hit human) {
  ++cells_;
  if (played) {
    ++played_[voice];
    played_offsets_ += std::abs(played.offset);
  }
  if (human) {
    ++human_[voice];
    human_offsets_ += std::abs(human.offset);
  }
  if (played && human) {
    ++both_[voice];
    velocity_error_ += std::abs(played.velocity - human.velocity);
    offset_error_ += std::abs(played.offset - human.offset);
  }
}

void Tally::add(std::span<const StepHits> played, std::span<const StepHits> human) {
  for (std::size_t step = 0; step < human.size(); ++step) {
    for (int voice = 0; voice < kVoices; ++voice) {
      add(voice, step < played.size() ? played[step][voice] : Hit{}, human[step][voice]);
    }
  }
}

double Tally::f1() const { return ratio(2 * total(both_), total(played_) + total(human_)); }

double Tally::f1(int voice) const {
  return ratio(2 * both_[voice], played_[voice] + human_[voice]);
}

double Tally::macro_f1() const {
  double sum = 0;
  for (int voice = 0; voice < kVoices; ++voice) sum += f1(voice);
  return sum / kVoices;
}

double Tally::accuracy() const {
  return 1 - ratio(total(played_) + total(human_) - 2 * total(both_), cells_);
}

double Tally::hit_ratio() const { return ratio(total(played_), total(human_)); }
double Tally::velocity_error() const { return ratio(velocity_error_, total(both_)); }
double Tally::offset_error() const { return ratio(offset_error_, total(both_)); }

double Tally::spread() const {
  return ratio(ratio(played_offsets_, total(played_)), ratio(human_offsets_, total(human_)));
}

}  // namespace ghostnote
