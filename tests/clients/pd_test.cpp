// The shipped patches in headless Pd, against the real daemon.
#include <gmock/gmock.h>

#include <csignal>
#include <sstream>

#include "tests/live_support/live_rig.hpp"

namespace ghostnote {
namespace {

using testing::ContainsRegex;
using testing::Not;

class Pd : public testing::Test {
 protected:
  // The patches' default port becomes this daemon's.
  Pd() {
    const std::filesystem::path shipped = GHOSTNOTE_SOURCE_DIR "/control/clients/pd";
    for (const auto& file : std::filesystem::directory_iterator(shipped)) {
      std::string text = read_file(file, 1 << 20);
      for (std::size_t at; (at = text.find(" 7770")) != std::string::npos;) {
        text.replace(at + 1, 4, std::to_string(daemon.osc_port));
      }
      folder.write(file.path().filename(), text);
    }
  }

  // `wires` are pairs of objects, the first joined to the second.
  void write_patch(const std::string& name, const std::vector<std::string>& wires) const {
    std::string text = "#N canvas 0 0 400 400 12;\n";
    for (const std::string& object : wires) text += "#X obj 0 0 " + object + ";\n";
    for (std::size_t at = 0; at < wires.size(); at += 2) {
      text += "#X connect " + std::to_string(at) + " 0 " + std::to_string(at + 1) + " 0;\n";
    }
    folder.write(name, text);
  }

  void open(const std::vector<std::string>& patches, const std::string& messages = "") {
    std::vector<std::string> command{"pd",       "-nogui", "-noaudio", "-nomidi",
                                     "-noprefs", "-nrt",   "-stderr"};
    for (const std::string& patch : patches)
      command.insert(command.end(), {"-open", folder / patch});
    command.insert(command.end(), {"-send", messages});
    pd = std::make_unique<Process>(command);
  }

  bool daemon_has(const Message& value) {
    return eventually([&] { return daemon.osc.ask({value.address}) == value; });
  }
  void expect_said(const std::string& text) const { EXPECT_TRUE(pd->says(text)) << pd->output(); }
  void expect_no_complaint() const {
    EXPECT_THAT(pd->output(), Not(ContainsRegex("error|couldn't create|failed|refused|expr")));
  }

  LiveDaemon daemon;
  TempFolder folder;
  std::unique_ptr<Process> pd;
};

// Every outlet of [ghostnote] printed, and its inlet named `in`.
constexpr const char* kProbePatch = R"(#N canvas 0 0 400 400 12;
#X obj 0 0 r in; #X obj 0 0 ghostnote;
#X obj 0 0 print other; #X obj 0 0 print hit; #X obj 0 0 print beat; #X obj 0 0 print status;
#X connect 0 0 1 0; #X connect 1 0 2 0; #X connect 1 1 3 0; #X connect 1 2 4 0; #X connect 1 3 5 0;
)";

TEST_F(Pd, DrivesTheDaemonAndHearsItPlay) {
  const JackServer jack;
  ASSERT_TRUE(daemon.reaches("jack", "1"));
  folder.write("probe.pd", kProbePatch);
  open({"probe.pd"},
       "in tempo 240; in /style funk; in snare/mute 1; in cell kick 0 90 lock; in start");
  EXPECT_TRUE(daemon_has({"/style", {"funk"}}));
  EXPECT_TRUE(daemon_has({"/snare/mute", {1}}));
  expect_said("hit: kick 90");
  expect_said("beat: 1 2");
  expect_said("status: tempo 240");
  daemon.osc.send({"/ride/level", {0.25}});
  expect_said("other: ride level 0.25");
  expect_no_complaint();
}

TEST_F(Pd, FindsADaemonThatStartsLater) {
  daemon.osc.send({"/seed", {77}});
  ASSERT_TRUE(daemon_has({"/seed", {77}}));
  daemon.process->signal(SIGTERM);
  daemon.process->wait();
  folder.write("probe.pd", kProbePatch);
  write_patch("ready.pd", {"loadbang", "print ready"});
  open({"probe.pd", "ready.pd"});
  expect_said("ready: bang");
  daemon.restart();
  expect_said("other: seed 77");
}

TEST_F(Pd, ConnectsAgainWhenPdDropsTheConnection) {
  // A failed send does that. Here the socket's private name is made public, to do it by message.
  std::string patch = read_file(folder / "ghostnote.pd", 1 << 20);
  for (std::size_t at; (at = patch.find("\\$0-net")) != std::string::npos;) patch.erase(at, 4);
  folder.write("ghostnote.pd", patch);
  folder.write("probe.pd", kProbePatch);
  open({"probe.pd"}, "net disconnect");
  expect_said("other: seed 1");
  expect_no_complaint();
}

TEST_F(Pd, ThePerformancePatchWorksBothWays) {
  write_patch("spy.pd", {"r listen-fader", "print listen", "r mode-radio", "print mode",
                         "r ride-cell-3", "print cell", "r to-ghostnote", "print sent"});
  open({"spy.pd", "performance.pd"}, "density-fader 1; mode-radio 1; pad-button bang");
  EXPECT_TRUE(daemon_has({"/density", {1.0}}));
  EXPECT_TRUE(daemon_has({"/mode", {"groove"}}));
  expect_said("sent: note 100");
  daemon.osc.send({"/listen", {0.25}});
  daemon.osc.send({"/mode", {"refill"}});
  daemon.osc.send({"/cell", {"ride", 3, 127, "lock"}});
  expect_said("listen: set 0.25");
  expect_said("mode: set 2");
  expect_said("cell: color #fe4c56");
  expect_no_complaint();
}

TEST_F(Pd, TheDaemonTakesEveryMessageOfTheHelpPatch) {
  std::istringstream lines(read_file(folder / "ghostnote-help.pd", 1 << 20));
  std::string messages;
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string mark, kind, x, y, text;
    std::getline(words >> mark >> kind >> x >> y, text);
    // `scene` would outrun `save`, which waits for the engine.
    if (kind == "msg" && text.find('$') == std::string::npos && !text.starts_with(" scene")) {
      messages += "in" + text;
    }
  }
  folder.write("probe.pd", kProbePatch);
  open({"ghostnote-help.pd", "probe.pd"}, messages + "in swing 0.125");
  expect_said("other: swing 0.125");
  EXPECT_TRUE(daemon.reaches("scene", "verse"));
  expect_no_complaint();
}

}  // namespace
}  // namespace ghostnote
