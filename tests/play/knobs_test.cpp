#include <gmock/gmock.h>

#include "engine/play/expression.hpp"
#include "tests/support/sim_rig.hpp"

namespace ghostnote {
namespace {

FakeGenerator noisy() {
  FakeGenerator models;
  models.random = true;
  return models;
}

// Two bars from `first`, with frames counted from there.
std::vector<Sent> loop_from(const SimRig& rig, int first, int voice = -1) {
  const std::int64_t from = first * kBarFrames;
  std::vector<Sent> hits = rig.hits(voice, from, from + 2 * kBarFrames);
  for (Sent& hit : hits) hit.frame -= from;
  return hits;
}

int count_hits(const Pattern& pattern) {
  int count = 0;
  for (const StepHits& step : pattern) {
    count += std::ranges::count_if(step, [](Hit hit) { return bool(hit); });
  }
  return count;
}

TEST(Density, IsMonotonicAndSpansThreeToOne) {
  for (FakeGenerator models : {FakeGenerator(), noisy()}) {
    const Scores scores = models.refill({}, kAllCells, {}, nullptr, 0);
    Pattern thinner{};
    for (int percent = 0; percent <= 100; percent += 2) {
      const Pattern pattern = perform(scores, {}, {.density = percent / 100.0F});
      for (int slot = 0; slot < kLoopSteps; ++slot) {
        for (int voice = 0; voice < kVoices; ++voice) {
          ASSERT_TRUE(pattern[slot][voice] || !thinner[slot][voice]) << percent;
        }
        ASSERT_FALSE(pattern[slot][kOpenHat] && pattern[slot][kClosedHat]);
        ASSERT_LE(count_hits({pattern[slot]}) - (pattern[slot][kKick] ? 1 : 0), 2);
      }
      thinner = pattern;
    }
    const int sparse = count_hits(perform(scores, {}, {.density = 0.1F}));
    EXPECT_GT(sparse, 0);
    EXPECT_GE(count_hits(perform(scores, {}, {.density = 0.9F})), 3 * sparse);
    EXPECT_EQ(count_hits(perform(scores, {}, {.density = 0})), 0);
  }
}

TEST(Density, OfOneVoiceLeavesTheOthers) {
  Knobs knobs;
  knobs.voices[kClosedHat].density = 0.25F;
  SimRig rig(knobs);
  rig.roll();
  rig.run(kBarFrames);
  EXPECT_THAT(rig.steps(), testing::ElementsAre(0, 2, 4, 6, 8, 10, 12, 14));
  EXPECT_EQ(rig.hits(kKick).size(), 2);
}

TEST(Knobs, EachIsHeardByTheNextSixteenth) {
  const std::vector<Turn> turns{{{&Knobs::density}, 0},
                                {{&Knobs::intensity}, 1},
                                {{&Knobs::swing}, 0.5F},
                                {{&Knobs::feel}, 0},
                                {{nullptr, &VoiceKnobs::level, kClosedHat}, 0.5F},
                                {{nullptr, &VoiceKnobs::density, kClosedHat}, 0},
                                {{nullptr, &VoiceKnobs::mute, kClosedHat}, 1},
                                {{&Knobs::pause}, 1}};
  FakeGenerator models;
  models.offset = 0.05F;
  for (const Turn& turn : turns) {
    SimRig rig({}, 250, models);
    rig.roll();
    rig.run(5 * kStepFrames - 250);  // The step is already open.
    rig.send(turn);
    rig.run(kStepFrames / 2);
    EXPECT_THAT(rig.hits(),
                testing::Not(testing::Contains(Sent{30300, MidiMessage(0x99, 42, 45)})));
  }
}

TEST(Knobs, CreativityRedrawsTheBarThatIsPlaying) {
  for (const float mode : {0.0F, 2.0F}) {
    SimRig turned({.density = 1, .mode = mode, .change = 1, .feel = 0}, 250, noisy());
    SimRig left({.density = 1, .mode = mode, .change = 1, .feel = 0}, 250, noisy());
    for (SimRig* rig : {&turned, &left}) {
      rig->roll();
      rig->run(kBarFrames + 4 * kStepFrames - 1000);
    }
    turned.turn(&Knobs::creativity, 0.9F);
    for (SimRig* rig : {&turned, &left}) rig->run(kStepFrames / 2);
    EXPECT_NE(turned.hits(), left.hits());
  }
}

TEST(Knobs, SwingDelaysOnlyTheOffSixteenths) {
  SimRig rig({.swing = 0.5F});
  rig.roll();
  rig.run(4 * kStepFrames - 500);
  EXPECT_THAT(rig.frames_of(kClosedHat), testing::ElementsAre(0, 7500, 12000, 19500));
}

TEST(SafetyNet, LockedVoicesAndCellsOutlastRefillsAndRegenerate) {
  SimRig rig({.density = 0.7F, .mode = 2, .change = 1, .feel = 0}, 250, noisy());
  rig.send(CellEdit{kCrash, 5, Hit{1, 0}, true});
  rig.turn(kSnare, &VoiceKnobs::lock, 1);
  rig.roll();
  rig.run(5 * kBarFrames);
  rig.send(Trigger::kRegenerate);
  rig.run(7 * kBarFrames);
  ASSERT_FALSE(loop_from(rig, 0, kSnare).empty());
  for (int bar = 2; bar < 12; bar += 2) {
    EXPECT_EQ(loop_from(rig, bar, kSnare), loop_from(rig, 0, kSnare));
    EXPECT_NE(loop_from(rig, bar, kKick), loop_from(rig, 0, kKick));
    EXPECT_THAT(loop_from(rig, bar), testing::Contains(Sent{30000, MidiMessage(0x99, 49, 127)}));
  }
}

TEST(SafetyNet, FreezeHoldsTheLoop) {
  SimRig rig({.mode = 2, .change = 1, .feel = 0}, 250, noisy());
  rig.roll();
  rig.run(kBarFrames + kStepFrames);
  rig.turn(&Knobs::freeze, 1);
  rig.run_until(6 * kBarFrames);
  EXPECT_EQ(loop_from(rig, 4), loop_from(rig, 0));
}

TEST(SafetyNet, UndoGoesBackThroughTwentyGrooves) {
  SimRig rig({}, 250, noisy());
  std::vector<Scores> grooves;
  for (int take = 0; take < 20; ++take) {
    grooves.push_back(rig.status().loop.scores);
    rig.send(Trigger::kRegenerate);
    rig.run(1000);
    ASSERT_NE(rig.status().loop.scores, grooves.back());
  }
  rig.roll();
  for (; !grooves.empty(); grooves.pop_back()) {
    rig.send(Trigger::kUndo);
    rig.run(kBarFrames);
    ASSERT_EQ(rig.status().loop.scores, grooves.back()) << grooves.size();
  }
}

TEST(SafetyNet, ClearForgetsThePerformerAndUndoBringsTheGrooveBack) {
  SimRig rig({.listen = 1});
  for (const int step : {0, 3, 6}) rig.tap(step * kStepFrames);
  rig.roll();
  rig.run(2 * kBarFrames - 1000);
  rig.send(Trigger::kClear);
  rig.run(kBarFrames);
  rig.send(Trigger::kUndo);
  rig.run(kBarFrames);
  EXPECT_EQ(rig.steps(2 * kBarFrames).size(), 16);
  EXPECT_EQ(rig.hits(kRide, 2 * kBarFrames).size(), 3);
}

TEST(SafetyNet, TheSameSeedGivesTheSameGroove) {
  SimRig rig({.seed = 5}, 250, noisy());
  const Scores first = rig.status().loop.scores;
  rig.turn(&Knobs::seed, 6);
  rig.run(1000);
  EXPECT_NE(rig.status().loop.scores, first);
  rig.turn(&Knobs::seed, 5);
  rig.run(1000);
  EXPECT_EQ(rig.status().loop.scores, first);
}

TEST(SafetyNet, PanicAndExitEndEveryNoteAtOnce) {
  SimRig rig;
  rig.roll();
  rig.cycle();
  rig.send(Trigger::kPanic);
  rig.cycle();
  EXPECT_EQ(unpaired_notes(rig.drums), "");
  EXPECT_EQ(rig.drums.back().message, MidiMessage(0xb9, 123));
  rig.run_until(kStepFrames + 1);
  EXPECT_EQ(unpaired_notes(rig.drums), "left sounding");
  rig.finish();
  EXPECT_EQ(unpaired_notes(rig.drums), "");
  EXPECT_EQ(rig.clock.back().message.status, midi::kStop);
}

TEST(Wiring, ANoteEndsOnThePadThatItBeganOn) {
  SimRig rig;
  rig.roll();
  rig.cycle();
  Wiring wiring;
  wiring.kit[kClosedHat] = {70, 2};
  rig.send(wiring);
  rig.run(kStepFrames);
  EXPECT_THAT(rig.drums, testing::Contains(Sent{1920, MidiMessage(0x89, 42)}));
  EXPECT_THAT(rig.drums, testing::Contains(Sent{6000, MidiMessage(0x92, 70, 41)}));
}

}  // namespace
}  // namespace ghostnote
