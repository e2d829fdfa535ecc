#include "tests/live_support/probes.hpp"

#include <jack/midiport.h>

#include "daemon/jack/jack_position.hpp"
#include "daemon/jack/uncancelled.hpp"
#include "tests/live_support/live_rig.hpp"

namespace ghostnote {
namespace {

void await(const std::function<bool()>& holds, const std::string& what) {
  if (!eventually(holds, 120'000)) throw std::runtime_error("gave up waiting for " + what);
}

// libjack names a client's socket after the client alone, so an opening fails if a test on another
// server is opening the same name just then.
JackHandle open_probe(const std::string& name) {
  JackHandle handle;
  await([&] { return (handle = open_jack(name, JackServer::name())) != nullptr; }, "the server");
  return handle;
}

}  // namespace

Probe::Probe(const std::string& name, JackPortFlags direction) : handle_(open_probe(name)) {
  port_ = jack_port_register(client(), "midi", JACK_DEFAULT_MIDI_TYPE, direction, 0);
}

void Probe::activate() {
  const auto process = [](jack_nframes_t frames, void* pointer) {
    uncancelled([&] {
      Probe& probe = *static_cast<Probe*>(pointer);
      jack_position_t position;
      const bool rolling = jack_transport_query(probe.client(), &position) == JackTransportRolling;
      const std::lock_guard lock(probe.mutex_);
      probe.cycle(jack_port_get_buffer(probe.port_, frames), position.frame,
                  position.frame + (rolling ? frames : 0));
      probe.frame_ = position.frame;
      probe.rolling_ = rolling;
      ++probe.cycles_;
    });
    return 0;
  };
  jack_set_process_callback(client(), process, this);
  jack_activate(client());
}

void Probe::connect(const std::string& other) {
  const char* const own = jack_port_name(port_);
  const bool input = (jack_port_flags(port_) & JackPortIsInput) != 0;
  await(
      [&] {
        jack_connect(client(), input ? other.c_str() : own, input ? own : other.c_str());
        return jack_port_connected_to(port_, other.c_str()) != 0;
      },
      other);
  wait_cycles(2);
}

void Probe::wait_until(std::int64_t transport_frame) const {
  await([&] { return frame_ >= transport_frame; }, "frame " + std::to_string(transport_frame));
}

void Probe::wait_cycles(int count) const {
  await([this, until = cycles_ + count] { return cycles_ >= until; }, "JACK's cycles");
}

Feeder::Feeder(const std::string& name) : Probe(name, JackPortIsOutput) { activate(); }

void Feeder::send(MidiMessage message, std::int64_t frame) {
  const std::lock_guard lock(mutex_);
  waiting_.emplace(frame, message);
}

void Feeder::lead(Master master) {
  {
    const std::lock_guard lock(mutex_);
    master_ = std::move(master);
  }
  const auto timebase = [](jack_transport_state_t, jack_nframes_t, jack_position_t* position, int,
                           void* pointer) {
    uncancelled([&] {
      Feeder& feeder = *static_cast<Feeder*>(pointer);
      const std::lock_guard lock(feeder.mutex_);
      if (const std::optional<Bbt> bbt = feeder.master_(position->frame)) {
        write_position(*bbt, *position);
      }
    });
  };
  jack_set_timebase_callback(client(), 0, timebase, this);
  wait_cycles(4);
}

void Feeder::cycle(void* buffer, std::int64_t from, std::int64_t until) {
  jack_midi_clear_buffer(buffer);
  for (auto next = waiting_.begin(); next != waiting_.end() && next->first < until;
       next = waiting_.erase(next)) {
    jack_midi_event_write(buffer, std::max<std::int64_t>(next->first - from, 0),
                          next->second.bytes().data(), next->second.size());
  }
}

Taper::Taper(const std::string& name) : Probe(name, JackPortIsInput) { activate(); }

void Taper::cycle(void* buffer, std::int64_t from, std::int64_t) {
  jack_midi_event_t event;
  for (std::uint32_t index = 0; index < jack_midi_get_event_count(buffer); ++index) {
    jack_midi_event_get(&event, buffer, index);
    events_.push_back({from + event.time, MidiMessage::parse(event.buffer, event.size)});
  }
}

std::vector<Sent> Taper::events() {
  const std::lock_guard lock(mutex_);
  return events_;
}

std::vector<Sent> Taper::hits(int voice, std::int64_t from, std::int64_t until) {
  return note_ons(events(), voice, from, until);
}

void Taper::clear() {
  const std::lock_guard lock(mutex_);
  events_.clear();
}

}  // namespace ghostnote
