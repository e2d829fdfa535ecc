// The worker's job: a request in, scores out, and nothing remembered in between.
#pragma once

#include <cstdint>

#include "engine/music/generator.hpp"

namespace ghostnote {

enum class Job {
  kCreate,     // A groove of the drummer's own.
  kFollow,     // The 16 steps from `slot` on.
  kFollowOn,   // Only the first two of those, which takes a third less.
  kAccompany,  // The bar that `slot` is in, from the performer's bar before it.
  kSurround,   // The voices that a performer on drums leaves free.
  kRefill,     // Part of the bar that `slot` is in.
  kFill,
};

// What comes back with a reply, so that a stale one is known.
struct Ticket {
  Job job = Job::kCreate;
  std::uint64_t id = 0;
  std::int64_t last_useful_step = 0;
  bool revision = false;  // Made because a knob moved, so to be heard at once.
};

struct Request {
  Ticket ticket;
  Generator* generator = nullptr;
  Conditions conditions;
  int slot = 0;
  float change = 0;
  float listen = 0;  // 0 if nothing has been heard.
  Groove groove{};
  Scores loop{};
  CellMask closed{};
  VoiceSet performers;  // Voices of `loop` that hold the performer's own drumming.
};

struct Reply {
  Ticket ticket;
  CellMask cells{};  // Those of `scores` that were worked out.
  Scores scores{};
};

Reply compose(const Request& request);

// Writes the voices that `drums` uses into the request's loop, as the performer's.
void keep_drumming(const Pattern& drums, Request& request) GN_REALTIME;

}  // namespace ghostnote
