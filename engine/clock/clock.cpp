#include "engine/clock/clock.hpp"

#include <algorithm>

namespace ghostnote {

Frames Clock::begin_cycle(const CycleTime& cycle, ClockSource source) GN_REALTIME {
  if (cycle.frames_per_second != playhead.timeline.rate()) {
    reconnect();
    playhead.timeline = Timeline(cycle.frames_per_second, playhead.timeline.tempo());
    midi_ = MidiClockFollower(cycle.frames_per_second);
  }
  // Between following JACK and being its master, the song just goes on.
  if ((source == ClockSource::kMidi) != (source_ == ClockSource::kMidi)) reconnect();
  source_ = source;

  const std::uint32_t expected = expected_frame_clock_.value_or(cycle.frame_clock);
  const Frames gap(std::max(static_cast<std::int32_t>(cycle.frame_clock - expected), 0));
  expected_frame_clock_ = cycle.frame_clock + cycle.period;
  const Frames lost = transport_.lost_frames(cycle.transport, gap);
  start_ = end_ + lost;
  end_ = start_ + Frames(cycle.period);

  if (source == ClockSource::kMidi) {
    midi_.watch(start_, playhead);
    return lost;
  }
  Transport transport = cycle.transport;
  if (source == ClockSource::kMaster) transport.bbt.reset();  // It is only our own echo.
  transport_.follow(transport, start_, Frames(cycle.period), lost, playhead);
  if (source == ClockSource::kMaster) playhead.lead = Lead::kOwn;
  return lost;
}

void Clock::hear(MidiMessage message, Frames now) GN_REALTIME {
  if (source_ == ClockSource::kMidi) midi_.hear(message, now, playhead);
}

TransportRequest Clock::start() GN_REALTIME {
  if (playhead.rolling()) return TransportRequest::kNone;
  hear(MidiMessage(midi::kStart), start_);
  if (source_ == ClockSource::kMidi) return TransportRequest::kNone;
  return transport_.has_master() ? TransportRequest::kStart : TransportRequest::kStartFromTop;
}

TransportRequest Clock::stop() GN_REALTIME {
  hear(MidiMessage(midi::kStop), start_);
  return source_ == ClockSource::kMidi ? TransportRequest::kNone : TransportRequest::kStop;
}

Bbt Clock::position_at(std::uint32_t frame) const GN_REALTIME {
  const Timeline& timeline = playhead.timeline;
  const std::optional<Frames> back = transport_.short_of_next_cycle(frame);
  return describe(back ? playhead.song_position(end_ - *back)
                       : SongPosition::after(timeline.length(Frames(frame)), playhead.grid.meter),
                  timeline.tempo());
}

void Clock::reconnect() GN_REALTIME {
  playhead.stop(end_);
  playhead.lead = Lead::kOwn;
  transport_ = {};
  expected_frame_clock_.reset();
}

}  // namespace ghostnote
