#include "engine/music/limbs.hpp"

#include <utility>

namespace ghostnote {

VoiceSet playable(const StepScores& scores, VoiceSet first) GN_REALTIME {
  VoiceSet chosen;
  chosen[kKick] = scores[kKick].margin > 0;
  const auto rank = [&](int voice) { return std::pair(first.test(voice), scores[voice].margin); };
  for (int hand = 0; hand < 2; ++hand) {
    const bool hat_taken = chosen[kClosedHat] || chosen[kOpenHat];
    int best = -1;
    for (int voice = kSnare; voice < kVoices; ++voice) {
      const bool hat = voice == kClosedHat || voice == kOpenHat;
      if (chosen[voice] || scores[voice].margin <= 0 || (hat && hat_taken)) continue;
      if (best < 0 || rank(voice) > rank(best)) best = voice;
    }
    if (best >= 0) chosen[best] = true;
  }
  return chosen;
}

StepHits likeliest(const StepScores& scores) GN_REALTIME {
  const VoiceSet chosen = playable(scores);
  StepHits hits{};
  for (int voice = 0; voice < kVoices; ++voice) {
    if (chosen[voice]) hits[voice] = {scores[voice].velocity, scores[voice].offset};
  }
  return hits;
}

}  // namespace ghostnote
