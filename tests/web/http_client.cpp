#include "tests/web/http_client.hpp"

#include <arpa/inet.h>
#include <sys/socket.h>

#include <array>

namespace ghostnote {

TcpClient::TcpClient(int port) : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "socket") {
  const timeval patience{.tv_sec = 30};
  setsockopt(socket_.get(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  const int room = 4096;  // So that a client which doesn't read is soon stuck.
  setsockopt(socket_.get(), SOL_SOCKET, SO_RCVBUF, &room, sizeof room);
  const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  if (connect(socket_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    throw_errno("connect");
  }
}

void TcpClient::send(const std::string& bytes) const {
  ::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

std::string TcpClient::read_until(const std::string& text) {
  std::string bytes;
  std::array<char, 4096> block;
  while (bytes.find(text) == std::string::npos) {
    const ssize_t count = recv(socket_.get(), block.data(), block.size(), 0);
    if (count < 0 && errno == EAGAIN) throw_errno("waiting for " + text);
    if (count <= 0) break;
    bytes.append(block.data(), count);
  }
  return bytes;
}

std::string http_request(const std::string& line, const std::string& headers,
                         const std::string& body) {
  const bool has_host = headers.find("Host:") != std::string::npos;
  return line + " HTTP/1.1\r\n" + (has_host ? "" : "Host: localhost\r\n") + headers +
         "Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body;
}

HttpAnswer http(int port, const std::string& line, const std::string& headers,
                const std::string& body) {
  TcpClient client(port);
  client.send(http_request(line, headers + "Connection: close\r\n", body));
  const std::string bytes = client.read_to_end();
  const std::size_t gap = bytes.find("\r\n\r\n");
  if (gap == std::string::npos) return {};
  return {std::stoi(bytes.substr(bytes.find(' '))), bytes.substr(0, gap), bytes.substr(gap + 4)};
}

}  // namespace ghostnote
