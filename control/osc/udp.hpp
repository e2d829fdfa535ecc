// A UDP socket that never blocks. liblo's own servers can't be bound to loopback.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "engine/base/files.hpp"

namespace ghostnote {

// IPv4, in host order.
struct Endpoint {
  std::uint32_t address = 0;
  int port = 0;

  bool operator==(const Endpoint&) const = default;
};

struct Datagram {
  std::string_view bytes;  // Lasts until the next `receive`.
  Endpoint sender;
};

class UdpSocket {
 public:
  // Port 0 takes any that is free.
  explicit UdpSocket(Endpoint local);

  int port() const;
  int descriptor() const { return socket_.get(); }
  // With no room, or nobody there, the datagram is lost, as on any network.
  void send(std::string_view bytes, Endpoint to) const;
  std::optional<Datagram> receive(int timeout_ms = 0);

 private:
  Descriptor socket_;
  std::array<char, 65536> buffer_;
};

}  // namespace ghostnote
