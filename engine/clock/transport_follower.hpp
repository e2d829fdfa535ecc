// Moves the playhead with JACK's transport. The playhead runs on frames, and a master only steers
// it, because masters' positions are coarse and sometimes wrong. Owned by the JACK callback.
#pragma once

#include <optional>

#include "engine/clock/master_reader.hpp"
#include "engine/clock/playhead.hpp"
#include "engine/clock/transport.hpp"

namespace ghostnote {

class TransportFollower {
 public:
  // How many frames an xrun swallowed before this cycle, given the gap in the server's clock.
  Frames lost_frames(const Transport& transport, Frames clock_gap) const GN_REALTIME;

  // Call at the start of each cycle. `now` includes the `lost` frames.
  void follow(const Transport& transport, Frames now, Frames period, Frames lost,
              Playhead& playhead) GN_REALTIME;

  // How far the transport's `frame` is before the end of this cycle; nothing if it is a locate.
  std::optional<Frames> short_of_next_cycle(std::uint32_t frame) const GN_REALTIME;

  bool has_master() const noexcept { return master_; }

 private:
  // A locate whose place in the song is not yet known.
  struct Landing {
    Frames frame;  // Of the transport.
    bool running = false;
    bool predictable = false;  // Frames times tempo gave the right place before.
    Ticks left;                // The song's length up to where it was.
    int cycles = 0;
    std::optional<Frames> rolling_since;
  };

  Frames gap(const Transport& transport) const GN_REALTIME;
  bool land(Landing& landing, const std::optional<MasterReading>& reading, Frames now,
            Frames period, Playhead& playhead) GN_REALTIME;
  void steer(const MasterReading& reading, Frames now, Playhead& playhead) GN_REALTIME;

  MasterReader reader_;
  std::optional<std::uint32_t> expected_frame_;
  std::optional<Landing> landing_;
  Frames last_advance_;
  bool master_ = false;
  int blank_cycles_ = 0;
  int disputed_cycles_ = 0;
};

}  // namespace ghostnote
