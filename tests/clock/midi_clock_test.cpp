#include <gmock/gmock.h>

#include <cmath>

#include "engine/base/random.hpp"
#include "tests/support/sim_rig.hpp"

namespace ghostnote {
namespace {

constexpr Knobs kOnMidiClock{.tempo = 77, .clock = 2};
constexpr double kFramesPerMs = 48;

// Sends `count` pulses from `frame` on, and gives when each step of them was meant.
std::vector<double> pulses(SimRig& rig, double& frame, int count, double bpm, double jitter_ms = 0,
                           int seed = 0) {
  std::vector<double> steps;
  for (int pulse = 0; pulse < count; ++pulse, frame += 120000 / bpm) {
    if (pulse % 6 == 0) steps.push_back(frame);
    const double jitter = (2 * uniform(seed, std::llround(frame)) - 1) * jitter_ms * kFramesPerMs;
    rig.clock_in(std::llround(frame + jitter), MidiMessage(midi::kClock));
  }
  return steps;
}

TEST(MidiClockIn, TheFirstClockAfterStartIsTheDownbeat) {
  SimRig rig(kOnMidiClock);
  double frame = 1000;
  pulses(rig, frame, 31, 120);
  rig.clock_in(31500, MidiMessage(midi::kStart));
  pulses(rig, frame, 12, 120);
  rig.run_until(43000);
  EXPECT_THAT(rig.frames_of(kClosedHat), testing::ElementsAre(32000, 38000));
  EXPECT_THAT(rig.steps(), testing::ElementsAre(0, 1));
}

TEST(MidiClockIn, AMillisecondOfJitterLeavesUnderAQuarter) {
  for (const double bpm : {70.0, 120.0, 174.0}) {
    for (int seed = 0; seed < 3; ++seed) {
      SimRig rig(kOnMidiClock);
      double frame = 1000;
      rig.clock_in(0, MidiMessage(midi::kStart));
      const std::vector<double> meant = pulses(rig, frame, 96 * 16, bpm, 1, seed);
      rig.run_until(std::llround(frame) - 500);
      const std::vector<std::int64_t> played = rig.frames_of(kClosedHat);
      ASSERT_EQ(played.size(), meant.size());
      double squares = 0;
      for (std::size_t step = 16; step < meant.size(); ++step) {
        squares += std::pow((played[step] - meant[step]) / kFramesPerMs, 2);
      }
      EXPECT_LT(std::sqrt(squares / (meant.size() - 16)), 0.25) << bpm << " bpm, seed " << seed;
    }
  }
}

TEST(MidiClockIn, ATempoStepIsCaughtWithinABeat) {
  for (const double bpm : {60.0, 100.0, 118.0, 123.0, 140.0, 240.0}) {
    SimRig rig(kOnMidiClock);
    double frame = 1000;
    rig.clock_in(0, MidiMessage(midi::kStart));
    pulses(rig, frame, 96 * 3, 120, 1);
    const std::vector<double> meant = pulses(rig, frame, 96 * 2, bpm, 1);
    rig.run_until(std::llround(frame) - 300);
    const std::vector<std::int64_t> played = rig.frames_of(kClosedHat);
    ASSERT_EQ(played.size(), 48 + meant.size());
    for (std::size_t step = 4; step < meant.size(); ++step) {
      EXPECT_NEAR(played[48 + step], meant[step], kFramesPerMs) << bpm << " bpm, step " << step;
    }
  }
}

TEST(MidiClockIn, StopContinueAndSongPosition) {
  SimRig rig(kOnMidiClock);
  double frame = 1000;
  rig.clock_in(0, MidiMessage(midi::kStart));
  pulses(rig, frame, 15, 120);
  rig.clock_in(15500, MidiMessage(midi::kStop));
  rig.clock_in(49000, MidiMessage(midi::kContinue));
  pulses(rig, frame = 50000, 9, 120);
  rig.clock_in(58500, MidiMessage(midi::kStop));
  rig.clock_in(60000, MidiMessage(midi::kSongPosition, 10, 1));
  rig.clock_in(69000, MidiMessage(midi::kContinue));
  pulses(rig, frame = 70000, 8, 120);
  rig.run_until(77000);
  EXPECT_THAT(rig.steps(), testing::ElementsAre(0, 1, 2, 3, 10, 11));
  EXPECT_THAT(rig.frames_of(kClosedHat, 20000), testing::ElementsAre(53000, 70000, 76000));
  EXPECT_EQ(rig.status().place.bar, 8);
}

TEST(MidiClockIn, CoastsWhenTheClockVanishesAndLocksAgain) {
  SimRig rig(kOnMidiClock);
  double frame = 1000;
  rig.clock_in(0, MidiMessage(midi::kStart));
  pulses(rig, frame, 100, 120);
  rig.run_until(2 * kBarFrames);
  EXPECT_EQ(rig.status().lead, Lead::kCoasting);
  pulses(rig, frame = 200000, 100, 120);
  rig.run_until(3 * kBarFrames);
  EXPECT_EQ(rig.status().lead, Lead::kMidiClock);
  const std::vector<std::int64_t> played = rig.frames_of(kClosedHat);
  ASSERT_EQ(played.size(), 48);
  for (int step = 0; step < 48; ++step) EXPECT_EQ(played[step], 1000 + step * kStepFrames);
}

std::vector<Sent> other_than_pulses(std::vector<Sent> port) {
  std::erase_if(port, [](const Sent& sent) { return sent.message.status == midi::kClock; });
  return port;
}

TEST(MidiClockOut, PulsesAreOnTheirFramesAfterStart) {
  SimRig rig({.tempo = 133}, 1024);
  rig.roll();
  rig.run(4 * kBarFrames);
  ASSERT_GT(rig.clock.size(), 400);
  EXPECT_EQ(rig.clock[1], (Sent{0, MidiMessage(midi::kStart)}));
  for (std::size_t pulse = 0; pulse + 2 < rig.clock.size(); ++pulse) {
    ASSERT_EQ(rig.clock[pulse + 2],
              (Sent{std::llround(pulse * 120000 / 133.0), MidiMessage(midi::kClock)}));
  }
}

TEST(MidiClockOut, ALocateSendsStopPositionAndContinueAtTheNextSixteenth) {
  SimRig rig({}, 250);
  rig.roll();
  rig.run(3 * kStepFrames);
  rig.clock.clear();
  rig.locate(130 * kStepFrames - 1000);
  rig.run(kStepFrames);
  EXPECT_THAT(other_than_pulses(rig.clock),
              testing::ElementsAre(Sent{18250, MidiMessage(midi::kStop)},
                                   Sent{19500, MidiMessage(midi::kSongPosition, 2, 1)},
                                   Sent{19500, MidiMessage(midi::kContinue)}));
}

TEST(MidiClockOut, RunsWhileStoppedOnlyIfAsked) {
  SimRig rig({}, 250);
  rig.run(10000);
  EXPECT_TRUE(rig.clock.empty());
  rig.turn(&Knobs::clock_always, 1);
  rig.run(10000);
  ASSERT_EQ(rig.clock.size(), 10);
  EXPECT_EQ(rig.clock[9].frame - rig.clock[0].frame, 9000);
  EXPECT_TRUE(other_than_pulses(rig.clock).empty());
}

TEST(MidiClockOut, StartWaitsForTheCountIn) {
  SimRig rig({.count_in = 1}, 250);
  rig.send(Trigger::kStart);
  rig.run(kBarFrames + 1000);
  EXPECT_THAT(rig.clock, testing::Contains(Sent{kBarFrames + 500, MidiMessage(midi::kStart)}));
  EXPECT_EQ(rig.clock.front().frame, kBarFrames + 500);
}

}  // namespace
}  // namespace ghostnote
