// Notes on one port, and the note-off that each is owed. Owned by the JACK callback.
#pragma once

#include "engine/base/fixed_list.hpp"
#include "engine/clock/midi_clock_sender.hpp"
#include "engine/music/kit.hpp"
#include "engine/music/midi_event.hpp"

namespace ghostnote {

class NoteOut {
 public:
  // Calls come in order of time. A pad that is still sounding is let go first.
  void strike(Pad pad, std::uint8_t velocity, Frames at, Frames length, const Slice& slice,
              MidiBuffer& out) GN_REALTIME;
  // Lets go of the notes whose time is up before `until`.
  void release(Frames until, const Slice& slice, MidiBuffer& out) GN_REALTIME;
  void release_all(const Slice& slice, MidiBuffer& out) GN_REALTIME;

 private:
  struct Sounding {
    Pad pad;
    Frames until;
  };

  void let_go(Sounding* note, Frames at, const Slice& slice, MidiBuffer& out) GN_REALTIME;

  FixedList<Sounding, 32> sounding_;  // Oldest first.
};

}  // namespace ghostnote
