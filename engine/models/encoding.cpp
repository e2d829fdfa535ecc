#include "engine/models/encoding.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace ghostnote {
namespace {

constexpr int kStyleRoom = 24;  // More styles fit without a change of shape.
static_assert(kStyleNames.size() <= kStyleRoom);

// Writes features one after another, scaled to vary by about 1.
class FeatureWriter {
 public:
  explicit FeatureWriter(std::span<float> out) : next_(out.begin()) { std::ranges::fill(out, 0); }

  void put(float value) { *next_++ = value; }
  void flag(bool on) { put(on ? 1 : 0); }
  void one_of(int count, int index) {
    next_[index] = 1;
    next_ += count;
  }
  // Shares 1 between the two nearest of `count` marks from `low` to `high`.
  void scale(int count, float low, float high, float value, bool known = true) {
    const float place = std::clamp((value - low) / (high - low), 0.0F, 1.0F) * (count - 1);
    for (int mark = 0; mark < count; ++mark) {
      put(known ? std::max(0.0F, 1 - std::abs(place - mark)) : 0);
    }
  }
  void feel(Hit hit) {
    put(hit ? 3 * (hit.velocity - 0.5F) : 0);
    put(hit ? 4 * hit.offset : 0);
  }
  void conditions(const Conditions& conditions, int slot) {
    one_of(kBarSteps, slot % kBarSteps);
    one_of(kStyleRoom, conditions.style);
    scale(6, std::log(60.0F), std::log(200.0F), std::log(conditions.bpm));
  }

 private:
  std::span<float>::iterator next_;
};

// How taps[index] stands among those of the bar that it ends.
void put_dynamics(FeatureWriter& writer, std::span<const Hit> taps, int index) {
  float sum = 0;
  float loudest = 0;
  int count = 0;
  float last_beat = 0.1F;
  float bar_before = 0.1F;
  for (int step = std::max(0, index - kBarSteps + 1); step <= index; ++step) {
    if (!taps[step]) continue;
    sum += taps[step].velocity;
    loudest = std::max(loudest, taps[step].velocity);
    ++count;
    if (step > index - 4 && step >= kBarSteps && taps[step - kBarSteps]) {
      last_beat += taps[step].velocity;
      bar_before += taps[step - kBarSteps].velocity;
    }
  }
  const Hit tap = taps[index];
  const float level = count > 0 ? sum / count : 0.5F;
  writer.put(3 * (level - 0.5F));
  writer.put(tap ? 4 * (tap.velocity - level) : 0);
  writer.put(tap ? 2 * tap.velocity / loudest - 1 : 0);
  writer.put(3.0F * count / std::min(index + 1, kBarSteps) - 2);
  writer.put(2 * std::log(last_beat / bar_before));
}

// MaskBeat's fixed timing signal, which repeats with the loop.
const auto kTimingSignal = [] {
  std::array<std::array<float, 6>, kLoopSteps> signal{};
  for (int step = 0; step < kLoopSteps; ++step) {
    for (int octave = 0; octave < 3; ++octave) {
      const double angle = 2 * std::numbers::pi * (step << octave) / kLoopSteps;
      signal[step][2 * octave] = std::sin(angle);
      signal[step][2 * octave + 1] = std::cos(angle);
    }
  }
  return signal;
}();

}  // namespace

int count_hits(std::span<const StepHits> steps) {
  int count = 0;
  for (const StepHits& step : steps) {
    for (const Hit hit : step) count += hit ? 1 : 0;
  }
  return count;
}

void encode_tap(Kind kind, std::span<const Hit> taps, int index, int slot,
                const Conditions& conditions, std::span<float> out) GN_REALTIME {
  // 14 and 30 are one and two bars before the step that the causal model looks ahead to.
  static constexpr std::array kBehind{-1, -2, -4, -6, -8, -14, -15, -16, -30, -kTapMemory};
  static constexpr std::array kAround{-1, 1, -2, 2, -4, 4, -8, 8, -16, 16};
  FeatureWriter writer(out);
  const Hit tap = taps[index];
  writer.flag(static_cast<bool>(tap));
  writer.feel(tap);
  writer.scale(8, 0.1F, 1, tap.velocity, static_cast<bool>(tap));
  writer.scale(5, -0.4F, 0.4F, tap.offset, static_cast<bool>(tap));
  put_dynamics(writer, taps, index);
  for (const int distance : kind == Kind::kCausal ? kBehind : kAround) {
    const bool heard = index + distance >= 0 && index + distance < std::ssize(taps);
    const Hit other = heard ? taps[index + distance] : Hit{};
    writer.flag(static_cast<bool>(other));
    writer.flag(!heard);
    writer.feel(other);
  }
  writer.one_of(kHeardSources, source_row(conditions.source));
  writer.conditions(conditions, slot);
}

void encode_plain_tap(Hit tap, std::span<float> out) GN_REALTIME {
  FeatureWriter writer(out);
  writer.flag(static_cast<bool>(tap));
  writer.put(tap.velocity);
  writer.put(tap.offset);
}

void encode_loop(const MaskedLoop& loop, const Conditions& conditions, bool causal,
                 std::span<float> out) {
  for (int step = 0; step < kLoopSteps; ++step) {
    FeatureWriter writer(out.subspan(step * kLoopFeatures, kLoopFeatures));
    const auto hidden = [&](int other) {
      return causal && other >= step ? VoiceSet().set() : loop.hidden[other];
    };
    // The dual embedding: this flag's weights are the mask token, and the rest project the voices.
    writer.flag(hidden(step).all());
    for (const int other : {step, (step + kBarSteps) % kLoopSteps}) {
      const VoiceSet unseen = hidden(other);
      for (int voice = 0; voice < kVoices; ++voice) {
        const Hit hit = unseen[voice] ? Hit{} : loop.pattern[other][voice];
        writer.flag(unseen[voice]);
        writer.flag(static_cast<bool>(hit));
        writer.feel(loop.unfelt[other][voice] ? Hit{} : hit);
      }
    }
    for (const int distance : {-1, 1, -2, 2, -4, 4, -8}) {
      const int other = (step + distance + kLoopSteps) % kLoopSteps;
      const VoiceSet unseen = hidden(other);
      for (int voice = 0; voice < kVoices; ++voice) {
        writer.put(unseen[voice] ? 0 : loop.pattern[other][voice] ? 1 : -0.25F);
      }
    }
    for (const float wave : kTimingSignal[step]) writer.put(wave);
    writer.conditions(conditions, step);
    writer.scale(3, 0.03F, 0.25F, loop.density, loop.density > 0);
    writer.flag(loop.fill && step >= kBarSteps);
  }
}

}  // namespace ghostnote
