// The two bars that are playing. Owned by the JACK callback.
//
// There are two layers: the drummer's own groove, and its answer to what it has heard. `listen`
// mixes them, and a locked cell always plays from the first. Every change keeps the mix up to date,
// so that playing a step only reads it.
#pragma once

#include <optional>

#include "engine/music/pattern.hpp"
#include "engine/play/density.hpp"
#include "engine/play/knobs.hpp"

namespace ghostnote {

// What a scene keeps of a loop.
struct LoopImage {
  Scores scores{};
  CellMask cell_locks{};
};

// A cell that the user wrote, which wins a hand from anything that a model says.
inline Score written(Hit hit) noexcept {
  return hit ? Score{12, hit.velocity, hit.offset} : Score{-12};
}

class Loop {
 public:
  enum Layer { kOwn, kHeard };

  // Both layers become `scores`, but for `kept` cells.
  void adopt(const Scores& scores, const CellMask& kept = {}) GN_REALTIME;
  // A model's `cells`, less any that are closed.
  void merge(Layer layer, const Scores& scores, const CellMask& cells) GN_REALTIME;
  void set_heard(int slot, const StepScores& scores) GN_REALTIME;
  void set_heard_share(float share) GN_REALTIME;
  // Fills the heard layer of the bar at `first_slot` with the other bar, as it sounded.
  void copy_other_bar(int first_slot) GN_REALTIME;

  // An edit is closed to the models until it has been played once.
  void edit(int slot, int voice, Hit hit) GN_REALTIME;
  void played(int slot) noexcept { edited_[slot].reset(); }

  // Newly locked cells are fixed as they sound now.
  void lock(const CellMask& cells, const Knobs& knobs) GN_REALTIME;
  void set_locks(const CellMask& cells, VoiceSet voices) GN_REALTIME;

  // A step of the mix, after density.
  StepScores sounding(int slot, const Knobs& knobs) GN_REALTIME;
  // Does the slow part of that now, to spare the cycle that opens the next step.
  void work_out_density(const Knobs& knobs) GN_REALTIME;

  const Scores& own() const noexcept { return layers_[kOwn]; }
  const Scores& mixed() const noexcept { return mixed_; }
  const CellMask& cell_locks() const noexcept { return cell_locks_; }
  const CellMask& locked() const noexcept { return locked_; }
  CellMask closed() const GN_REALTIME;

 private:
  void remix(int slot) GN_REALTIME;
  void remix() GN_REALTIME;

  float heard_share_ = 0;
  std::array<Scores, 2> layers_{};
  Scores mixed_{};
  std::optional<Density> density_;  // Of the mix as it is, if worked out.
  CellMask cell_locks_{};
  CellMask locked_{};  // By cell or by voice.
  CellMask edited_{};
};

}  // namespace ghostnote
