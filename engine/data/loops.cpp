#include "engine/data/loops.hpp"

#include <algorithm>
#include <cmath>

namespace ghostnote {
namespace {

constexpr float kRepeats = 0.8F;
constexpr float kDuplicate = 0.85F;

float quantile(std::vector<float>& values, float share) {
  const auto place = values.begin() + static_cast<std::ptrdiff_t>(share * values.size());
  std::ranges::nth_element(values, place);
  return *place;
}

// The paper divides by the number of steps, which only a nearly full roll can pass. This divides
// by the value at lag 0.
bool repeats(std::span<const Hit> activity, int first) {
  for (int lag = kBarSteps; lag <= 64 && first + lag + kLoopSteps <= std::ssize(activity); ++lag) {
    int both = 0;
    int here = 0;
    int there = 0;
    for (int step = first; step < first + kLoopSteps; ++step) {
      here += activity[step] ? 1 : 0;
      there += activity[step + lag] ? 1 : 0;
      both += activity[step] && activity[step + lag] ? 1 : 0;
    }
    if (both > kRepeats * std::max(here, there)) return true;
  }
  return false;
}

bool dense_enough(const Pattern& loop) {
  const float density = count_hits(loop) / static_cast<float>(kLoopSteps * kVoices);
  return density >= 0.05F && density <= 0.4F;
}

int count_toms(std::span<const StepHits> steps) {
  return static_cast<int>(std::ranges::count_if(steps, [](const StepHits& step) {
    return step[kLowTom] || step[kMidTom] || step[kHighTom];
  }));
}

}  // namespace

LoopBits bits_of(std::span<const StepHits> loop) {
  LoopBits bits;
  for (int step = 0; step < std::ssize(loop); ++step) {
    for (int voice = 0; voice < kVoices; ++voice) {
      bits[step * kVoices + voice] = static_cast<bool>(loop[step][voice]);
    }
  }
  return bits;
}

float jaccard(const LoopBits& a, const LoopBits& b) {
  const auto either = (a | b).count();
  return either == 0 ? 1 : static_cast<float>((a & b).count()) / either;
}

std::vector<StepHits> swung_steps(std::span<const Note> notes, const NoteMap& voices) {
  const auto phase = [](const Note& note) { return std::fmod(note.time.over(kStep), 2.0); };
  std::vector<float> lateness;
  for (const Note& note : notes) {
    if (phase(note) > 0.75 && phase(note) < 1.7) lateness.push_back(phase(note) - 1);
  }
  const float swing = lateness.empty() ? 0 : std::max(0.0F, quantile(lateness, 0.5F));
  std::vector<Note> leaning(notes.begin(), notes.end());
  for (Note& note : leaning) {
    if (phase(note) >= 1.5 && phase(note) < 1.5 + swing / 2) {
      note.time = note.time - kStep.scaled(phase(note) - 1.49);
    }
  }
  std::ranges::stable_sort(leaning, {}, &Note::time);
  return drum_steps(leaning, voices);
}

VelocityFloors velocity_floors(const Corpus& corpus) {
  std::array<std::vector<float>, kStyleNames.size()> velocities;
  for (const Take* take : takes_of(corpus, Origin::kBeat, Split::kTrain)) {
    for (const StepHits& step : take->drums(0, take->steps())) {
      for (const Hit hit : step) {
        if (!hit) continue;
        velocities[take->label.style].push_back(hit.velocity);
        if (take->label.style != kAnyStyle) velocities[kAnyStyle].push_back(hit.velocity);
      }
    }
  }
  VelocityFloors floors{};
  for (std::size_t style = 0; style < floors.size(); ++style) {
    floors[style] =
        velocities[style].empty() ? floors[kAnyStyle] : quantile(velocities[style], 0.02F);
  }
  return floors;
}

std::vector<Pattern> extract_loops(std::span<const StepHits> steps, float floor) {
  std::vector<StepHits> firm(steps.begin(), steps.end());
  for (StepHits& step : firm) {
    std::ranges::replace_if(
        step, [floor](Hit hit) { return hit.velocity < floor; }, Hit{});
  }
  const std::vector<Hit> activity = flatten_voices(firm);
  std::vector<Pattern> loops;
  for (int first = 0; first + kLoopSteps <= std::ssize(firm); first += kLoopSteps) {
    const Pattern loop = as_pattern(std::span(firm).subspan(first));
    if (dense_enough(loop) && repeats(activity, first)) loops.push_back(loop);
  }
  return loops;
}

std::vector<Pattern> extract_fills(std::span<const StepHits> steps) {
  std::vector<Pattern> fills;
  for (int first = 0; first + kLoopSteps <= std::ssize(steps); first += kBarSteps) {
    const auto window = steps.subspan(first, kLoopSteps);
    if (count_toms(window.first(kBarSteps)) == 0 && count_toms(window.last(kBarSteps)) >= 4 &&
        count_toms(window.last(4)) >= 2 && dense_enough(as_pattern(window))) {
      fills.push_back(as_pattern(window));
    }
  }
  return fills;
}

bool DistinctLoops::admit(const Pattern& loop) {
  const LoopBits bits = bits_of(loop);
  const int hits = count_hits(loop);
  // Loops whose sizes differ by more than the threshold can't be that alike.
  const int most = std::min<int>(hits / kDuplicate, by_hits_.size() - 1);
  for (int size = static_cast<int>(hits * kDuplicate); size <= most; ++size) {
    for (const LoopBits& other : by_hits_[size]) {
      const auto both = static_cast<int>((bits & other).count());
      if (both > kDuplicate * (hits + size - both)) return false;
    }
  }
  by_hits_[hits].push_back(bits);
  return true;
}

}  // namespace ghostnote
