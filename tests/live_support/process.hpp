// A program that a test started, and that can't outlive it.
#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tests/support/temp_folder.hpp"

namespace ghostnote {

// Polls until `holds`, and says whether it did. The limit is only there to end a failed test.
bool eventually(const std::function<bool()>& holds, int limit_ms = 30'000);

class Process {
 public:
  // `environment` holds NAME=value entries to add.
  explicit Process(const std::vector<std::string>& command,
                   const std::vector<std::string>& environment = {});
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  pid_t id() const { return id_; }
  void signal(int number) const;
  // Its exit status, or 128 plus the signal that ended it; nothing if it is still running.
  std::optional<int> wait(int limit_ms = 30'000);
  // Standard output and standard error so far.
  std::string output() const;
  bool says(const std::string& text) const;

 private:
  TempFolder folder_;
  pid_t id_;
  std::optional<int> status_;
};

}  // namespace ghostnote
