// The shipped models, through the interface that the engine uses.
#include <gmock/gmock.h>

#include <algorithm>

#include "engine/base/random.hpp"
#include "engine/models/load.hpp"
#include "engine/music/limbs.hpp"
#include "tests/models/grids.hpp"
#include "tests/support/realtime_detector.hpp"
#include "tests/support/temp_folder.hpp"

namespace ghostnote {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

const std::filesystem::path kShipped = GHOSTNOTE_SOURCE_DIR "/models";
constexpr std::string_view kBackbeatTaps = "o.o.x.o.o.o.x.o.";

class ShippedModels : public testing::Test {
 protected:
  static std::vector<StepHits> hits(std::span<const StepScores> scores) {
    std::vector<StepHits> drums(scores.size());
    std::ranges::transform(scores, drums.begin(), likeliest);
    return drums;
  }
  static int count(std::span<const StepScores> scores, Voice voice) {
    return static_cast<int>(std::ranges::count_if(
        scores, [=](const StepScores& step) { return playable(step).test(voice); }));
  }
  static int differences(std::span<const StepScores> a, std::span<const StepScores> b) {
    std::size_t total = 0;
    for (std::size_t step = 0; step < a.size(); ++step)
      total += (playable(a[step]) ^ playable(b[step])).count();
    return static_cast<int>(total);
  }
  static float loudness(std::span<const StepScores> scores) {
    std::vector<Hit> strokes;
    for (const StepHits& step : hits(scores)) strokes.push_back(flatten(step));
    return mean_velocity(strokes);
  }
  static int style(std::string_view name) {
    return static_cast<int>(std::ranges::find(kStyleNames, name) - kStyleNames.begin());
  }
  Scores from_nothing(const Conditions& conditions) {
    return models->refill({}, kAllCells, conditions, nullptr, 0);
  }

  std::unique_ptr<Generator> models = load_generator({kShipped});
};

TEST_F(ShippedModels, AccentsOnTwoAndFourBecomeSnares) {
  const Groove groove = written_groove(kBackbeatTaps);
  const Scores accompanied = models->accompany(groove, {});
  const auto followed = models->follow(groove, 0, kBarSteps, {});
  for (const int step : {4, 12}) {
    EXPECT_TRUE(playable(accompanied[step])[kSnare]);
    EXPECT_TRUE(playable(followed[step])[kSnare]);
  }
  EXPECT_TRUE(playable(accompanied[16])[kKick]);
  EXPECT_TRUE(playable(followed[0])[kKick]);
}

TEST_F(ShippedModels, DrumsKeepTheTimingOfTheirTap) {
  Groove groove = written_groove(kBackbeatTaps);
  groove[20].offset = -0.3F;
  EXPECT_NEAR(models->accompany(groove, {})[20][kSnare].offset, -0.3, 0.06);
}

TEST_F(ShippedModels, ABassLineGetsABackbeatAndHatsThatItNeverPlayed) {
  const auto bar =
      models->follow(written_groove("x.....x.x......."), 0, kBarSteps, {.source = Source::kBass});
  EXPECT_TRUE(playable(bar[4])[kSnare]);
  EXPECT_TRUE(playable(bar[6])[kKick]);
  EXPECT_GE(count(bar, kClosedHat), 4);
}

TEST_F(ShippedModels, DrumifyGivesOneResultForEachTapAndRestsInLongSilences) {
  const Groove groove = written_groove(kBackbeatTaps);
  for (const std::size_t steps : {0, 1, 33, 200}) {
    std::vector<Hit> taps(groove.begin(), groove.end());
    taps.resize(steps);
    const std::vector<StepScores> scores = models->drumify(taps, {});
    ASSERT_EQ(scores.size(), steps);
    if (steps == 200) {
      EXPECT_EQ(count_hits(hits(std::span(scores).last(96))), 0);
    }
  }
}

TEST_F(ShippedModels, FollowDropsToHalfWithinABeatForEverySource) {
  for (const Source source : {Source::kTaps, Source::kBass, Source::kKeys}) {
    Groove groove = written_groove(source == Source::kTaps ? kBackbeatTaps : "x.....x.x.x.x...");
    const float before = loudness(models->follow(groove, 4, kBarSteps, {.source = source}));
    for (Hit& tap : std::span(groove).first(4)) tap.velocity /= 2;
    EXPECT_NEAR(loudness(models->follow(groove, 4, kBarSteps, {.source = source})) / before, 0.5,
                0.05);
  }
}

TEST_F(ShippedModels, FollowsNextStepsAreTheSameHoweverFarItLooks) {
  const Groove groove = written_groove("x..o..x.o.x.o..o");
  std::vector<StepScores> far = models->follow(groove, 5, kBarSteps, {.creativity = 0.5F});
  far.resize(2);
  EXPECT_EQ(models->follow(groove, 5, 2, {.creativity = 0.5F}), far);
}

TEST_F(ShippedModels, FollowIsLoudAgainAfterASoftStretch) {
  Groove groove = written_groove(kBackbeatTaps);
  const float before = loudness(models->follow(groove, 0, kBarSteps, {}));
  for (Hit& tap : std::span(groove).subspan(6, 16)) tap.velocity /= 3;
  EXPECT_GT(loudness(models->follow(groove, 0, kBarSteps, {})), 0.8 * before);
}

TEST_F(ShippedModels, AnswerIsRealtimeAndCanReplaceItsLastStep) {
  const Groove groove = written_groove(kBackbeatTaps);
  const auto play = [&](bool with_false_starts) {
    StepScores last;
    for (int position = 0; position <= 100; ++position) {
      const int slot = position % kLoopSteps;
      if (with_false_starts) models->answer({0.1F, 0.3F}, slot, position, {});
      last = models->answer(groove[slot], slot, position, {});
    }
    return last;
  };
  const StepScores straight = play(false);
  const RealtimeDetector detector;
  const StepScores corrected = play(true);
  EXPECT_EQ(detector.violations(), 0);
  EXPECT_EQ(corrected, straight);
  EXPECT_TRUE(playable(straight)[kSnare]);
}

TEST_F(ShippedModels, TheSeedCountsOnlyWithCreativity) {
  const Groove groove = written_groove(kBackbeatTaps);
  EXPECT_EQ(from_nothing({.seed = 1}), from_nothing({.seed = 2, .bar = 5}));
  EXPECT_EQ(models->accompany(groove, {.seed = 1}), models->accompany(groove, {.seed = 2}));
  const auto distance = [&](float creativity) {
    int total = 0;
    for (std::uint64_t seed = 0; seed < 8; ++seed) {
      total += differences(models->accompany(groove, {}),
                           models->accompany(groove, {.creativity = creativity, .seed = seed}));
    }
    return total;
  };
  EXPECT_GT(distance(0.3F), 0);
  EXPECT_GT(distance(1), 2 * distance(0.3F));
}

TEST_F(ShippedModels, ABeatFromNothingIsSolidWhateverTheSeed) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const Scores loop = from_nothing({.creativity = 0.3F, .seed = seed});
    EXPECT_TRUE(playable(loop[0])[kKick]) << seed;
    EXPECT_TRUE(playable(loop[4])[kSnare] && playable(loop[28])[kSnare]) << seed;
    EXPECT_GE(count(loop, kClosedHat) + count(loop, kOpenHat) + count(loop, kRide), 8) << seed;
  }
}

