// The real engine on a simulated JACK server, whose transport behaves as jack2's does. Every
// cycle runs under the real-time detector.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "engine/play/engine.hpp"
#include "tests/support/fake_generator.hpp"

namespace ghostnote {

// At 48 kHz and 120 bpm.
inline constexpr std::int64_t kStepFrames = 6000;
inline constexpr std::int64_t kBarFrames = 16 * kStepFrames;

struct Sent {
  std::int64_t frame = 0;  // Since the rig was made.
  MidiMessage message;

  bool operator==(const Sent&) const = default;
};

std::ostream& operator<<(std::ostream& out, const Sent& sent);

// A master at a steady tempo with exact ticks, as a function of the transport's frame.
using Master = std::function<std::optional<Bbt>(std::uint32_t frame)>;
Master steady_master(double bpm, Meter meter = {});

// Those of one General MIDI voice, or of any if it is -1, from `from` up to `until`.
std::vector<Sent> note_ons(const std::vector<Sent>& port, int voice, std::int64_t from,
                           std::int64_t until);

// What is wrong with a port's note-ons and note-offs, or nothing.
std::string unpaired_notes(const std::vector<Sent>& port);

class SimRig : private Doorbell {
 public:
  explicit SimRig(const Knobs& knobs = {}, std::uint32_t its_period = 256,
                  const FakeGenerator& models = {});
  ~SimRig() override;

  void rebuild(const Knobs& knobs, Generator& models, const std::optional<LoopImage>& loop = {});

  // Each shows on a later cycle, as on JACK.
  void start() { start_wanted_ = true; }
  void stop() { stop_wanted_ = true; }
  void locate(std::uint32_t frame) { locate_wanted_ = frame; }
  // Starts at once, with no Starting cycle, so that the song's frames are the rig's.
  void roll() { transport_.state = Transport::State::kRolling; }
  void xrun(std::uint32_t frames);

  void send(const Command& command) { exchange->commands.push(command); }
  void turn(float Knobs::*knob, float value) { send(Turn{{knob}, value}); }
  void turn(Voice voice, float VoiceKnobs::*knob, float value) {
    send(Turn{{nullptr, knob, voice}, value});
  }
  void tap(std::int64_t frame, int velocity = 100, int note = 60) {
    play_.emplace(frame, MidiMessage(midi::kNoteOn, note, velocity));
  }
  void clock_in(std::int64_t frame, MidiMessage message) { clock_in_.emplace(frame, message); }

  void cycle();
  void run_until(std::int64_t frame);
  void run(std::int64_t frames) { run_until(now + frames); }
  void finish();
  const Status& status();

  std::vector<Sent> hits(int voice = -1, std::int64_t from = 0,
                         std::int64_t until = 1LL << 60) const;
  std::vector<std::int64_t> frames_of(int voice, std::int64_t from = 0,
                                      std::int64_t until = 1LL << 60) const;
  // The steps of the bar that the fake's hats have played.
  std::vector<int> steps(std::int64_t from = 0, std::int64_t until = 1LL << 60) const;

  FakeGenerator generator;
  std::unique_ptr<Exchange> exchange = std::make_unique<Exchange>();
  std::unique_ptr<Engine> engine;
  std::uint32_t period;
  double rate = 48000;
  Master master;
  Frames capture_latency;
  Frames playback_latency;
  bool worker_stalled = false;
  bool looped_back = false;  // drums_out is wired to play_in.
  bool keep_events = false;  // For a control thread to read.
  std::int64_t now = 0;
  std::uint32_t frame_clock = 0xffff0000;  // About to wrap.
  std::vector<Sent> drums, clock, click, feedback;

 private:
  void ring() noexcept override {}
  void record(const Output& output);
  void move_transport();

  Transport transport_;
  bool start_wanted_ = false;
  bool stop_wanted_ = false;
  std::optional<std::uint32_t> locate_wanted_;
  std::multimap<std::int64_t, MidiMessage> play_, clock_in_;
  int violations_ = 0;
  bool in_order_ = true;
};

}  // namespace ghostnote
