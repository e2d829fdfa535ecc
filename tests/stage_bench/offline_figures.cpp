#include <fmt/format.h>
#include <unistd.h>

#include "engine/midi/smf_writer.hpp"
#include "engine/models/load.hpp"
#include "engine/offline/inline_worker.hpp"
#include "tests/live_support/live_rig.hpp"
#include "tests/live_support/probes.hpp"
#include "tests/stage_bench/figures.hpp"

namespace ghostnote {

void time_files() {
  const TempFolder folder;
  const std::vector<std::vector<std::string>> commands{{"refill"},
                                                       {"drumify"},
                                                       {"render", "--set", "mode=groove"},
                                                       {"render", "--set", "mode=instrument"},
                                                       {"render", "--set", "mode=refill"},
                                                       {"render", "--set", "mode=follow"}};
  for (const int bars : {2, 1800, 18000}) {
    const std::string input = folder.write("in.mid", serialize_song(wandering_taps(bars)));
    for (const std::vector<std::string>& words : commands) {
      std::vector<std::string> command = ghostnote_command(words);
      command.insert(command.end(), {input, "-o", folder / "out.mid"});
      command.insert(command.begin(), {"/usr/bin/time", "-f", "%M"});
      std::string kilobytes;
      const double milliseconds = milliseconds_of([&] {
        Process process(command);
        if (process.wait(600'000) != 0) throw std::runtime_error(process.output());
        kilobytes = process.output();
      });
      fmt::print("{:>5} bars  {:<30} {:>9.0f} ms {:>6.1f} MB\n", bars,
                 fmt::format("{}", fmt::join(words, " ")), milliseconds,
                 std::stod(kilobytes) / 1024);
    }
  }
}

// The desk, the engine and the shipped models, through every mode, with a listener.
void watch_long_show() {
  constexpr std::uint32_t kPeriod = 6000;  // A step.
  constexpr int kStepsAnHour = 8 * 3600;
  const TempFolder folder;
  Exchange exchange;
  Mailbox mailbox;
  Desk desk(make_config({}, {"state.dir=" + folder.path().string(), "auto_fill=8"}), exchange,
            mailbox, [](const auto& folders) { return load_generator(folders); });
  InlineWorker worker(exchange);
  Engine engine(desk.knobs(), desk.generator(), exchange, worker);
  std::int64_t hits = 0;
  const auto listening = desk.listen([&](const Message& told) { hits += told.address == "/hit"; });
  const std::vector<Hit> taps = tap_steps(wandering_taps(1000).notes);
  for (std::int64_t step = 1; step <= 30 * kStepsAnHour; ++step) {
    const std::int64_t now_ns = step * kSecondNs / 8;
    const Hit tap = taps[(step - 1) % taps.size()];
    const MidiEvent note{0, MidiMessage(midi::kNoteOn, 60, tap ? midi_velocity(tap.velocity) : 0)};
    const auto frame = static_cast<std::uint32_t>((step - 1) * kPeriod);
    if (step % 2048 == 0) desk.handle({"/mode", {static_cast<int>(step / 2048 % 4)}}, {}, now_ns);
    engine.process(
        {.time = {48000, kPeriod, frame, {Transport::State::kRolling, frame}}, .play = {&note, 1}});
    mailbox.run_tasks();
    desk.pump(now_ns);
    if (step == kStepsAnHour || step % (10 * kStepsAnHour) == 0) {
      fmt::print("hour {:>2}: {:.1f} MB, {} hits\n", step / kStepsAnHour, resident_mb(getpid()),
                 hits);
    }
  }
}

}  // namespace ghostnote
