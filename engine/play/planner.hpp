// Keeps the loop ahead of the playhead: asks the worker for what each mode needs next, and takes
// in its replies. Requests go out at musical times, a step before they are needed, so the period
// changes no note. Owned by the JACK callback.
#pragma once

#include <optional>

#include "engine/play/messages.hpp"
#include "engine/play/stage.hpp"

namespace ghostnote {

class Planner {
 public:
  // Makes the first fill, and the first groove unless one is given. Not in the callback.
  Planner(Stage& stage, Exchange& exchange, Doorbell& worker, const std::optional<LoopImage>& loop);

  // Takes in the replies so far, and says whether one should be heard at once.
  bool collect() GN_REALTIME;
  // Call before the first step of each bar, and then after each step has been read.
  void begin_bar(const Place& place) GN_REALTIME;
  void plan_after(std::int64_t step, const Place& place) GN_REALTIME;
  // What waits for a bar line, when there is none to wait for.
  void settle() GN_REALTIME;

  // A new groove of its own from the next bar line. Each `take` of one seed is different.
  void create(const Knobs& knobs, bool next_take) GN_REALTIME;
  // Works the last request out again with the knobs as they are now.
  void revise() noexcept { revise_ = true; }
  // The loop was replaced by hand, so whatever was asked for before is stale.
  void adopt(const Scores& scores, const CellMask& kept) GN_REALTIME;
  void forget_requests() GN_REALTIME;
  // A revision would start from the loop as it was before them.
  void keep_edits() noexcept { revisable_ = false; }
  // Sets the loop's mix from the mode and `listen`.
  void weigh() GN_REALTIME;

  const StepScores& fill(int slot) const noexcept { return fill_[slot % kBarSteps]; }
  void fill_was_played() noexcept { fill_stale_ = true; }
  Conditions conditions(const Knobs& knobs) const GN_REALTIME;
  bool idle() const noexcept { return answered_id_ == sent_id_; }
  const Generator* oldest_generator() const noexcept {
    return idle() ? stage_.generator : oldest_generator_;
  }
  std::uint32_t late_bars() const noexcept { return late_bars_; }

 private:
  void prepare(Request& request, Job job, int slot) GN_REALTIME;
  void tune(Request& request) const GN_REALTIME;
  void ask(Job job, int slot, int useful_steps) GN_REALTIME;
  bool send(Request& request) GN_REALTIME;
  void take(const Reply& reply) GN_REALTIME;

  Stage& stage_;
  Exchange& exchange_;
  Doorbell& worker_;
  Request last_;  // The one that a turn of a knob revises.
  Request other_;
  bool revisable_ = false;
  bool revise_ = false;
  std::optional<Knobs> create_with_;  // Waits here while the worker is behind.
  std::optional<Scores> created_;
  Scores fill_{};
  bool fill_stale_ = false;
  bool repeating_ = false;
  std::int64_t step_ = 0;
  std::int64_t bars_ = 0;
  std::uint64_t take_ = 0;
  std::uint64_t sent_id_ = 0;
  std::uint64_t answered_id_ = 0;
  std::uint64_t needed_id_ = 0;  // By the next bar line.
  std::uint64_t stale_id_ = 0;
  std::uint64_t stale_creation_id_ = 0;
  std::uint32_t late_bars_ = 0;
  const Generator* oldest_generator_ = nullptr;
};

}  // namespace ghostnote
