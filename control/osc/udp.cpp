#include "control/osc/udp.hpp"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>

namespace ghostnote {
namespace {

sockaddr_in socket_address(Endpoint endpoint) {
  return {AF_INET, htons(endpoint.port), {htonl(endpoint.address)}};
}

}  // namespace

UdpSocket::UdpSocket(Endpoint local)
    : socket_(socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0), "a UDP socket") {
  const int room = 1 << 20;  // For a burst; the kernel may give less.
  setsockopt(socket_.get(), SOL_SOCKET, SO_RCVBUF, &room, sizeof room);
  const sockaddr_in address = socket_address(local);
  if (bind(socket_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    throw_errno(fmt::format("can't listen for OSC on {}:{} (osc.port chooses another)",
                            inet_ntoa(address.sin_addr), local.port));
  }
}

int UdpSocket::port() const {
  sockaddr_in address{};
  socklen_t size = sizeof address;
  getsockname(socket_.get(), reinterpret_cast<sockaddr*>(&address), &size);
  return ntohs(address.sin_port);
}

void UdpSocket::send(std::string_view bytes, Endpoint to) const {
  const sockaddr_in address = socket_address(to);
  sendto(socket_.get(), bytes.data(), bytes.size(), 0, reinterpret_cast<const sockaddr*>(&address),
         sizeof address);
}

std::optional<Datagram> UdpSocket::receive(int timeout_ms) {
  pollfd readable{socket_.get(), POLLIN, 0};
  if (timeout_ms > 0) poll(&readable, 1, timeout_ms);
  sockaddr_in from{};
  socklen_t size = sizeof from;
  const ssize_t count = recvfrom(socket_.get(), buffer_.data(), buffer_.size(), 0,
                                 reinterpret_cast<sockaddr*>(&from), &size);
  if (count < 0) return {};
  return Datagram{{buffer_.data(), static_cast<std::size_t>(count)},
                  {ntohl(from.sin_addr.s_addr), ntohs(from.sin_port)}};
}

}  // namespace ghostnote
