// Where Ghostnote's own files are.
#pragma once

#include <filesystem>

namespace ghostnote {

// Holds configs/ and models/. It is found from the running program, so a copy can be moved.
std::filesystem::path shipped_folder();

// XDG's state folder, with ghostnote/ after it.
std::filesystem::path default_state_folder();

// `path` with a leading ~/ made the home folder.
std::filesystem::path expand_home(const std::filesystem::path& path);

}  // namespace ghostnote
