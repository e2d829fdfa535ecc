// `send`: one message to the running daemon.
#pragma once

#include <string>
#include <vector>

#include "control/config/config.hpp"

namespace ghostnote {

// Prints the replies. Throws if the message is refused, or if no daemon answers.
void run_send(const std::string& address, const std::vector<std::string>& words,
              const Config& config);

}  // namespace ghostnote
