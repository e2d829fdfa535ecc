#include "control/system/folders.hpp"

#include <cstdlib>

namespace ghostnote {

std::filesystem::path shipped_folder() {
  const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe");
  const std::filesystem::path in_build = program.parent_path() / "share/ghostnote";
  return exists(in_build) ? in_build : program.parent_path().parent_path() / "share/ghostnote";
}

std::filesystem::path default_state_folder() {
  const char* const state = std::getenv("XDG_STATE_HOME");
  return (state != nullptr && state[0] == '/' ? state : expand_home("~/.local/state")) /
         "ghostnote";
}

std::filesystem::path expand_home(const std::filesystem::path& path) {
  if (!path.string().starts_with("~/")) return path;
  const char* const home = std::getenv("HOME");
  return std::filesystem::path(home != nullptr ? home : ".") / path.string().substr(2);
}

}  // namespace ghostnote
