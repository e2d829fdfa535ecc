#include "engine/clock/midi_clock_sender.hpp"

#include <algorithm>

#include "engine/clock/midi_clock_follower.hpp"

namespace ghostnote {
namespace {

constexpr std::int64_t kPulsesPerStep = 6;
constexpr std::int64_t kSongPositions = 1 << 14;

}  // namespace

void MidiClockSender::halt(const Slice& slice, MidiBuffer& out) GN_REALTIME {
  if (running_) out.add(slice.event(slice.now, MidiMessage(midi::kStop)));
  running_ = following_ = false;
}

void MidiClockSender::send(const Playhead& playhead, const Slice& slice, Frames latency,
                           bool always, MidiBuffer& out) GN_REALTIME {
  const Timeline& timeline = playhead.timeline;
  const Ticks here = playhead.position(slice.now);
  // After a long xrun, a cue is kinder to receivers than all the pulses that they missed.
  const bool behind = here - kPulse * next_pulse_ > kQuarter;
  if (!playhead.rolling() || playhead.song_start != song_start_ || playhead.jumps() != jumps_ ||
      behind) {
    halt(slice, out);
  }
  const double interval = timeline.rate() * 60 / 24 / timeline.tempo().bpm;
  if (!playhead.rolling()) {
    idle_pulse_frame_ = std::max(idle_pulse_frame_, static_cast<double>(slice.now.count) - 0.5);
    for (; always && Frames::nearest(idle_pulse_frame_) < slice.until;
         idle_pulse_frame_ += interval) {
      out.add(slice.event(Frames::nearest(idle_pulse_frame_), MidiMessage(midi::kClock)));
    }
    return;
  }

  if (!following_) {
    following_ = true;
    song_start_ = playhead.song_start;
    jumps_ = playhead.jumps();
    cue_step_ = std::max(Playhead::step_from(here), song_start_);
    next_pulse_ = std::min(here.ceil(kPulse), cue_step_ * kPulsesPerStep);
  }
  for (;; ++next_pulse_) {
    const Frames due = timeline.frame_at(kPulse * next_pulse_) - latency;
    if (due >= slice.until) return;
    if (next_pulse_ == cue_step_ * kPulsesPerStep) {
      const auto position = static_cast<int>((cue_step_ - song_start_) % kSongPositions);
      out.add(slice.event(due, MidiMessage(midi::kSongPosition, position, position >> 7)));
      out.add(slice.event(due, MidiMessage(position == 0 ? midi::kStart : midi::kContinue)));
      running_ = true;
    }
    if (running_ || always) out.add(slice.event(due, MidiMessage(midi::kClock)));
    idle_pulse_frame_ = static_cast<double>(due.count) + interval;
  }
}

}  // namespace ghostnote
