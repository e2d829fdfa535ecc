// `doctor`: checks the rig, and gives a remedy for each fault. It changes nothing.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ghostnote {

struct Finding {
  // With a warning it plays, but may glitch or lack something. With a fault it doesn't play.
  enum Level { kOk, kWarning, kFault };

  Level level = kOk;
  std::string topic;
  std::string text;
  std::string remedy;
};

// `cpufreq` is the kernel's folder of that name.
Finding check_governor(const std::filesystem::path& cpufreq);

// Prints the findings, and throws if any is a fault. `config_file` may be empty.
void run_doctor(const std::filesystem::path& config_file, const std::vector<std::string>& sets);

}  // namespace ghostnote
