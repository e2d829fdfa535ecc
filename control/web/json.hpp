// Messages and the control table as JSON. Bytes that are not UTF-8 go out as U+FFFD. Any thread.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "control/config/config.hpp"

namespace ghostnote {

// `["/cell", "kick", 0, 100]`. Throws a Refusal.
Message message_from_json(const std::string& text);
// A list of such lists, on one line.
std::string messages_json(const std::vector<Message>& messages);

struct OscQueryAnswer {
  int status = 200;  // HTTP's.
  std::string json;
};

// OSCQuery: the node at `path`, or only its `attribute` if that is not empty.
OscQueryAnswer osc_query(const std::string& path, const std::string& attribute, const Knobs& knobs,
                         int osc_port);

}  // namespace ghostnote
