// What each command does to the engine.
#include <algorithm>

#include "engine/play/engine.hpp"

namespace ghostnote {

void Engine::obey(const Turn& turn) GN_REALTIME {
  Knobs& knobs = stage_.knobs;
  turn.knob.in(knobs) = turn.value;
  if (scene_) turn.knob.in(scene_->knobs) = turn.value;

  const auto turned = [&](auto... any) { return ((turn.knob.whole == any) || ...); };
  if (turned(&Knobs::tempo) && stage_.clock.sets_tempo()) {
    stage_.clock.playhead.set_tempo(slice_.now, Tempo(turn.value));
  }
  if (turned(&Knobs::meter)) meter_turned_ = true;
  if (turned(&Knobs::seed, &Knobs::style)) planner_.create(knobs, false);
  if (turned(&Knobs::creativity, &Knobs::listen, &Knobs::change)) planner_.revise();
  if (turned(&Knobs::freeze)) planner_.forget_requests();
  if (turn.knob.of_voice == &VoiceKnobs::lock) stage_.loop.lock(stage_.loop.cell_locks(), knobs);
}

void Engine::obey(Trigger trigger) GN_REALTIME {
  const Playhead& playhead = stage_.clock.playhead;
  switch (trigger) {
    case Trigger::kStart:
      if (playhead.rolling() && player_.arranger.ended(next_step_)) {  // Under someone's clock.
        const std::int64_t next_bar = playhead.grid.bar_from(next_step_);
        player_.arranger.begin_song(next_bar);
        player_.arranger.rest(next_step_ - 1, playhead.grid);
      }
      count_in_ = !playhead.rolling() && stage_.knobs.count_in > 0;
      output_.transport = stage_.clock.start();
      break;
    case Trigger::kStop:
      count_in_ = false;
      output_.transport = stage_.clock.stop();
      break;
    case Trigger::kRegenerate:
      planner_.create(stage_.knobs, true);
      break;
    case Trigger::kUndo:
      if (const Scores* groove = stage_.history.undo(stage_.groove())) {
        planner_.adopt(*groove, stage_.loop.locked());
      }
      break;
    case Trigger::kClear:
      stage_.history.keep(stage_.groove());
      planner_.adopt(stage_.loop.own(), {});
      break;
    case Trigger::kPanic:
      panic();
      break;
    default:
      arrange(trigger);
  }
}

void Engine::arrange(Trigger trigger) GN_REALTIME {
  const Playhead& playhead = stage_.clock.playhead;
  const std::int64_t beat = playhead.grid.beat_from(first_step_meant(position()));
  if (trigger == Trigger::kAccent && (!playhead.rolling() || beat < player_.open_step())) {
    player_.crash_now(slice_);
  }
  if (!playhead.rolling()) return;
  Arranger& arranger = player_.arranger;
  if (trigger == Trigger::kFill) arranger.fill(beat, playhead.grid);
  if (trigger == Trigger::kAccent) arranger.accent(beat);
  if (trigger == Trigger::kBreak) arranger.rest(beat, playhead.grid);
  if (trigger == Trigger::kEnd) arranger.end(beat, playhead.grid);
}

void Engine::panic() GN_REALTIME {
  constexpr int kAllSoundOff = 120;
  constexpr int kAllNotesOff = 123;
  player_.silence(slice_);
  player_.arranger.begin_song(stage_.clock.playhead.song_start);
  std::bitset<16> channels;
  for (const Pad& pad : stage_.wiring.kit) channels[pad.channel] = true;
  for (int channel = 0; channel < 16; ++channel) {
    if (!channels[channel]) continue;
    for (const int message : {kAllSoundOff, kAllNotesOff}) {
      output_.drums.add({0, MidiMessage(midi::kControlChange | channel, message)});
    }
  }
}

void Engine::obey(const PlayedNote& note) GN_REALTIME {
  const double age = std::clamp(static_cast<double>(wall_ns_ - note.wall_ns) / 1e9, 0.0, 0.2);
  const Frames played = slice_.now - stage_.clock.playhead.timeline.seconds(age);
  ear_.hear(note.message, note.message.second, played, slice_);
}

void Engine::obey(const CellEdit& edit) GN_REALTIME {
  Loop& loop = stage_.loop;
  if (edit.locked) {
    CellMask cells = loop.cell_locks();
    cells[edit.slot][edit.voice] = *edit.locked;
    loop.lock(cells, stage_.knobs);
  }
  if (edit.hit) {
    stage_.history.keep(stage_.groove());
    loop.edit(edit.slot, edit.voice, *edit.hit);
  }
  planner_.keep_edits();
}

void Engine::obey(const WriteLoop& write) GN_REALTIME {
  Scores scores = stage_.groove();
  stage_.history.keep(scores);
  for (int slot = 0; slot < kLoopSteps; ++slot) {
    for (int voice = 0; voice < kVoices; ++voice) {
      if (write.voices[voice]) scores[slot][voice] = written(write.hits[slot][voice]);
    }
  }
  planner_.adopt(scores, {});
}

void Engine::obey(const SceneChange& scene) GN_REALTIME {
  const Playhead& playhead = stage_.clock.playhead;
  scene_ = scene;
  const bool new_groove =
      scene.knobs.style != stage_.knobs.style || scene.knobs.seed != stage_.knobs.seed;
  if (!scene.loop && new_groove) planner_.create(scene.knobs, false);
  if (!playhead.rolling()) return;
  if (scene.after_fill) arrange(Trigger::kFill);
  scene_step_ = scene.after_fill ? player_.arranger.fill_ends()
                                 : playhead.grid.bar_from(first_step_meant(position()));
  if (scene_step_ < next_step_) land(scene_step_);  // It was meant for the bar that has just begun.
}

void Engine::obey(const Wiring& wiring) GN_REALTIME { stage_.wiring = wiring; }

void Engine::obey(const UseModels& models) GN_REALTIME { next_generator_ = models.generator; }

}  // namespace ghostnote
