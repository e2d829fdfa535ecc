#include "engine/play/loop.hpp"

#include <algorithm>

#include "engine/music/limbs.hpp"
#include "engine/play/expression.hpp"

namespace ghostnote {
namespace {

Score mix(const Score& own, const Score& heard, float share) {
  // However sure its own groove is, it must not shout down the performer.
  const float own_margin = std::clamp(own.margin, -2.0F, 2.0F);
  // Velocity and timing come mostly from the layer that plays the cell.
  const float own_say = (1 - share) * (own.margin > 0 ? 1 : 0.1F);
  const float heard_say = share * (heard.margin > 0 ? 1 : 0.1F);
  const float feel = heard_say / (own_say + heard_say);
  return {own_margin + share * (heard.margin - own_margin),
          own.velocity + feel * (heard.velocity - own.velocity),
          own.offset + feel * (heard.offset - own.offset)};
}

}  // namespace

void Loop::adopt(const Scores& scores, const CellMask& kept) GN_REALTIME {
  for (int slot = 0; slot < kLoopSteps; ++slot) {
    for (int voice = 0; voice < kVoices; ++voice) {
      if (!kept[slot][voice]) layers_[kOwn][slot][voice] = scores[slot][voice];
    }
  }
  layers_[kHeard] = layers_[kOwn];
}

void Loop::merge(Layer layer, const Scores& scores, const CellMask& cells) GN_REALTIME {
  for (int slot = 0; slot < kLoopSteps; ++slot) {
    const VoiceSet open = cells[slot] & ~(locked_[slot] | edited_[slot]);
    for (int voice = 0; voice < kVoices && open.any(); ++voice) {
      if (open[voice]) layers_[layer][slot][voice] = scores[slot][voice];
    }
  }
}

void Loop::copy_other_bar(int first_slot) GN_REALTIME {
  const Scores sounded = mixed();
  for (int slot = 0; slot < kLoopSteps; ++slot) {
    layers_[kHeard][slot] = sounded[(first_slot ^ kBarSteps) + slot % kBarSteps];
  }
}

void Loop::edit(int slot, int voice, Hit hit) GN_REALTIME {
  for (Scores& layer : layers_) layer[slot][voice] = written(hit);
  edited_[slot][voice] = true;
}

void Loop::lock(const CellMask& cells, const Knobs& knobs) GN_REALTIME {
  Knobs overall = knobs;  // A voice's own density goes on acting, so it must not be fixed too.
  overall.voices = {};
  Scores sounding = mixed();
  apply_density(sounding, locked_, overall);
  const CellMask before = locked_;
  set_locks(cells, knobs.locked_voices());
  for (int slot = 0; slot < kLoopSteps; ++slot) {
    const VoiceSet playing = playable(sounding[slot], before[slot]);
    for (int voice = 0; voice < kVoices; ++voice) {
      if (locked_[slot][voice] == before[slot][voice]) continue;
      Score score = sounding[slot][voice];
      if (!playing[voice]) score.margin = std::min(score.margin, -0.01F);
      for (Scores& layer : layers_) layer[slot][voice] = score;
    }
  }
}

void Loop::set_locks(const CellMask& cells, VoiceSet voices) GN_REALTIME {
  cell_locks_ = cells;
  for (int slot = 0; slot < kLoopSteps; ++slot) locked_[slot] = cells[slot] | voices;
}

Scores Loop::mixed() const GN_REALTIME {
  Scores scores = layers_[kOwn];
  if (listening == 0) return scores;
  for (int slot = 0; slot < kLoopSteps; ++slot) {
    for (int voice = 0; voice < kVoices; ++voice) {
      Score& score = scores[slot][voice];
      if (!locked_[slot][voice]) score = mix(score, layers_[kHeard][slot][voice], listening);
    }
  }
  return scores;
}

CellMask Loop::closed() const GN_REALTIME {
  CellMask cells;
  for (int slot = 0; slot < kLoopSteps; ++slot) cells[slot] = locked_[slot] | edited_[slot];
  return cells;
}

}  // namespace ghostnote
