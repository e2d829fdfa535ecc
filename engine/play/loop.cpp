#include "engine/play/loop.hpp"

#include <algorithm>
#include <utility>

#include "engine/music/limbs.hpp"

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
  remix();
}

void Loop::merge(Layer layer, const Scores& scores, const CellMask& cells) GN_REALTIME {
  for (int slot = 0; slot < kLoopSteps; ++slot) {
    const VoiceSet open = cells[slot] & ~(locked_[slot] | edited_[slot]);
    if (open.none()) continue;
    for (int voice = 0; voice < kVoices; ++voice) {
      if (open[voice]) layers_[layer][slot][voice] = scores[slot][voice];
    }
    remix(slot);
  }
}

void Loop::set_heard(int slot, const StepScores& scores) GN_REALTIME {
  layers_[kHeard][slot] = scores;
  remix(slot);
}

void Loop::set_heard_share(float share) GN_REALTIME {
  if (std::exchange(heard_share_, share) != share) remix();
}

void Loop::copy_other_bar(int first_slot) GN_REALTIME {
  for (int slot = 0; slot < kLoopSteps; ++slot) {
    layers_[kHeard][slot] = mixed_[(first_slot ^ kBarSteps) + slot % kBarSteps];
  }
  remix();
}

void Loop::edit(int slot, int voice, Hit hit) GN_REALTIME {
  for (Scores& layer : layers_) layer[slot][voice] = written(hit);
  edited_[slot][voice] = true;
  remix(slot);
}

void Loop::lock(const CellMask& cells, const Knobs& knobs) GN_REALTIME {
  Knobs overall = knobs;  // A voice's own density goes on acting, so it must not be fixed too.
  overall.voices = {};
  const Density density(mixed_, locked_, overall);
  const VoiceSet voices = knobs.locked_voices();
  for (int slot = 0; slot < kLoopSteps; ++slot) {
    const StepScores step = density.apply(mixed_[slot], locked_[slot], slot);
    const VoiceSet playing = playable(step, locked_[slot]);
    const VoiceSet changed = locked_[slot] ^ (cells[slot] | voices);
    for (int voice = 0; voice < kVoices; ++voice) {
      if (!changed[voice]) continue;
      Score score = step[voice];
      if (!playing[voice]) score.margin = std::min(score.margin, -0.01F);
      for (Scores& layer : layers_) layer[slot][voice] = score;
    }
  }
  set_locks(cells, voices);
}

void Loop::set_locks(const CellMask& cells, VoiceSet voices) GN_REALTIME {
  cell_locks_ = cells;
  for (int slot = 0; slot < kLoopSteps; ++slot) locked_[slot] = cells[slot] | voices;
  remix();
}

void Loop::work_out_density(const Knobs& knobs) GN_REALTIME {
  if (!density_ || !density_->suits(knobs)) density_.emplace(mixed_, locked_, knobs);
}

StepScores Loop::sounding(int slot, const Knobs& knobs) GN_REALTIME {
  work_out_density(knobs);
  return density_->apply(mixed_[slot], locked_[slot], slot);
}

void Loop::remix(int slot) GN_REALTIME {
  density_.reset();
  mixed_[slot] = layers_[kOwn][slot];
  if (heard_share_ == 0) return;
  for (int voice = 0; voice < kVoices; ++voice) {
    Score& score = mixed_[slot][voice];
    if (!locked_[slot][voice]) score = mix(score, layers_[kHeard][slot][voice], heard_share_);
  }
}

void Loop::remix() GN_REALTIME {
  for (int slot = 0; slot < kLoopSteps; ++slot) remix(slot);
}

CellMask Loop::closed() const GN_REALTIME {
  CellMask cells;
  for (int slot = 0; slot < kLoopSteps; ++slot) cells[slot] = locked_[slot] | edited_[slot];
  return cells;
}

}  // namespace ghostnote
