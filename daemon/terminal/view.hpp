// What `monitor` knows of the daemon, and how that looks as text.
#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "control/table/message.hpp"
#include "engine/music/pattern.hpp"

namespace ghostnote {

class View {
 public:
  // Any message of the subscribers' stream.
  void take(const Message& message);
  // A value of `/status`; empty until one has come.
  std::string status(const std::string& key) const;
  bool playing() const { return status("playing") == "1"; }

  // With colours and a playhead. Under 80 columns, the grid is half as wide.
  std::vector<std::string> screen(int columns) const;
  // For a pipe or a log: no escapes, and only the rows that have hits.
  std::vector<std::string> plain() const;

 private:
  using Row = std::array<int, kLoopSteps>;

  std::string knob(const std::string& name) const;
  std::string clock_line() const;
  std::string health_line() const;
  std::string warnings() const;
  std::string screen_row(const std::string& name, bool wide) const;

  std::map<std::string, std::string> status_;
  std::map<std::string, Argument> knobs_;
  std::map<std::string, Row> velocities_;  // By voice, and the performer's as "you".
  std::map<std::string, Row> locks_;
};

}  // namespace ghostnote
