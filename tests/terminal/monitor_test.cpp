#include <gmock/gmock.h>

#include <csignal>

#include "daemon/terminal/view.hpp"
#include "tests/terminal/ran.hpp"

namespace ghostnote {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

Message kick_row(const std::string& address, std::vector<Argument> cells) {
  cells.resize(kLoopSteps, 0);
  cells.insert(cells.begin(), "kick");
  return {address, cells};
}

TEST(View, ShowsVelocitiesLocksAndThePlayhead) {
  View view;
  view.take({"/status", {"playing", 1, "step", 1}});
  view.take(kick_row("/pattern", {120, 80, 20}));
  view.take(kick_row("/locks", {1}));
  EXPECT_THAT(view.plain(), testing::ElementsAre(HasSubstr("waiting for JACK"),
                                                 "      kick |Xxo.............|................"));
  EXPECT_THAT(view.screen(80), Contains(HasSubstr("\x1b[1;31mX\x1b[m \x1b[1;7mx\x1b[m \x1b[1mo")));
  EXPECT_THAT(view.screen(50), Contains(HasSubstr("\x1b[1;31mX\x1b[m\x1b[1;7mx\x1b[m\x1b[1mo")));
}

TEST(View, ASceneNameStaysText) {
  View view;
  view.take({"/status", {"scene", "a\x1b[2Jb"}});
  EXPECT_THAT(view.plain()[0], HasSubstr("scene a?[2Jb"));
}

TEST(Monitor, PrintsPlainBarsAndLeavesAfterThem) {
  const JackServer server;
  LiveDaemon daemon({"tempo=300", "meter=2/4", "clock=master"});
  daemon.osc.send({"/pattern", {"crash", "x..xx..........."}});
  Process monitor(
      ghostnote_command({"monitor", "-p", std::to_string(daemon.osc_port), "--bars", "2"}));
  ASSERT_TRUE(monitor.says("48000 Hz / 256"));
  daemon.osc.send({"/start"});
  EXPECT_EQ(monitor.wait(), 0);
  EXPECT_THAT(monitor.output(), HasSubstr("bar 2.1  300 bpm  2/4"));
  EXPECT_THAT(monitor.output(), testing::ContainsRegex("crash .[xX]\\.\\.[xX][xX]\\.\\.\\."));
  EXPECT_THAT(monitor.output(), Not(testing::AnyOf(HasSubstr("bar 3"), HasSubstr("\x1b"))));
}

TEST(Monitor, DrawsOnATerminalThroughARestartOfTheDaemon) {
  LiveDaemon daemon({"tempo=97"});
  const Process terminal(
      {"script", "-qfc", R"(exec "$PROGRAM" monitor -p "$PORT")", "/dev/null"},
      {"PROGRAM=" + ghostnote_command({})[0], "PORT=" + std::to_string(daemon.osc_port)});
  ASSERT_TRUE(terminal.says("\x1b[1H\x1b[K\x1b[1mstopped  97 bpm")) << terminal.output();
  daemon.process->signal(SIGTERM);
  ASSERT_EQ(daemon.process->wait(), 0);
  EXPECT_TRUE(terminal.says("the daemon does not answer"));
  daemon.restart();
  daemon.osc.send({"/style", {"reggae"}});
  EXPECT_TRUE(terminal.says("style reggae"));
}

TEST(Monitor, FailsWhereThereNeverWasADaemon) {
  const Ran monitor(ghostnote_command({"monitor", "-p", std::to_string(free_port())}));
  EXPECT_EQ(monitor.status, 1);
  EXPECT_THAT(monitor.output, HasSubstr("is `ghostnote run` running"));
}

}  // namespace
}  // namespace ghostnote
