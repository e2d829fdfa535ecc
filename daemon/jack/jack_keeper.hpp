// The thread that deals with the JACK server: waits for it, connects, and starts over when it
// goes. Any of those calls can hang on a wedged server, so no other thread makes them.
#pragma once

#include <atomic>
#include <thread>

#include "daemon/jack/patchbay.hpp"

namespace ghostnote {

class JackKeeper {
 public:
  // It tells `desk` how JACK is, through `home`, which is the control thread's.
  JackKeeper(const Config& config, Engine& engine, Desk& desk, Mailbox& home);
  // Waits for the thread, so call it only if `finish` gave true.
  ~JackKeeper();

  void reconfigure(const Config& config);
  // Ends every note and leaves the server. False if that is not done by the deadline.
  bool finish(std::int64_t deadline_ns);
  // Whether, since the last call, the callback has run or a server has been looked for.
  bool alive();

 private:
  void run();
  JackHandle open_when_calm();
  void play_on(JackHandle handle);
  void idle();
  void report(const Health& health);

  const std::string name_;
  const std::string server_;
  Engine& engine_;
  Desk& desk_;
  Mailbox& home_;
  Mailbox mailbox_;
  JackSignals signals_;
  Patchbay patchbay_;
  bool start_wanted_;  // As soon as there is a server.
  std::atomic<bool> done_{false};
  std::uint64_t cycles_seen_ = 0;  // The control thread's.
  std::thread thread_;
};

}  // namespace ghostnote
