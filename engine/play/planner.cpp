#include "engine/play/planner.hpp"

#include <algorithm>
#include <limits>

#include "engine/base/nearest.hpp"
#include "engine/base/random.hpp"

namespace ghostnote {

Planner::Planner(Stage& stage, Exchange& exchange, Doorbell& worker,
                 const std::optional<LoopImage>& loop)
    : stage_(stage), exchange_(exchange), worker_(worker) {
  last_.generator = other_.generator = stage_.generator;
  if (loop) {
    stage_.loop.adopt(loop->scores);
    stage_.loop.set_locks(loop->cell_locks, stage_.knobs.locked_voices());
  } else {
    prepare(last_, Job::kCreate, 0);
    stage_.loop.adopt(compose(last_).scores);
    stage_.loop.lock({}, stage_.knobs);
    revisable_ = true;
  }
  prepare(other_, Job::kFill, 0);
  fill_ = compose(other_).scores;
}

Conditions Planner::conditions(const Knobs& knobs) const GN_REALTIME {
  Conditions conditions = knobs.conditions();
  // In whole beats a minute, so that a clock's jitter doesn't stir the models.
  conditions.bpm = static_cast<float>(nearest<int>(stage_.clock.playhead.timeline.tempo().bpm));
  if (take_ > 0) conditions.seed = derive(conditions.seed, take_);
  conditions.bar = bars_;
  return conditions;
}

void Planner::weigh() GN_REALTIME {
  const bool answering = stage_.mode != Mode::kRefill && stage_.capture.ripe(step_);
  const bool all_heard = repeating_ || stage_.mode == Mode::kInstrument;
  // Even at the middle, and flat near the ends, where one groove should not blur the other.
  const float listen = stage_.knobs.listen;
  const float share = listen * listen / (listen * listen + (1 - listen) * (1 - listen));
  stage_.loop.set_heard_share(all_heard ? 1 : answering ? share : 0);
}

void Planner::prepare(Request& request, Job job, int slot) GN_REALTIME {
  const Knobs& knobs = stage_.knobs;
  request.ticket = {.job = job, .last_useful_step = std::numeric_limits<std::int64_t>::max()};
  request.conditions = conditions(knobs);
  request.slot = slot;
  request.groove = stage_.capture.groove_before(step_, stage_.clock.playhead.grid,
                                                as<CaptureMode>(knobs.capture));
  request.performers.reset();
  tune(request);
  if (job == Job::kFollow || job == Job::kFollowOn || job == Job::kAccompany) return;
  request.loop = job == Job::kFill ? stage_.groove() : stage_.loop.own();
  request.closed = stage_.loop.closed();
  const bool drumming = as<Source>(knobs.source) == Source::kDrums && request.listen > 0;
  if (drumming && (job == Job::kSurround || job == Job::kRefill)) {
    keep_drumming(stage_.capture.drums(), request);
  }
}

void Planner::tune(Request& request) const GN_REALTIME {
  const Knobs& knobs = stage_.knobs;
  request.conditions.creativity = knobs.creativity;
  request.listen = stage_.capture.ripe(step_) ? knobs.listen : 0;
  // The performer's first bars seed the loop, rather than seep into it.
  const bool seeding = knobs.change > 0 && stage_.capture.fresh(step_);
  request.change = seeding ? std::max(knobs.change, request.listen) : knobs.change;
}

bool Planner::send(Request& request) GN_REALTIME {
  if (sent_id_ - answered_id_ >= Exchange::kMaxRequests) return false;
  request.generator = stage_.generator;
  request.ticket.id = ++sent_id_;
  exchange_.requests.push(request);
  worker_.ring();
  return true;
}

void Planner::ask(Job job, int slot, int useful_steps) GN_REALTIME {
  prepare(last_, job, slot);
  if (job == Job::kAccompany && slot % kBarSteps == 0) ++last_.conditions.bar;  // The next.
  last_.ticket.last_useful_step = step_ + useful_steps;
  revisable_ = true;
  send(last_);
}

void Planner::plan_after(std::int64_t step, const Place& place) GN_REALTIME {
  step_ = step;
  stage_.loop.played(place.slot);
  const bool last_of_bar = place.steps_left() == 1;
  const bool last_of_beat = place.step_in_beat == place.beat_steps - 1;
  const int this_bar = place.slot / kBarSteps * kBarSteps;
  const int next_bar = this_bar ^ kBarSteps;
  const int two_bars = 2 * place.meter.steps();
  const std::uint64_t sent_before = sent_id_;

  if (stage_.knobs.freeze > 0 || stage_.mode == Mode::kInstrument) {
    revisable_ = false;
  } else if (stage_.mode == Mode::kRefill) {
    if (last_of_bar && !created_) ask(Job::kRefill, next_bar, two_bars / 2);
  } else if (!stage_.capture.ripe(step)) {
    // It plays its own groove.
  } else if (as<Source>(stage_.knobs.source) == Source::kDrums) {
    if (stage_.mode == Mode::kFollow ? last_of_beat : last_of_bar) ask(Job::kSurround, 0, two_bars);
  } else if (stage_.mode == Mode::kFollow) {
    // The rest of a bar is for the grid, a late worker, and meters whose next beat skips slots.
    ask(last_of_beat ? Job::kFollow : Job::kFollowOn, place.slot, kBarSteps);
  } else if (last_of_bar || place.step == 0) {
    // The downbeat can't wait for the last tap of the bar before it. The other steps can.
    ask(Job::kAccompany, last_of_bar ? next_bar : this_bar + 1, two_bars / 2);
  }
  const bool backed_up = sent_id_ - answered_id_ >= Exchange::kMaxRequests;
  if (last_of_bar && (sent_id_ > sent_before || backed_up)) needed_id_ = sent_id_;

  // A fill is always ready, so that a press is answered on the next step.
  if (place.step == 1 && (fill_stale_ || bars_ % 8 == 0)) {
    prepare(other_, Job::kFill, 0);
    fill_stale_ = !send(other_);
  }
}

void Planner::begin_bar(const Place& place) GN_REALTIME {
  ++bars_;
  const bool late = answered_id_ < needed_id_ && !created_ && stage_.knobs.freeze == 0;
  if (late) {
    ++late_bars_;
    stage_.loop.copy_other_bar(place.slot / kBarSteps * kBarSteps);
  }
  repeating_ = late;
  settle();
}

void Planner::settle() GN_REALTIME {
  if (!created_) return;
  stage_.history.keep(stage_.groove());
  stage_.loop.merge(Loop::kOwn, *created_, kAllCells);
  if (!stage_.capture.ripe(step_)) stage_.loop.adopt(stage_.loop.own());
  if (stage_.mode == Mode::kRefill) forget_requests();
  created_.reset();
  fill_stale_ = true;
}

void Planner::create(const Knobs& knobs, bool next_take) GN_REALTIME {
  take_ = next_take ? take_ + 1 : 0;
  create_with_ = knobs;
}

void Planner::adopt(const Scores& scores, const CellMask& kept) GN_REALTIME {
  stage_.loop.adopt(scores, kept);
  stage_.capture.clear();
  forget_requests();
  stale_creation_id_ = sent_id_;
  revisable_ = false;
  create_with_.reset();
  created_.reset();
  repeating_ = false;
  fill_stale_ = true;
}

void Planner::forget_requests() GN_REALTIME {
  stale_id_ = sent_id_;
  needed_id_ = 0;
  if (last_.ticket.job != Job::kCreate) revisable_ = false;  // A groove of its own has no place.
}

bool Planner::collect() GN_REALTIME {
  if (create_with_ && idle()) {
    Request& request = stage_.capture.ripe(step_) ? other_ : last_;
    prepare(request, Job::kCreate, 0);
    request.conditions = conditions(*create_with_);
    request.conditions.bar = 0;
    send(request);
    if (&request == &last_) revisable_ = true;
    create_with_.reset();
  }
  if (revise_ && idle()) {
    revise_ = false;
    if (revisable_ && stage_.knobs.freeze == 0) {
      const float creativity = last_.conditions.creativity;
      tune(last_);
      last_.ticket.revision = last_.ticket.job != Job::kCreate || !created_;
      if (last_.ticket.job != Job::kCreate || creativity != last_.conditions.creativity) {
        send(last_);
      }
    }
  }
  bool revised = false;
  exchange_.replies.drain([&](const Reply& reply) {
    answered_id_ = reply.ticket.id;
    revised = revised || reply.ticket.revision;
    take(reply);
  });
  if (idle()) oldest_generator_ = stage_.generator;
  return revised;
}

void Planner::take(const Reply& reply) GN_REALTIME {
  const Ticket& ticket = reply.ticket;
  if (ticket.job == Job::kFill) {
    fill_ = reply.scores;
  } else if (ticket.job == Job::kCreate) {
    if (ticket.id <= stale_creation_id_) return;
    if (ticket.revision) {
      stage_.loop.adopt(reply.scores, stage_.loop.closed());
    } else {
      created_ = reply.scores;
    }
  } else if (ticket.id > stale_id_ && step_ <= ticket.last_useful_step) {
    stage_.loop.merge(ticket.job == Job::kRefill ? Loop::kOwn : Loop::kHeard, reply.scores,
                      reply.cells);
    stage_.loop.work_out_density(stage_.knobs);
  }
}

}  // namespace ghostnote
