#include <gmock/gmock.h>

#include <cmath>
#include <limits>

#include "engine/base/random.hpp"
#include "tests/support/sim_rig.hpp"

namespace ghostnote {
namespace {

using ::testing::ElementsAre;

void expect_unbroken(const std::vector<int>& steps, std::size_t at_least) {
  ASSERT_GE(steps.size(), at_least);
  for (std::size_t i = 1; i < steps.size(); ++i) {
    ASSERT_EQ(steps[i], (steps[i - 1] + 1) % 16) << "at step " << i;
  }
}

void expect_on_grid(const std::vector<std::int64_t>& frames, double bpm, double tolerance = 1) {
  for (std::size_t step = 0; step < frames.size(); ++step) {
    ASSERT_NEAR(frames[step], step * 720000 / bpm, tolerance) << "at step " << step;
  }
}

// No burst and no stall.
void expect_even(const std::vector<std::int64_t>& frames, std::int64_t shortest,
                 std::int64_t longest) {
  for (std::size_t i = 1; i < frames.size(); ++i) {
    ASSERT_GE(frames[i] - frames[i - 1], shortest) << "at " << frames[i];
    ASSERT_LE(frames[i] - frames[i - 1], longest) << "at " << frames[i];
  }
}

Master coarse_master(double bpm, double ticks_per_beat, double (*to_whole)(double)) {
  return [=](std::uint32_t frame) {
    Bbt bbt = steady_master(bpm)(frame).value_or(Bbt{});
    bbt.tick = to_whole(bbt.tick * ticks_per_beat / bbt.ticks_per_beat);
    bbt.ticks_per_beat = ticks_per_beat;
    bbt.whole_ticks = true;
    return bbt;
  };
}

TEST(Transport, EveryStepIsWithinAFrameAtAnyPeriodUnderAnyMaster) {
  const std::vector<Master> masters{{},
                                    steady_master(133),
                                    coarse_master(133, 1920, std::floor),
                                    coarse_master(133, 1920, std::round),
                                    coarse_master(133, 48, std::floor)};
  for (const Master& master : masters) {
    for (const std::uint32_t period : {32, 64, 250, 1024, 2048}) {
      SimRig rig({.tempo = master ? 90.0F : 133.0F}, period);
      rig.master = master;
      rig.roll();
      rig.run(4 * kBarFrames);
      expect_unbroken(rig.steps(), 70);
      expect_on_grid(rig.frames_of(kClosedHat), 133);
      EXPECT_EQ(rig.status().lead, master ? Lead::kJackMaster : Lead::kOwn);
    }
  }
}

TEST(Transport, IsSilentUntilItRolls) {
  SimRig rig;
  rig.run(kBarFrames);
  EXPECT_TRUE(rig.drums.empty());
  rig.start();
  rig.run(kStepFrames);
  EXPECT_THAT(rig.frames_of(kKick), ElementsAre(kBarFrames + 2 * 256));
}

TEST(Transport, StopAndStartNeitherLoseNorRepeatAStep) {
  for (const Master& master : {Master(), steady_master(120)}) {
    SimRig rig;
    rig.master = master;
    for (int round = 0; round < 300; ++round) {
      rig.start();
      rig.run(768 + static_cast<int>(uniform(1, round) * 3000));
      rig.stop();
      rig.run(1024);
    }
    expect_unbroken(rig.steps(), 60);
  }
}

TEST(Transport, EachOfAHundredRewindsSoundsItsDownbeatOnce) {
  for (const Master& master : {Master(), coarse_master(120, 1920, std::floor)}) {
    for (const float offset : {-0.3F, 0.0F, 0.3F}) {
      FakeGenerator models;
      models.offset = offset;
      SimRig rig({}, 256, models);
      rig.master = master;
      for (int round = 0; round < 100; ++round) {
        const std::int64_t began = rig.now;
        if (round % 2 == 0) rig.stop();
        rig.locate(0);
        rig.cycle();
        rig.start();
        rig.run(kStepFrames + static_cast<int>(uniform(2, round) * 13 * kStepFrames));
        const std::vector<int> steps = rig.steps(began + 256);
        ASSERT_EQ(std::ranges::count(steps, 0), 1) << "in round " << round;
        ASSERT_EQ(steps.front(), 0);
        expect_unbroken(steps, 1);
      }
    }
  }
}

TEST(Transport, LocateBetweenStepsWaitsForTheNext) {
  SimRig rig;
  rig.locate(5 * kStepFrames + 1000);
  rig.cycle();
  rig.roll();
  rig.run(2 * kStepFrames);
  EXPECT_THAT(rig.steps(), ElementsAre(6, 7));
  EXPECT_EQ(rig.frames_of(kClosedHat).front(), 256 + 5000);
}

enum class AfterLoop { kPrompt, kMissing, kStale };

// A DAW's loop is a locate, which comes a little before or after the loop's end. Its song began
// at another tempo, so that frames alone don't tell where it is.
TEST(Transport, ALoopPlaysEveryStepOnce) {
  for (const AfterLoop after : {AfterLoop::kPrompt, AfterLoop::kMissing, AfterLoop::kStale}) {
    for (const int overshoot : {-600, 0, 600}) {
      for (const float offset : {-0.3F, 0.0F, 0.3F}) {
        FakeGenerator models;
        models.offset = offset;
        SimRig rig({}, 256, models);
        constexpr std::uint32_t kLoopStart = 50'000;
        int confused = 0;
        std::uint32_t last = kLoopStart;
        rig.master = [&](std::uint32_t frame) -> std::optional<Bbt> {
          if (confused > 0 && --confused < 3) {
            if (after == AfterLoop::kMissing) return {};
          } else {
            last = frame;
          }
          return steady_master(120)(last - kLoopStart + 2 * kBarFrames);
        };
        rig.locate(kLoopStart);
        rig.run(2048);
        rig.start();
        rig.run(512);
        for (int pass = 0; pass < 6; ++pass) {
          rig.run(kBarFrames + overshoot - 256);
          rig.locate(kLoopStart);
          confused = after == AfterLoop::kPrompt ? 0 : 4;
          rig.run(512);
        }
        expect_unbroken(rig.steps(), 95);
      }
    }
  }
}

TEST(Transport, FollowsATempoChangeToTheFrame) {
  SimRig rig({}, 250);
  rig.master = [](std::uint32_t frame) {
    return frame < kBarFrames ? steady_master(120)(frame) : steady_master(90)(frame + 32000);
  };
  rig.roll();
  rig.run(3 * kBarFrames);
  const std::vector<std::int64_t> frames = rig.frames_of(kClosedHat, kBarFrames);
  for (std::size_t step = 0; step < frames.size(); ++step) {
    EXPECT_NEAR(frames[step], kBarFrames + step * 8000, 1);
  }
  expect_unbroken(rig.steps(), 40);
}

TEST(Transport, OwnTempoChangesWithoutAJump) {
  SimRig rig({}, 250);
  rig.roll();
  rig.run(kStepFrames / 2);
  rig.turn(&Knobs::tempo, 60);
  rig.run(4 * kStepFrames);
  EXPECT_THAT(rig.frames_of(kClosedHat), ElementsAre(0, 9000, 21000));
}

TEST(Transport, KeepsUpWithAMasterThatRunsSlow) {
  SimRig rig;
  rig.master = [](std::uint32_t frame) {
    return coarse_master(120, 1920, std::floor)(frame * 0.97);
  };
  rig.roll();
  rig.run(8 * kBarFrames);
  expect_unbroken(rig.steps(), 120);
  expect_on_grid(rig.frames_of(kClosedHat), 120 * 0.97, 30);
}

TEST(Transport, AMasterThatJumpsOnATempoChangeGivesNoBurstOrStall) {
  for (int change = 0; change < 20; ++change) {
    SimRig rig;
    double bpm = 133;
    rig.master = [&](std::uint32_t frame) { return steady_master(bpm)(frame); };
    rig.roll();
    rig.run(kBarFrames + 1300 * change);
    bpm = 90;
    rig.run(2 * kBarFrames);
    expect_even(rig.frames_of(kClosedHat), 2700, 12100);
    const Sent last = rig.hits(kClosedHat).back();
    EXPECT_NEAR(last.frame % 8000, 0, 1);
    EXPECT_EQ(rig.steps().back(), last.frame / 8000 % 16);
  }
}

TEST(Transport, CoastsThroughNonsenseAndSaysSo) {
  const double nan = std::numeric_limits<double>::quiet_NaN();
  const std::vector<std::optional<Bbt>> faults{
      std::nullopt,        Bbt{.beat = -3},           Bbt{.beat = 5}, Bbt{.bar = 0},
      Bbt{.tick = nan},    Bbt{.bpm = nan},           Bbt{.bpm = 0},  Bbt{.ticks_per_beat = 0},
      Bbt{.beat_type = 0}, Bbt{.beats_per_bar = nan}, Bbt{.bpm = 100}};  // The last is frozen.
  for (const std::optional<Bbt>& fault : faults) {
    SimRig rig;
    rig.master = steady_master(100);
    rig.roll();
    rig.run(kBarFrames);
    rig.master = [&](std::uint32_t) { return fault; };
    rig.run(2 * kBarFrames);
    EXPECT_EQ(rig.status().lead, Lead::kCoasting);
    rig.master = steady_master(100);
    rig.run(kBarFrames);
    EXPECT_EQ(rig.status().lead, Lead::kJackMaster);
    expect_unbroken(rig.steps(), 50);
    expect_on_grid(rig.frames_of(kClosedHat), 100);
  }
}

TEST(Transport, AMasterLeavingKeepsItsTempoAndPlace) {
  SimRig rig;
  rig.master = [](std::uint32_t frame) { return steady_master(100)(frame + 7200 * 5); };
  rig.roll();
  rig.run(kBarFrames);
  rig.locate(kBarFrames);  // What jack2 shows: a Starting cycle, a period back.
  rig.cycle();
  rig.master = {};
  rig.run(kBarFrames);
  expect_unbroken(rig.steps(), 26);
  expect_even(rig.frames_of(kClosedHat), 7199, 7200 + 512);
}

TEST(Transport, SixEightWorksWhetherBpmCountsEighthsOrQuarters) {
  for (const double scale : {1.0, 0.5}) {
    SimRig rig;
    rig.master = [&](std::uint32_t frame) {
      Bbt bbt = steady_master(120, {6, 8})(frame).value_or(Bbt{});
      bbt.bpm *= scale;
      return bbt;
    };
    rig.roll();
    rig.run(3 * 12 * kStepFrames - 256);
    EXPECT_THAT(rig.frames_of(kKick), ElementsAre(0, 12 * kStepFrames, 24 * kStepFrames));
    EXPECT_EQ(rig.status().tempo.bpm, 120);
  }
}

TEST(Transport, FollowsAMastersMeterChange) {
  SimRig rig;
  rig.master = [](std::uint32_t frame) {
    if (frame < kBarFrames) return steady_master(120)(frame);
    return steady_master(120, {3, 4})(frame - kBarFrames + 12 * kStepFrames);
  };
  rig.roll();
  rig.run(41 * kStepFrames);
  EXPECT_THAT(rig.frames_of(kKick), ElementsAre(0, 8 * kStepFrames, 16 * kStepFrames,
                                                28 * kStepFrames, 40 * kStepFrames));
}

TEST(Transport, AnXrunDropsWhatItSwallowedAndKeepsTheGrid) {
  SimRig rig({.tempo = 120});
  rig.roll();
  rig.run(kStepFrames + 256);
  rig.xrun(4 * kStepFrames + 2000);
  rig.run(2 * kStepFrames);
  EXPECT_THAT(rig.frames_of(kClosedHat), ElementsAre(0, 6000, 36000, 42000));
  EXPECT_EQ(rig.status().xruns, 1);
}

TEST(Transport, APeriodChangeInMidNoteMovesNothing) {
  SimRig steady({}, 256);
  SimRig changing({}, 256);
  steady.roll();
  changing.roll();
  for (int cycle = 0; changing.now < kBarFrames; ++cycle) {
    changing.period = 32 << cycle % 7;
    changing.cycle();
  }
  steady.run(kBarFrames);
  EXPECT_EQ(std::vector(changing.drums.begin(), changing.drums.begin() + 40), steady.drums);
}

TEST(Transport, ANewServerAtAnotherRateKeepsTheTempo) {
  SimRig rig({}, 210);
  rig.roll();
  rig.run(kBarFrames / 3);
  rig.engine->clock().reconnect();
  rig.rate = 44100;
  rig.stop();
  rig.locate(0);
  rig.run(2000);
  const std::int64_t began = rig.now + 2 * 210;
  rig.start();
  rig.run(12000);
  EXPECT_THAT(rig.frames_of(kClosedHat, began), ElementsAre(began, began + 5513, began + 11025));
}

// Both of JACK's counters wrap after 24.9 hours.
TEST(Transport, ThirtyHoursHaveNoDrift) {
  SimRig rig({.mode = 1, .tempo = 21}, 8192);
  rig.roll();
  const double step_frames = 720000 / 21.0;
  std::int64_t step = 0;
  while (rig.now < 30LL * 3600 * 48000) {
    rig.run(48000 * 600);
    for (const std::int64_t frame : rig.frames_of(kClosedHat)) {
      ASSERT_NEAR(frame, static_cast<double>(step++) * step_frames, 1);
    }
    rig.drums.clear();
    rig.clock.clear();
    rig.click.clear();
  }
  EXPECT_GE(step, 30 * 60 * 21 * 4);
  rig.finish();
  rig.drums.clear();
  rig.click.clear();
}

TEST(Transport, LatencyAndOffsetMoveTheOutput) {
  SimRig rig({.offset_ms = 2});
  rig.playback_latency = Frames(512);
  rig.roll();
  rig.run(2 * kStepFrames);
  EXPECT_THAT(rig.frames_of(kClosedHat), ElementsAre(0, 6000 - 512 + 96, 12000 - 512 + 96));
}

TEST(Transport, AsMasterItGivesItsOwnPosition) {
  SimRig rig({.tempo = 120, .meter = 1, .clock = 1}, 250);
  rig.roll();
  rig.run(17 * kStepFrames);
  const Bbt bbt = rig.engine->clock().position_at(17 * kStepFrames);
  EXPECT_EQ(bbt.bar, 2);
  EXPECT_EQ(bbt.beat, 2);
  EXPECT_EQ(bbt.tick, 480);
  EXPECT_EQ(bbt.beats_per_bar, 3);
  EXPECT_EQ(rig.engine->clock().position_at(24 * kStepFrames).bar, 3);
}

}  // namespace
}  // namespace ghostnote
