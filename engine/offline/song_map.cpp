#include "engine/offline/song_map.hpp"

#include <algorithm>

namespace ghostnote {

SongMap::SongMap(const Song& song) : song_(song), grids_{{.meter = song.meters.front().meter}} {
  for (const MeterChange& change : song.meters) {
    BarGrid grid = grids_.back();
    if (change.meter == grid.meter) continue;
    const std::int64_t step = std::max(change.time.round(kStep), grid.first_step);
    grid.change_meter(grid.place(grid.bar_from(step)).bar, change.meter);
    grids_.push_back(grid);
  }
}

const BarGrid& SongMap::grid_at(std::int64_t step) const {
  return *(std::ranges::upper_bound(grids_, step, {}, &BarGrid::first_step) - 1);
}

std::int64_t SongMap::start_of(std::int64_t bar) const {
  return (std::ranges::upper_bound(grids_, bar, {}, &BarGrid::bar) - 1)->start_of(bar);
}

std::int64_t SongMap::bars() const {
  return song_.notes.empty() ? 0 : place(song_.notes.back().time.round(kStep)).bar + 1;
}

Tempo SongMap::tempo_at(Ticks time) const {
  const auto next = std::ranges::upper_bound(song_.tempos, time, {}, &TempoChange::time);
  return Tempo(std::clamp((next - 1)->tempo.bpm, 10.0, 1000.0));
}

Ticks SongMap::steady_until(Ticks time, Ticks otherwise) const {
  const auto next = std::ranges::upper_bound(song_.tempos, time, {}, &TempoChange::time);
  return next == song_.tempos.end() ? otherwise : std::min(next->time, otherwise);
}

Song SongMap::with_notes(std::vector<Note> notes, std::int64_t bars) const {
  Song song{std::move(notes), song_.tempos, song_.meters, {}, kStep * start_of(bars)};
  const auto past_the_end = [&](const auto& each) {
    return each.time >= song.end && each.time > Ticks(0);
  };
  std::erase_if(song.tempos, past_the_end);
  std::erase_if(song.meters, past_the_end);
  return song;
}

}  // namespace ghostnote
