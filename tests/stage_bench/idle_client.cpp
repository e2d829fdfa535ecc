// A JACK client that does nothing, to show what is the machine's doing and not the daemon's. It is
// a process of its own, since libjack serves only one server in each. It prints a line an xrun.
#include <jack/midiport.h>
#include <unistd.h>

#include <cstdio>

#include "tests/live_support/live_rig.hpp"
#include "tests/live_support/probes.hpp"
#include "tests/stage_bench/figures.hpp"

namespace ghostnote {

void idle_client() {
  JackHandle client;
  eventually([&] { return (client = open_jack("idle", "")) != nullptr; });
  jack_port_register(client.get(), "in", JACK_DEFAULT_MIDI_TYPE, JackPortIsInput, 0);
  jack_port_t* const port =
      jack_port_register(client.get(), "out", JACK_DEFAULT_MIDI_TYPE, JackPortIsOutput, 0);
  const auto process = [](jack_nframes_t frames, void* its_port) {
    jack_midi_clear_buffer(jack_port_get_buffer(static_cast<jack_port_t*>(its_port), frames));
    return 0;
  };
  jack_set_process_callback(client.get(), process, port);
  jack_set_xrun_callback(
      client.get(), [](void*) { return std::puts("xrun") < 0 ? 1 : 0; }, nullptr);
  jack_activate(client.get());
  pause();
}

}  // namespace ghostnote
