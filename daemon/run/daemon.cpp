#include "daemon/run/daemon.hpp"

#include <fmt/core.h>
#include <malloc.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include <csignal>

#include "control/osc/osc_server.hpp"
#include "control/system/log.hpp"
#include "control/web/web_server.hpp"
#include "daemon/alsa/controllers.hpp"
#include "daemon/jack/jack_keeper.hpp"
#include "daemon/run/worker.hpp"

namespace ghostnote {
namespace {

constexpr int kTickMs = 500;
constexpr std::int64_t kLeaveJackNs = 600'000'000;

// Before any thread is made, so that all inherit the mask.
int take_signals() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  sigset_t signals;
  sigemptyset(&signals);
  for (const int each : {SIGTERM, SIGINT, SIGHUP}) sigaddset(&signals, each);
  sigprocmask(SIG_BLOCK, &signals, nullptr);
  return signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC);
}

auto fixed_settings(const Config& config) {
  return std::tie(config.osc_host, config.osc_port, config.web_host, config.web_port,
                  config.web_token, config.jack_name, config.jack_server, config.state_dir);
}

class Daemon {
 public:
  Daemon(const Config& config, const ModelLoader& load_models)
      : socket_({parse_network(config.osc_host).address, config.osc_port}),
        desk_(config, exchange_, mailbox_, load_models),
        worker_(exchange_),
        engine_(desk_.knobs(), desk_.generator(), exchange_, worker_.bell, desk_.first_loop()),
        osc_(socket_, desk_),
        web_(desk_, mailbox_),
        controllers_(
            Controllers::Api::kAlsa, config, mailbox_,
            {[this](MidiMessage midi, std::int64_t at) { desk_.handle_midi(midi, true, at); },
             [this] { desk_.controller_appeared(); }}),
        keeper_(config, engine_, desk_, mailbox_) {
    desk_.on_feedback = [this](MidiMessage message) { controllers_.send_feedback(message); };
    desk_.pump(wall_ns());
    malloc_trim(0);  // The models' floats were only needed for packing.
    // Only pages that are used. Where the limit is too low this fails, and `doctor` says so.
    mlockall(MCL_CURRENT | MCL_ONFAULT);
    log_info(fmt::format("listening for OSC on {}:{}", config.osc_host, config.osc_port));
  }

  void serve(const Descriptor& signals, const std::function<Config()>& read_config) {
    sd_notify(0, "READY=1");
    std::array<pollfd, 3> sources{{{signals.get(), POLLIN, 0},
                                   {socket_.descriptor(), POLLIN, 0},
                                   {mailbox_.bell.descriptor(), POLLIN, 0}}};
    for (std::int64_t fed_ns = 0;;) {
      poll(sources.data(), sources.size(), kTickMs);
      const std::int64_t now_ns = wall_ns();
      if (signalfd_siginfo signal;
          sources[0].revents != 0 && read(signals.get(), &signal, sizeof signal) > 0) {
        if (signal.ssi_signo != SIGHUP) return;
        reload(read_config);
      }
      if (sources[2].revents != 0) {
        mailbox_.bell.wait(0);
        mailbox_.run_tasks();
      }
      if (sources[1].revents != 0) osc_.serve(now_ns);
      desk_.pump(now_ns);
      if (now_ns - fed_ns >= kTickMs * 1'000'000LL) {
        fed_ns = now_ns;
        if (keeper_.alive()) sd_notify(0, "WATCHDOG=1");
      }
    }
  }

  // With a wedged server the callback may still hold the engine, so nothing can be destroyed.
  void shut_down() {
    sd_notify(0, "STOPPING=1");
    desk_.close();
    if (keeper_.finish(wall_ns() + kLeaveJackNs)) return;
    log_warning("the JACK server does not answer; leaving without it");
    desk_.wait_for_disk();
    _exit(0);
  }

 private:
  void reload(const std::function<Config()>& read_config) {
    try {
      const Config config = read_config();
      if (fixed_settings(config) != fixed_settings(desk_.config())) {
        throw Refusal("hosts, ports, web.token, jack.* and state.dir change only with a restart");
      }
      desk_.reconfigure(config);
      keeper_.reconfigure(config);
      controllers_.reconfigure(config);
      log_info("reloaded the config");
    } catch (const std::runtime_error& error) {
      log_warning(fmt::format("{}; keeping the old config", error.what()));
    }
  }

  UdpSocket socket_;
  Exchange exchange_;
  Mailbox mailbox_;
  Desk desk_;
  Worker worker_;
  Engine engine_;
  OscServer osc_;
  WebServer web_;
  Controllers controllers_;
  JackKeeper keeper_;
};

}  // namespace

void run_daemon(const std::function<Config()>& read_config, const ModelLoader& load_models) {
  const Descriptor signals(take_signals(), "signalfd");
  const auto daemon = std::make_unique<Daemon>(read_config(), load_models);
  daemon->serve(signals, read_config);
  daemon->shut_down();
}

}  // namespace ghostnote
