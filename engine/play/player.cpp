#include "engine/play/player.hpp"

#include <algorithm>

#include "engine/play/expression.hpp"

namespace ghostnote {
namespace {

constexpr double kNoteSeconds = 0.04;  // Long enough for any trigger input.
constexpr double kEchoSeconds = 0.1;
constexpr Pad kDownbeatClick{76};  // General MIDI's wood blocks.
constexpr Pad kBeatClick{77};

// A crash with the kick under it. It takes the hand that was keeping time.
void add_crash(StepScores& scores, VoiceSet locked) {
  for (const Voice voice : {kClosedHat, kOpenHat, kRide}) {
    if (!locked[voice]) scores[voice] = {};
  }
  scores[kCrash] = {16, 0.85F, 0};
  if (!locked[kKick]) scores[kKick] = {16, 0.85F, 0};
}

}  // namespace

StepHits Player::hits_of(std::int64_t step, const Place& place) GN_REALTIME {
  const Knobs& knobs = stage_.knobs;
  const bool grooving = stage_.mode != Mode::kInstrument && knobs.pause == 0;
  const Cue cue = arranger.cue(step, place, grooving ? as<int>(knobs.auto_fill) : 0);
  filling_ = cue.part == Cue::kFill;
  if (cue.part == Cue::kCount) {
    StepHits sticks{};
    if (place.step_in_beat == 0) sticks[kClosedHat] = {place.beat == 0 ? 0.9F : 0.65F};
    return sticks;
  }

  StepScores scores{};
  VoiceSet locked;
  if (grooving && cue.part != Cue::kRest) {
    scores = stage_.loop.sounding(place.slot, knobs);
    locked = stage_.loop.locked()[place.slot];
  }
  if (filling_) {
    // Whatever the meter, the bar ends with the end of the fill.
    const StepScores& fill = planner_.fill(floor_mod(-place.steps_left(), kBarSteps));
    for (int voice = 0; voice < kVoices; ++voice) {
      if (!locked[voice]) scores[voice] = fill[voice];
    }
    if (place.steps_left() == 1) planner_.fill_was_played();
  }
  if (cue.crash) add_crash(scores, locked);
  return express(scores, locked, place.step, knobs);
}

void Player::queue(const Pending& note) GN_REALTIME {
  pending_.insert(std::ranges::upper_bound(pending_, note.time, {}, &Pending::time), note);
}

void Player::queue_hits(Ticks not_before) GN_REALTIME {
  const StepHits hits = hits_of(open_step_, stage_.clock.playhead.grid.place(open_step_));
  for (int voice = 0; voice < kVoices; ++voice) {
    const Ticks time = kStep * open_step_ + kStep.scaled(hits[voice].offset);
    if (hits[voice] && !sounded_[voice] && time >= not_before) {
      queue({time, open_step_, voice, hits[voice].velocity});
    }
  }
}

void Player::open(std::int64_t step) GN_REALTIME {
  open_step_ = step;
  reopenable_ = true;
  sounded_.reset();
  queue_hits(kStep * (step - 1));
  if (stage_.clock.playhead.grid.place(step).step_in_beat == 0) {
    queue({kStep * step, step, kClick, 0});
  }
}

void Player::reopen(Ticks position) GN_REALTIME {
  if (!reopenable_) return;
  pending_.remove_if(
      [&](const Pending& note) { return note.step == open_step_ && note.voice != kClick; });
  queue_hits(position - kStep / 2);
}

void Player::play(const Slice& slice, Frames latency) GN_REALTIME {
  const Playhead& playhead = stage_.clock.playhead;
  while (playhead.rolling() && !pending_.empty()) {
    const Pending note = *pending_.begin();
    const Frames due = playhead.timeline.frame_at(note.time) - latency;
    if (due >= slice.until) break;
    pending_.remove(pending_.begin());
    if (note.voice == kClick) {
      click(note, due, slice);
    } else {
      if (note.step == open_step_) sounded_[note.voice] = true;
      strike(note, due, slice);
    }
  }
  drums_.release(slice.until, slice, output_.drums);
  clicks_.release(slice.until, slice, output_.click);
}

void Player::strike(const Pending& note, Frames at, const Slice& slice) GN_REALTIME {
  const Playhead& playhead = stage_.clock.playhead;
  const Pad pad = stage_.wiring.kit[note.voice];
  const std::uint8_t loudness = midi_velocity(note.velocity);
  drums_.strike(pad, loudness, at, playhead.timeline.seconds(kNoteSeconds), slice, output_.drums);
  echo_guard.sent(pad.note, loudness, at, at + playhead.timeline.seconds(kEchoSeconds));
  events_.push(DrumPlayed{note.time, note.step, note.voice, loudness});
  output_.news = true;
}

void Player::click(const Pending& beat, Frames at, const Slice& slice) GN_REALTIME {
  const Playhead& playhead = stage_.clock.playhead;
  const Place place = playhead.grid.place(beat.step);
  clicks_.strike(place.beat == 0 ? kDownbeatClick : kBeatClick, place.beat == 0 ? 127 : 96, at,
                 playhead.timeline.seconds(kNoteSeconds), slice, output_.click);
  events_.push(BeatPlayed{beat.time, place, playhead.timeline.tempo()});
  output_.news = true;
}

void Player::strike_now(const StepHits& hits, const Slice& slice) GN_REALTIME {
  const Ticks time = stage_.clock.playhead.position(slice.now);
  for (int voice = 0; voice < kVoices; ++voice) {
    if (hits[voice])
      strike({time, time.round(kStep), voice, hits[voice].velocity}, slice.now, slice);
  }
}

void Player::crash_now(const Slice& slice) GN_REALTIME {
  StepScores scores{};
  add_crash(scores, VoiceSet().set(kKick, stage_.clock.playhead.rolling()));
  strike_now(express(scores, {}, 0, stage_.knobs), slice);
}

void Player::drop_before(Ticks time) GN_REALTIME {
  pending_.remove_if([&](const Pending& note) { return note.time < time; });
  if (kStep * open_step_ < time) reopenable_ = false;
}

void Player::drop_all() GN_REALTIME {
  pending_.clear();
  reopenable_ = false;
}

void Player::silence(const Slice& slice) GN_REALTIME {
  drop_all();
  drums_.release_all(slice, output_.drums);
  clicks_.release_all(slice, output_.click);
}

}  // namespace ghostnote
