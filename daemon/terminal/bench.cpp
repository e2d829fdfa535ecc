#include "daemon/terminal/bench.hpp"

#include <fmt/format.h>

#include <cmath>
#include <iostream>
#include <nlohmann/json.hpp>

#include "control/store/store.hpp"
#include "daemon/terminal/timings.hpp"
#include "engine/models/load.hpp"
#include "engine/net/timing.hpp"

namespace ghostnote {
namespace {

using Figures = nlohmann::ordered_json;

double to_hundredths(double value) { return std::round(value * 100) / 100; }

Figures network_figures(const ModelFile& model) {
  const StageNetwork network(model);
  const NetworkTiming timing = time_network(network);
  const Shape& shape = model.shape;
  Figures figures{{"target", network.target()},
                  {"shape", {shape.d_model, shape.ff, shape.layers, shape.heads}},
                  {"pass_us", to_hundredths(timing.pass_us)}};
  if (timing.step_us) figures["step_us"] = to_hundredths(*timing.step_us);
  return figures;
}

Figures spread_figures(const Spread& spread) {
  return {{"median", to_hundredths(spread.median_us)},
          {"p99", to_hundredths(spread.p99_us)},
          {"worst", to_hundredths(spread.worst_us)}};
}

Figures shape_figures(const std::vector<int>& sizes) {
  if (sizes.size() != 4) throw WrongCall("--shape takes d_model,ff,layers,heads: 128,512,4,4");
  constexpr int kFeatures = 3 * kVoices;  // A hit, a velocity and an offset, as in the papers.
  const Shape shape{kFeatures, kFeatures, sizes[0], sizes[1], sizes[2], sizes[3], kLoopSteps, true};
  try {
    check_shape(shape);
  } catch (const std::runtime_error& error) {
    throw WrongCall(std::string("--shape: ") + error.what());
  }
  return network_figures(random_model(shape, 1));
}

// The causal model's figures stand at the top, where those of a shape would.
Figures rig_figures(const Config& config) {
  const auto folders = Store(config.state_dir).model_folders(config.model);
  Figures models;
  for (const Kind kind : {Kind::kCausal, Kind::kGroove, Kind::kMaskBeat}) {
    models[std::string(kKindNames[static_cast<int>(kind)])] =
        network_figures(read_model(find_model(folders, kind)));
  }
  Figures figures = models.front();
  figures["models"] = models;

  const std::unique_ptr<Generator> generator = load_generator(folders);
  const WakeTiming wakes = time_wakes();
  int period = 0;
  for (std::size_t mode = 0; mode < kModeNames.size(); ++mode) {
    const ModeTiming timing = time_mode(static_cast<Mode>(mode), *generator);
    const int needed = smallest_period(timing.callback.worst_us + wakes.lateness.worst_us);
    period = std::max(period, needed);
    figures["modes"][std::string(kModeNames[mode])] = {
        {"measure_us", to_hundredths(timing.measure_us)},
        {"callback_us", spread_figures(timing.callback)},
        {"smallest_period", needed}};
  }
  figures["wake_us"] = spread_figures(wakes.lateness);
  figures["realtime"] = wakes.realtime;
  figures["smallest_period"] = period;
  return figures;
}

std::string figure_cell(const Figures& figures, const char* key) {
  return figures.contains(key) ? fmt::format("{:>10.1f}", figures[key].get<double>()) : "";
}

std::string network_line(const std::string& name, const Figures& figures) {
  return fmt::format("{:<12}{:<16}{}{}\n", name,
                     fmt::format("{}", fmt::join(figures["shape"].get<std::vector<int>>(), ",")),
                     figure_cell(figures, "pass_us"), figure_cell(figures, "step_us"));
}

std::string spread_cells(const Figures& spread) {
  return figure_cell(spread, "median") + figure_cell(spread, "p99") + figure_cell(spread, "worst");
}

std::string figures_table(const Figures& figures) {
  std::string text =
      fmt::format("Microseconds, on one thread, with {}.\n\n{:<12}{:<16}{:>10}{:>10}\n",
                  figures["target"].get<std::string>(), "Model", "Shape", "Pass", "Step");
  if (!figures.contains("models")) return text + network_line("untrained", figures);
  for (const auto& model : figures["models"].items())
    text += network_line(model.key(), model.value());

  text += "\nMode           Measure  Callback       p99     worst    Period\n";
  for (const auto& mode : figures["modes"].items()) {
    const Figures& row = mode.value();
    text += fmt::format("{:<12}{}{}{:>10}\n", mode.key(), figure_cell(row, "measure_us"),
                        spread_cells(row["callback_us"]), row["smallest_period"].get<int>());
  }
  text += fmt::format("{:<22}{}\n", "A timer is late by", spread_cells(figures["wake_us"]));
  const int period = figures["smallest_period"];
  text += fmt::format(
      "\nSmallest period: {} frames at {} Hz ({:.1f} ms), which leaves half for a synth.\n"
      "The sound card may need more; `ghostnote monitor` counts xruns.\n",
      period, kBenchRate, 1000.0 * period / kBenchRate);
  if (!figures["realtime"].get<bool>()) {
    text += "It would be less with real-time priority; `ghostnote doctor` says how to get that.\n";
  }
  return text;
}

}  // namespace

void run_bench(const Config& config, const std::vector<int>& shape, bool as_json) {
  const Figures figures = shape.empty() ? rig_figures(config) : shape_figures(shape);
  std::cout << (as_json ? figures.dump(2) + "\n" : figures_table(figures));
}

}  // namespace ghostnote
