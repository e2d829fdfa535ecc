#include "daemon/jack/jack_keeper.hpp"

#include <fmt/core.h>

#include <utility>

#include "control/system/log.hpp"

namespace ghostnote {
namespace {

constexpr int kIdleMs = 50;
constexpr int kIdlesPerTry = 4;
constexpr int kIdlesOfRush = 2;

}  // namespace

JackKeeper::JackKeeper(const Config& config, Engine& engine, Desk& desk, Mailbox& home)
    : name_(config.jack_name),
      server_(config.jack_server),
      engine_(engine),
      desk_(desk),
      home_(home),
      start_wanted_(config.autostart) {
  patchbay_.set_patterns(config.connect);
  thread_ = std::thread([this] { run(); });
}

JackKeeper::~JackKeeper() { thread_.join(); }

void JackKeeper::reconfigure(const Config& config) {
  mailbox_.post([this, patterns = config.connect] {
    patchbay_.set_patterns(patterns);
    signals_.graph_changed = true;
  });
}

bool JackKeeper::finish(std::int64_t deadline_ns) {
  signals_.finishing = true;
  mailbox_.bell.ring();
  while (!done_ && wall_ns() < deadline_ns) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return done_;
}

bool JackKeeper::alive() {
  const std::uint64_t cycles = signals_.cycles;
  return std::exchange(cycles_seen_, cycles) != cycles;
}

void JackKeeper::report(const Health& health) {
  home_.post([&desk = desk_, health] { desk.health = health; });
}

void JackKeeper::run() {
  bool said_waiting = false;
  for (bool first = true; !signals_.finishing; first = false) {
    if (JackHandle handle = first ? open_jack(name_, server_) : open_when_calm()) {
      try {
        play_on(std::move(handle));
        said_waiting = false;
      } catch (const std::runtime_error& error) {
        if (!std::exchange(said_waiting, true)) log_warning(error.what());
      }
      // Acquires all that the callback did to the engine.
      signals_.cycles.fetch_add(1, std::memory_order_acq_rel);
      engine_.clock().reconnect();
      patchbay_.server_gone();
      report({.xruns = signals_.xruns});
    } else if (!std::exchange(said_waiting, true)) {
      log_info("waiting for a JACK server");
    }
    for (int count = 0; count < kIdlesPerTry && !signals_.finishing; ++count) idle();
  }
  done_ = true;
}

// If a client leaves while libjack is still opening ours, libjack misses that, and can never wake
// the next client to take its place: the synth, say. That is likely on a server that has only just
// started, where jack_wait and its like queue up with us. So then we let the rush go by.
JackHandle JackKeeper::open_when_calm() {
  JackHandle handle = open_jack(name_, server_);
  if (handle == nullptr) return handle;
  for (int count = 0; count < kIdlesOfRush; ++count) idle();
  handle.reset();
  return open_jack(name_, server_);
}

// With no server, this thread gives the engine cycles of no length, so that commands still work.
void JackKeeper::idle() {
  mailbox_.run_tasks();
  const Output& output = engine_.process({.time = {engine_.clock().playhead.timeline.rate(), 0}});
  if (output.transport != TransportRequest::kNone) {
    start_wanted_ = output.transport != TransportRequest::kStop;
  }
  if (output.news) home_.bell.ring();
  signals_.cycles.fetch_add(1, std::memory_order_acq_rel);
  mailbox_.bell.wait(kIdleMs);
}

void JackKeeper::play_on(JackHandle handle) {
  engine_.clock().reconnect();
  signals_.server_gone = false;
  signals_.graph_changed = true;
  signals_.wants_lead = engine_.leads();
  JackClient client(std::move(handle), engine_, signals_, home_.bell, mailbox_.bell);
  log_info(fmt::format("on JACK as {}, at {} Hz and {} frames a period",
                       jack_get_client_name(client.handle()), client.health().rate,
                       client.health().period));
  while (!signals_.server_gone && !signals_.finishing) {
    mailbox_.run_tasks();
    client.lead(signals_.wants_lead);
    if ((signals_.graph_changed.exchange(false) || patchbay_.unsettled()) &&
        patchbay_.update(client, wall_ns())) {
      home_.post([&desk = desk_] { desk.controller_appeared(); });
    }
    if (std::exchange(start_wanted_, false)) jack_transport_start(client.handle());
    report(client.health());
    mailbox_.bell.wait(patchbay_.unsettled() ? kIdleMs : 1000);
  }
  if (signals_.server_gone) {
    log_warning("the JACK server has gone");
    start_wanted_ = signals_.rolling;
  }
  // The note-offs go out in one cycle, and their receivers may read them in the next.
  while (!signals_.server_gone && signals_.cycles_since_finish < 2) mailbox_.bell.wait(2);
}

}  // namespace ghostnote
