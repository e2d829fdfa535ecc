#include "daemon/terminal/monitor.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <iostream>
#include <utility>

#include "control/osc/osc_client.hpp"
#include "daemon/terminal/interrupt.hpp"
#include "daemon/terminal/view.hpp"

namespace ghostnote {
namespace {

constexpr int kQuietMs = 700;
constexpr int kQuietsUntilGone = 3;
constexpr const char* kDaemonGone = "the daemon does not answer; waiting for it";

// Sends only the lines that changed, for the sake of a slow link. The terminal is left in no
// special mode, so there is none to undo.
class Screen {
 public:
  void show(const View& view, bool gone) {
    winsize size{};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    // A serial console doesn't know its size.
    const std::pair<int, int> room(size.ws_col > 0 ? size.ws_col : 80,
                                   size.ws_row > 0 ? size.ws_row : 24);
    std::vector<std::string> lines = view.screen(room.first);
    if (gone) lines.front() = kDaemonGone;
    lines.resize(std::min<std::size_t>(lines.size(), room.second - 1));
    if (room == room_ && lines == shown_) return;

    std::string text = "\x1b[?7l";  // Long lines are cut, not wrapped.
    if (std::exchange(room_, room) != room) {
      text += "\x1b[2J";
      shown_.assign(lines.size(), "");
    }
    for (std::size_t row = 0; row < lines.size(); ++row) {
      if (lines[row] != shown_[row]) text += fmt::format("\x1b[{}H\x1b[K{}", row + 1, lines[row]);
    }
    shown_ = std::move(lines);
    std::cout << text << fmt::format("\x1b[?7h\x1b[{}H", shown_.size() + 1) << std::flush;
  }

 private:
  std::pair<int, int> room_;
  std::vector<std::string> shown_;
};

// Prints once a bar, and when the song or the daemon stops.
class Scroll {
 public:
  void show(const View& view, bool gone) {
    const std::string moment =
        gone ? kDaemonGone
             : view.status("jack") + "/" + (view.playing() ? view.status("bar") : "stopped");
    if (std::exchange(moment_, moment) == moment) return;
    std::cout << (gone ? moment : fmt::format("{}", fmt::join(view.plain(), "\n"))) << std::endl;
  }

 private:
  std::string moment_;
};

template <typename Display>
void watch(OscClient& daemon, const Config& config, std::optional<int> bars) {
  const std::atomic<bool>& interrupted = catch_interrupts();
  Display display;
  View view;
  std::string bar;
  int bars_begun = 0;
  for (int quiets = 0; !interrupted;) {
    std::optional<Message> message = daemon.receive(kQuietMs);
    quiets = message ? 0 : std::min(quiets + 1, kQuietsUntilGone);
    // A stopped daemon is as quiet as one that has restarted and forgotten us.
    if (!message) daemon.send({"/subscribe"});
    for (; message; message = daemon.receive(0)) {
      if (message->address == "/error" && to_text(message->arguments.at(0)) == "/subscribe") {
        throw std::runtime_error(to_text(message->arguments.at(1)));
      }
      view.take(*message);
    }

    const bool gone = quiets == kQuietsUntilGone;
    if (view.status("playing").empty()) {
      if (!gone) continue;
      throw std::runtime_error(fmt::format("no answer on {}:{}; is `ghostnote run` running there?",
                                           config.osc_host, config.osc_port));
    }
    if (view.playing() && std::exchange(bar, view.status("bar")) != view.status("bar")) {
      if (bars == bars_begun++) return;
    }
    display.show(view, gone);
  }
}

}  // namespace

void run_monitor(const Config& config, std::optional<int> bars) {
  OscClient daemon(config);
  daemon.send({"/subscribe"});
  (isatty(STDOUT_FILENO) != 0 ? watch<Screen> : watch<Scroll>)(daemon, config, bars);
  daemon.send({"/unsubscribe"});
}

}  // namespace ghostnote
