// Feeds the desk from OSC, and streams to subscribers. Nothing is ever sent to a host other than
// the one that asked. Control thread.
#pragma once

#include <vector>

#include "control/desk/desk.hpp"
#include "control/osc/udp.hpp"

namespace ghostnote {

bool osc_allows(const Config& config, std::uint32_t host);

class OscServer {
 public:
  static constexpr std::size_t kMaxPeers = 32;

  OscServer(UdpSocket& socket, Desk& desk) : socket_(socket), desk_(desk) {}

  // Handles a bounded number of the datagrams that are waiting.
  void serve(std::int64_t now_ns);

 private:
  // A sender that has subscribed, or named a port for its replies.
  struct Peer {
    Endpoint sender;
    Endpoint replies;
    std::int64_t heard_ns = 0;
    std::shared_ptr<Listener> stream;
  };

  void dispatch(const Message& message, Endpoint sender, std::int64_t now_ns);
  void enrol(Action action, const Message& message, Endpoint sender, std::int64_t now_ns);
  Listener replier(Endpoint sender, std::int64_t now_ns);
  Listener sender_to(Endpoint to) const;

  UdpSocket& socket_;
  Desk& desk_;
  std::vector<Peer> peers_;
};

}  // namespace ghostnote
