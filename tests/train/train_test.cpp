#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cmath>
#include <sstream>

#include "control/recipe/read_recipe.hpp"
#include "engine/base/random.hpp"
#include "engine/eval/loop_measures.hpp"
#include "engine/midi/smf_writer.hpp"
#include "engine/models/causal_model.hpp"
#include "engine/models/groove_model.hpp"
#include "engine/models/load.hpp"
#include "engine/net/stage_network.hpp"
#include "engine/train/losses.hpp"
#include "engine/train/reference.hpp"
#include "engine/train/trainer.hpp"
#include "tests/models/grids.hpp"
#include "tests/support/temp_folder.hpp"

namespace ghostnote {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

const fs::path kSource = GHOSTNOTE_SOURCE_DIR;

std::vector<float> noise(int count) {
  std::vector<float> values(count);
  for (int index = 0; index < count; ++index) values[index] = uniform(5, index) - 0.5F;
  return values;
}

// The root mean square of the difference, over that of `reference`.
double relative_error(std::span<const float> values, std::span<const float> reference) {
  double error = 0;
  double size = 0;
  for (std::size_t index = 0; index < reference.size(); ++index) {
    error += std::pow(values[index] - reference[index], 2);
    size += std::pow(reference[index], 2);
  }
  return std::sqrt(error / size);
}

TEST(AgainstLibTorch, TheStageRuntimeGivesTheSameOutputs) {
  std::vector<ModelFile> models{random_model(
      {.inputs = 27, .outputs = 27, .d_model = 64, .ff = 16, .heads = 1, .post_norm = true}, 1)};
  for (const Kind kind : {Kind::kCausal, Kind::kGroove, Kind::kMaskBeat}) {
    models.push_back(read_model(find_model({kSource / "models"}, kind)));
  }
  for (const ModelFile& model : models) {
    const std::vector<float> inputs = noise(kMaxPositions * model.shape.inputs);
    ReferenceNetwork reference(model);
    const std::span<const float> expected = reference.pass(inputs);
    StageNetwork stage(model);
    EXPECT_LT(relative_error(stage.pass(inputs), expected), 0.03) << model.kind;
    if (!model.shape.causal) continue;
    std::vector<float> stepped;
    for (int position = 0; position < kMaxPositions; ++position) {
      const auto step =
          std::span(inputs).subspan(position * model.shape.inputs, model.shape.inputs);
      std::ranges::copy(stage.step(step, position), std::back_inserter(stepped));
    }
    EXPECT_LT(relative_error(stepped, expected), 0.03);
  }
}

TEST(AgainstLibTorch, AFutureStepNeverChangesAPastCausalOutput) {
  const ModelFile model = read_model(kSource / "models/causal.safetensors");
  ReferenceNetwork reference(model);
  std::vector<float> inputs = noise(kLoopSteps * model.shape.inputs);
  const std::span<const float> first = reference.pass(inputs);
  const std::vector<float> before(first.begin(), first.end());
  inputs[20 * model.shape.inputs] += 1;
  // LibTorch's last bits can differ from one call to the next.
  const auto same = [](float a, float b) { return std::abs(a - b) < 1e-4F; };
  const auto changed = std::ranges::mismatch(before, reference.pass(inputs), same).in1;
  EXPECT_EQ((changed - before.begin()) / model.shape.outputs, 20);
}

// For one silent loop, with every output 0: each chance is a half.
double loss_at_even_odds(const Recipe& recipe) {
  const Batch batch{
      1, kLoopSteps, {}, std::vector<Target>(kLoopSteps * kVoices, {.hit_weight = 1})};
  return measure_loss(recipe, batch, std::vector<float>(kLoopSteps * 3 * kVoices));
}

TEST(Losses, MatchThePapersFormulas) {
  const double plain = kVoices * std::log(2);
  EXPECT_NEAR(loss_at_even_odds({}), plain, 1e-4);
  EXPECT_NEAR(loss_at_even_odds({.as_published = true, .loss = {.silence = 0.5F}}),
              0.5 * (plain + kVoices * 0.25), 1e-4);
  EXPECT_NEAR(loss_at_even_odds({.loss = {.focal_gamma = 2, .focal_alpha = 0.75F}}), plain / 8,
              1e-4);
  EXPECT_NEAR(loss_at_even_odds({.loss = {.dependency = 1}}) - plain,
              0.15 * 8 * 0.5 / kLoopSteps + 0.3 * 0.25 + 0.1 * 0.75, 1e-4);

  // One hit that was shown, on a beat: a rise weighted 4, a fall weighted 1, and unlike bars.
  Batch batch{1, kLoopSteps, {}, std::vector<Target>(kLoopSteps * kVoices)};
  batch.targets[4 * kVoices].hit = 1;
  EXPECT_NEAR(
      measure_loss({.loss = {.groove = 1}}, batch, std::vector<float>(kLoopSteps * 3 * kVoices)),
      (4 + 1 + 0.3) / kLoopSteps, 1e-5);
}

TEST(LoopMeasures, MatchACountByHand) {
  const std::vector<Drums> loops{written_drums(
      {{kKick, "x.......x.......o.......x......."}, {kSnare, "....x...x...x...x..............."}})};
  EXPECT_DOUBLE_EQ(beat_strength(loops), 6.0 / 8);
  EXPECT_DOUBLE_EQ(instrument_balance(loops), 1);
  EXPECT_DOUBLE_EQ(pattern_repetition(loops), 2 / std::sqrt(5 * 3));
  EXPECT_NEAR(velocity_similarity(loops), 0.8, 1e-6);
  EXPECT_EQ(voices_per_loop(loops)[2], 1);
}

TEST(Recipes, AllThatAreShippedLoad) {
  int count = 0;
  for (const auto& entry : fs::recursive_directory_iterator(kSource / "configs/recipes")) {
    if (entry.is_directory()) continue;
    EXPECT_FALSE(read_recipe(entry.path()).data.empty()) << entry.path();
    ++count;
  }
  EXPECT_GE(count, 20);
}

TEST(Recipes, AMistakeGivesFileLineAndRemedy) {
  const TempFolder folder;
  for (const auto& [text, message] : std::map<std::string, std::string>{
           {"seed: 1\ndropout: 1.4", "r.yaml:2: dropout is 1.4; use 0 to 0.9"},
           {"shape:\n  depth: 3", "r.yaml:2: depth is not a known name; use causal, d_model"},
           {"kind: vae", "r.yaml:1: kind is vae; use one of causal, groove, maskbeat"},
           {"base: r.yaml", "circle"},
           {"mix: {loops: 1}", "the lesson loops is not for this kind"}}) {
    const fs::path path = folder.write("r.yaml", text);
    EXPECT_THAT([&] { read_recipe(path); }, ThrowsMessage<std::runtime_error>(HasSubstr(message)));
  }
}

class Training : public testing::Test {
 protected:
  Training() {
    set_torch_threads(1);
    recipe.mix[static_cast<int>(Lesson::kFlattened)] = 1;
  }
  std::string trained(const std::string& name, int pause_after = 0) {
    train(recipe, corpus, {.output = folder / name, .pause_after = pause_after}, log);
    return read_file(folder / name, 1 << 20);
  }
  double f1_of(const std::string& name) {
    const GrooveModel model(read_model(folder / name), stage_runtime);
    Tally tally;
    tally.add(played(model.drumify(flatten_voices(drums), {})), drums);
    return tally.f1();
  }

