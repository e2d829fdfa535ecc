// One connection to one JACK server: its ports, and the callback that drives the engine.
#pragma once

#include <jack/jack.h>

#include <array>
#include <atomic>
#include <memory>
#include <string>

#include "control/desk/desk.hpp"
#include "daemon/jack/cycle_times.hpp"
#include "engine/play/engine.hpp"

namespace ghostnote {

inline constexpr std::array<const char*, 7> kPortNames{
    "play_in", "control_in", "clock_in", "drums_out", "clock_out", "click_out", "feedback_out"};

struct JackCloser {
  void operator()(jack_client_t* client) const { jack_client_close(client); }
};
using JackHandle = std::unique_ptr<jack_client_t, JackCloser>;

// Null if there is no server. It never starts one, and libjack prints nothing.
JackHandle open_jack(const std::string& name, const std::string& server);

// Written by JACK's threads and read by any.
struct JackSignals {
  std::atomic<std::uint64_t> cycles{0};
  std::atomic<int> xruns{0};
  CycleTimes times;
  std::atomic<bool> rolling{false};
  std::atomic<bool> wants_lead{false};
  std::atomic<bool> graph_changed{false};
  std::atomic<bool> server_gone{false};
  std::atomic<bool> finishing{false};  // Set from outside; then the next cycle ends every note.
  std::atomic<int> cycles_since_finish{0};
};

class JackClient {
 public:
  // The engine belongs to the callback until this is destroyed. `news` is rung for the control
  // thread, and `keeper` when one of the signals needs acting on.
  JackClient(JackHandle handle, Engine& engine, JackSignals& signals, Bell& news, Bell& keeper);

  jack_client_t* handle() const { return handle_.get(); }
  jack_port_t* port(std::size_t index) const { return ports_[index]; }
  // Becomes the timebase master, or gives that up.
  void lead(bool leading);
  Health health() const;

 private:
  enum PortIndex { kPlayIn, kControlIn, kClockIn, kDrumsOut, kClockOut, kClickOut, kFeedbackOut };

  void process(jack_nframes_t frames) GN_REALTIME;
  std::span<const MidiEvent> read(PortIndex input, jack_nframes_t frames) GN_REALTIME;
  void write(PortIndex output, const MidiBuffer& events, jack_nframes_t frames) GN_REALTIME;
  void act_on(TransportRequest request) GN_REALTIME;
  void measure_latency();

  Engine& engine_;
  JackSignals& signals_;
  Bell& news_;
  Bell& keeper_;
  std::array<jack_port_t*, kPortNames.size()> ports_{};
  std::array<MidiBuffer, 3> inputs_;
  std::atomic<std::uint32_t> capture_latency_{0};
  std::atomic<std::uint32_t> playback_latency_{0};
  bool leading_ = false;
  JackHandle handle_;  // Last, so that the callbacks end before anything that they use.
};

}  // namespace ghostnote
