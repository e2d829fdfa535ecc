#include "daemon/jack/jack_client.hpp"

#include <jack/midiport.h>
#include <pthread.h>

#include <utility>

#include "daemon/jack/jack_position.hpp"
#include "daemon/jack/uncancelled.hpp"

namespace ghostnote {
namespace {

JackClient& self(void* pointer) { return *static_cast<JackClient*>(pointer); }

}  // namespace

JackHandle open_jack(const std::string& name, const std::string& server) {
  // libjack may call these from the callback's thread, and prints five lines for each failed try.
  jack_set_error_function([](const char*) {});
  jack_set_info_function([](const char*) {});
  const int options = JackNoStartServer | (server.empty() ? 0 : JackServerName);
  return JackHandle(jack_client_open(name.c_str(), static_cast<jack_options_t>(options), nullptr,
                                     server.c_str()));
}

JackClient::JackClient(JackHandle handle, Engine& engine, JackSignals& signals, Bell& news,
                       Bell& keeper)
    : engine_(engine), signals_(signals), news_(news), keeper_(keeper), handle_(std::move(handle)) {
  jack_client_t* const client = handle_.get();
  for (std::size_t index = 0; index < ports_.size(); ++index) {
    ports_[index] = jack_port_register(client, kPortNames[index], JACK_DEFAULT_MIDI_TYPE,
                                       index < kDrumsOut ? JackPortIsInput : JackPortIsOutput, 0);
    if (ports_[index] == nullptr) throw std::runtime_error("JACK has no room for our ports");
  }
  const auto run_cycles = [](void* pointer) -> void* {
    while (const jack_nframes_t frames = jack_cycle_wait(self(pointer).handle())) {
      uncancelled([&] {
        // Waking a thread takes longer than all the rest, so the synth gets its turn first.
        const HeldBells bells;
        self(pointer).process(frames);
        jack_cycle_signal(self(pointer).handle(), 0);
      });
    }
    return nullptr;
  };
  jack_set_process_thread(client, run_cycles, this);
  jack_set_xrun_callback(
      client,
      [](void* pointer) {
        uncancelled([&] { ++self(pointer).signals_.xruns; });
        return 0;
      },
      this);
  // Having this callback also tells JACK that no input passes through to an output.
  jack_set_latency_callback(
      client,
      [](jack_latency_callback_mode_t, void* pointer) {
        uncancelled([&] { self(pointer).measure_latency(); });
      },
      this);
  static constexpr auto kGraphChanged = [](void* pointer) {
    uncancelled([&] {
      self(pointer).signals_.graph_changed = true;
      self(pointer).keeper_.ring();
    });
  };
  jack_set_port_registration_callback(
      client, [](jack_port_id_t, int, void* pointer) { kGraphChanged(pointer); }, this);
  jack_set_port_connect_callback(
      client, [](jack_port_id_t, jack_port_id_t, int, void* pointer) { kGraphChanged(pointer); },
      this);
  jack_on_shutdown(
      client,
      [](void* pointer) {
        uncancelled([&] {
          self(pointer).signals_.server_gone = true;
          self(pointer).keeper_.ring();
        });
      },
      this);
  if (jack_activate(client) != 0) throw std::runtime_error("JACK would not activate our client");
}

void JackClient::measure_latency() {
  jack_latency_range_t range{};
  jack_port_get_latency_range(ports_[kPlayIn], JackCaptureLatency, &range);
  capture_latency_ = range.max;
  jack_port_get_latency_range(ports_[kDrumsOut], JackPlaybackLatency, &range);
  playback_latency_ = range.max;
}

void JackClient::lead(bool leading) {
  if (std::exchange(leading_, leading) == leading) return;
  if (!leading) {
    jack_release_timebase(handle());
    return;
  }
  const auto timebase = [](jack_transport_state_t, jack_nframes_t, jack_position_t* position, int,
                           void* pointer) {
    uncancelled([&] {
      write_position(self(pointer).engine_.clock().position_at(position->frame), *position);
    });
  };
  jack_set_timebase_callback(handle(), 0, timebase, this);
}

Health JackClient::health() const {
  // jack_is_realtime says yes even where the server was refused its priority.
  int policy = SCHED_OTHER;
  sched_param priority{};
  pthread_getschedparam(jack_client_thread_id(handle()), &policy, &priority);
  const auto rate = static_cast<int>(jack_get_sample_rate(handle()));
  const auto period = static_cast<int>(jack_get_buffer_size(handle()));
  CycleTimes& times = signals_.times;
  return {.connected = true,
          .rate = rate,
          .period = period,
          .xruns = signals_.xruns,
          .load = times.take_recent_seconds() * rate / period,
          .callback_us = {times.within_us(0.5), times.within_us(0.99), times.worst_us()},
          .realtime = (policy & ~SCHED_RESET_ON_FORK) != SCHED_OTHER};
}

std::span<const MidiEvent> JackClient::read(PortIndex input, jack_nframes_t frames) GN_REALTIME {
  void* const buffer = jack_port_get_buffer(ports_[input], frames);
  MidiBuffer& events = inputs_[input];
  events.clear();
  const std::uint32_t count = jack_midi_get_event_count(buffer);
  for (std::uint32_t index = 0; index < count && !events.full(); ++index) {
    jack_midi_event_t event;
    if (jack_midi_event_get(&event, buffer, index) != 0 || event.time >= frames) continue;
    const MidiMessage message = MidiMessage::parse(event.buffer, event.size);
    // A controller's clock and active sensing would wake the control thread for nothing.
    if (message.status != 0 && (message.status >= 0xf0) == (input == kClockIn)) {
      events.add({event.time, message});
    }
  }
  return events;
}

void JackClient::write(PortIndex output, const MidiBuffer& events,
                       jack_nframes_t frames) GN_REALTIME {
  void* const buffer = jack_port_get_buffer(ports_[output], frames);
  jack_midi_clear_buffer(buffer);
  for (const MidiEvent& event : events) {
    jack_midi_event_write(buffer, event.frame, event.message.bytes().data(), event.message.size());
  }
}

void JackClient::act_on(TransportRequest request) GN_REALTIME {
  if (request == TransportRequest::kStartFromTop) jack_transport_locate(handle(), 0);
  if (request == TransportRequest::kStop) {
    jack_transport_stop(handle());
  } else if (request != TransportRequest::kNone) {
    jack_transport_start(handle());
  }
}

void JackClient::process(jack_nframes_t frames) GN_REALTIME {
  const std::int64_t began_ns = wall_ns();
  jack_position_t position;
  const jack_transport_state_t state = jack_transport_query(handle(), &position);
  const double rate = jack_get_sample_rate(handle());
  const bool finishing = signals_.finishing;
  const Output& output =
      finishing ? engine_.finish()
                : engine_.process({.time = {rate, frames, jack_last_frame_time(handle()),
                                            read_transport(state, position)},
                                   .wall_ns = began_ns,
                                   .capture_latency = Frames(capture_latency_),
                                   .playback_latency = Frames(playback_latency_),
                                   .play = read(kPlayIn, frames),
                                   .control = read(kControlIn, frames),
                                   .clock = read(kClockIn, frames)});
  write(kDrumsOut, output.drums, frames);
  write(kClockOut, output.clock, frames);
  write(kClickOut, output.click, frames);
  write(kFeedbackOut, output.feedback, frames);
  act_on(output.transport);

  if (finishing) ++signals_.cycles_since_finish;
  if (output.news) news_.ring();
  if (signals_.wants_lead.load(std::memory_order_relaxed) != engine_.leads()) {
    signals_.wants_lead = engine_.leads();
    keeper_.ring();
  }
  signals_.rolling.store(state != JackTransportStopped, std::memory_order_relaxed);
  signals_.times.add(wall_ns() - began_ns);
  signals_.cycles.fetch_add(1, std::memory_order_release);
}

}  // namespace ghostnote
