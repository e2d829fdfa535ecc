#include "tests/support/sim_rig.hpp"

#include <gtest/gtest.h>

#include <set>

#include "tests/support/realtime_detector.hpp"

namespace ghostnote {
namespace {

std::vector<MidiEvent> take_due(std::multimap<std::int64_t, MidiMessage>& port, std::int64_t now,
                                std::uint32_t period) {
  std::vector<MidiEvent> events;
  for (auto next = port.begin(); next != port.end() && next->first < now + period;
       next = port.erase(next)) {
    if (next->first >= now) {
      events.push_back({static_cast<std::uint32_t>(next->first - now), next->second});
    }
  }
  return events;
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const Sent& sent) {
  return out << sent.frame << ':' << +sent.message.status << ',' << +sent.message.first << ','
             << +sent.message.second;
}

Master steady_master(double bpm, Meter meter) {
  return [=](std::uint32_t frame) {
    const Timeline timeline(48000, Tempo(bpm));
    return describe(SongPosition::after(timeline.length(Frames(frame)), meter), Tempo(bpm));
  };
}

std::vector<Sent> note_ons(const std::vector<Sent>& port, int voice, std::int64_t from,
                           std::int64_t until) {
  std::vector<Sent> found;
  for (const Sent& sent : port) {
    const bool wanted = voice < 0 || sent.message.first == kGeneralMidiKit[voice].note;
    if (sent.message.is_note_on() && wanted && sent.frame >= from && sent.frame < until) {
      found.push_back(sent);
    }
  }
  return found;
}

std::string unpaired_notes(const std::vector<Sent>& port) {
  std::set<std::pair<int, int>> sounding;
  for (const auto& [frame, message] : port) {
    const std::pair<int, int> pad(message.channel(), message.first);
    if (message.is_note_on() && !sounding.insert(pad).second) {
      return "struck while sounding at " + std::to_string(frame);
    }
    if (message.kind() == midi::kNoteOff && sounding.erase(pad) == 0) {
      return "let go while silent at " + std::to_string(frame);
    }
  }
  return sounding.empty() ? "" : "left sounding";
}

SimRig::SimRig(const Knobs& knobs, std::uint32_t its_period, const FakeGenerator& models)
    : generator(models), period(its_period) {
  rebuild(knobs, generator);
}

void SimRig::rebuild(const Knobs& knobs, Generator& models, const std::optional<LoopImage>& loop) {
  Doorbell& worker = *this;
  engine = std::make_unique<Engine>(knobs, models, *exchange, worker, loop);
}

SimRig::~SimRig() {
  finish();
  EXPECT_EQ(violations_, 0) << "the callback allocated, locked, printed or waited";
  EXPECT_TRUE(in_order_) << "a port's events were out of order, or outside their cycle";
  EXPECT_TRUE(generator.positions_in_order);
  EXPECT_EQ(unpaired_notes(drums), "");
  EXPECT_EQ(unpaired_notes(click), "");
}

void SimRig::xrun(std::uint32_t frames) {
  now += frames;
  frame_clock += frames;
  if (transport_.state == Transport::State::kRolling) transport_.frame += frames;
}

void SimRig::cycle() {
  const std::vector<MidiEvent> play = take_due(play_, now, period);
  const std::vector<MidiEvent> pulses = take_due(clock_in_, now, period);
  transport_.bbt = master ? master(transport_.frame) : std::nullopt;
  const Output* output = nullptr;
  {
    const RealtimeDetector detector;
    output = &engine->process({.time = {rate, period, frame_clock, transport_},
                               .capture_latency = capture_latency,
                               .playback_latency = playback_latency,
                               .play = play,
                               .clock = pulses});
    violations_ += detector.violations();
  }
  record(*output);
  if (output->transport == TransportRequest::kStartFromTop) locate(0);
  if (output->transport == TransportRequest::kStop) {
    stop();
  } else if (output->transport != TransportRequest::kNone) {
    start();
  }
  if (!worker_stalled) exchange->serve_requests();
  if (!keep_events) exchange->events.drain([](const Event&) {});
  move_transport();
  now += period;
  frame_clock += period;
}

void SimRig::move_transport() {
  using State = Transport::State;
  State& state = transport_.state;
  if (std::exchange(stop_wanted_, false)) {
    state = State::kStopped;
  } else if (state == State::kStopped ? start_wanted_ : locate_wanted_.has_value()) {
    state = State::kStarting;
  } else if (state == State::kStarting) {
    state = State::kRolling;
  } else if (state == State::kRolling) {
    transport_.frame += period;
  }
  start_wanted_ = false;
  transport_.frame = std::exchange(locate_wanted_, std::nullopt).value_or(transport_.frame);
}

void SimRig::record(const Output& output) {
  const auto copy = [&](const MidiBuffer& events, std::vector<Sent>& port) {
    std::uint32_t last = 0;
    for (const MidiEvent& event : events) {
      in_order_ = in_order_ && event.frame >= last && event.frame < period;
      last = event.frame;
      port.push_back({now + event.frame, event.message});
    }
  };
  copy(output.drums, drums);
  copy(output.clock, clock);
  copy(output.click, click);
  copy(output.feedback, feedback);
  if (!looped_back) return;
  for (const MidiEvent& event : output.drums) {
    play_.emplace(now + period + event.frame, event.message);
  }
}

void SimRig::run_until(std::int64_t frame) {
  while (now < frame) cycle();
}

void SimRig::finish() { record(engine->finish()); }

const Status& SimRig::status() {
  exchange->status.refresh();
  return exchange->status.current();
}

std::vector<Sent> SimRig::hits(int voice, std::int64_t from, std::int64_t until) const {
  return note_ons(drums, voice, from, until);
}

std::vector<std::int64_t> SimRig::frames_of(int voice, std::int64_t from,
                                            std::int64_t until) const {
  std::vector<std::int64_t> frames;
  for (const Sent& sent : hits(voice, from, until)) frames.push_back(sent.frame);
  return frames;
}

std::vector<int> SimRig::steps(std::int64_t from, std::int64_t until) const {
  std::vector<int> played;
  for (const Sent& sent : hits(kClosedHat, from, until)) {
    played.push_back(FakeGenerator::step_of_hat(sent.message.second));
  }
  return played;
}

}  // namespace ghostnote
