// `render`, `drumify` and `refill`.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "control/config/config.hpp"

namespace ghostnote {

struct FileJob {
  std::filesystem::path input;  // May be empty for refill.
  std::filesystem::path output;
  std::optional<int> track;    // From 1.
  std::optional<int> channel;  // From 1.
  std::optional<std::int64_t> bars;
  std::vector<std::string> locks;
};

void run_render(const FileJob& job, const Config& config);
void run_drumify(const FileJob& job, const Config& config);
void run_refill(const FileJob& job, const Config& config);

}  // namespace ghostnote
