// A loop on its way to being refilled: which cells are still open, and how each gets settled.
#pragma once

#include <optional>
#include <vector>

#include "engine/models/encoding.hpp"

namespace ghostnote {

struct Cell {
  int step;
  int voice;
};

std::vector<Cell> cells_in(const CellMask& mask);

class Draft {
 public:
  // `lean` may be null, and otherwise outlives the draft.
  Draft(const Scores& loop, const CellMask& open, const Conditions& conditions, const Scores* lean,
        float lean_weight);

  // Left to itself, a loop that is refilled for ever freezes or drifts. After this call its hits
  // are of two kinds. Those of the groove may move, but keep their number, or come nearer the
  // lean's. Ornaments come and go on top, as many as creativity asks for.
  void keep_groove();
  // Adds to a cell's margin in every opinion.
  void urge(Cell cell, float logits) { urges_[cell.step][cell.voice] += logits; }

  // Settles `share` of the open cells, the surest first.
  void settle_surest(Scores opinion, double share);
  // Settles the open cells of one step.
  void settle_step(Scores opinion, int step);
  // These two come last, in this order. `opinion` is of the loop with all its hits.
  void add_ornaments();
  Scores with_feel(const Scores& opinion) const;

  MaskedLoop shown;           // What the network is to see next.
  float restlessness = 0.5F;  // As for `luck`.

 private:
  // Brings the lean, urges, luck and count to bear, and gives the open cells, likeliest first.
  std::vector<Cell> weigh(Scores& opinion) const;
  void settle(const Scores& opinion, const std::vector<Cell>& cells);
  void place_hit(Cell cell);
  std::uint64_t hand() const;

  Scores scores_;
  Pattern before_;
  std::vector<Cell> open_;
  Conditions conditions_;
  const Scores* lean_;
  float lean_weight_;
  std::array<std::array<float, kVoices>, kLoopSteps> urges_{};
  std::optional<int> hits_;  // How many of the open cells must sound, ornaments aside.
  int ornaments_ = 0;
};

}  // namespace ghostnote
