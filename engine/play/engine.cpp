#include "engine/play/engine.hpp"

#include <algorithm>

namespace ghostnote {

Engine::Engine(const Knobs& knobs, Generator& generator, Exchange& exchange, Doorbell& worker,
               const std::optional<LoopImage>& loop)
    : exchange_(exchange),
      stage_(knobs, generator),
      planner_(stage_, exchange, worker, loop),
      player_(stage_, planner_, exchange.events, output_),
      ear_(stage_, planner_, player_, exchange.events) {
  planner_.weigh();
  publish();
}

void Engine::begin_output() GN_REALTIME {
  for (MidiBuffer* port : {&output_.drums, &output_.clock, &output_.click, &output_.feedback}) {
    port->clear();
  }
  output_.transport = TransportRequest::kNone;
  output_.news = false;
}

const Output& Engine::process(const Cycle& cycle) GN_REALTIME {
  begin_output();
  Clock& clock = stage_.clock;
  const Playhead& playhead = clock.playhead;
  const Frames lost = clock.begin_cycle(cycle.time, as<ClockSource>(stage_.knobs.clock));
  slice_ = {clock.cycle_start(), clock.cycle_start(), clock.cycle_start()};
  wall_ns_ = cycle.wall_ns;
  latency_ = cycle.playback_latency - playhead.timeline.seconds(stage_.knobs.offset_ms / 1000);
  if (lost > Frames(0)) ++xruns_;

  // What an xrun swallowed is dropped, not played in a burst.
  const Ticks stale = playhead.position(slice_.now + std::min(latency_, Frames(0))) -
                      (lost > Frames(0) ? kStep / 4 : kStep);
  next_step_ = std::max(next_step_, stale.ceil(kStep));
  player_.drop_before(stale);

  const bool was_idle = planner_.idle();
  bool revised = planner_.collect();
  const std::uint64_t done_before = commands_done_;
  exchange_.commands.drain([this](const Command& command) {
    std::visit([this](const auto& each) { obey(each); }, command);
    ++commands_done_;
  });
  const bool commanded = commands_done_ > done_before;
  if (commanded) revised = planner_.collect() || revised;
  const bool stopped =
      !playhead.rolling() && (cycle.time.transport.state == Transport::State::kStopped ||
                              playhead.lead == Lead::kMidiClock);
  if (stopped) {
    changed_ = changed_ || was_idle != planner_.idle();
    player_.arranger.begin_song(playhead.song_start);
    land(playhead.grid.start_of(playhead.song_position(slice_.now).bar));
    planner_.settle();
  }
  if (commanded || revised) {
    planner_.weigh();
    player_.reopen(position());
    changed_ = true;
  }

  hear_inputs(cycle);
  advance(clock.cycle_end());
  ear_.heard_until(clock.cycle_end() - cycle.capture_latency);
  exchange_.feedback.drain([this](MidiMessage message) { output_.feedback.add({0, message}); });
  if (changed_ || published_motion_ != std::pair(playhead.rolling(), playhead.lead)) publish();
  return output_;
}

const Output& Engine::finish() GN_REALTIME {
  begin_output();
  slice_.cycle_start = slice_.now;
  player_.silence(slice_);
  clock_sender_.halt(slice_, output_.clock);
  return output_;
}

void Engine::hear_inputs(const Cycle& cycle) GN_REALTIME {
  for (const MidiEvent& event : cycle.control) {
    const double seconds = event.frame / cycle.time.frames_per_second;
    exchange_.control_midi.push(
        {event.message, wall_ns_ + static_cast<std::int64_t>(seconds * 1e9)});
    output_.news = true;
  }

  // Notes and clock are heard in order of time, with the drums played up to each.
  auto pulse = cycle.clock.begin();
  const auto clock_through = [&](std::uint32_t frame) {
    for (; pulse != cycle.clock.end() && pulse->frame <= frame; ++pulse) {
      advance(slice_.cycle_start + Frames(pulse->frame));
      stage_.clock.hear(pulse->message, slice_.now);
    }
  };
  for (auto chord = cycle.play.begin(); chord != cycle.play.end();) {
    const std::uint32_t frame = chord->frame;
    auto end = chord;
    std::uint8_t loudest = 0;
    for (; end != cycle.play.end() && end->frame == frame; ++end) {
      if (end->message.is_note_on()) loudest = std::max(loudest, end->message.second);
    }
    clock_through(frame);
    advance(slice_.cycle_start + Frames(frame));
    for (; chord != end; ++chord) {
      ear_.hear(chord->message, loudest, slice_.now - cycle.capture_latency, slice_);
    }
  }
  clock_through(cycle.time.period);
}

void Engine::advance(Frames until) GN_REALTIME {
  const Playhead& playhead = stage_.clock.playhead;
  if (jumps_ != playhead.jumps()) {
    jumps_ = playhead.jumps();
    next_step_ = Playhead::step_from(playhead.jumped_to());
    bar_step_.reset();
    player_.drop_all();
    player_.arranger.begin_song(playhead.song_start);
    planner_.forget_requests();
    ear_.forget();
    scene_step_ = 0;
    changed_ = true;
  }
  while (playhead.rolling()) {
    const Frames opens = playhead.timeline.frame_at(kStep * next_step_ - kStep / 2) - latency_;
    if (opens >= until) break;
    open_step();
  }
  slice_.until = std::max(until, slice_.now);
  player_.play(slice_, latency_);
  clock_sender_.send(playhead, slice_, latency_, stage_.knobs.clock_always > 0, output_.clock);
  slice_.now = slice_.until;
}

void Engine::open_step() GN_REALTIME {
  Playhead& playhead = stage_.clock.playhead;
  const std::int64_t step = next_step_++;
  planner_.collect();
  if (const std::int64_t bar_step = step - playhead.grid.place(step).step; bar_step != bar_step_) {
    bar_step_ = bar_step;
    stage_.history.bar_played(stage_.groove());
    planner_.begin_bar(playhead.grid.place(step));
    land(bar_step);
  }
  const Place place = playhead.grid.place(step);
  if (count_in_) {
    count_in_ = false;
    const std::int64_t until =
        playhead.grid.bar_from(step) + as<int>(stage_.knobs.count_in) * place.meter.steps();
    player_.arranger.count_in(until);
    if (stage_.clock.sets_meter()) playhead.song_start = until;  // Followers come in with us.
  }
  planner_.weigh();
  player_.open(step);
  planner_.plan_after(step, place);
  if (player_.arranger.over(step) && stage_.clock.sets_tempo()) {
    output_.transport = stage_.clock.stop();
  }
  changed_ = true;
}

void Engine::land(std::int64_t step) GN_REALTIME {
  Playhead& playhead = stage_.clock.playhead;
  if (scene_ && (step >= scene_step_ || !playhead.rolling())) {
    land_scene(*scene_, kStep * step);
    scene_.reset();
  }
  if (meter_turned_ && stage_.clock.sets_meter()) {
    playhead.grid.change_meter(playhead.grid.place(step).bar, kMeters[as<int>(stage_.knobs.meter)]);
    changed_ = true;
  }
  meter_turned_ = false;
  if (next_generator_ != nullptr) {
    stage_.generator = std::exchange(next_generator_, nullptr);
    ear_.forget();
    changed_ = true;
  }
  if (const Mode mode = as<Mode>(stage_.knobs.mode); mode != stage_.mode) {
    // `refill` goes on from what was sounding. The others start from the drummer's own groove.
    stage_.loop.adopt(mode == Mode::kRefill ? stage_.groove() : stage_.loop.own());
    stage_.mode = mode;
    planner_.forget_requests();
    planner_.weigh();
    ear_.forget();
    changed_ = true;
  }
}

void Engine::land_scene(const SceneChange& scene, Ticks at) GN_REALTIME {
  Playhead& playhead = stage_.clock.playhead;
  stage_.knobs = scene.knobs;
  meter_turned_ = true;
  if (stage_.clock.sets_tempo()) {
    playhead.timeline.bend(std::max(at, position()), Tempo(scene.knobs.tempo));
  }
  if (scene.loop) {
    stage_.history.keep(stage_.groove());
    planner_.adopt(scene.loop->scores, {});
    stage_.loop.set_locks(scene.loop->cell_locks, scene.knobs.locked_voices());
  } else {
    stage_.loop.lock(stage_.loop.cell_locks(), scene.knobs);
  }
  planner_.weigh();
  changed_ = true;
}

void Engine::publish() GN_REALTIME {
  const Playhead& playhead = stage_.clock.playhead;
  Status& status = exchange_.status.draft();
  status.rolling = playhead.rolling();
  status.place = playhead.grid.place(status.rolling ? std::max<std::int64_t>(next_step_ - 1, 0)
                                                    : position().round(kStep));
  status.tempo = playhead.timeline.tempo();
  status.lead = playhead.lead;
  status.mode = stage_.mode;
  status.scene_pending = scene_.has_value();
  status.filling = status.rolling && player_.filling();
  status.ended = player_.arranger.ended(next_step_ - 1);
  status.echo = player_.echo_guard.looped();
  status.late_bars = planner_.late_bars();
  status.xruns = xruns_;
  status.commands_done = commands_done_;
  status.oldest_generator = planner_.oldest_generator();
  status.knobs = stage_.knobs;
  status.loop.scores = stage_.groove();
  status.loop.cell_locks = stage_.loop.cell_locks();
  status.sounding = stage_.loop.mixed();
  status.locked = stage_.loop.locked();
  status.groove = stage_.capture.taps();
  exchange_.status.publish();
  published_motion_ = {status.rolling, status.lead};
  changed_ = false;
  output_.news = true;
}

}  // namespace ghostnote
