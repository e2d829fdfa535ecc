// Remembers the last bars of the show, and writes them, or all that follows, to MIDI files.
// Control thread.
#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "control/store/store.hpp"
#include "control/store/take.hpp"
#include "control/system/threads.hpp"
#include "control/table/message.hpp"

namespace ghostnote {

class Recorder {
 public:
  static constexpr int kMaxKeptBars = 256;

  // `on_failure` is told if a recording can't be written, which ends it.
  Recorder(const Store& store, Errands& errands, Errands::Done on_failure)
      : store_(store), errands_(errands), on_failure_(std::move(on_failure)) {}

  void add(const Event& event);

  // A recording begins with the bar that is playing.
  void set_recording(bool on, bool rolling);
  // Writes what has been played. While the song rolls, the last beat waits for notes still to come.
  void flush(bool rolling);

  // The last `bars` whole bars, and the one that is playing. Replies with the file's name.
  void keep(int bars, const Listener& reply);

 private:
  struct File {
    std::optional<GrowingFile> growing;  // The errands' own.
    bool failed = false;
  };

  void append(const std::string& bytes);
  // Where the bar began that is `bars` before the one playing, as far back as is remembered.
  Ticks bar_line(std::size_t bars) const;
  std::deque<Event>::const_iterator first_from(Ticks bar_line) const;

  const Store& store_;
  Errands& errands_;
  Errands::Done on_failure_;
  std::deque<Event> events_;  // In order of time.
  std::deque<Ticks> bar_lines_;
  std::shared_ptr<File> file_;
  std::optional<Take> take_;
  std::deque<Event> unwritten_;
};

}  // namespace ghostnote
