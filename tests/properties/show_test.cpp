// Properties of random shows. Besides what each asserts, the rig checks of every one that output
// is sorted, that every note ends, and that the callback keeps its rules.
#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/gtest.h>

#include "tests/support/sim_rig.hpp"

namespace ghostnote {
namespace {

// Seeded, unless RC_PARAMS is set to try other cases.
const int kSeeded = setenv("RC_PARAMS", "seed=7 max_success=150", 0);

constexpr std::int64_t kTurnFrames = 4096;  // A whole number of every period.

struct Move {
  int kind;
  float amount;
};

std::vector<Move> moves(int kinds) {
  std::vector<Move> result;
  for (const int code : *rc::gen::container<std::vector<int>>(
           rc::gen::resize(100, rc::gen::inRange(0, kinds * 100)))) {
    result.push_back({code / 100, static_cast<float>(code % 100) / 100});
  }
  return result;
}

std::uint32_t any_period() { return 32U << *rc::gen::resize(100, rc::gen::inRange(0, 7)); }

constexpr int kMusicalMoves = 11;
constexpr int kAllMoves = 21;

// The first kinds leave the song's shape and its locked cells alone.
void make(const Move& move, SimRig& rig) {
  const float amount = move.amount;
  const auto whole = [&](int count) { return std::floor(amount * static_cast<float>(count)); };
  switch (move.kind) {
    case 0:
      rig.turn(&Knobs::density, amount);
      break;
    case 1:
      rig.turn(&Knobs::listen, amount);
      break;
    case 2:
      rig.turn(&Knobs::mode, whole(3));
      break;
    case 3:
      rig.send(Trigger::kClear);
      break;
    case 4:
      rig.send(Trigger::kUndo);
      break;
    case 5:
      rig.turn(&Knobs::freeze, whole(2));
      break;
    case 6:
    case 7:
    case 8:
      rig.tap(rig.now + static_cast<int>(amount * kTurnFrames), 90);
      break;
    case 9:
      rig.send(Trigger::kFill);
      break;
    case 10:
      rig.turn(&Knobs::source, whole(3));
      break;
    case 11:
      rig.turn(&Knobs::mode, 3);
      break;
    case 12:
      rig.turn(&Knobs::swing, amount);
      break;
    case 13:
      rig.turn(&Knobs::meter, whole(kMeters.size()));
      break;
    case 14:
      rig.turn(&Knobs::tempo, 40 + whole(120));
      break;
    case 15:
      rig.send(amount < 0.5F ? Trigger::kAccent : Trigger::kBreak);
      break;
    case 16:
      rig.send(amount < 0.5F ? Trigger::kRegenerate : Trigger::kPanic);
      break;
    case 17:
      rig.turn(&Knobs::creativity, amount);
      break;
    case 18:
      rig.send(amount < 0.3F ? Trigger::kStop : Trigger::kStart);
      break;
    case 19:
      rig.locate(static_cast<std::uint32_t>(amount * 1e6F));
      break;
    default:
      rig.xrun(static_cast<std::uint32_t>(amount * 30000));
      break;
  }
}

FakeGenerator random_models() {
  FakeGenerator models;
  models.random = true;
  return models;
}

void play_show(const std::vector<Move>& show, SimRig& rig) {
  rig.roll();
  for (const Move& move : show) {
    make(move, rig);
    rig.run(3 * kTurnFrames);
  }
}

RC_GTEST_PROP(Show, EveryStepPlaysOnceThroughStopsTemposAndPeriods, ()) {
  SimRig rig({}, any_period());
  if (*rc::gen::arbitrary<bool>()) rig.master = steady_master(133);
  rig.roll();
  rig.cycle();
  for (const auto [kind, amount] : moves(5)) {
    if (kind == 0) rig.stop();
    if (kind == 1 || kind == 2) rig.start();
    if (kind == 3) rig.turn(&Knobs::tempo, 40 + 200 * amount);
    if (kind == 4) rig.period = any_period();
    rig.run(1 + static_cast<int>(amount * 9000));
  }
  const std::vector<int> steps = rig.steps();
  for (std::size_t i = 0; i < steps.size(); ++i) RC_ASSERT(steps[i] == static_cast<int>(i % 16));
}

RC_GTEST_PROP(Show, ThePeriodChangesNothing, ()) {
  std::vector<Move> show = moves(16);
  // A turn of `listen` is heard as soon as the worker answers, which is a cycle later.
  std::erase_if(show, [](const Move& move) { return move.kind == 1; });
  SimRig one({}, any_period(), random_models());
  SimRig other({}, any_period(), random_models());
  play_show(show, one);
  play_show(show, other);
  RC_ASSERT(one.drums == other.drums);
  RC_ASSERT(one.clock == other.clock);
}

RC_GTEST_PROP(Show, LocksHold, ()) {
  Knobs knobs{.change = 1, .feel = 0};
  knobs.voices[kSnare].lock = 1;
  SimRig rig(knobs, any_period(), random_models());
  SimRig untouched(knobs, rig.period, random_models());
  play_show(moves(kMusicalMoves), rig);
  untouched.roll();
  untouched.run_until(rig.now);
  RC_ASSERT(rig.hits(kSnare) == untouched.hits(kSnare));
}

RC_GTEST_PROP(Show, WhateverHappensItPlaysOnAndEndsItsNotes, ()) {
  SimRig rig({}, any_period(), random_models());
  if (*rc::gen::arbitrary<bool>()) rig.master = steady_master(100, {7, 8});
  play_show(moves(kAllMoves), rig);
  for (const Move& move : {Move{0, 0.5F}, {2, 0}, {1, 0}, {14, 0.9F}, {16, 0}, {18, 1}})
    make(move, rig);
  rig.run(3 * kBarFrames);
  const std::size_t before = rig.hits().size();
  rig.run(3 * kBarFrames);
  rig.finish();
  RC_ASSERT(rig.hits().size() > before);
  RC_ASSERT(unpaired_notes(rig.drums).empty());
}

}  // namespace
}  // namespace ghostnote
