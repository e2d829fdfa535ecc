#include "engine/train/trainer.hpp"

#include <chrono>
#include <cmath>
#include <iomanip>

#include "engine/base/files.hpp"
#include "engine/data/teacher.hpp"
#include "engine/data/thresholds.hpp"
#include "engine/models/model.hpp"
#include "engine/train/checkpoint.hpp"
#include "engine/train/losses.hpp"

namespace ghostnote {
namespace {

constexpr int kBatchesPerCheck = 4;       // For each lesson.
constexpr int kBatchesPerThreshold = 32;  // The same, at the end.

// Plain examples of one lesson, the same at every call.
Batch held_out_batch(Recipe recipe, const Shelf& shelf, Lesson lesson, int batches) {
  recipe.mix = {};
  recipe.mix[static_cast<int>(lesson)] = 1;
  recipe.augment = {};
  const int steps = std::ranges::max(recipe.windows);
  return make_batch(recipe, shelf, std::max(1, batches * recipe.batch_steps / steps), steps, 1, 0);
}

// The lessons that checks report and thresholds are chosen on, with their weights in that choice.
std::vector<std::pair<Lesson, float>> exams(const Recipe& recipe, const Shelf& shelf, int row) {
  using enum Lesson;
  using Exams = std::vector<std::pair<Lesson, float>>;
  Exams lessons = std::array<Exams, kHeardSources>{
      {{{kFlattened, 3}, {kKickSnare, 1}, {kPlayed, 3}, {kLoops, 1}},
       {{kBass, 1}},
       {{kKeys, 1}}}}[row];
  std::erase_if(lessons, [&](const auto& exam) {
    return recipe.mix[static_cast<int>(exam.first)] == 0 || !shelf.has(exam.first);
  });
  return lessons;
}

// Logs the held-out figures and gives the loss, which is 0 if nothing is held out.
double check(const Recipe& recipe, const Shelf& shelf, const Learner& learner, std::ostream& log) {
  double sum = 0;
  for (int row = 0; row < kHeardSources; ++row) {
    for (const auto& [lesson, weight] : exams(recipe, shelf, row)) {
      const Batch batch = held_out_batch(recipe, shelf, lesson, weight * kBatchesPerCheck);
      const Answers answers{batch.targets, learner.answer(batch), cells_of(recipe.kind)};
      const double loss = measure_loss(recipe, batch, answers.outputs);
      sum += weight * loss;
      log << "  " << kLessonNames[static_cast<int>(lesson)] << ": loss " << loss << " F1";
      for (int cell = 0; cell < answers.cells; cell += kVoices) {
        log << ' ' << tally_answers(answers, cell, plain_thresholds()).f1();
      }
    }
  }
  log << std::endl;
  return sum;
}

StoredTensor thresholds_for(const Recipe& recipe, const Shelf& shelf, const Learner& learner,
                            int batches) {
  const int cells = cells_of(recipe.kind);
  StoredTensor tensor{{kHeardSources, cells}, {}};
  for (int row = 0; row < kHeardSources; ++row) {
    std::vector<Answers> lessons;
    for (const auto& [lesson, weight] : exams(recipe, shelf, row)) {
      const Batch batch = held_out_batch(recipe, shelf, lesson, batches);
      // Taps can tell of a fill or a crash. Elsewhere, a rare voice would be a blind guess.
      const float macro_weight = lesson == Lesson::kFlattened ? 0.6F : 0;
      lessons.push_back({batch.targets, learner.answer(batch), cells, weight, macro_weight});
    }
    for (int cell = 0; cell < cells; cell += kVoices) {
      // The paper plays whatever is likelier than not.
      const Thresholds chosen =
          recipe.as_published ? Thresholds{} : choose_thresholds(lessons, cell);
      tensor.values.insert(tensor.values.end(), chosen.begin(), chosen.end());
    }
  }
  return tensor;
}

ModelFile blank_model(const Recipe& recipe) {
  const int cells = cells_of(recipe.kind);
  ModelFile model{.kind = std::string(kKindNames[static_cast<int>(recipe.kind)]),
                  .shape = recipe.shape,
                  .styles = {kStyleNames.begin(), kStyleNames.end()}};
  model.shape.inputs = features_of(recipe.kind);
  model.shape.outputs = 3 * cells;
  if (recipe.as_published) model.notes["encoding"] = "published";
  model.tensors["thresholds"] = {{kHeardSources, cells},
                                 std::vector<float>(kHeardSources * cells, kPlainThreshold)};
  return model;
}

class Progress {
 public:
  Progress(int first, int updates) : first_(first), updates_(updates) {}

