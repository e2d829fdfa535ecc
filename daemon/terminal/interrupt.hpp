// For commands that run until Ctrl-C, and have something to put away then.
#pragma once

#include <atomic>
#include <csignal>

namespace ghostnote {

// The flag that is set from now on by a signal to end, or by the loss of the terminal or pipe.
inline const std::atomic<bool>& catch_interrupts() {
  static std::atomic<bool> interrupted{false};
  for (const int each : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    std::signal(each, [](int) { interrupted = true; });
  }
  return interrupted;
}

}  // namespace ghostnote
