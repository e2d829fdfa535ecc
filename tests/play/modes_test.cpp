#include <gmock/gmock.h>

#include "tests/support/sim_rig.hpp"

namespace ghostnote {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

Knobs in_mode(Mode mode, Source source = Source::kTaps) {
  return {.listen = 1, .mode = static_cast<float>(mode), .source = static_cast<float>(source)};
}

void tap_bar(SimRig& rig, int bar, std::initializer_list<int> steps, int note = 60) {
  for (const int step : steps) rig.tap(bar * kBarFrames + step * kStepFrames, 100, note);
}

std::vector<int> steps_in_bar(const SimRig& rig, int voice, int bar) {
  const std::int64_t first = bar * kBarFrames - kStepFrames / 2;
  std::vector<int> steps;
  for (const std::int64_t frame : rig.frames_of(voice, first, first + kBarFrames)) {
    steps.push_back(static_cast<int>((frame - first) / kStepFrames));
  }
  return steps;
}

TEST(Modes, WithNoInputAllButInstrumentPlayFromTheFirstBar) {
  for (const Mode mode : {Mode::kFollow, Mode::kGroove, Mode::kRefill, Mode::kInstrument}) {
    SimRig rig(in_mode(mode));
    rig.roll();
    rig.run(3 * kBarFrames);
    EXPECT_EQ(rig.steps().size(), mode == Mode::kInstrument ? 0 : 48);
  }
}

TEST(Modes, FollowAndGroovePlayTheBarJustHeardAndGoOnWhenThePerformerStops) {
  for (const Mode mode : {Mode::kFollow, Mode::kGroove}) {
    SimRig rig(in_mode(mode));
    tap_bar(rig, 0, {0, 3, 6, 15});
    tap_bar(rig, 1, {0, 8, 10, 14});
    tap_bar(rig, 2, {0});  // A last note.
    rig.roll();
    rig.run(9 * kBarFrames);
    EXPECT_THAT(steps_in_bar(rig, kRide, 1), ElementsAre(0, 3, 6, 15));
    EXPECT_THAT(steps_in_bar(rig, kRide, 2), ElementsAre(0, 8, 10, 14));
    EXPECT_THAT(steps_in_bar(rig, kRide, 7), ElementsAre(0, 3, 6, 15));
    EXPECT_THAT(steps_in_bar(rig, kRide, 8), ElementsAre(0, 8, 10, 14));
  }
}

TEST(Modes, InEveryMeterTheSecondBarAnswersTheFirst) {
  for (const Mode mode : {Mode::kFollow, Mode::kGroove, Mode::kRefill}) {
    for (int choice = 0; choice < std::ssize(kMeters); ++choice) {
      const Meter meter = kMeters[choice];
      const std::int64_t bar = meter.steps() * kStepFrames;
      const std::int64_t second_beat = BarGrid{.meter = meter}.beat_from(1) * kStepFrames;
      Knobs knobs = in_mode(mode);
      knobs.meter = static_cast<float>(choice);
      SimRig rig(knobs);
      for (const std::int64_t frame : {0L, kStepFrames, second_beat}) rig.tap(frame);
      rig.roll();
      rig.run(2 * bar);
      EXPECT_THAT(rig.frames_of(kRide, 0, 2 * bar),
                  ElementsAre(bar, bar + kStepFrames, bar + second_beat))
          << meter.beats << '/' << meter.unit << " in mode " << knobs.mode;
    }
  }
}

TEST(Modes, FollowLooksFarEnoughAheadForAWaltzsThirdBeat) {
  SimRig rig({.meter = 1});
  for (const int step : {0, 5, 8}) rig.tap(step * kStepFrames);
  rig.roll();
  rig.run(35 * kStepFrames);
  EXPECT_THAT(rig.frames_of(kRide, 24 * kStepFrames),
              ElementsAre(24 * kStepFrames, 29 * kStepFrames, 32 * kStepFrames));
}

TEST(Modes, AnEarlyDownbeatBelongsToItsBarAndIsPlayedEarly) {
  SimRig rig(in_mode(Mode::kFollow));
  tap_bar(rig, 0, {0, 4, 8});
  rig.tap(kBarFrames - 1200, 90);
  tap_bar(rig, 1, {4, 8});
  rig.roll();
  rig.run(2 * kBarFrames + kStepFrames);
  EXPECT_THAT(rig.hits(kRide, 2 * kBarFrames - kStepFrames),
              ElementsAre(Sent{2 * kBarFrames - 1200, MidiMessage(0x99, 51, 90)}));
}

TEST(Modes, CaptureLatencyMovesTapsBack) {
  SimRig rig(in_mode(Mode::kFollow));
  rig.capture_latency = Frames(600);
  rig.tap(4 * kStepFrames + 600);
  rig.roll();
  rig.run(8 * kStepFrames);
  EXPECT_EQ(rig.status().groove[4], (Hit{100 / 127.0F, 0}));
}

TEST(Modes, ListenAtZeroKeepsItsOwnGrooveFromTheNextStep) {
  SimRig rig(in_mode(Mode::kFollow));
  tap_bar(rig, 0, {0, 4, 8, 12});
  rig.roll();
  rig.run_until(kBarFrames + 4 * kStepFrames - 1000);
  rig.turn(&Knobs::listen, 0);
  rig.run(2 * kStepFrames);
  EXPECT_THAT(rig.steps(kBarFrames), ElementsAre(4, 5));
}

TEST(Modes, CapturedPlayingSeedsTheRefillLoop) {
  SimRig rig(in_mode(Mode::kRefill));
  tap_bar(rig, 0, {0, 3, 6, 12});
  rig.roll();
  rig.run(2 * kBarFrames);
  EXPECT_THAT(steps_in_bar(rig, kRide, 1), ElementsAre(0, 3, 6, 12));
}

TEST(Modes, AnEKitsVoicesAreKeptAndTheRestFilledIn) {
  for (const Mode mode : {Mode::kFollow, Mode::kGroove, Mode::kRefill}) {
    SimRig rig(in_mode(mode, Source::kDrums));
    tap_bar(rig, 0, {0, 3, 10}, 36);
    tap_bar(rig, 0, {5}, 100);  // No drum.
    rig.roll();
    rig.run(2 * kBarFrames);
    EXPECT_THAT(steps_in_bar(rig, kKick, 1), ElementsAre(0, 3, 10));
    EXPECT_THAT(steps_in_bar(rig, kSnare, 1), ElementsAre(4, 12));
  }
}

TEST(Modes, CaptureCanReplaceOverdubOrFade) {
  for (const auto& [mode, left] : {std::pair(0, 0.0F), std::pair(1, 1.0F), std::pair(2, 0.6F)}) {
    SimRig rig({.capture = static_cast<float>(mode)});
    tap_bar(rig, 0, {0, 4});
    tap_bar(rig, 1, {0, 8});
    rig.roll();
    rig.run(2 * kBarFrames);
    EXPECT_FLOAT_EQ(rig.status().groove[16 + 4].velocity, left * 100 / 127);
  }
}

TEST(Modes, SwitchOnTheBarLine) {
  SimRig rig(in_mode(Mode::kFollow));
  rig.roll();
  rig.run(3 * kStepFrames);
  rig.turn(&Knobs::mode, static_cast<float>(Mode::kInstrument));
  rig.run_until(kBarFrames + 3 * kStepFrames);
  rig.turn(&Knobs::mode, static_cast<float>(Mode::kRefill));
  rig.run_until(3 * kBarFrames);
  EXPECT_EQ(steps_in_bar(rig, kClosedHat, 0).size(), 16);
  EXPECT_THAT(steps_in_bar(rig, kClosedHat, 1), IsEmpty());
  EXPECT_EQ(steps_in_bar(rig, kClosedHat, 2).size(), 16);
}

TEST(Instrument, EveryTapSoundsOnItsOwnFrameRollingOrNot) {
  for (const bool rolling : {true, false}) {
    SimRig rig(in_mode(Mode::kInstrument), 1024);
    const std::vector<std::int64_t> taps{77, 2077, 8999, 11111, 400001, 409000};
    for (const std::int64_t frame : taps) rig.tap(frame);
    if (rolling) rig.roll();
    rig.run(5 * kBarFrames);
    EXPECT_EQ(rig.frames_of(-1), taps);
  }
}

TEST(Instrument, AChordOrFlamIsOneTap) {
  SimRig rig(in_mode(Mode::kInstrument));
  rig.tap(6000, 50, 60);
  rig.tap(6000, 110, 64);
  rig.tap(14500, 40);  // A flam across the edge of a step.
  rig.tap(15400, 90);
  rig.roll();
  rig.run(kBarFrames / 2);
  EXPECT_THAT(rig.hits(), ElementsAre(Sent{6000, MidiMessage(0x99, 51, 110)},
                                      Sent{14500, MidiMessage(0x99, 51, 40)}));
  EXPECT_FLOAT_EQ(rig.status().groove[2].velocity, 90 / 127.0F);
  EXPECT_FALSE(rig.status().groove[3]);
}

TEST(Instrument, ATapStillSoundsAtNoDensityOrWithItsDrumMuted) {
  Knobs knobs = in_mode(Mode::kInstrument);
  knobs.density = 0;
  knobs.voices[kRide].mute = 1;
  SimRig rig(knobs);
  rig.tap(100);
  rig.run(1000);
  EXPECT_THAT(rig.frames_of(-1), ElementsAre(100));
  EXPECT_THAT(rig.hits(kRide), IsEmpty());
}

TEST(Instrument, OurOwnOutputLoopedBackDoesNotRunAway) {
  SimRig rig(in_mode(Mode::kInstrument), 2048);
  rig.looped_back = true;
  rig.tap(100);
  rig.roll();
  rig.run(4 * kBarFrames);
  EXPECT_LE(rig.hits().size(), 4);
  EXPECT_TRUE(rig.status().echo);
}

TEST(Modes, FollowDoesNotChaseItsOwnEcho) {
  SimRig rig(in_mode(Mode::kFollow));
  rig.looped_back = true;
  rig.roll();
  rig.run(4 * kBarFrames);
  EXPECT_EQ(rig.steps().size(), 64);
}

TEST(Modes, ASaturatedPortMovesNoNote) {
  SimRig rig({.listen = 0});
  for (int frame = 0; frame < kBarFrames; ++frame) rig.tap(frame, 1 + frame % 30, frame % 128);
  rig.roll();
  rig.run(kBarFrames);
  const std::vector<std::int64_t> frames = rig.frames_of(kClosedHat);
  ASSERT_EQ(frames.size(), 16);
  for (int step = 0; step < 16; ++step) EXPECT_EQ(frames[step], step * kStepFrames);
}

TEST(Worker, LateBarRepeatsThePreviousOneAndStaleRepliesAreDropped) {
  FakeGenerator models;
  models.random = true;
  SimRig rig({.mode = 2, .change = 1, .feel = 0}, 250, models);
  rig.roll();
  rig.run(kBarFrames + kStepFrames);
  rig.worker_stalled = true;
  rig.run_until(9 * kBarFrames + 4 * kStepFrames);
  rig.worker_stalled = false;
  rig.run_until(12 * kBarFrames);
  const auto bar = [&](int index) {
    std::vector<Sent> hits = rig.hits(-1, index * kBarFrames, (index + 1) * kBarFrames);
    for (Sent& hit : hits) hit.frame %= kBarFrames;
    return hits;
  };
  ASSERT_FALSE(bar(1).empty());
  for (int late = 2; late <= 9; ++late) EXPECT_EQ(bar(late), bar(1)) << "bar " << late;
  EXPECT_NE(bar(10), bar(1));
  EXPECT_EQ(rig.status().late_bars, 8);
}

TEST(Worker, NewModelsTakeOverOnTheBarLine) {
  FakeGenerator other;
  other.offset = 0.1F;
  SimRig rig({.mode = 2, .change = 1});
  rig.roll();
  rig.run(kStepFrames);
  rig.send(UseModels{&other});
  rig.run(4 * kStepFrames);
  EXPECT_EQ(rig.status().oldest_generator, &rig.generator);
  rig.run_until(2 * kBarFrames + 1000);
  EXPECT_EQ(rig.status().oldest_generator, &other);
  EXPECT_EQ(rig.frames_of(kKick).back(), 2 * kBarFrames + 600);
}

}  // namespace
}  // namespace ghostnote