  TempFolder folder;
  Drums drums = written_backbeat(8);
  Corpus corpus{Take({.played = true}, drums),
                Take({.split = Split::kHeldOut, .played = true}, drums)};
  Recipe recipe{.shape = {.d_model = 32, .ff = 32, .layers = 1, .heads = 2},
                .batch_steps = 64,
                .updates = 80,
                .rate = 0.02F,
                .dropout = 0.1F,
                .average = 0.5F};
  std::ostringstream log;
};

TEST_F(Training, LearnsABeatAndResumesToTheSameBytes) {
  const std::string straight = trained("straight");
  EXPECT_GT(f1_of("straight"), 0.95);
  EXPECT_NE(trained("paused", 30), straight);
  EXPECT_EQ(trained("paused"), straight);
  EXPECT_THAT(log.str(), HasSubstr("going on from"));
  EXPECT_FALSE(fs::exists(folder / "paused.checkpoint"));
}

TEST_F(Training, ThePublishedWiringLearnsToo) {
  recipe.as_published = recipe.shape.post_norm = true;
  recipe.optimizer = Optimizer::kAdamW;
  recipe.updates = 150;
  trained("model");
  EXPECT_GT(f1_of("model"), 0.8);
}

TEST_F(Training, ACausalModelLearnsFromItsTeacher) {
  trained("teacher");
  // The same taps, but on drums that the teacher has never heard.
  for (StepHits& step : drums) std::swap(step[kSnare], step[kLowTom]);
  corpus = {Take({.played = true}, drums)};
  recipe.kind = Kind::kCausal;
  recipe.shape.causal = true;
  recipe.teacher = 1;
  EXPECT_THAT([&] { trained("pupil"); }, ThrowsMessage<std::runtime_error>(HasSubstr("--teacher")));
  train(recipe, corpus, {.output = folder / "pupil", .teacher = read_model(folder / "teacher")},
        log);
  CausalModel pupil(read_model(folder / "pupil"), stage_runtime);
  const std::vector<Hit> taps = flatten_voices(drums);
  StepScores backbeat;
  for (int step = 0; step <= 4; ++step) backbeat = pupil.answer(taps[step], step, step, {});
  EXPECT_GT(backbeat[kSnare].margin, 0);
  EXPECT_LT(backbeat[kLowTom].margin, 0);
}

TEST_F(Training, StopsEarlyWhenTheHeldOutLossRises) {
  corpus[1] =
      Take(corpus[1].label, written_drums({{kRide, "x"}, {kCrash, "x"}, {kLowTom, "x"}}, 8));
  recipe.check_every = 5;
  recipe.patience = 2;
  trained("model");
  EXPECT_THAT(log.str(), testing::Not(HasSubstr("80/80")));
}

TEST_F(Training, ALessonWithoutDataIsRefused) {
  recipe.mix[static_cast<int>(Lesson::kBass)] = 1;
  EXPECT_THAT([&] { trained("model"); }, ThrowsMessage<std::runtime_error>(HasSubstr("`bass`")));
}

class TrainerCommand : public testing::Test {
 protected:
  int run(const std::string& arguments) {
    const std::string line = "cd '" + folder.path().string() + "' && XDG_STATE_HOME=$PWD/state '" +
                             GHOSTNOTE_BINARY_DIR "/ghostnote-train' " + arguments + " >out 2>&1";
    const int status = std::system(line.c_str());
    output = read_file(folder / "out", 1 << 20);
    return WEXITSTATUS(status);
  }
  void write_drums(const std::string& name, const Drums& drums) {
    folder.write(name,
                 serialize_song({.notes = drum_notes(drums), .end = kStep * std::ssize(drums)}));
  }

