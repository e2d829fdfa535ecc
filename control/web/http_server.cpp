#include "control/web/http_server.hpp"

#include <fmt/core.h>
#include <link.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/mman.h>

#include "control/config/config.hpp"

namespace ghostnote {
namespace {

void set_option(int socket, int level, int option, int value) {
  setsockopt(socket, level, option, &value, sizeof value);
}

}  // namespace

void release_unused_libraries() {
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t, void*) {
        const std::string name = std::filesystem::path(library->dlpi_name).filename();
        if (!name.starts_with("libssl.") && !name.starts_with("libcrypto.") &&
            !name.starts_with("libbrotli")) {
          return 0;
        }
        for (const auto& segment : std::span(library->dlpi_phdr, library->dlpi_phnum)) {
          if (segment.p_type != PT_LOAD || (segment.p_flags & PF_W) != 0) continue;
          // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers.
          madvise(reinterpret_cast<void*>(library->dlpi_addr + segment.p_vaddr), segment.p_memsz,
                  MADV_DONTNEED);
        }
        return 0;
      },
      nullptr);
}

class HttpServer::Connection : public httplib::Stream {
 public:
  Connection(int socket, in_addr peer) : socket_(socket, "accept"), peer_(inet_ntoa(peer)) {}
  ~Connection() override {
    cut();
    if (thread.joinable()) thread.join();
  }

  void cut() const { ::shutdown(socket(), SHUT_RDWR); }

  void expect_request() {
    deadline_ns_ = wall_ns() + kPatienceMs * 1'000'000LL;
    bytes_left_ = kMaxRequestBytes;
    reusable = false;
  }

  // Closing on unread bytes would reset the connection, and could take the answer with it.
  void finish() {
    ::shutdown(socket(), SHUT_WR);
    expect_request();
    while (fill()) continue;
    cut();
  }

  bool is_readable() const override {
    const std::int64_t left_ms = (deadline_ns_ - wall_ns()) / 1'000'000;
    return left_ms > 0 && ready(POLLIN, static_cast<int>(left_ms));
  }
  bool is_writable() const override { return ready(POLLOUT, kPatienceMs); }

  ssize_t read(char* into, std::size_t size) override {
    if (unread_.empty() && !fill()) return -1;
    const std::size_t count = unread_.copy(into, size);
    unread_.remove_prefix(count);
    return static_cast<ssize_t>(count);
  }
  ssize_t write(const char* from, std::size_t size) override {
    for (std::string_view rest(from, size); !rest.empty();) {
      const ssize_t count =
          is_writable() ? send(socket(), rest.data(), rest.size(), MSG_NOSIGNAL) : -1;
      if (count < 0) return -1;
      rest.remove_prefix(count);
    }
    return static_cast<ssize_t>(size);
  }

  void get_remote_ip_and_port(std::string& ip, int&) const override { ip = peer_; }
  void get_local_ip_and_port(std::string&, int&) const override {}
  int socket() const override { return socket_.get(); }

  bool reusable = false;  // The request was let in, and its body was read to the end.
  std::atomic<bool> streaming = false;
  std::atomic<bool> done = false;
  std::thread thread;

 private:
  bool ready(short event, int timeout_ms) const {
    pollfd wanted{socket(), event, 0};
    return poll(&wanted, 1, timeout_ms) > 0;
  }

  bool fill() {
    if (bytes_left_ == 0 || !is_readable()) return false;
    const ssize_t count = recv(socket(), buffer_.data(), std::min(buffer_.size(), bytes_left_), 0);
    if (count <= 0) return false;
    bytes_left_ -= count;
    unread_ = {buffer_.data(), static_cast<std::size_t>(count)};
    return true;
  }

  Descriptor socket_;
  std::string peer_;
  std::array<char, 2048> buffer_;
  std::string_view unread_;
  std::size_t bytes_left_ = 0;
  std::int64_t deadline_ns_ = 0;
};

thread_local HttpServer::Connection* HttpServer::current_ = nullptr;

