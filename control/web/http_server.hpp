// cpp-httplib's HTTP on connections of our own. The library's connections are unbounded in number,
// in time and in the size of their headers; they poll while idle, hold up a stop for seconds, and
// share a port that is taken.
#pragma once

#include <httplib.h>

#include <list>

#include "control/system/threads.hpp"

namespace ghostnote {

// Debian's httplib brings OpenSSL and Brotli, which we never call, and loading them touches 3 MB.
// This lets their read-only pages go, before the daemon locks what it has in memory.
void release_unused_libraries();

class HttpServer : private httplib::Server {
 public:
  static constexpr std::size_t kMaxConnections = 32;
  static constexpr std::size_t kMaxStreams = 16;
  static constexpr std::size_t kMaxBodyBytes = 4096;
  static constexpr std::size_t kMaxRequestBytes = 32768;  // Other sites' cookies come along.
  // For a whole request to arrive, and for each write to find room.
  static constexpr int kPatienceMs = 10'000;

  // Sees each request before its body is read, and says whether it has answered it. If not, the
  // request is a POST for `post`. Both are called on the connection's own thread.
  using Screen = std::function<bool(const httplib::Request&, httplib::Response&)>;

  // Throws if the port can't be had.
  HttpServer(const std::string& host, int port, httplib::Headers headers, Screen screen,
             Handler post);
  // Cuts every connection at once.
  ~HttpServer() override;

  // For handlers. Waits for `bell` or the timeout (-1 for none); false if the client has gone.
  static bool await(Bell& bell, int timeout_ms);
  // For handlers. Keeps this connection from being cut to make room; false past kMaxStreams.
  bool begin_stream();

 private:
  class Connection;

  void accept_connections();
  void make_room();
  void converse(Connection& connection);

  static thread_local Connection* current_;
  Descriptor socket_;
  std::atomic<std::size_t> streams_ = 0;
  std::list<Connection> connections_;  // The oldest first; the acceptor's own.
  std::thread acceptor_;
};

}  // namespace ghostnote
