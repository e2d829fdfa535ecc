// HTTP by hand, to a port of loopback, so that a test can also be a slow or a broken client.
#pragma once

#include <string>

#include "engine/base/files.hpp"

namespace ghostnote {

class TcpClient {
 public:
  explicit TcpClient(int port);

  void send(const std::string& bytes) const;
  // All that came until `text` was among it, or until the server hung up.
  std::string read_until(const std::string& text);
  std::string read_to_end() { return read_until("what no server says"); }

 private:
  Descriptor socket_;
};

struct HttpAnswer {
  int status = 0;  // 0 if there was no answer.
  std::string head;
  std::string body;
};

// `line` is a method and a target. Each of `headers` ends in \r\n; Host is added if it is missing.
std::string http_request(const std::string& line, const std::string& headers = "",
                         const std::string& body = "");

HttpAnswer http(int port, const std::string& line, const std::string& headers = "",
                const std::string& body = "");

}  // namespace ghostnote
