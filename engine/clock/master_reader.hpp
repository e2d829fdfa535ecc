// Makes sense of what a timebase master says, and throws out nonsense. Owned by the JACK callback.
#pragma once

#include <optional>

#include "engine/clock/playhead.hpp"
#include "engine/clock/transport.hpp"

namespace ghostnote {

struct MasterReading {
  SongPosition song;
  Tempo tempo;
  Ticks grain;  // The truth lies from half of this before `song` to all of it after.
};

class MasterReader {
 public:
  // Call once a cycle. Gives nothing for a claim that is missing, out of range or frozen.
  std::optional<MasterReading> read(const Transport& transport, Frames now,
                                    double frames_per_second) GN_REALTIME;

 private:
  void weigh_bpm_unit(const Bbt& bbt, Ticks length, Frames now, double rate) GN_REALTIME;

  Ticks last_length_;
  Frames last_moved_;
  // In 6/8, some masters' bpm counts eighths and some quarters. Only their speed tells.
  bool bpm_counts_quarters_ = false;
  Ticks mark_length_;
  Frames mark_frame_;
};

// What we say when we are the master.
Bbt describe(const SongPosition& song, Tempo tempo) GN_REALTIME;

}  // namespace ghostnote
