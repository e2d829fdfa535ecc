// The real daemon, with the shipped models, on a real JACK server.
#include <gmock/gmock.h>

#include <csignal>
#include <set>

#include "tests/live_support/live_rig.hpp"
#include "tests/live_support/probes.hpp"

namespace ghostnote {
namespace {

// At 240 bpm, to be quick.
constexpr std::int64_t kFastStep = 3000;
constexpr std::int64_t kFastBar = 16 * kFastStep;

class Live : public testing::Test {
 protected:
  Live() {
    taper.connect("ghostnote:drums_out");
    feeder.connect("ghostnote:play_in");
  }

  void set(const Message& message) {
    daemon.osc.send(message);
    daemon.osc.ask({"/pattern", {"kick"}});  // Answered once the engine has caught up.
  }
  // A hat on every step, and a kick on the downbeat alone.
  void write_plain_loop() {
    for (const std::string_view voice : kVoiceNames) {
      const char* const steps = voice == "kick"         ? "x..............."
                                : voice == "closed_hat" ? "xxxxxxxxxxxxxxxx"
                                                        : "................";
      set({"/pattern", {std::string(voice), steps}});
    }
  }

  JackServer server;
  Feeder feeder;
  Taper taper;
  LiveDaemon daemon{{"tempo=240"}};
};

TEST_F(Live, FollowsAMasterWithinAFrameThroughAPeriodChangeAndAFlood) {
  write_plain_loop();
  feeder.lead([](std::uint32_t frame) {
    Bbt bbt = steady_master(233)(frame).value_or(Bbt{});
    bbt.whole_ticks = true;
    return bbt;
  });
  jack_transport_start(feeder.client());
  taper.wait_until(kFastBar / 2);
  jack_set_buffer_size(feeder.client(), 2048);
  for (int burst = 0; burst < 100; ++burst) {  // 50,000 messages in about a second.
    for (int count = 0; count < 500; ++count) daemon.osc.send({"/intensity", {count / 1000.0}});
    std::this_thread::sleep_for(std::chrono::milliseconds(8));
  }
  taper.wait_until(3 * kFastBar);
  const std::vector<Sent> hats = taper.hits(kClosedHat);
  ASSERT_GE(hats.size(), 46);
  for (std::size_t step = 0; step < hats.size(); ++step) {
    ASSERT_NEAR(hats[step].frame, step * 720000 / 233.0, 1) << "step " << step;
  }
  // While the daemon is still behind the flood, its full socket drops questions too.
  ASSERT_TRUE(eventually([&] { return daemon.osc.ask({"/seed"}, 100).has_value(); }));
  EXPECT_EQ(daemon.status("clock"), "jack");
  EXPECT_EQ(daemon.status("tempo"), "233");
}

TEST_F(Live, EachRewindSoundsItsDownbeatOnceWithAndWithoutAMaster) {
  write_plain_loop();
  for (int round = 0; round < 20; ++round) {
    if (round == 10) feeder.lead(steady_master(240));
    jack_transport_stop(feeder.client());
    feeder.wait_cycles(3);
    taper.clear();
    jack_transport_locate(feeder.client(), 0);
    if (round % 2 == 0) feeder.wait_cycles(3);
    jack_transport_start(feeder.client());
    feeder.wait_cycles(4);
    taper.wait_until(kFastStep + 300 * round);
    ASSERT_THAT(taper.hits(kKick), testing::ElementsAre(testing::Field(&Sent::frame, 0))) << round;
  }
}

TEST_F(Live, StopAndGoPlaysEveryStepOnce) {
  write_plain_loop();
  for (int round = 0; round < 40; ++round) {
    jack_transport_start(feeder.client());
    feeder.wait_cycles(4 + round % 5);
    jack_transport_stop(feeder.client());
    feeder.wait_cycles(3);
  }
  const std::vector<Sent> hats = taper.hits(kClosedHat);
  ASSERT_GE(hats.size(), 8);
  for (std::size_t step = 0; step < hats.size(); ++step) {
    ASSERT_EQ(hats[step].frame, step * kFastStep);
  }
}

TEST_F(Live, DrumsAlongInEveryModeWhileOscAndCcChangeIt) {
  Feeder knobs("knobs");
  knobs.connect("ghostnote:control_in");
  std::set<std::int64_t> last_taps;
  for (int step = 0; step < 7 * 16; step += 2) {
    const std::int64_t frame = step * kFastStep + 37 * (step % 7);
    feeder.send(MidiMessage(midi::kNoteOn, 60, step % 4 == 0 ? 110 : 70), frame);
    if (step >= 6 * 16) last_taps.insert(frame);
  }
  knobs.send(MidiMessage(midi::kControlChange, 28, 43), kFastBar + 8 * kFastStep);
  knobs.send(MidiMessage(midi::kControlChange, 28, 127), 5 * kFastBar + 8 * kFastStep);
  daemon.osc.send({"/start"});
  taper.wait_until(2 * kFastBar + kFastStep);
  EXPECT_EQ(daemon.status("mode"), "groove");
  daemon.osc.send({"/mode", {"refill"}});
  EXPECT_TRUE(daemon.reaches("mode", "refill"));
  taper.wait_until(8 * kFastBar);

  for (int bar = 0; bar < 6; ++bar) {
    EXPECT_GE(taper.hits(-1, bar * kFastBar, (bar + 1) * kFastBar).size(), 6) << "bar " << bar;
  }
  std::set<std::int64_t> answers;
  for (const Sent& hit : taper.hits(-1, 6 * kFastBar)) answers.insert(hit.frame);
  EXPECT_EQ(answers, last_taps);
}

TEST_F(Live, SigtermEndsEveryNote) {
  set({"/density", {1}});
  daemon.osc.send({"/start"});
  ASSERT_TRUE(eventually([&] { return !unpaired_notes(taper.events()).empty(); }));
  daemon.process->signal(SIGTERM);
  EXPECT_EQ(daemon.process->wait(), 0);
  EXPECT_EQ(unpaired_notes(taper.events()), "");
}

TEST_F(Live, AsMasterItGivesBarsAndAnExactMidiClock) {
  Taper clock("clock");
  clock.connect("ghostnote:clock_out");
  set({"/meter", {"3/4"}});
  set({"/clock", {"master"}});
  jack_position_t position;
  ASSERT_TRUE(eventually([&] {
    jack_transport_query(feeder.client(), &position);
    return (position.valid & JackPositionBBT) != 0;
  }));
  daemon.osc.send({"/start"});
  taper.wait_until(kFastBar);
  jack_transport_query(feeder.client(), &position);
  const double beats = (position.bar - 1) * 3 + position.beat - 1 + position.tick_double / 1920;
  EXPECT_NEAR(beats * 4 * kFastStep, position.frame, 1);
  EXPECT_EQ(position.beats_per_minute, 240);
  const std::vector<Sent> pulses = clock.events();
  EXPECT_EQ(pulses.at(1).message.status, midi::kStart);
  for (int pulse = 0; pulse < 90; ++pulse) EXPECT_EQ(pulses.at(pulse + 2).frame, pulse * 500);
}

TEST_F(Live, FollowsMidiClock) {
  Feeder clock("clock");
  clock.connect("ghostnote:clock_in");
  write_plain_loop();
  set({"/clock", {"midi"}});
  clock.send(MidiMessage(midi::kStart), 900);
  for (int pulse = 0; pulse < 96; ++pulse)
    clock.send(MidiMessage(midi::kClock), 1000 + pulse * 600);
  jack_transport_start(feeder.client());  // Only so that the probes have a time.
  taper.wait_until(1000 + 20 * 3600);
  const std::vector<Sent> hats = taper.hits(kClosedHat);
  for (int step = 0; step < 20; ++step) EXPECT_EQ(hats.at(step).frame, 1000 + step * 3600);
  EXPECT_TRUE(daemon.process->says("coasting"));
}

TEST_F(Live, SighupReloadsWithoutMissingANoteAndABadConfigIsRefused) {
  write_plain_loop();
  daemon.osc.send({"/start"});
  taper.wait_until(4 * kFastStep);
  daemon.folder.write("rig.yaml", "kit: {kick: 35}\nintensity: 0.9\n");
  daemon.process->signal(SIGHUP);
  ASSERT_TRUE(daemon.process->says("reloaded"));
  daemon.folder.write("rig.yaml", "intensity: 9\n");
  daemon.process->signal(SIGHUP);
  ASSERT_TRUE(daemon.process->says("rig.yaml:1: intensity is 9; use 0 to 1; keeping the old"));
  const std::int64_t until = (taper.frame() / kFastBar + 2) * kFastBar;
  taper.wait_until(until);
  EXPECT_EQ(taper.hits(kClosedHat, 0, until).size(), until / kFastStep);
  EXPECT_EQ(taper.hits(-1, until - kFastBar).front().message.first, 35);
  EXPECT_EQ(daemon.osc.ask({"/intensity"}), (Message{"/intensity", {0.9F}}));
}

}  // namespace
}  // namespace ghostnote
