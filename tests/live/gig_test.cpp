// A three-song set, played from a pedal and checked from what JACK carried.
#include <gmock/gmock.h>

#include <csignal>

#include "tests/live_support/live_rig.hpp"
#include "tests/live_support/probes.hpp"

namespace ghostnote {
namespace {

using ::testing::ElementsAre;

constexpr int kGoSwitch = 80;
constexpr int kTransitionSwitch = 81;
constexpr int kEndSwitch = 82;

std::string song(const std::string& controls, const std::string& loop) {
  return "controls: {feel: 0, count_in: 1, " + controls + "}\nloop: {" + loop + "}\n";
}

class Gig : public testing::Test {
 protected:
  Gig() {
    const std::vector<std::pair<std::string, std::string>> scenes{
        {"Opener",
         song("tempo: 240, meter: 4/4", "kick: x.......x......., closed_hat: x.x.x.x.x.x.x.x.")},
        {"Waltz", song("tempo: 200, meter: 4/4", "kick: x..............., ride: x...x...x...x...")},
        {"Waltz chorus",
         song("tempo: 300, meter: 3/4", "kick: x..............., ride: x...x...x...x...")},
        {"Closer",
         song("tempo: 288, meter: 7/8", "kick: x..............., snare: ....x...........")}};
    for (const auto& [name, text] : scenes)
      daemon.folder.write("state/scenes/" + name + ".yaml", text);
    daemon.process->signal(SIGTERM);
    daemon.process->wait();
    daemon.restart();
    taper.connect("ghostnote:drums_out");
    pedal.connect("ghostnote:control_in");
  }

  void press(int cc, std::int64_t frame = -1) {
    for (const int value : {127, 0})
      pedal.send(MidiMessage(midi::kControlChange, cc, value), frame);
  }
  // Chooses a song, and starts it.
  void begin(int program, const std::string& name) {
    pedal.send(MidiMessage(midi::kProgramChange, program));
    ASSERT_TRUE(daemon.reaches("scene", name));
    taper.clear();
    press(kGoSwitch);
    ASSERT_TRUE(daemon.reaches("playing", "1"));
    pedal.wait_cycles(2);
  }
  void hear_out() {
    ASSERT_TRUE(daemon.reaches("playing", "0"));
    pedal.wait_cycles(10);
    EXPECT_EQ(unpaired_notes(taper.events()), "");
  }
  // A voice's hits from step `from` up to `until`, as steps of `length` frames since `origin`.
  std::vector<double> steps(int voice, double from, double until, std::int64_t length,
                            std::int64_t origin = 0) {
    std::vector<double> found;
    for (const Sent& hit : taper.hits(voice, origin + from * length, origin + until * length)) {
      found.push_back(static_cast<double>(hit.frame - origin) / length);
    }
    return found;
  }
  std::size_t toms(double from, double until, std::int64_t length, std::int64_t origin = 0) {
    std::size_t count = 0;
    for (const int tom : {kLowTom, kMidTom, kHighTom})
      count += steps(tom, from, until, length, origin).size();
    return count;
  }

  JackServer server;
  Feeder pedal;
  Taper taper;
  LiveDaemon daemon{{},
                    "controllers: [three-switch-pedal, program-change]\n"
                    "setlist: [Opener, Waltz, Waltz chorus, Closer]\n"};
};

TEST_F(Gig, ThreeSongsFromMidiAlone) {
  // A count-in, a bar, a bar with a fill from beat 3, and an ending.
  begin(0, "Opener");
  press(kGoSwitch, 37 * 3000 + 1000);
  press(kEndSwitch, 57 * 3000 + 1000);
  hear_out();
  EXPECT_THAT(steps(-1, 0, 16, 3000), ElementsAre(0, 4, 8, 12));
  EXPECT_THAT(steps(kKick, 0, 40, 3000), ElementsAre(16, 24, 32));
  EXPECT_EQ(steps(kClosedHat, 16, 32, 3000).size(), 8);
  EXPECT_EQ(toms(0, 40, 3000), 0);
  EXPECT_GT(toms(40, 48, 3000), 0);
  EXPECT_THAT(steps(kCrash, 48, 60, 3000), ElementsAre(48));
  EXPECT_THAT(steps(-1, 64, 999, 3000), ElementsAre(64, 64));

  // A transition into a scene with another tempo and meter.
  begin(1, "Waltz");
  constexpr std::int64_t kChorus = 32 * 3600;
  press(kTransitionSwitch, 25 * 3600 + 1000);
  press(kEndSwitch, kChorus + 29 * 2400 + 500);
  hear_out();
  EXPECT_THAT(steps(kRide, 0, 28, 3600), ElementsAre(16, 20, 24));
  EXPECT_GT(toms(28, 32, 3600), 0);
  EXPECT_THAT(steps(kCrash, 0, 32, 2400, kChorus), ElementsAre(0));
  EXPECT_THAT(steps(kKick, 0, 32, 2400, kChorus), ElementsAre(0, 12, 24));
  EXPECT_THAT(steps(kRide, 0, 24, 2400, kChorus), ElementsAre(4, 8, 12, 16, 20));
  EXPECT_THAT(steps(-1, 36, 999, 2400, kChorus), ElementsAre(36, 36));

  // Seven eight, with an ending pressed a little late.
  begin(3, "Closer");
  press(kEndSwitch, 50 * 2500 + 300);
  hear_out();
  EXPECT_THAT(steps(-1, 0, 14, 2500), ElementsAre(0, 4, 8));
  EXPECT_THAT(steps(kKick, 0, 50, 2500), ElementsAre(14, 28, 42));
  EXPECT_THAT(steps(kSnare, 0, 50, 2500), ElementsAre(18, 32, 46));
  EXPECT_THAT(steps(-1, 56, 999, 2500), ElementsAre(56, 56));
}

}  // namespace
}  // namespace ghostnote