  TempFolder folder;
  std::string output;
};

TEST_F(TrainerCommand, FinetuneLearnsAnOddHabit) {
  const Drums drums =
      written_drums({{kKick, "x......."}, {kSnare, "....x..."}, {kLowTom, "o."}}, 8);
  write_drums("mine/take.mid", drums);
  ASSERT_EQ(run("finetune mine/ --updates 20"), 0) << output;
  const auto tom_margin = [&](const fs::path& models) {
    return load_generator({models})->drumify(flatten_voices(drums), {})[34][kLowTom].margin;
  };
  EXPECT_GT(tom_margin(folder / "state/ghostnote/models/mine"), tom_margin(kSource / "models") + 1);
}

TEST_F(TrainerCommand, PrepareAndEvalGiveTablesAndPlots) {
  write_drums("a.mid", written_backbeat(12));
  folder.write("info.csv", "header\nd,s,1,rock,120,beat,4-4,a.mid,,1,validation\n");
  ASSERT_EQ(run("prepare --gmd ."), 0) << output;
  ASSERT_EQ(run("eval --only accompaniment,groove,quantisation --plots plots"), 0) << output;
  EXPECT_THAT(output, HasSubstr("| fixed rock beat | 0.960 |"));
  EXPECT_THAT(read_file(folder / "plots/velocity-heat-maps.svg", 1 << 20), HasSubstr("closed_hat"));
}

TEST_F(TrainerCommand, ExitStatusTellsAWrongCallFromAFailure) {
  EXPECT_EQ(run("prepare"), 2);
  EXPECT_EQ(run("finetune . --name ../up"), 2);
  EXPECT_EQ(run("eval --corpus absent"), 1);
  EXPECT_THAT(output, HasSubstr("absent"));
}

}  // namespace
}  // namespace ghostnote
