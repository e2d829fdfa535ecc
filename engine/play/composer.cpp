#include "engine/play/composer.hpp"

#include <algorithm>

#include "engine/base/random.hpp"

namespace ghostnote {
namespace {

// Bars take turns, as MaskBeat's training does: whole steps, then beats of single voices.
CellMask cells_to_refill(const Request& request, std::uint64_t seed) {
  const bool whole_steps = request.conditions.bar / 2 % 2 == 0;
  const int first = request.slot / kBarSteps * kBarSteps;
  CellMask cells{};
  for (int step = 0; step < kBarSteps; ++step) {
    for (int voice = 0; voice < kVoices; ++voice) {
      const float draw = whole_steps ? uniform(seed, step) : uniform(seed, step / 4, voice);
      cells[first + step][voice] = draw < request.change;
    }
  }
  return cells;
}

void refill_cells(const Request& request, CellMask open, const Conditions& conditions,
                  const Scores* lean, Reply& reply) {
  for (int slot = 0; slot < kLoopSteps; ++slot) {
    open[slot] &= ~(request.closed[slot] | request.performers);
  }
  // All of the loop, so that a revision with less `change` puts back what the first try changed.
  reply.cells = kAllCells;
  const bool any = std::ranges::any_of(open, [](VoiceSet voices) { return voices.any(); });
  reply.scores = any ? request.generator->refill(request.loop, open, conditions, lean,
                                                 lean != nullptr ? request.listen : 0)
                     : request.loop;
}

void place_steps(std::span<const StepScores> steps, int first_slot, Reply& reply) {
  for (int step = 0; step < std::ssize(steps); ++step) {
    const int slot = (first_slot + step) % kLoopSteps;
    reply.scores[slot] = steps[step];
    reply.cells[slot].set();
  }
}

}  // namespace

Reply compose(const Request& request) {
  Generator& generator = *request.generator;
  Conditions conditions = request.conditions;
  Reply reply{request.ticket};
  switch (request.ticket.job) {
    case Job::kCreate:
    case Job::kSurround:
      refill_cells(request, kAllCells, conditions, nullptr, reply);
      break;
    case Job::kFollow:
    case Job::kFollowOn: {
      const int steps = request.ticket.job == Job::kFollow ? kBarSteps : 2;
      place_steps(generator.follow(request.groove, request.slot, steps, conditions), request.slot,
                  reply);
      // The first step is already being played.
      if (!request.ticket.revision) reply.cells[request.slot].reset();
      break;
    }
    case Job::kAccompany: {
      const int first = request.slot / kBarSteps * kBarSteps;
      const Scores scores = generator.accompany(request.groove, conditions);
      place_steps(std::span(scores).subspan(first ^ kBarSteps, kBarSteps), first, reply);
      if (!request.ticket.revision && request.slot != first) reply.cells[first].reset();
      break;
    }
    case Job::kRefill: {
      const bool leaning = request.listen > 0 && request.performers.none();
      const Scores lean = leaning ? generator.accompany(request.groove, conditions) : Scores{};
      conditions.seed = derive(conditions.seed, conditions.bar);
      refill_cells(request, cells_to_refill(request, conditions.seed), conditions,
                   leaning ? &lean : nullptr, reply);
      break;
    }
    case Job::kFill:
      conditions.seed = derive(conditions.seed, conditions.bar);
      place_steps(generator.fill(request.loop, conditions), 0, reply);
      break;
  }
  return reply;
}

void keep_drumming(const Pattern& drums, Request& request) GN_REALTIME {
  for (int voice = 0; voice < kVoices; ++voice) {
    if (std::ranges::none_of(drums, [&](const StepHits& step) { return bool(step[voice]); })) {
      continue;
    }
    request.performers[voice] = true;
    for (int slot = 0; slot < kLoopSteps; ++slot) {
      request.loop[slot][voice] = certain(drums[slot][voice]);
    }
  }
}

}  // namespace ghostnote
