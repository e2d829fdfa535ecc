#include <gmock/gmock.h>

#include <algorithm>
#include <sstream>

#include "engine/data/data_sets.hpp"
#include "engine/data/loops.hpp"
#include "engine/data/thresholds.hpp"
#include "engine/midi/smf_writer.hpp"
#include "tests/models/grids.hpp"
#include "tests/support/temp_folder.hpp"

namespace ghostnote {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::string backbeat_file(int bars) {
  return serialize_song(
      {.notes = drum_notes(written_backbeat(bars)), .end = kStep * kBarSteps * bars});
}

TEST(DataSets, GmdIsReadWithoutItsTestRowsOrOtherMeters) {
  const TempFolder folder;
  folder.write("a.mid", backbeat_file(8));
  folder.write("info.csv",
               "header\n"
               "d,s,1,funk/groove1,96,beat,4-4,a.mid,,1,validation\r\n"
               "d,s,2,rock,96,beat,4-4,absent.mid,,1,test\n"
               "d,s,3,rock,96,beat,6-8,absent.mid,,1,train\n");
  std::ostringstream log;
  const Corpus corpus = prepare_corpus({.gmd = folder.path()}, log);
  const auto beats = takes_of(corpus, Origin::kBeat, Split::kValidation);
  ASSERT_EQ(beats.size(), 1);
  EXPECT_EQ(kStyleNames[beats[0]->label.style], "funk");
  EXPECT_EQ(beats[0]->label.bpm, 96);
  EXPECT_EQ(beats[0]->bars(), 8);
  EXPECT_EQ(takes_of(corpus, Origin::kLoop, Split::kValidation).size(), 1);
  EXPECT_FALSE(Shelf(corpus, Split::kTrain, Split::kHeldOut).has(Lesson::kFlattened));
}

TEST(DataSets, ElectronicKitsStackOnePatternOfEachGroup) {
  const TempFolder folder;
  const auto entry = [](const std::string& group, const std::string& time) {
    return R"({"tags": ["house"], "lengthBeats": 1, "group": ")" + group +
           R"(", "hits": [{"velocity": 100, "sound": ")" + group + R"(", "time": )" + time + "}]}";
  };
  folder.write("catalog.json", R"({"layoutNotes": {"GM": {"Kick": 36, "Hats": 46}}, "entries": [)" +
                                   entry("Kick", "0") + "," + entry("Hats", "0.5") + "]}");
  std::ostringstream log;
  const Corpus corpus = prepare_corpus({.electronic = folder.path()}, log);
  ASSERT_FALSE(corpus.empty());
  EXPECT_EQ(bits_of(corpus[0].drums(0, kLoopSteps)),
            bits_of(written_drums({{kKick, "x..."}, {kOpenHat, "..x."}})));
}

TEST(DataSets, OwnDrummingSkipsBrokenFilesAndNeedsEightBars) {
  const TempFolder folder;
  folder.write("broken.mid", "MThd");
  std::ostringstream log;
  EXPECT_THAT([&] { read_own_drumming(folder.path(), log); },
              ThrowsMessage<std::runtime_error>(HasSubstr("at least 8")));
  EXPECT_THAT(log.str(), HasSubstr("broken.mid"));
  folder.write("takes/ONE.MID", backbeat_file(20));
  const Corpus corpus = read_own_drumming(folder.path(), log);
  ASSERT_EQ(corpus.size(), 2);
  EXPECT_EQ(corpus[0].bars(), 16);
  EXPECT_EQ(corpus[1].label.split, Split::kHeldOut);
}

TEST(CorpusFile, KeepsItsTakesAndIsRefusedWhenCutShort) {
  const TempFolder folder;
  std::vector<StepHits> drums = written_backbeat();
  drums[4][kSnare].offset = -0.25F;
  const Groove bass = written_groove("x..x");
  write_corpus(folder / "corpus", {Take({.origin = Origin::kSong, .bpm = 90}, drums, bass)});
  const Take take = read_corpus(folder / "corpus").at(0);
  EXPECT_NEAR(take.drums(4, 1)[0][kSnare].offset, -0.25, 0.003);
  EXPECT_NEAR(take.part(Source::kBass, 3, 1)[0].velocity, 0.8, 0.005);
  EXPECT_TRUE(take.bars_with(Source::kKeys).empty());
  std::filesystem::resize_file(folder / "corpus", 100);
  EXPECT_THAT([&] { read_corpus(folder / "corpus"); },
              ThrowsMessage<std::runtime_error>(HasSubstr("not a whole corpus")));
}

TEST(Loops, HeavySwingStaysOnItsOwnStep) {
  std::vector<Note> notes;
  for (int eighth = 0; eighth < 16; ++eighth) {
    for (const double late : {0.0, 1.55}) {
      notes.push_back({.time = kStep.scaled(2 * eighth + late), .pitch = 42, .velocity = 90});
    }
  }
  EXPECT_EQ(count_hits(swung_steps(notes, kGeneralMidiNotes)), 32);
  EXPECT_EQ(count_hits(drum_steps(notes, kGeneralMidiNotes)), 17);
}

