#include "engine/eval/loop_measures.hpp"

#include <cmath>

#include "engine/data/loops.hpp"

namespace ghostnote {
namespace {

// The mean of what `measure(loop, step, voice)` gives for each hit, leaving out any NAN.
double mean_over_hits(std::span<const Drums> loops, const auto& measure) {
  double sum = 0;
  double count = 0;
  for (const Drums& loop : loops) {
    for (int step = 0; step < kLoopSteps; ++step) {
      for (int voice = 0; voice < kVoices; ++voice) {
        const double value = loop[step][voice] ? measure(loop, step, voice) : NAN;
        if (std::isnan(value)) continue;
        sum += value;
        ++count;
      }
    }
  }
  return ratio(sum, count);
}

}  // namespace

double velocity_similarity(std::span<const Drums> loops) {
  return mean_over_hits(loops, [](const Drums& loop, int step, int voice) {
    const Hit other = loop[step ^ kBarSteps][voice];
    return other ? 1 - std::abs(loop[step][voice].velocity - other.velocity) : NAN;
  });
}

double timing_accuracy(std::span<const Drums> loops) {
  return mean_over_hits(loops, [](const Drums& loop, int step, int voice) {
    return step % 2 == 0 ? std::abs(loop[step][voice].offset) : NAN;
  });
}

std::vector<double> voices_per_loop(std::span<const Drums> loops) {
  std::vector<double> shares(kVoices + 1);
  for (const Drums& loop : loops) {
    VoiceSet used;
    for (const StepHits& step : loop) {
      for (int voice = 0; voice < kVoices; ++voice) used[voice] = used[voice] || step[voice];
    }
    shares[used.count()] += ratio(1, loops.size());
  }
  return shares;
}

double beat_strength(std::span<const Drums> loops) {
  return mean_over_hits(loops, [](const Drums&, int step, int) {
    return step % 4 != 0 ? NAN : step % 8 == 0 ? 1.0F : 0.0F;
  });
}

double pattern_repetition(std::span<const Drums> loops) {
  double sum = 0;
  for (const Drums& loop : loops) {
    const LoopBits first = bits_of(std::span(loop).first(kBarSteps));
    const LoopBits second = bits_of(std::span(loop).last(kBarSteps));
    sum += ratio((first & second).count(), std::sqrt(first.count() * second.count()));
  }
  return ratio(sum, loops.size());
}

double instrument_balance(std::span<const Drums> loops) {
  double bits = 0;
  for (int which = 0; which < kVoices; ++which) {
    const double share = mean_over_hits(
        loops, [which](const Drums&, int, int voice) { return voice == which ? 1.0F : 0.0F; });
    if (share > 0) bits -= share * std::log2(share);
  }
  return bits;
}

}  // namespace ghostnote
