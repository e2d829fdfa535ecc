// Runs a command to its end.
#pragma once

#include "tests/live_support/live_rig.hpp"

namespace ghostnote {

struct Ran {
  explicit Ran(const std::vector<std::string>& command,
               const std::vector<std::string>& environment = {}) {
    Process process(command, environment);
    status = process.wait(200'000).value_or(-1);
    output = process.output();
  }

  int status;
  std::string output;
};

}  // namespace ghostnote
