// The files of page/, built into the program. Any thread.
#pragma once

#include <optional>
#include <string_view>

namespace ghostnote {

struct PageFile {
  std::string_view text;
  const char* type;
};

std::optional<PageFile> page_file(std::string_view name);

}  // namespace ghostnote
