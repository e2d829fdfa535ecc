// The drummer. It is handed one cycle after another and gives back MIDI: by JACK on stage, and by
// a simulated clock in `render` and the tests. Owned by the JACK callback once it is built.
#pragma once

#include <optional>
#include <span>
#include <utility>

#include "engine/clock/midi_clock_sender.hpp"
#include "engine/play/ear.hpp"
#include "engine/play/messages.hpp"
#include "engine/play/player.hpp"

namespace ghostnote {

struct Cycle {
  CycleTime time;
  std::int64_t wall_ns = 0;  // A steady clock's reading at the start of the cycle.
  Frames capture_latency;
  Frames playback_latency;
  // Each in order of frame.
  std::span<const MidiEvent> play;
  std::span<const MidiEvent> control;
  std::span<const MidiEvent> clock;
};

class Engine {
 public:
  // Composes the first groove, unless `loop` gives it, so that the first bar is never empty.
  Engine(const Knobs& knobs, Generator& generator, Exchange& exchange, Doorbell& worker,
         const std::optional<LoopImage>& loop = {});

  // The result lasts until the next call.
  const Output& process(const Cycle& cycle) GN_REALTIME;
  // In place of a last cycle: ends every note, and stops the MIDI clock.
  const Output& finish() GN_REALTIME;

  Clock& clock() noexcept { return stage_.clock; }
  bool leads() const noexcept {
    return as<ClockSource>(stage_.knobs.clock) == ClockSource::kMaster;
  }

 private:
  void begin_output() GN_REALTIME;
  void hear_inputs(const Cycle& cycle) GN_REALTIME;
  void advance(Frames until) GN_REALTIME;
  void open_step() GN_REALTIME;
  // What waits for a bar line: scenes, the mode, the meter and models.
  void land(std::int64_t step) GN_REALTIME;
  void land_scene(const SceneChange& scene, Ticks at) GN_REALTIME;
  void publish() GN_REALTIME;
  Ticks position() const noexcept { return stage_.clock.playhead.position(slice_.now); }

  // In engine_commands.cpp.
  void obey(const Turn& turn) GN_REALTIME;
  void obey(Trigger trigger) GN_REALTIME;
  void obey(const PlayedNote& note) GN_REALTIME;
  void obey(const CellEdit& edit) GN_REALTIME;
  void obey(const WriteLoop& write) GN_REALTIME;
  void obey(const SceneChange& scene) GN_REALTIME;
  void obey(const Wiring& wiring) GN_REALTIME;
  void obey(const UseModels& models) GN_REALTIME;
  void arrange(Trigger trigger) GN_REALTIME;
  void panic() GN_REALTIME;

  Exchange& exchange_;
  Output output_;
  Stage stage_;
  Planner planner_;
  Player player_;
  Ear ear_;
  MidiClockSender clock_sender_;
  Slice slice_;
  Frames latency_;
  std::int64_t wall_ns_ = 0;

  std::int64_t next_step_ = 0;
  std::optional<std::int64_t> bar_step_;  // Where the bar that is playing began.
  std::uint32_t jumps_ = 0;
  bool count_in_ = false;
  bool meter_turned_ = false;
  std::optional<SceneChange> scene_;
  std::int64_t scene_step_ = 0;
  Generator* next_generator_ = nullptr;

  bool changed_ = true;  // Since the last status.
  std::pair<bool, Lead> published_motion_;
  std::uint32_t xruns_ = 0;
  std::uint64_t commands_done_ = 0;
};

}  // namespace ghostnote
