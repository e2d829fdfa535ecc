#include <fmt/core.h>

#include <csignal>

#include "tests/live_support/live_rig.hpp"
#include "tests/live_support/probes.hpp"
#include "tests/stage_bench/figures.hpp"

namespace ghostnote {
namespace {

constexpr int kPlayedBars = 15;

double percent_of_a_core(pid_t process, const std::function<void()>& during) {
  const double before = cpu_seconds(process);
  const double milliseconds = milliseconds_of(during);
  return (cpu_seconds(process) - before) / milliseconds * 1e5;
}

void time_mode(std::string_view mode, Feeder& feeder) {
  LiveDaemon daemon({fmt::format("mode={}", mode), "density=0.6", "connect.drums_out=synth",
                     fmt::format("web.port={}", free_port())});
  feeder.connect("ghostnote:play_in");
  daemon.process->says("connected drums_out");
  for (const Note& note : wandering_taps(kPlayedBars).notes) {
    feeder.send(MidiMessage(midi::kNoteOn, note.pitch, note.velocity),
                Timeline(48000, Tempo()).frame_at(note.time).count);
  }
  daemon.osc.send({"/start"});
  daemon.reaches("playing", "1");
  const pid_t id = daemon.process->id();
  const double playing = percent_of_a_core(
      id, [] { std::this_thread::sleep_for(std::chrono::seconds(2 * kPlayedBars)); });
  fmt::print("{:<11} callback median {}, 99th {}, worst {} us; {:.2f}% of a core; {:.1f} MB", mode,
             daemon.status("median_us"), daemon.status("p99_us"), daemon.status("worst_us"),
             playing, resident_mb(id));
  daemon.osc.send({"/stop"});
  daemon.reaches("playing", "0");
  fmt::print("; stopped {:.2f}%\n",
             percent_of_a_core(id, [] { std::this_thread::sleep_for(std::chrono::seconds(3)); }));
}

// In the daemon's place in the graph: woken by the feeder, and then waking the synth.
void time_idle_client(Feeder& feeder) {
  const Process idle({"/proc/self/exe", "idle-client"},
                     {"JACK_DEFAULT_SERVER=" + JackServer::name()});
  feeder.connect("idle:in");
  const auto joined = [&] {
    return jack_connect(feeder.client(), "idle:out", "ghostnote-synth:midi_00") == 0;
  };
  if (!eventually(joined)) throw std::runtime_error("the idle client did not reach the synth");
  fmt::print("a client that does nothing: {:.2f}% of a core\n", percent_of_a_core(idle.id(), [] {
               std::this_thread::sleep_for(std::chrono::seconds(2 * kPlayedBars));
             }));
  idle.signal(SIGTERM);
}

std::vector<double> repeated(int count, const std::function<void(int)>& work) {
  std::vector<double> times(count);
  for (int round = 0; round < count; ++round) times[round] = milliseconds_of([&] { work(round); });
  return times;
}

// Queries at a steady rate for two seconds.
void time_stream(LiveDaemon& daemon, int per_second) {
  int answered = 0;
  const double busy = percent_of_a_core(daemon.process->id(), [&] {
    const auto began = std::chrono::steady_clock::now();
    for (int millisecond = 1; millisecond <= 2000; ++millisecond) {
      for (int count = 0; count < per_second / 2000; ++count) {
        daemon.osc.send({"/swing", {(millisecond + count) % 100 / 100.0}});
        daemon.osc.send({"/swing"});
      }
      std::this_thread::sleep_until(began + std::chrono::milliseconds(millisecond));
      while (daemon.osc.receive(0)) ++answered;
    }
  });
  while (daemon.osc.receive(200)) ++answered;
  fmt::print("{} messages a second, half of them queries: {} of {} answered, {:.0f}% of a core\n",
             per_second, answered, per_second, busy);
}

}  // namespace

void time_callback() {
  for (const int period : {64, 256}) {
    fmt::print("period {}, beside FluidSynth\n", period);
    const JackServer server(48000, period);
    const Process synth({GHOSTNOTE_SOURCE_DIR "/scripts/ghostnote-synth", "-r", "48000",
                         "/usr/share/sounds/sf2/TimGM6mb.sf2"},
                        {"JACK_DEFAULT_SERVER=" + JackServer::name()});
    Feeder feeder;
    for (const std::string_view mode : kModeNames) time_mode(mode, feeder);
    time_idle_client(feeder);
  }
}

void time_control() {
  const JackServer server;
  LiveDaemon daemon({fmt::format("web.port={}", free_port())});
  const auto time_starts = [&](const char* name) {
    std::vector<double> times;
    for (int round = 0; round < 20; ++round) {
      daemon.process->signal(SIGTERM);
      daemon.process->wait();
      times.push_back(milliseconds_of([&] { daemon.restart(); }));
    }
    print_spread(name, times, "ms");
  };
  time_starts("exec to first OSC answer");
  daemon.osc.send({"/start"});
  daemon.reaches("playing", "1");
  print_spread("OSC round trip", repeated(5000, [&](int) { daemon.osc.ask({"/density"}); }), "ms");
  for (const int per_second : {10'000, 50'000}) time_stream(daemon, per_second);
  daemon.osc.send({"/stop"});
  daemon.reaches("playing", "0");

  const auto settle = [&] { daemon.osc.ask({"/pattern", {"kick"}}); };
  print_spread("model load, until the engine has it",
               repeated(20,
                        [&](int) {
                          daemon.osc.ask({"/model", {"default"}});
                          settle();
                        }),
               "ms");
  print_spread("scene save",
               repeated(200,
                        [&](int round) {
                          daemon.osc.send({"/save", {fmt::format("song {}", round)}});
                          daemon.osc.receive(5000);
                        }),
               "ms");
  print_spread("scene recall, until the engine has it",
               repeated(200,
                        [&](int round) {
                          daemon.osc.send({"/scene", {round + 1}});
                          settle();
                        }),
               "ms");
  time_starts("exec to first OSC answer, with 200 scenes");
  settle();
  fmt::print("resident with 200 scenes: {:.1f} MB\n", resident_mb(daemon.process->id()));
}

void time_recovery() {
  auto server = std::make_unique<JackServer>();
  LiveDaemon daemon({"autostart=on", "connect.drums_out=recorder"});
  std::vector<double> times;
  double first_mb = 0;
  for (int round = 0; round < 20; ++round) {
    daemon.reaches("playing", "1");
    server->process.signal(SIGKILL);
    server->process.wait();
    times.push_back(milliseconds_of([&] {
      server = std::make_unique<JackServer>(round % 2 == 0 ? 44100 : 48000, 256 << round % 3);
      Taper taper;
      eventually([&] { return !taper.hits().empty(); });
    }));
    if (round == 0) first_mb = resident_mb(daemon.process->id());
  }
  print_spread("from starting a new jackd to a note", times, "ms");
  fmt::print("resident after 1 and 20 servers: {:.1f} and {:.1f} MB\n", first_mb,
             resident_mb(daemon.process->id()));
  server->process.signal(SIGSTOP);
  fmt::print("SIGTERM with a wedged server: {:.0f} ms\n", milliseconds_of([&] {
               daemon.process->signal(SIGTERM);
               daemon.process->wait();
             }));
  server->process.signal(SIGKILL);
}

}  // namespace ghostnote
