// USB controllers, through RtMidi. It gives no notice of plugging, so a thread of ours looks for
// ports four times a second, opens those that match, and closes those that have gone.
#pragma once

#include <functional>
#include <memory>

#include "control/config/config.hpp"
#include "control/system/threads.hpp"

namespace ghostnote {

class Controllers {
 public:
  enum class Api { kAlsa, kJack };  // JACK's is for tests, on machines with no ALSA sequencer.

  struct Handlers {
    std::function<void(MidiMessage, std::int64_t wall_ns)> on_midi;
    std::function<void()> on_new_output;
  };

  // The handlers are called through `home`. With no sequencer, it says so once and does nothing.
  Controllers(Api api, const Config& config, Mailbox& home, Handlers handlers);
  ~Controllers();

  // Any thread.
  void reconfigure(const Config& config);
  void send_feedback(MidiMessage message);

 private:
  struct Ports;
  std::unique_ptr<Ports> ports_;
};

}  // namespace ghostnote
