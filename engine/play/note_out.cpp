#include "engine/play/note_out.hpp"

#include <algorithm>

namespace ghostnote {

void NoteOut::let_go(Sounding* note, Frames at, const Slice& slice, MidiBuffer& out) GN_REALTIME {
  out.add(slice.event(at, MidiMessage(midi::kNoteOff | note->pad.channel, note->pad.note)));
  sounding_.remove(note);
}

void NoteOut::strike(Pad pad, std::uint8_t velocity, Frames at, Frames length, const Slice& slice,
                     MidiBuffer& out) GN_REALTIME {
  at = std::max(at, slice.now);
  release(at + Frames(1), slice, out);
  Sounding* const same = std::ranges::find(sounding_, pad, &Sounding::pad);
  if (same != sounding_.end()) let_go(same, at, slice, out);
  if (sounding_.full() || out.full()) return;
  out.add(slice.event(at, MidiMessage(midi::kNoteOn | pad.channel, pad.note, velocity)));
  sounding_.add({pad, at + length});
}

void NoteOut::release(Frames until, const Slice& slice, MidiBuffer& out) GN_REALTIME {
  // With a full port, the rest wait for the next cycle.
  while (!sounding_.empty() && sounding_.begin()->until < until && !out.full()) {
    let_go(sounding_.begin(), sounding_.begin()->until, slice, out);
  }
}

void NoteOut::release_all(const Slice& slice, MidiBuffer& out) GN_REALTIME {
  for (Sounding& note : sounding_) note.until = slice.now;
  release(slice.now + Frames(1), slice, out);
}

}  // namespace ghostnote
