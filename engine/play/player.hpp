// Turns steps into notes on their frames. A step opens half a step before its grid line, since a
// hit may be that early. Notes stay in ticks until the cycle that plays them. Owned by the JACK
// callback.
#pragma once

#include "engine/play/arranger.hpp"
#include "engine/play/echo_guard.hpp"
#include "engine/play/note_out.hpp"
#include "engine/play/planner.hpp"

namespace ghostnote {

struct Output {
  MidiBuffer drums;
  MidiBuffer clock;
  MidiBuffer click;
  MidiBuffer feedback;
  TransportRequest transport = TransportRequest::kNone;
  bool news = false;  // The control thread has something to read.
};

class Player {
 public:
  Player(Stage& stage, Planner& planner, Queue<Event>& events, Output& output) noexcept
      : stage_(stage), planner_(planner), events_(events), output_(output) {}

  void open(std::int64_t step) GN_REALTIME;
  // Works out the open step again, but for the voices that have sounded or should have.
  void reopen(Ticks position) GN_REALTIME;
  // Sends the notes due in `slice`, each `latency` early.
  void play(const Slice& slice, Frames latency) GN_REALTIME;
  void strike_now(const StepHits& hits, const Slice& slice) GN_REALTIME;
  // For an accent whose step has gone by.
  void crash_now(const Slice& slice) GN_REALTIME;

  void drop_before(Ticks time) GN_REALTIME;
  void drop_all() GN_REALTIME;
  void silence(const Slice& slice) GN_REALTIME;

  std::int64_t open_step() const noexcept { return open_step_; }
  bool filling() const noexcept { return filling_; }

  Arranger arranger;
  EchoGuard echo_guard;

 private:
  static constexpr int kClick = kVoices;

  struct Pending {
    Ticks time;
    std::int64_t step;
    int voice;
    float velocity;
  };

  StepHits hits_of(std::int64_t step, const Place& place) GN_REALTIME;
  void queue(const Pending& note) GN_REALTIME;
  void queue_hits(Ticks not_before) GN_REALTIME;
  void strike(const Pending& note, Frames at, const Slice& slice) GN_REALTIME;
  void click(const Pending& beat, Frames at, const Slice& slice) GN_REALTIME;

  Stage& stage_;
  Planner& planner_;
  Queue<Event>& events_;
  Output& output_;
  FixedList<Pending, 256> pending_;  // In order of time.
  NoteOut drums_;
  NoteOut clicks_;
  std::int64_t open_step_ = -1;
  bool reopenable_ = false;
  VoiceSet sounded_;  // Of the open step.
  bool filling_ = false;
};

}  // namespace ghostnote
