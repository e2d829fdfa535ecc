// ghostnote-train: data, training and evaluation.
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>

#include "control/recipe/read_recipe.hpp"
#include "control/system/folders.hpp"
#include "engine/data/data_sets.hpp"
#include "engine/eval/evaluation.hpp"
#include "engine/models/load.hpp"
#include "engine/train/reference.hpp"
#include "engine/train/trainer.hpp"

namespace ghostnote {
namespace {

namespace fs = std::filesystem;

struct Options {
  fs::path corpus = "corpus.bin";
  DataFolders data;
  fs::path recipe;
  fs::path from;
  fs::path teacher;
  TrainingRun run;
  int threads = 1;
  std::optional<int> updates;

  fs::path drumming;
  std::string name;
  fs::path state;

  std::vector<fs::path> models;
  std::vector<std::string> sections;
  std::vector<fs::path> loop_models;
  fs::path plots;
  bool held_out = false;
};

void prepare(const Options& options) {
  const Corpus corpus = prepare_corpus(options.data, std::cerr);
  if (corpus.empty()) throw std::runtime_error("no drums were found in those folders");
  write_corpus(options.corpus, corpus);
  for (std::size_t origin = 0; origin < kOriginNames.size(); ++origin) {
    const auto count = [&](Split split) {
      return takes_of(corpus, static_cast<Origin>(origin), split).size();
    };
    std::cout << kOriginNames[origin] << ": " << count(Split::kTrain) << " to train on, "
              << count(Split::kHeldOut) << " held out, " << count(Split::kValidation)
              << " for validation\n";
  }
}

void run_recipe(const fs::path& path, const Corpus& corpus, Options options) {
  Recipe recipe = read_recipe(path);
  recipe.updates = options.updates.value_or(recipe.updates);
  if (!options.from.empty()) options.run.base = read_model(options.from);
  if (!options.teacher.empty()) options.run.teacher = read_model(options.teacher);
  options.run.terminal = isatty(STDERR_FILENO) != 0;
  set_torch_threads(options.threads);
  train(recipe, corpus, options.run, std::cerr);
}

void finetune(Options options) {
  const std::string name =
      options.name.empty() ? fs::canonical(options.drumming).filename().string() : options.name;
  if (name.empty() || name.starts_with('.') || name.find('/') != std::string::npos) {
    throw CLI::ValidationError("--name", "`" + name + "` can't name a model; use a plain word");
  }
  const Corpus corpus = read_own_drumming(options.drumming, std::cerr);
  for (const Kind kind : {Kind::kCausal, Kind::kGroove, Kind::kMaskBeat}) {
    const std::string kind_name(kKindNames[static_cast<int>(kind)]);
    std::cerr << kind_name << '\n';
    options.from = find_model(options.models, kind);
    options.run.output = options.state / "models" / name / options.from.filename();
    run_recipe(shipped_folder() / "configs/recipes/finetune" / (kind_name + ".yaml"), corpus,
               options);
  }
  std::cout << "To play it: ghostnote send /model " << name << '\n';
}

Pass torch_runtime(const ModelFile& file) {
  return [network = ReferenceNetwork(file)](std::span<const float> inputs) mutable {
    return network.pass(inputs);
  };
}

void evaluate(const Options& options) {
  const Corpus corpus = read_corpus(options.corpus);
  if (!options.plots.empty()) fs::create_directories(options.plots);
  set_torch_threads(1);
  const Evaluation evaluation{
      corpus,         options.held_out ? Split::kHeldOut : Split::kValidation,
      options.models, torch_runtime,
      options.plots,  std::cout};
  const auto wanted = [&](const std::string& section) {
    return options.sections.empty() || std::ranges::count(options.sections, section) > 0;
  };
  if (wanted("accompaniment")) report_accompaniment(evaluation);
  if (wanted("groove")) report_groove_paper(evaluation);
  if (wanted("loops")) {
    report_loops(evaluation, options.loop_models.empty()
                                 ? std::vector{find_model(options.models, Kind::kMaskBeat)}
                                 : options.loop_models);
  }
  if (wanted("behaviour")) report_behaviour(evaluation);
  if (wanted("quantisation")) report_quantisation(evaluation);
}

void add_commands(CLI::App& app, Options& options) {
  CLI::App* preparing = app.add_subcommand("prepare", "Read data sets into one corpus file");
  CLI::App* sets = preparing->add_option_group("data sets")->require_option(1, 0);
  sets->add_option("--gmd", options.data.gmd, "The Groove MIDI Dataset, with info.csv");
  sets->add_option("--lakh-drums", options.data.lakh_drums,
                   "Drum tracks, in train/ and validation/");
  sets->add_option("--lakh-songs", options.data.lakh_songs,
                   "Whole songs, in train/ and validation/");
  sets->add_option("--electronic", options.data.electronic, "The folder of catalog.json");
  preparing->callback([&] { prepare(options); });

  CLI::App* training =
      app.add_subcommand("train", "Train a model from a recipe, or go on with one");
  training->add_option("recipe", options.recipe, "A YAML recipe")->required();
  training->add_option("-o,--output", options.run.output, "The model file to write")->required();
  CLI::Option* from = training->add_option("--from", options.from, "Start from this model");
  training
      ->add_flag("--use-held-out", options.run.use_held_out, "Learn from the held-out slice too")
      ->needs(from);
  training->add_option("--teacher", options.teacher, "A groove model, to guide a causal one");
  training->add_option("--pause-after", options.run.pause_after, "Stop after this update");
  training->callback([&] { run_recipe(options.recipe, read_corpus(options.corpus), options); });

  CLI::App* tuning = app.add_subcommand("finetune", "Learn your drumming from MIDI files");
  tuning->add_option("folder", options.drumming, "MIDI files of drums in 4/4")
      ->required()
      ->check(CLI::ExistingDirectory);
  tuning->add_option("--name", options.name, "What /model calls it; by default, the folder's name");
  options.state = default_state_folder();
  tuning->add_option("--state-dir", options.state, "The daemon's state.dir")->capture_default_str();
  tuning->callback([&] { finetune(options); });

  CLI::App* judging = app.add_subcommand("eval", "Print the models' figures, and plot their drums");
  judging->add_option("--only", options.sections, "Print just these sections")
      ->delimiter(',')
      ->check(CLI::IsMember({"accompaniment", "groove", "loops", "behaviour", "quantisation"}));
  judging->add_option("--loops", options.loop_models, "MaskBeat files to compare, a row each");
  judging->add_option("--plots", options.plots, "A folder for SVG plots");
  judging->add_flag("--held-out", options.held_out, "Use the held-out slice, for tuning");
  judging->callback([&] { evaluate(options); });

  for (CLI::App* command : {preparing, training, judging}) {
    command->add_option("--corpus", options.corpus, "The corpus file")->capture_default_str();
  }
  for (CLI::App* command : {training, tuning}) {
    command->add_option("--updates", options.updates, "Instead of the recipe's")
        ->check(CLI::PositiveNumber);
    command->add_option("--threads", options.threads, "Cores to use")
        ->check(CLI::Range(1, 256))
        ->capture_default_str();
    command->add_flag("--bfloat16", options.run.bfloat16,
                      "Faster on LibTorch 2, if the CPU has it");
  }
  for (CLI::App* command : {tuning, judging}) {
    command->add_option("--models", options.models, "Folders to look in before the shipped models")
        ->check(CLI::ExistingDirectory);
    command->parse_complete_callback(
        [&] { options.models.push_back(shipped_folder() / "models"); });
  }
}

}  // namespace
}  // namespace ghostnote

int main(int argc, char** argv) {
  CLI::App app("Trains and evaluates Ghostnote's models", "ghostnote-train");
  ghostnote::Options options;
  try {
    ghostnote::add_commands(*app.require_subcommand(1), options);
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  } catch (const std::exception& error) {
    std::cerr << "ghostnote-train: " << error.what() << '\n';
    return 1;
  }
  return 0;
}