HttpServer::HttpServer(const std::string& host, int port, httplib::Headers headers, Screen screen,
                       Handler post)
    : socket_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "a TCP socket") {
  set_option(socket_.get(), SOL_SOCKET, SO_REUSEADDR, 1);
  // Connections inherit these: little stale news in flight, and a phone out of range is let go.
  set_option(socket_.get(), SOL_SOCKET, SO_SNDBUF, 32768);
  set_option(socket_.get(), IPPROTO_TCP, TCP_USER_TIMEOUT, kPatienceMs);
  set_option(socket_.get(), IPPROTO_TCP, TCP_NODELAY, 1);
  const sockaddr_in address{AF_INET, htons(port), {htonl(parse_network(host).address)}};
  if (bind(socket_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
      ::listen(socket_.get(), SOMAXCONN) != 0) {
    throw_errno(fmt::format("can't serve the page on {}:{} (web.port chooses another, or 0 none)",
                            host, port));
  }
  svr_sock_ = socket_.get();  // Without one, the library ends every stream.

  set_default_headers(std::move(headers));
  set_payload_max_length(kMaxBodyBytes);
  set_keep_alive_timeout(kPatienceMs / 1000);
  set_pre_routing_handler([screen = std::move(screen)](const auto& request, auto& response) {
    return screen(request, response) ? HandlerResponse::Handled : HandlerResponse::Unhandled;
  });
  Post(".*",
       [post = std::move(post)](const httplib::Request& request, httplib::Response& response) {
         current_->reusable = true;
         post(request, response);
       });
  // A body that was not read must never be taken for the next request.
  set_post_routing_handler([](const httplib::Request&, httplib::Response& response) {
    response.headers.erase("Keep-Alive");
    if (!current_->reusable && !response.has_header("Connection")) {
      response.set_header("Connection", "close");
    }
  });
  acceptor_ = std::thread([this] { accept_connections(); });
}

HttpServer::~HttpServer() {
  svr_sock_ = INVALID_SOCKET;
  ::shutdown(socket_.get(), SHUT_RDWR);
  acceptor_.join();
  connections_.clear();
}

void HttpServer::accept_connections() {
  while (svr_sock_ != INVALID_SOCKET) {
    sockaddr_in peer{};
    socklen_t size = sizeof peer;
    const int socket = accept4(socket_.get(), reinterpret_cast<sockaddr*>(&peer), &size,
                               SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (svr_sock_ == INVALID_SOCKET && socket < 0) return;
    try {
      make_room();
      Connection& connection = connections_.emplace_back(socket, peer.sin_addr);
      connection.thread = std::thread([this, &connection] { converse(connection); });
    } catch (const std::system_error&) {  // Out of descriptors or threads, for now.
      connections_.remove_if([](const Connection& each) { return !each.thread.joinable(); });
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
  }
}

// The oldest gives way, so that clients which say nothing can't lock the performer out.
void HttpServer::make_room() {
  connections_.remove_if([](const Connection& each) { return each.done.load(); });
  if (connections_.size() < kMaxConnections) return;
  const auto oldest =
      std::ranges::find_if(connections_, [](const Connection& each) { return !each.streaming; });
  connections_.erase(oldest != connections_.end() ? oldest : connections_.begin());
}

void HttpServer::converse(Connection& connection) {
  current_ = &connection;
  // Each of these would let a small request take much memory or time.
  const auto keep_plain = [](httplib::Request& request) {
    request.ranges.clear();
    request.headers.erase("Accept-Encoding");
    request.headers.erase("Content-Encoding");
  };
  for (bool open = true; open;) {
    connection.expect_request();
    bool closed = false;
    open = process_request(connection, false, closed, keep_plain) && !closed && connection.reusable;
  }
  if (connection.streaming.exchange(false)) --streams_;
  connection.finish();
  connection.done = true;
}

bool HttpServer::await(Bell& bell, int timeout_ms) {
  std::array<pollfd, 2> either{
      {{current_->socket(), POLLRDHUP, 0}, {bell.descriptor(), POLLIN, 0}}};
  poll(either.data(), either.size(), timeout_ms);
  bell.wait(0);
  return either[0].revents == 0;
}

bool HttpServer::begin_stream() {
  if (++streams_ > kMaxStreams) {
    --streams_;
    return false;
  }
  current_->streaming = true;
  return true;
}

}  // namespace ghostnote
