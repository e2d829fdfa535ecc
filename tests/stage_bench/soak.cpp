// Twenty minutes of random playing and controls on a server in its ordinary, asynchronous mode. A
// second server with an idle client runs beside it, to show how many xruns are the machine's own.
#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <random>

#include "tests/live_support/live_rig.hpp"
#include "tests/live_support/probes.hpp"
#include "tests/stage_bench/figures.hpp"

namespace ghostnote {
namespace {

constexpr int kSoakMinutes = 20;

Process plain_server(const std::string& name) {
  return Process({"jackd", "-n", name, "-d", "dummy", "-r", "48000", "-p", "256"},
                 {"JACK_NO_AUDIO_RESERVATION=1"});
}

// Any control but those that would silence the drums for a while, or fill the disk.
Message random_control(std::mt19937& random) {
  const Control& control = controls()[random() % controls().size()];
  const Patterns quiet{
      {"stop", "end", "pause", "clock", "mute", "level", "record", "offset", "tap"}};
  if (quiet.match(control.name) || control.kind == Control::kCommand) return {"/note"};
  if (control.kind == Control::kButton) return {"/" + control.name};
  const double share = std::uniform_real_distribution(0.15, 1.0)(random);
  const double value = std::lerp(control.low, control.high, share);
  return {"/" + control.name,
          {control.kind == Control::kNumber ? value : random() % (as<int>(control.high) + 1)}};
}

}  // namespace

void soak() {
  const Process server = plain_server(JackServer::name());
  const Process other_server = plain_server(JackServer::name() + "-idle");
  const Process idle({"/proc/self/exe", "idle-client"},
                     {"JACK_DEFAULT_SERVER=" + JackServer::name() + "-idle"});
  const auto idle_xruns = [&] { return std::ranges::count(idle.output(), '\n'); };
  LiveDaemon daemon({"autostart=on"});
  daemon.reaches("playing", "1");
  Feeder feeder;
  Taper taper;
  feeder.connect("ghostnote:play_in");
  taper.connect("ghostnote:drums_out");
  const auto idle_before = idle_xruns();
  const int own_before = std::stoi(daemon.status("xruns"));

  std::mt19937 random(1);
  int refused = 0;
  for (int minute = 1; minute <= kSoakMinutes; ++minute) {
    for (int tenth = 0; tenth < 600; ++tenth) {
      daemon.osc.send(random_control(random));
      if (random() % 3 == 0)
        feeder.send(MidiMessage(midi::kNoteOn, 36 + random() % 16, 1 + random() % 127));
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
      while (const auto reply = daemon.osc.receive(0)) refused += reply->address == "/error";
    }
    fmt::print(
        "minute {:>2}: {} notes, {} xruns (idle client {}), {} late bars, {} refused, {:.1f} MB\n",
        minute, taper.hits().size(), std::stoi(daemon.status("xruns")) - own_before,
        idle_xruns() - idle_before, daemon.status("late_bars"), refused,
        resident_mb(daemon.process->id()));
  }
  fmt::print("callback median {}, 99th {}, worst {} us\n", daemon.status("median_us"),
             daemon.status("p99_us"), daemon.status("worst_us"));
  daemon.process->signal(SIGTERM);
  daemon.process->wait();
  const std::string fault = unpaired_notes(taper.events());
  fmt::print("notes: {}\n", fault.empty() ? "every one ended" : fault);
}

}  // namespace ghostnote
