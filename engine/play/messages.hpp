// All that crosses between the JACK callback and the other threads.
#pragma once

#include <cstdint>
#include <optional>
#include <variant>

#include "engine/base/queue.hpp"
#include "engine/base/snapshot.hpp"
#include "engine/music/kit.hpp"
#include "engine/music/midi_event.hpp"
#include "engine/play/composer.hpp"
#include "engine/play/knobs.hpp"
#include "engine/play/loop.hpp"

namespace ghostnote {

// Commands: from the control thread.

struct Turn {
  KnobRef knob;
  float value = 0;
};

enum class Trigger {
  kStart,
  kStop,
  kFill,
  kAccent,
  kBreak,
  kEnd,
  kRegenerate,
  kUndo,
  kClear,
  kPanic
};

// A note that came by OSC or ALSA, at a time on the clock of Cycle::wall_ns.
struct PlayedNote {
  MidiMessage message;
  std::int64_t wall_ns = 0;
};

struct CellEdit {
  int voice = 0;
  int slot = 0;
  std::optional<Hit> hit;
  std::optional<bool> locked;
};

struct WriteLoop {
  VoiceSet voices;
  Pattern hits;
};

// Lands on the next bar line, or after a fill.
struct SceneChange {
  Knobs knobs;
  std::optional<LoopImage> loop;
  bool after_fill = false;
};

struct Wiring {
  Kit kit = kGeneralMidiKit;
  NoteMap drum_notes = kRolandNotes;
};

// Lands on the next bar line. The sender keeps the old ones until Status shows them out of use.
struct UseModels {
  Generator* generator = nullptr;
};

using Command =
    std::variant<Turn, Trigger, PlayedNote, CellEdit, WriteLoop, SceneChange, Wiring, UseModels>;

// Events: to the control thread. Times are the engine's ticks, which only go forward.

struct DrumPlayed {
  Ticks time;
  std::int64_t step = 0;
  int voice = 0;
  std::uint8_t velocity = 0;
};

struct NoteHeard {
  Ticks time;
  MidiMessage message;
};

struct BeatPlayed {
  Ticks time;
  Place place;
  Tempo tempo;
};

using Event = std::variant<DrumPlayed, NoteHeard, BeatPlayed>;

struct ControlMidi {
  MidiMessage message;
  std::int64_t wall_ns = 0;
};

struct Status {
  bool rolling = false;
  Place place;
  Tempo tempo;
  Lead lead = Lead::kOwn;
  Mode mode = Mode::kFollow;
  bool scene_pending = false;
  bool filling = false;
  bool ended = false;
  bool echo = false;  // Our own notes are coming back on play_in.
  std::uint32_t late_bars = 0;
  std::uint32_t xruns = 0;
  std::uint64_t commands_done = 0;
  const Generator* oldest_generator = nullptr;  // Any given before this one is out of use.
  Knobs knobs;
  LoopImage loop;     // What a scene would keep.
  Scores sounding{};  // Before density.
  CellMask locked{};
  Groove groove{};
};

struct Exchange {
  // When full: the control thread holds knob turns back, and refuses other commands.
  Queue<Command> commands{255};
  // When full: the newest are dropped, and counted.
  Queue<Event> events{2047};
  Queue<ControlMidi> control_midi{2047};
  Queue<MidiMessage> feedback{511};
  // Never full, since the engine has at most kMaxRequests out.
  static constexpr int kMaxRequests = 6;
  Queue<Request> requests{kMaxRequests};
  Queue<Reply> replies{kMaxRequests};
  Snapshot<Status> status;

  // The worker's side.
  void serve_requests() {
    requests.drain([this](const Request& request) { replies.push(compose(request)); });
  }
};

// Tells the worker that a request is waiting.
class Doorbell {
 public:
  virtual ~Doorbell() = default;
  virtual void ring() GN_REALTIME = 0;
};

}  // namespace ghostnote
