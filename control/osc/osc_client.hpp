// Talks to a running daemon.
#pragma once

#include <deque>
#include <optional>

#include "control/config/config.hpp"
#include "control/osc/udp.hpp"

namespace ghostnote {

class OscClient {
 public:
  explicit OscClient(Endpoint daemon);
  // The daemon on this machine that `config` describes.
  explicit OscClient(const Config& config);

  void send(const Message& message);
  std::optional<Message> receive(int timeout_ms);
  // Sends `message`, and gives the first that comes back to that address or to `/error`.
  std::optional<Message> ask(const Message& message, int timeout_ms = 1000);

 private:
  Endpoint daemon_;
  UdpSocket socket_;
  std::deque<Message> received_;
};

// The value after `key` in a `/status`. Throws if it has none.
const Argument& status_field(const Message& status, const std::string& key);

}  // namespace ghostnote
