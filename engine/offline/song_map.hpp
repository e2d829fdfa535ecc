// A song's bars and tempos, looked up by time.
#pragma once

#include <vector>

#include "engine/midi/song.hpp"
#include "engine/music/bar_grid.hpp"

namespace ghostnote {

class SongMap {
 public:
  explicit SongMap(const Song& song);

  // A meter that changes in mid-bar takes hold on the next bar line.
  const BarGrid& grid_at(std::int64_t step) const;
  Place place(std::int64_t step) const { return grid_at(step).place(step); }
  std::int64_t start_of(std::int64_t bar) const;
  // The number of bars up to and including that of the last note.
  std::int64_t bars() const;

  // Kept within what the engine follows.
  Tempo tempo_at(Ticks time) const;
  // The next change of tempo after `time`, or `otherwise` if that is sooner.
  Ticks steady_until(Ticks time, Ticks otherwise) const;

  // A song of `bars` with these tempos and meters, and `notes`.
  Song with_notes(std::vector<Note> notes, std::int64_t bars) const;

 private:
  const Song& song_;
  std::vector<BarGrid> grids_;
};

}  // namespace ghostnote
