#include "engine/play/ear.hpp"

#include <algorithm>

#include "engine/play/expression.hpp"

namespace ghostnote {
namespace {

constexpr double kFlamSeconds = 0.035;

}  // namespace

Ticks Ear::position(Frames frame) const GN_REALTIME {
  const Playhead& playhead = stage_.clock.playhead;
  return rolling_ ? playhead.position(frame) : playhead.timeline.length(frame - free_start_);
}

void Ear::heard_until(Frames frame) GN_REALTIME {
  if (rolling_ != stage_.clock.playhead.rolling()) {
    rolling_ = !rolling_;
    tap_frame_.reset();
    forget();
  }
  if (stage_.mode != Mode::kInstrument) return;
  instrument_.rest_before(position(frame).round(kStep), grid(), planner_.conditions(stage_.knobs));
}

void Ear::hear(MidiMessage note, std::uint8_t chord_velocity, Frames played,
               const Slice& slice) GN_REALTIME {
  if (note.is_note_on() && player_.echo_guard.is_echo(note, slice.now)) return;
  heard_until(played);
  if (rolling_ && note.status >= midi::kNoteOff && note.status < midi::kProgramChange) {
    events_.push(NoteHeard{position(played), note});  // Note-offs and pedals too, to be recorded.
  }
  if (!note.is_note_on()) return;
  const Knobs& knobs = stage_.knobs;
  const bool drums = as<Source>(knobs.source) == Source::kDrums;
  const int voice = drums ? stage_.wiring.drum_notes[note.first] : -1;
  if (drums && voice < 0) return;

  const Timeline& timeline = stage_.clock.playhead.timeline;
  const Frames since = played - tap_frame_.value_or(played);
  if (!rolling_ && (!tap_frame_ || timeline.length(since) > kStep * kLoopSteps)) {
    free_start_ = played;
    forget();
  }
  const Ticks time = position(played);
  const bool new_tap = !tap_frame_ || since.magnitude() > timeline.seconds(kFlamSeconds) ||
                       timeline.length(since) > kStep / 2;
  if (new_tap) {
    tap_frame_ = played;
    tap_step_ = time.round(kStep);
  }
  const auto offset = static_cast<float>((time - kStep * tap_step_).over(kStep));
  Tap tap{tap_step_, {note.second / 127.0F, std::clamp(offset, -0.5F, 0.5F)}, voice};
  if (rolling_) stage_.capture.hear(tap, grid(), as<CaptureMode>(knobs.capture));

  if (stage_.mode != Mode::kInstrument) return;
  StepHits hits{};
  if (new_tap) {
    if (!drums) tap.hit.velocity = chord_velocity / 127.0F;
    hits = instrument_.answer(tap, grid(), planner_.conditions(knobs));
    tap_voices_.reset();
  } else if (drums && !tap_voices_[voice]) {
    StepScores alone{};
    alone[voice] = certain(tap.hit);
    hits = express(alone, {}, 0, knobs);
  }
  for (int each = 0; each < kVoices; ++each) {
    if (hits[each]) tap_voices_[each] = true;
  }
  player_.strike_now(hits, slice);
}

}  // namespace ghostnote
