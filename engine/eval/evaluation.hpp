// The figures that the model cards give, as Markdown tables and SVG plots.
#pragma once

#include <filesystem>
#include <memory>
#include <ostream>
#include <vector>

#include "engine/data/corpus.hpp"
#include "engine/data/tally.hpp"
#include "engine/models/model.hpp"
#include "engine/play/knobs.hpp"

namespace ghostnote {

struct Evaluation {
  const Corpus& corpus;
  Split split = Split::kValidation;
  std::vector<std::filesystem::path> models;  // Folders, as for load_generator.
  Runtime reference;                          // What the stage runtime is compared with.
  std::filesystem::path plots;                // A folder; empty for none.
  std::ostream& out;
};

// `drumify` and `render` against the drums that were really played.
void report_accompaniment(const Evaluation& evaluation);
// The groove transformer paper's measures and plots.
void report_groove_paper(const Evaluation& evaluation);
// What rounding to 8 bits costs.
void report_quantisation(const Evaluation& evaluation);
// Repetition, dynamics, style and long refills, through the live engine.
void report_behaviour(const Evaluation& evaluation);
// MaskBeat's measures, with a row for each of `files`.
void report_loops(const Evaluation& evaluation, const std::vector<std::filesystem::path>& files);

}  // namespace ghostnote
