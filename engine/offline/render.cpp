// `render`: the song is the timebase master and the performer at once.
#include <algorithm>
#include <memory>

#include "engine/offline/inline_worker.hpp"
#include "engine/offline/offline.hpp"
#include "engine/offline/song_map.hpp"
#include "engine/play/engine.hpp"

namespace ghostnote {
namespace {

constexpr double kRenderRate = 48000;

// The drums of steps before `end`, among the engine's events.
void collect_drums(Queue<Event>& events, std::int64_t end, std::vector<Note>& notes) {
  events.drain([&](const Event& event) {
    const auto* drum = std::get_if<DrumPlayed>(&event);
    if (drum == nullptr || drum->step >= end) return;
    notes.push_back({.time = std::max(drum->time, Ticks(0)),
                     .pitch = kGeneralMidiKit[drum->voice].note,
                     .velocity = drum->velocity});
  });
}

}  // namespace

Song render(const Song& performance, const Knobs& knobs, Generator& generator,
            const RenderOptions& options) {
  const SongMap map(performance);
  const std::int64_t bars = options.bars.value_or(map.bars());
  const Ticks end = kStep * map.start_of(bars);

  Knobs settings = knobs;
  settings.tempo = static_cast<float>(map.tempo_at(Ticks(0)).bpm);
  settings.clock = settings.offset_ms = 0;
  const auto exchange = std::make_unique<Exchange>();
  InlineWorker worker(*exchange);
  const auto engine = std::make_unique<Engine>(settings, generator, *exchange, worker);
  exchange->commands.push(Wiring{.drum_notes = options.drum_notes});

  Timeline timeline(kRenderRate, map.tempo_at(Ticks(0)));
  std::vector<Note> drums;
  std::vector<MidiEvent> played;
  auto note = performance.notes.begin();
  Frames now;
  Ticks position;
  while (position < end) {
    // A cycle has one tempo and one meter, so it ends where either could change.
    const Place place = map.place(position.floor(kStep));
    const Ticks bar_start = kStep * map.start_of(place.bar);
    const Ticks change = map.steady_until(position, bar_start + place.meter.bar());
    const Frames until = std::min(now + Frames(options.period), timeline.frame_at(change));
    if (until > now) {
      played.clear();
      for (; note != performance.notes.end() && timeline.frame_at(note->time) < until; ++note) {
        const Frames frame = std::max(timeline.frame_at(note->time) - now, Frames(0));
        played.push_back({static_cast<std::uint32_t>(frame.count),
                          MidiMessage(midi::kNoteOn | note->channel, note->pitch, note->velocity)});
      }
      const auto frame = static_cast<std::uint32_t>(now.count);
      const Bbt bbt = describe({place.bar, position - bar_start, place.meter}, timeline.tempo());
      engine->process({.time = {kRenderRate,
                                static_cast<std::uint32_t>((until - now).count),
                                frame,
                                {Transport::State::kRolling, frame, bbt}},
                       .play = played});
      collect_drums(exchange->events, end.floor(kStep), drums);
      now = until;
    }
    position = now >= timeline.frame_at(change) ? change : timeline.ticks_at(now);
    timeline.bend(position, map.tempo_at(position));
  }
  std::ranges::stable_sort(drums, {}, &Note::time);
  return map.with_notes(std::move(drums), bars);
}

}  // namespace ghostnote