TEST_F(ShippedModels, StyleChangesTheBeat) {
  const Scores house = from_nothing({.style = style("house"), .bpm = 124});
  for (int step = 0; step < kLoopSteps; step += 4) EXPECT_TRUE(playable(house[step])[kKick]);
  EXPECT_GE(
      differences(from_nothing({.style = style("jazz")}), from_nothing({.style = style("rock")})),
      12);
}

TEST_F(ShippedModels, EndlessRefillsKeepClosedCellsAndDensityButNotTheLoop) {
  const Scores start = from_nothing({.creativity = 0.3F, .seed = 3});
  Scores loop = start;
  int changes = 0;
  for (std::int64_t bar = 0; bar < 64; ++bar) {
    CellMask open{};
    for (int step = 0; step < kLoopSteps; ++step) {
      if (uniform(bar, step) < 0.125F) open[step] = ~VoiceSet().set(kKick);
    }
    const Scores next = models->refill(
        loop, open, {.creativity = 0.3F, .seed = derive(3, bar), .bar = bar}, nullptr, 0);
    for (int step = 0; step < kLoopSteps; ++step) {
      for (int voice = 0; voice < kVoices; ++voice) {
        ASSERT_TRUE(open[step][voice] || next[step][voice] == loop[step][voice]);
      }
    }
    changes += differences(loop, next);
    loop = next;
    EXPECT_NEAR(1.0 * count_hits(hits(loop)) / count_hits(hits(start)), 1, 0.2);
  }
  EXPECT_GE(changes, 16);
}

TEST_F(ShippedModels, AFullLeanIsPlayedAsItIs) {
  Scores lean;
  const std::vector<StepHits> rides = written_drums({{kRide, "x..x"}});
  for (int step = 0; step < kLoopSteps; ++step)
    std::ranges::transform(rides[step], lean[step].begin(), certain);
  EXPECT_EQ(hits(models->refill(from_nothing({}), kAllCells, {}, &lean, 1)), rides);
}

TEST_F(ShippedModels, EveryFillEndsOnToms) {
  for (int index = 0; index < std::ssize(kStyleNames); ++index) {
    const Conditions conditions{.style = index, .creativity = 0.3F, .seed = 7};
    const auto fill = models->fill(from_nothing(conditions), conditions);
    const auto last_beat = std::span(fill).last(4);
    EXPECT_GE(count(last_beat, kLowTom) + count(last_beat, kMidTom) + count(last_beat, kHighTom),
              2);
  }
}

TEST(Loading, AFolderOverridesOnlyTheFilesThatItHas) {
  const TempFolder folder;
  ModelFile groove = read_model(kShipped / "groove.safetensors");
  std::ranges::fill(groove.tensors.at("thresholds").values, 100);
  folder.write("groove.safetensors", serialize_model(groove));
  const auto models = load_generator({folder.path(), kShipped});
  EXPECT_LT(models->accompany(written_groove(kBackbeatTaps), {})[4][kSnare].margin, 0);
  EXPECT_GT(models->follow(written_groove(kBackbeatTaps), 0, kBarSteps, {})[4][kSnare].margin, 0);
}

TEST(Loading, AMissingOrUnfitFileIsNamed) {
  const TempFolder folder;
  const auto load = [&] { load_generator({folder.path(), kShipped}); };
  EXPECT_THAT([&] { load_generator({folder.path()}); },
              ThrowsMessage<std::runtime_error>(HasSubstr("causal.safetensors is not in")));
  ModelFile model = read_model(kShipped / "groove.safetensors");
  const std::string path = folder.write("causal.safetensors", serialize_model(model));
  EXPECT_THAT(
      load, ThrowsMessage<std::runtime_error>(AllOf(HasSubstr(path), HasSubstr("a groove model"))));
  model.kind = "causal";
  folder.write("causal.safetensors", serialize_model(model));
  EXPECT_THAT(load, ThrowsMessage<std::runtime_error>(HasSubstr("its shape")));
}

}  // namespace
}  // namespace ghostnote
