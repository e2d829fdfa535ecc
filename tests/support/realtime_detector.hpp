// Counts what the JACK callback must never do: allocate, free, lock, wait or print.
#pragma once

namespace ghostnote {

// Watches the calling thread for as long as it lives.
class RealtimeDetector {
 public:
  RealtimeDetector();
  ~RealtimeDetector();
  RealtimeDetector(const RealtimeDetector&) = delete;
  RealtimeDetector& operator=(const RealtimeDetector&) = delete;

  int violations() const;

  // False in a build with a sanitizer, which takes the same functions over.
  static bool available();
};

}  // namespace ghostnote
