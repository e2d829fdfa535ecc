// The daemon's side of systemd's notify protocol, on a real socket.
#include <gtest/gtest.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <csignal>

#include "tests/live_support/live_rig.hpp"

namespace ghostnote {
namespace {

class Manager {
 public:
  Manager() {
    sockaddr_un address{AF_UNIX};
    (folder_ / "notify").string().copy(address.sun_path, sizeof address.sun_path - 1);
    if (bind(socket_.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) {
      throw_errno("the notify socket");
    }
  }

  std::string variable() const { return "NOTIFY_SOCKET=" + (folder_ / "notify").string(); }

  // Empty if nothing comes.
  std::string next(int limit_ms = 30'000) const {
    pollfd readable{socket_.get(), POLLIN, 0};
    if (poll(&readable, 1, limit_ms) <= 0) return "";
    std::string text(256, '\0');
    text.resize(std::max<ssize_t>(recv(socket_.get(), text.data(), text.size(), 0), 0));
    return text;
  }

  void forget() const {
    while (!next(0).empty()) continue;
  }

 private:
  TempFolder folder_;
  Descriptor socket_{socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0), "a socket"};
};

TEST(Notify, IsReadyAndFedWhileJackIsAwaitedThenSaysStopping) {
  const Manager manager;
  LiveDaemon daemon({}, "", {manager.variable()});
  EXPECT_EQ(manager.next(), "READY=1");
  for (int count = 0; count < 3; ++count) EXPECT_EQ(manager.next(), "WATCHDOG=1");
  EXPECT_EQ(daemon.status("jack"), "0");

  daemon.process->signal(SIGTERM);
  std::string last = manager.next();
  while (last == "WATCHDOG=1") last = manager.next();
  EXPECT_EQ(last, "STOPPING=1");
  EXPECT_EQ(daemon.process->wait(), 0);
}

TEST(Notify, AFrozenServerStarvesTheWatchdog) {
  const Manager manager;
  const JackServer server;
  LiveDaemon daemon({}, "", {manager.variable()});
  ASSERT_TRUE(daemon.reaches("jack", "1"));
  manager.forget();
  for (int count = 0; count < 2; ++count) EXPECT_EQ(manager.next(), "WATCHDOG=1");

  server.process.signal(SIGSTOP);
  int feeds = 0;
  while (feeds < 4 && !manager.next(2000).empty()) ++feeds;
  EXPECT_LE(feeds, 2);                    // For cycles from before the freeze.
  EXPECT_EQ(daemon.status("jack"), "1");  // It still answers.
  server.process.signal(SIGCONT);
  EXPECT_EQ(manager.next(), "WATCHDOG=1");
}

}  // namespace
}  // namespace ghostnote
