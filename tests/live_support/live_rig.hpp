// A private JACK server on the dummy driver, and the real daemon on ports and folders of its own.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "control/osc/osc_client.hpp"
#include "tests/live_support/process.hpp"

namespace ghostnote {

// The built `ghostnote`, then `arguments`.
std::vector<std::string> ghostnote_command(std::vector<std::string> arguments);
// A port that is free on loopback for UDP, and so most likely for TCP.
int free_port();

class JackServer {
 public:
  // Every server of one test program has this name, so that one can stand in for another.
  static std::string name();

  // Synchronous, so that a busy machine slows the clock but skips no cycle.
  explicit JackServer(int rate = 48000, int period = 256);

  Process process;
};

class LiveDaemon {
 public:
  // Returns once OSC answers. `sets` are for --set; the web page is off unless they turn it on.
  explicit LiveDaemon(const std::vector<std::string>& sets = {}, const std::string& rig_yaml = "",
                      const std::vector<std::string>& environment = {});
  // Checks that it ends cleanly on SIGTERM, if it is still running.
  ~LiveDaemon();

  // After it has ended: again, on the same state.
  void restart();
  // One value of `/status`, as text.
  std::string status(const std::string& key);
  bool reaches(const std::string& key, const std::string& value);

  TempFolder folder;  // Holds rig.yaml, and the state in state/.
  int osc_port = free_port();
  OscClient osc{Endpoint{0x7f000001, osc_port}};
  std::unique_ptr<Process> process;

 private:
  std::vector<std::string> command_;
  std::vector<std::string> environment_;
};

}  // namespace ghostnote
