// The command line. Exit status is 0, 1 for a failure, or 2 for a wrong call.
#include <CLI/CLI.hpp>
#include <iostream>

#include "daemon/cli/file_commands.hpp"
#include "daemon/cli/reference.hpp"
#include "daemon/cli/send.hpp"
#include "daemon/run/daemon.hpp"
#include "daemon/terminal/bench.hpp"
#include "daemon/terminal/doctor.hpp"
#include "daemon/terminal/monitor.hpp"
#include "daemon/terminal/stand_in.hpp"
#include "engine/midi/smf_reader.hpp"
#include "engine/models/load.hpp"

namespace ghostnote {
namespace {

struct Options {
  std::string config_file;
  std::vector<std::string> sets;
  FileJob job;
  std::string address;
  std::vector<std::string> words;
  std::optional<int> bars;
  std::vector<int> shape;
  bool json = false;

  Config config() const { return load_config(config_file, sets); }
};

// An option that stands for --set.
void add_shortcut(CLI::App& command, const std::string& flag, const std::string& name,
                  const std::string& help, Options& options) {
  const auto set = [name, &options](const std::string& value) {
    options.sets.push_back(name + "=" + value);
  };
  command.add_option_function<std::string>(flag, set, help)->type_name("N");
}

CLI::App& add_command(CLI::App& app, const char* name, const char* help, const char* examples,
                      Options& options) {
  CLI::App& command = *app.add_subcommand(name, help);
  command.footer(std::string("Examples:\n") + examples);
  command.add_option("-c,--config", options.config_file, "A rig's YAML file")->type_name("FILE");
  command.add_option("--set", options.sets, "Any control or setting; may be repeated")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
  return command;
}

void add_seed(CLI::App& command, Options& options) {
  add_shortcut(command, "--seed", "seed", "The same seed and input give the same drums", options);
}

void add_port(CLI::App& command, Options& options) {
  add_shortcut(command, "-p,--port", "osc.port", "The daemon's OSC port", options);
}

CLI::App& add_file_command(CLI::App& app, const char* name, const char* help, const char* examples,
                           void (*run)(const FileJob&, const Config&), Options& options) {
  CLI::App& command = add_command(app, name, help, examples, options);
  FileJob& job = options.job;
  add_seed(command, options);
  command.add_option("input", job.input, "A MIDI file")
      ->type_name("FILE")
      ->required(run != run_refill);
  command.add_option("-o,--output", job.output, "The MIDI file to write")
      ->type_name("FILE")
      ->required();
  command.add_option("--track", job.track, "The input's track, from 1")
      ->check(CLI::Range(1, 65535));
  command.add_option("--channel", job.channel, "The input's channel")->check(CLI::Range(1, 16));
  command.callback([run, &options] { run(options.job, options.config()); });
  return command;
}

void add_playing_commands(CLI::App& app, Options& options) {
  CLI::App& run = add_command(app, "run", "Play on JACK until stopped by a signal",
                              "  ghostnote run --set connect.drums_out=fluid --set autostart=on\n"
                              "  ghostnote run -c stage.yaml",
                              options);
  add_seed(run, options);
  run.callback([&] {
    run_daemon([&] { return options.config(); },
               [](auto& folders) { return load_generator(folders); });
  });

  add_file_command(app, "render", "Play along to a MIDI file, as on stage",
                   "  ghostnote render bass.mid -o drums.mid --set source=bass\n"
                   "  ghostnote render song.mid --channel 2 -o drums.mid --bars 16",
                   run_render, options)
      .add_option("--bars", options.job.bars, "How many bars to play; by default, the input's")
      ->check(CLI::Range(std::int64_t{1}, kMaxSongBars));
  add_file_command(app, "drumify", "Turn a MIDI file's rhythm into drums, with no delay",
                   "  ghostnote drumify taps.mid -o drums.mid --set style=funk", run_drumify,
                   options);
  add_file_command(app, "refill", "Make a two-bar loop, from a drum file or from nothing",
                   "  ghostnote refill -o loop.mid --set style=house --seed 7\n"
                   "  ghostnote refill beat.mid --lock kick,snare -o loop.mid",
                   run_refill, options)
      .add_option("--lock", options.job.locks, "Voices of the input to keep")
      ->type_name("VOICE,...")
      ->delimiter(',')
      ->allow_extra_args(false);
}

void add_rig_commands(CLI::App& app, Options& options) {
  CLI::App& send = add_command(app, "send", "Send a command to the daemon, and print any reply",
                               "  ghostnote send /density 0.7\n"
                               "  ghostnote send /scene \"Second verse\"\n"
                               "  ghostnote send /status",
                               options);
  add_port(send, options);
  send.add_option("address", options.address, "A control, such as /fill")->required();
  send.add_option("arguments", options.words, "Its arguments");
  send.callback([&] { run_send(options.address, options.words, options.config()); });

  CLI::App& monitor = add_command(app, "monitor", "Watch the daemon's grid, clock and load",
                                  "  ghostnote monitor\n"
                                  "  ssh -t pi ghostnote monitor\n"
                                  "  ghostnote monitor --bars 64 > rehearsal.txt",
                                  options);
  add_port(monitor, options);
  monitor.add_option("--bars", options.bars, "Leave after this many bars")
      ->check(CLI::Range(1, 1'000'000));
  monitor.callback([&] { run_monitor(options.config(), options.bars); });

  CLI::App& play =
      add_command(app, "play", "Loop a MIDI file into the daemon until a performer plays",
                  "  ghostnote send /clock master && ghostnote send /start\n"
                  "  ghostnote play bass.mid --also fluid",
                  options);
  play.add_option("input", options.job.input, "A MIDI file; it follows JACK's timebase master")
      ->type_name("FILE")
      ->required();
  play.add_option("--also", options.words, "Other JACK ports to play it to; may be repeated")
      ->type_name("PATTERN")
      ->allow_extra_args(false);
  play.callback([&] { run_stand_in(options.job.input, {options.words}, options.config()); });

  CLI::App& doctor = add_command(app, "doctor", "Check the rig, with a remedy for each fault",
                                 "  ghostnote doctor -c stage.yaml\n"
                                 "  sudo -u ghostnote ghostnote doctor -c /etc/ghostnote/rig.yaml",
                                 options);
  add_port(doctor, options);
  doctor.callback([&] { run_doctor(options.config_file, options.sets); });

  CLI::App& bench = add_command(app, "bench", "Time this machine, and find its smallest period",
                                "  ghostnote bench\n"
                                "  ghostnote bench --json --shape 512,2048,8,8",
                                options);
  bench.add_flag("--json", options.json, "Print JSON; times are in microseconds");
  bench.add_option("--shape", options.shape, "Time only an untrained network of this size")
      ->type_name("D_MODEL,FF,LAYERS,HEADS")
      ->delimiter(',')
      ->allow_extra_args(false);
  bench.callback([&] { run_bench(options.config(), options.shape, options.json); });

  app.add_subcommand("controls", "List every control and setting")->callback([] {
    std::cout << reference_page();
  });
}

int fail(const std::string& text, int status) {
  std::cerr << "ghostnote: " << text << '\n';
  return status;
}

}  // namespace
}  // namespace ghostnote

int main(int count, char** arguments) {
  using namespace ghostnote;
  CLI::App app("Ghostnote, a drummer that listens.", "ghostnote");
  app.set_version_flag("--version", GHOSTNOTE_VERSION);
  app.require_subcommand(0, 1);
  app.footer(
      "Examples:\n"
      "  ghostnote run --set connect.drums_out=fluid --set autostart=on\n"
      "  ghostnote send /density 0.7\n"
      "  ghostnote render bass.mid -o drums.mid --set source=bass\n\n"
      "`ghostnote COMMAND --help` gives a command's options and examples.");
  Options options;
  add_playing_commands(app, options);
  add_rig_commands(app, options);
  try {
    app.parse(count, arguments);
    return app.get_subcommands().empty() ? fail("name a command\n\n" + app.help(), 2) : 0;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  } catch (const WrongCall& error) {
    return fail(error.what(), 2);
  } catch (const std::exception& error) {
    return fail(error.what(), 1);
  }
}
