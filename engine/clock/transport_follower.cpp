#include "engine/clock/transport_follower.hpp"

#include <algorithm>

namespace ghostnote {
namespace {

// Around a locate, a master's position can be missing or stale for three cycles.
constexpr int kPatienceCycles = 4;

// The nearest position to `ours` that the master's coarse `theirs` allows.
Ticks reconcile(Ticks ours, Ticks theirs, Ticks grain, const Timeline& timeline) {
  const Ticks slack = timeline.length(Frames(1)) / 2;
  const Ticks low = theirs - grain / 2;
  const Ticks high = theirs + grain;
  return ours >= low - slack && ours <= high + slack ? ours : std::clamp(ours, low, high);
}

}  // namespace

Frames TransportFollower::gap(const Transport& transport) const GN_REALTIME {
  return Frames(static_cast<std::int32_t>(transport.frame - expected_frame_.value_or(0)));
}

Frames TransportFollower::lost_frames(const Transport& transport,
                                      Frames clock_gap) const GN_REALTIME {
  if (last_advance_ == Frames(0)) return clock_gap;
  const Frames ahead = gap(transport);
  const bool xrun = transport.state == Transport::State::kRolling && ahead > Frames(0) &&
                    clock_gap > Frames(0) && (ahead - clock_gap).magnitude() <= last_advance_ * 2;
  return xrun ? ahead : Frames(0);
}

std::optional<Frames> TransportFollower::short_of_next_cycle(std::uint32_t frame) const
    GN_REALTIME {
  const Frames back = Frames(0) - gap({.frame = frame});
  return back == Frames(0) || back == last_advance_ ? std::optional(back) : std::nullopt;
}

void TransportFollower::follow(const Transport& transport, Frames now, Frames period, Frames lost,
                               Playhead& playhead) GN_REALTIME {
  const bool rolling = transport.state == Transport::State::kRolling;
  const Timeline& timeline = playhead.timeline;
  const std::optional<MasterReading> reading = reader_.read(transport, now, timeline.rate());

  const Frames moved = gap(transport) - (last_advance_ > Frames(0) ? lost : Frames(0));
  if (!rolling && last_advance_ > Frames(0) && moved + last_advance_ == Frames(0)) {
    // When it halts, jack2 takes back the last period that it played. That is no locate.
    playhead.stop(now - last_advance_);
  } else if (!expected_frame_ || moved != Frames(0)) {
    const Ticks left = playhead.song_position(now).length();
    const Ticks by_frames = timeline.length(Frames(expected_frame_.value_or(0)));
    landing_ = {.frame = Frames(transport.frame),
                .running = playhead.rolling() && transport.state != Transport::State::kStopped,
                .predictable = transport.frame == 0 || (by_frames - left).magnitude() < kStep / 8,
                .left = left};
    playhead.stop(now);
  }
  last_advance_ = rolling ? period : Frames(0);
  expected_frame_ = transport.frame + static_cast<std::uint32_t>(last_advance_.count);

  blank_cycles_ = reading ? 0 : std::min(blank_cycles_ + 1, kPatienceCycles);
  if (reading) {
    master_ = true;
    playhead.lead = Lead::kJackMaster;
    playhead.set_tempo(now, reading->tempo);
  } else if (blank_cycles_ == kPatienceCycles) {
    master_ = false;
    const bool was_led = playhead.lead != Lead::kOwn && rolling;
    playhead.lead = transport.bbt || was_led ? Lead::kCoasting : Lead::kOwn;
  }

  if (landing_) {
    if (rolling && !landing_->rolling_since) landing_->rolling_since = now;
    if (!land(*landing_, reading, now, period, playhead)) return;
    if (rolling) playhead.roll(landing_->rolling_since.value_or(now));
    landing_.reset();
    disputed_cycles_ = 0;
    return;
  }
  if (rolling) {
    playhead.roll(now);
  } else {
    playhead.stop(now);
  }
  if (reading) steer(*reading, now, playhead);
}

bool TransportFollower::land(Landing& landing, const std::optional<MasterReading>& reading,
                             Frames now, Frames period, Playhead& playhead) GN_REALTIME {
  const Timeline& timeline = playhead.timeline;
  const Ticks by_frames = timeline.length(landing.frame);
  const bool patient = ++landing.cycles < kPatienceCycles;
  if (reading) {
    const Ticks since = timeline.length(now - landing.rolling_since.value_or(now));
    const Ticks theirs = reading->song.length() - since;
    const bool as_predicted = reconcile(by_frames, theirs, reading->grain, timeline) == by_frames;
    const Ticks near = timeline.length(period * kPatienceCycles) + reading->grain;
    const bool stale = !as_predicted && (theirs - landing.left).magnitude() < near;
    if (!stale || !patient) {
      const Ticks length = as_predicted ? by_frames : theirs;
      playhead.locate(now, SongPosition::after(length, reading->song.meter), landing.running);
      return true;
    }
  }
  if (master_ && patient && !landing.predictable) return false;
  playhead.locate(now, SongPosition::after(by_frames, playhead.grid.meter), landing.running);
  return true;
}

void TransportFollower::steer(const MasterReading& reading, Frames now,
                              Playhead& playhead) GN_REALTIME {
  const Ticks ours = playhead.position(now);
  const Ticks agreed =
      reconcile(ours, playhead.ticks_of(reading.song), reading.grain, playhead.timeline);
  if ((agreed - ours).magnitude() < kStep / 2) {
    disputed_cycles_ = 0;
    if (reading.song.meter != playhead.grid.meter) {
      playhead.grid.change_meter(reading.song.bar, reading.song.meter);
    }
    if (agreed != ours) playhead.nudge(now, agreed);
  } else if (++disputed_cycles_ >= kPatienceCycles) {
    disputed_cycles_ = 0;
    if (playhead.rolling()) {
      playhead.recount(now, reading.song);
    } else {
      playhead.locate(now, reading.song, false);
    }
  }
}

}  // namespace ghostnote
