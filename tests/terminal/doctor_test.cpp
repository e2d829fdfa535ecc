#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>

#include "daemon/terminal/doctor.hpp"
#include "tests/live_support/probes.hpp"
#include "tests/terminal/ran.hpp"

namespace ghostnote {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class Doctor : public testing::Test {
 protected:
  std::vector<std::string> command(int osc_port, const std::string& rig_yaml = "") const {
    return ghostnote_command({"doctor", "-c", folder.write("rig.yaml", rig_yaml), "-p",
                              std::to_string(osc_port), "--set", "web.port=0", "--set",
                              "jack.server=" + JackServer::name(), "--set",
                              "state.dir=" + folder.path().string()});
  }

  TempFolder folder;
};

TEST_F(Doctor, NamesEachFaultWithARemedy) {
  const UdpSocket taken({0x7f000001, 0});
  const Ran doctor(command(taken.port(), "density: 0.5\nswing: 1.4\n"));
  EXPECT_EQ(doctor.status, 1);
  EXPECT_THAT(doctor.output, ContainsRegex("FAULT +config +[^\n]*rig.yaml:2: swing"));
  EXPECT_THAT(doctor.output, ContainsRegex("FAULT +osc [^\n]*in use\n +remedy: [^\n]*osc.port"));
  EXPECT_THAT(doctor.output, ContainsRegex("FAULT +jack +no server[^\n]*\n +remedy: [^\n]*jackd"));
  EXPECT_THAT(doctor.output, HasSubstr("3 faults"));
}

TEST_F(Doctor, FindsADamagedModel) {
  folder.write("models/mine/groove.safetensors", "not a model");
  const Ran doctor(command(free_port(), "model: mine"));
  EXPECT_THAT(doctor.output, ContainsRegex("FAULT +models [^\n]*mine/groove.safetensors"));
}

TEST_F(Doctor, PassesOnceTheDrumsGoSomewhere) {
  const JackServer server;
  LiveDaemon daemon;
  ASSERT_TRUE(daemon.reaches("jack", "1"));
  const Ran silent(command(daemon.osc_port));
  EXPECT_EQ(silent.status, 1);
  EXPECT_THAT(silent.output, ContainsRegex("FAULT +ports +drums_out is connected to nothing"));

  Taper synth;
  synth.connect("ghostnote:drums_out");
  const Ran sounding(command(daemon.osc_port));
  EXPECT_EQ(sounding.status, 0) << sounding.output;
  EXPECT_THAT(sounding.output, HasSubstr("at 48000 Hz and 256 frames"));
}

TEST_F(Doctor, WarnsOfLowLimitsThoughJackClaimsRealTime) {
  const JackServer server;
  std::vector<std::string> limited = command(free_port());
  if (geteuid() == 0) {
    limited.insert(limited.begin(), {"setpriv", "--bounding-set=-sys_nice,-ipc_lock"});
  }
  limited.insert(limited.begin(), {"prlimit", "--rtprio=0", "--memlock=65536"});
  const Ran doctor(limited);
  EXPECT_EQ(doctor.status, 0) << doctor.output;
  EXPECT_THAT(doctor.output, ContainsRegex("warning priority [^\n]*\n +remedy: [^\n]*audio"));
#ifndef GHOSTNOTE_SANITIZED  // A sanitizer's mlock always succeeds.
  EXPECT_THAT(doctor.output, HasSubstr("warning memory"));
#endif
}

TEST_F(Doctor, DoesNotHangWithAFrozenServer) {
  const JackServer server;
  server.process.signal(SIGSTOP);
  const Ran doctor(command(free_port()));
  EXPECT_EQ(doctor.status, 1);
  EXPECT_THAT(doctor.output, ContainsRegex("FAULT +jack +the server is there, but hangs"));
}

TEST_F(Doctor, WantsEveryCoreOnThePerformanceGovernor) {
  EXPECT_EQ(check_governor(folder / "none").level, Finding::kOk);
  folder.write("policy0/scaling_governor", "performance\n");
  EXPECT_EQ(check_governor(folder.path()).level, Finding::kOk);
  folder.write("policy1/scaling_governor", "ondemand\n");
  EXPECT_EQ(check_governor(folder.path()).level, Finding::kWarning);
  EXPECT_THAT(check_governor(folder.path()).text, HasSubstr("ondemand"));
}

}  // namespace
}  // namespace ghostnote