TEST(Loops, OnlyWindowsThatRepeatAtASensibleDensityAreKept) {
  EXPECT_EQ(extract_loops(written_backbeat(4), 0).size(), 1);
  std::vector<StepHits> ending = written_backbeat();
  ending.resize(8 * kBarSteps);
  EXPECT_TRUE(extract_loops(ending, 0).empty());
  EXPECT_TRUE(extract_loops(written_drums({{kKick, "x..."}}, 8), 0).empty());
  EXPECT_TRUE(
      extract_loops(written_drums({{kKick, "x"}, {kSnare, "x"}, {kRide, "x"}, {kCrash, "x"}}, 8), 0)
          .empty());
  EXPECT_TRUE(extract_loops(written_backbeat(4), 0.5F).empty())
      << "without the soft hats it is too thin";
}

TEST(Loops, NearDuplicatesAreLeftOut) {
  DistinctLoops distinct;
  Pattern loop = as_pattern(written_backbeat());
  EXPECT_TRUE(distinct.admit(loop));
  for (const int step : {1, 3, 5, 7}) loop[step][kSnare] = kMiddleHit;
  EXPECT_FALSE(distinct.admit(loop)) << "26 of 30";
  loop[9][kSnare] = kMiddleHit;
  EXPECT_TRUE(distinct.admit(loop)) << "26 of 31";
}

Batch one_lesson(Kind kind, Lesson lesson, float progress = 1, bool causal = false) {
  const Groove bass = written_groove("x..x");
  const Corpus corpus{Take({.played = true}, written_backbeat(8)),
                      Take({.origin = Origin::kSong}, written_backbeat(), bass)};
  Recipe recipe{.kind = kind, .shape = {.causal = causal}};
  recipe.mix[static_cast<int>(lesson)] = 1;
  return make_batch(recipe, Shelf(corpus, Split::kTrain, Split::kTrain), 32, kLoopSteps, progress,
                    1);
}

TEST(Examples, FeelIsLearntFromPeopleOnly) {
  const auto felt = [](const Target& target) { return target.feel_weight > 0; };
  EXPECT_TRUE(std::ranges::any_of(one_lesson(Kind::kGroove, Lesson::kThinned).targets, felt));
  EXPECT_TRUE(std::ranges::none_of(one_lesson(Kind::kGroove, Lesson::kBass).targets, felt));
}

TEST(Examples, MasksOfVoicesJoinThoseOfWholeStepsLater) {
  const auto splits_a_step = [](const Batch& batch) {
    for (std::size_t cell = 0; cell < batch.targets.size(); ++cell) {
      if (batch.targets[cell].hit_weight != batch.targets[cell - cell % kVoices].hit_weight)
        return true;
    }
    return false;
  };
  EXPECT_FALSE(splits_a_step(one_lesson(Kind::kMaskBeat, Lesson::kPlayed, 0)));
  EXPECT_TRUE(splits_a_step(one_lesson(Kind::kMaskBeat, Lesson::kPlayed, 1)));
}

TEST(Features, ShowNothingThatIsToBePredicted) {
  const auto features = [](Hit secret, bool autoregressive) {
    MaskedLoop loop{as_pattern(written_backbeat())};
    loop.pattern[20][kRide] = secret;
    loop.hidden[20][kRide] = !autoregressive;
    std::vector<float> out(kLoopSteps * kLoopFeatures);
    encode_loop(loop, {}, autoregressive, out);
    out.resize(autoregressive ? 21 * kLoopFeatures : out.size());
    return out;
  };
  EXPECT_EQ(features({}, false), features({1, 0.2F}, false));
  EXPECT_EQ(features({}, true), features({1, 0.2F}, true));

  const Groove taps = written_groove("x.o");
  std::array<std::array<float, kTapFeatures>, 2> causal{};
  encode_tap(Kind::kCausal, taps, 20, 20, {}, causal[0]);
  encode_tap(Kind::kCausal, std::span(taps).first(21), 20, 20, {}, causal[1]);
  EXPECT_EQ(causal[0], causal[1]);
}

TEST(TallyOfHits, MatchesACountByHand) {
  Tally tally;
  tally.add(written_drums({{kKick, "o..."}}),
            written_drums({{kKick, "x......."}, {kSnare, "....x..."}}));
  EXPECT_DOUBLE_EQ(tally.f1(), 0.5);
  EXPECT_DOUBLE_EQ(tally.macro_f1(), 2.0 / 3 / 9);
  EXPECT_DOUBLE_EQ(tally.accuracy(), 1 - 8.0 / 288);
  EXPECT_DOUBLE_EQ(tally.hit_ratio(), 1);
  EXPECT_NEAR(tally.velocity_error(), 0.4, 1e-6);
}

TEST(ChoosingThresholds, LetsAShyVoicePlay) {
  Answers answers;
  for (int step = 0; step < 8; ++step) {
    answers.outputs.resize(answers.outputs.size() + 3 * kVoices, -9);
    answers.targets.resize(answers.targets.size() + kVoices, {.hit_weight = 1});
    answers.outputs[step * 3 * kVoices + kCrash] = step == 0 ? -0.9F : -3;
  }
  answers.targets[kCrash].hit = 1;
  EXPECT_EQ(tally_answers(answers, 0, plain_thresholds()).f1(), 0);
  EXPECT_EQ(tally_answers(answers, 0, choose_thresholds({&answers, 1}, 0)).f1(), 1);
}

}  // namespace
}  // namespace ghostnote
