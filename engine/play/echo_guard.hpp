// Notices our own notes coming back as if performed, which would make the drums chase themselves.
// One match is chance, so it takes an unbroken run of them. Owned by the JACK callback.
#pragma once

#include <algorithm>

#include "engine/base/fixed_list.hpp"
#include "engine/music/midi_event.hpp"
#include "engine/music/time.hpp"

namespace ghostnote {

class EchoGuard {
 public:
  // An echo would be back before `deadline`.
  void sent(int note, int velocity, Frames now, Frames deadline) noexcept {
    expire(now);
    awaited_.add({note, velocity, deadline});
  }

  bool is_echo(MidiMessage message, Frames now) noexcept {
    expire(now);
    Sent* const match = std::ranges::find_if(awaited_, [&](const Sent& sent) {
      return sent.note == message.first && sent.velocity == message.second;
    });
    if (match == awaited_.end()) return false;
    awaited_.remove(match);
    run_ = std::min(run_ + 1, kProof);
    return looped();
  }

  bool looped() const noexcept { return run_ == kProof; }

 private:
  static constexpr int kProof = 4;

  struct Sent {
    int note;
    int velocity;
    Frames deadline;
  };

  void expire(Frames now) noexcept {
    const std::size_t before = awaited_.size();
    awaited_.remove_if([&](const Sent& sent) { return sent.deadline < now; });
    if (awaited_.size() < before) run_ = 0;
  }

  FixedList<Sent, 32> awaited_;
  int run_ = 0;
};

}  // namespace ghostnote
