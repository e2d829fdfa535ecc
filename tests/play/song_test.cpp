#include <gmock/gmock.h>

#include "tests/support/sim_rig.hpp"

namespace ghostnote {
namespace {

using ::testing::ElementsAre;

class SongControl : public testing::Test {
 protected:
  SongControl() { rig.roll(); }

  void press(const Command& command, double step) {
    rig.run_until(static_cast<std::int64_t>(step * kStepFrames));
    rig.send(command);
  }
  std::vector<double> steps_of(int voice, int until_step) {
    rig.run_until(until_step * kStepFrames);
    std::vector<double> steps;
    for (const std::int64_t frame : rig.frames_of(voice)) {
      steps.push_back(static_cast<double>(frame) / kStepFrames);
    }
    return steps;
  }

  SimRig rig{{}, 250};
};

TEST_F(SongControl, AFillRunsFromTheNextBeatToACrash) {
  press(Trigger::kFill, 9.5);
  EXPECT_THAT(steps_of(kLowTom, 32), ElementsAre(12, 13, 14, 15));
  EXPECT_THAT(steps_of(kCrash, 32), ElementsAre(16));
  EXPECT_THAT(steps_of(kKick, 32), ElementsAre(0, 8, 16, 24));
}

TEST_F(SongControl, ALateFillCountsForTheBeatThatWasMeant) {
  press(Trigger::kFill, 12.75);
  EXPECT_THAT(steps_of(kLowTom, 32), ElementsAre(13, 14, 15));
}

TEST_F(SongControl, AnAccentIsOnTheNextBeatOrAtOnceIfLate) {
  press(Trigger::kAccent, 2);
  press(Trigger::kAccent, 8.25);
  press(Trigger::kAccent, 12.75);
  EXPECT_THAT(steps_of(kCrash, 32), ElementsAre(4, 8.25, 12.75));
}

TEST_F(SongControl, ABreakIsSilentUntilTheBarLine) {
  press(Trigger::kBreak, 6);
  EXPECT_THAT(steps_of(kCrash, 18), ElementsAre(16));
  EXPECT_THAT(rig.steps(), ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 1));
}

TEST_F(SongControl, AnEndingFillsCrashesAndStopsTheTransport) {
  press(Trigger::kEnd, 10);
  EXPECT_THAT(steps_of(kCrash, 48), ElementsAre(16));
  EXPECT_EQ(rig.hits().back().frame, kBarFrames);
  EXPECT_FALSE(rig.status().rolling);
  rig.send(Trigger::kStart);
  rig.run(kBarFrames);
  EXPECT_EQ(rig.steps(3 * kBarFrames).size(), 16);
  EXPECT_EQ(rig.steps(3 * kBarFrames).front(), 0);
}

TEST_F(SongControl, UnderAMasterAnEndingLeavesTheTransportAndStartComesBackIn) {
  rig.master = steady_master(120);
  press(Trigger::kEnd, 10);
  press(Trigger::kStart, 40);
  EXPECT_THAT(steps_of(kCrash, 50), ElementsAre(16, 48));
  EXPECT_THAT(rig.hits(-1, kBarFrames + 1, 3 * kBarFrames), testing::IsEmpty());
  EXPECT_TRUE(rig.status().rolling);
}

TEST_F(SongControl, AutomaticFillsComeEveryNBars) {
  rig.turn(&Knobs::auto_fill, 2);
  EXPECT_THAT(steps_of(kCrash, 70), ElementsAre(32, 64));
  EXPECT_EQ(steps_of(kLowTom, 70).front(), 24);
  EXPECT_EQ(steps_of(kLowTom, 70).size(), 16);
}

SceneChange ride_scene() {
  SceneChange scene{.knobs = {.tempo = 60, .meter = 1}, .loop = LoopImage()};
  for (const int slot : {0, 16}) scene.loop->scores[slot][kRide] = certain({1, 0});
  return scene;
}

TEST_F(SongControl, ASceneLandsOnTheBarLineWithItsTempoAndMeter) {
  press(ride_scene(), 5);
  EXPECT_THAT(steps_of(kRide, 70), ElementsAre(16, 40, 64));
  EXPECT_EQ(rig.steps().size(), 16);
}

TEST_F(SongControl, ALateSceneStillTakesItsBar) {
  press(ride_scene(), 16.25);
  rig.run(kStepFrames);
  EXPECT_FALSE(rig.status().scene_pending);
  EXPECT_EQ(rig.status().place.meter, (Meter{3, 4}));
  EXPECT_THAT(rig.steps(kBarFrames), ElementsAre(0));
}

TEST_F(SongControl, ATransitionFillsIntoItsScene) {
  SceneChange scene = ride_scene();
  scene.after_fill = true;
  press(scene, 14);
  EXPECT_EQ(steps_of(kLowTom, 60).size(), 16);
  EXPECT_THAT(steps_of(kCrash, 60), ElementsAre(32));
  EXPECT_THAT(steps_of(kRide, 60), ElementsAre(56));
}

TEST(CountIn, CountsOnTheHatAndTheClickBeforeTheGroove) {
  SimRig rig({.count_in = 1}, 250);
  rig.send(Trigger::kStart);
  rig.run(kBarFrames + 1000);
  EXPECT_THAT(rig.frames_of(kClosedHat), ElementsAre(500, 24500, 48500, 72500, 96500));
  EXPECT_THAT(rig.frames_of(kKick), ElementsAre(96500));
}

TEST(Meters, KeepTheirBarLinesAndAccents) {
  struct Case {
    Meter meter;
    std::vector<std::int64_t> kicks, snares;
  };
  for (const auto& [meter, kicks, snares] : {Case{{3, 4}, {0}, {4, 8}},
                                             {{5, 4}, {0, 12}, {4, 8, 16}},
                                             {{6, 8}, {0}, {6}},
                                             {{7, 8}, {0, 8}, {4}},
                                             {{12, 8}, {0, 12}, {6, 18}}}) {
    SimRig rig({.meter = static_cast<float>(std::ranges::find(kMeters, meter) - kMeters.begin())});
    rig.roll();
    const std::int64_t bar = meter.steps() * kStepFrames;
    rig.run(3 * bar);
    const auto in_third_bar = [&](int voice) {
      std::vector<std::int64_t> steps = rig.frames_of(voice, 2 * bar, 3 * bar);
      for (std::int64_t& step : steps) step = (step - 2 * bar) / kStepFrames;
      return steps;
    };
    EXPECT_EQ(in_third_bar(kKick), kicks) << meter.beats << '/' << meter.unit;
    EXPECT_EQ(in_third_bar(kSnare), snares);
    EXPECT_THAT(rig.click, testing::Contains(Sent{2 * bar, MidiMessage(0x99, 76, 127)}));
    EXPECT_THAT(rig.click, testing::Contains(
                               Sent{2 * bar + snares[0] * kStepFrames, MidiMessage(0x99, 77, 96)}));
  }
}

}  // namespace
}  // namespace ghostnote