  void show(std::ostream& log, int done, double loss) const {
    constexpr int kWidth = 20;
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start_;
    const long left = std::lround(spent.count() * (updates_ - done) / (done - first_));
    std::string bar(std::int64_t{kWidth} * done / updates_, '#');
    bar.resize(kWidth, '.');
    log << '[' << bar << "] " << done << '/' << updates_ << "  loss " << loss << "  ETA "
        << left / 60 << "m" << left % 60 << "s  ";
  }

 private:
  int first_;
  int updates_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace

void train(Recipe recipe, const Corpus& corpus, const TrainingRun& run, std::ostream& log) {
  // Throws for a base of another kind.
  if (run.base) recipe.as_published = Model(*run.base, recipe.kind, stage_runtime).as_published();
  ModelFile model = run.base ? *run.base : blank_model(recipe);
  std::string& seen = model.notes["data"];
  if (seen.find(recipe.data) == std::string::npos) seen += (seen.empty() ? "" : "; ") + recipe.data;
  recipe.shape = model.shape;
  const Shelf shelf(corpus, Split::kTrain, run.use_held_out ? Split::kHeldOut : Split::kTrain);
  const Shelf held_out(corpus, Split::kHeldOut, Split::kHeldOut);
  for (std::size_t lesson = 0; lesson < recipe.mix.size(); ++lesson) {
    if (recipe.mix[lesson] > 0 && !shelf.has(static_cast<Lesson>(lesson))) {
      throw std::runtime_error("the corpus has no data for the lesson `" +
                               std::string(kLessonNames[lesson]) +
                               "`; prepare it with more data sets, or take that out of the mix");
    }
  }

  if ((recipe.teacher > 0) != run.teacher.has_value()) {
    throw std::runtime_error(
        "give --teacher a groove model if, and only if, the recipe has a teacher");
  }
  std::optional<Model> teacher;
  if (run.teacher) teacher.emplace(*run.teacher, Kind::kGroove, stage_runtime);

  Learner learner(recipe, model, run.bfloat16);
  const std::string checkpoint_path = run.output.string() + ".checkpoint";
  Standing standing;
  if (std::filesystem::exists(checkpoint_path)) {
    standing = read_checkpoint(checkpoint_path, model, learner);
    log << "going on from " << checkpoint_path << '\n';
  }
  std::filesystem::create_directories(std::filesystem::absolute(run.output).parent_path());

  log << std::fixed << std::setprecision(3);
  const Progress progress(standing.done, recipe.updates);
  double loss = 0;
  int& done = standing.done;
  while (done < recipe.updates &&
         (recipe.patience == 0 || standing.stale_checks < recipe.patience)) {
    const int steps = recipe.windows[done % recipe.windows.size()];
    Batch batch =
        make_batch(recipe, shelf, std::max(1, recipe.batch_steps / steps), steps,
                   static_cast<float>(done) / recipe.updates, derive(recipe.seed, done, steps));
    if (teacher) lean_on_teacher(batch, *teacher, recipe.teacher);
    const double latest = learner.learn(batch, done++);
    if (!std::isfinite(latest)) throw std::runtime_error("the loss blew up; lower the rate");
    loss = loss == 0 ? latest : std::lerp(loss, latest, 0.02);
    if (run.terminal) {
      progress.show(log, done, loss);
      log << '\r' << std::flush;
    }
    const bool pause = done == run.pause_after;
    if (done % recipe.check_every != 0 && done < recipe.updates && !pause) continue;

    progress.show(log, done, loss);
    const double held_out_loss = check(recipe, held_out, learner, log);
    if (recipe.patience == 0 || held_out_loss <= standing.best_loss) {
      standing = {done, 0, held_out_loss};
      learner.store(kAverage, model);
      write_file(run.output, serialize_model(model));
    } else {
      ++standing.stale_checks;
    }
    write_checkpoint(checkpoint_path, model, learner, standing);
    if (pause) return;
  }

  if (!run.base) {
    model = read_model(run.output);
    const Learner best(recipe, model, run.bfloat16);
    model.tensors["thresholds"] = thresholds_for(recipe, held_out, best, kBatchesPerThreshold);
    write_file(run.output, serialize_model(model));
  }
  std::filesystem::remove(checkpoint_path);
  log << "wrote " << run.output.string() << '\n';
}

}  // namespace ghostnote
