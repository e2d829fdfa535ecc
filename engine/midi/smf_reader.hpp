// Reads Standard MIDI Files: formats 0, 1 and 2, metrical or SMPTE time, bare or in RIFF RMID.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string_view>

#include "engine/midi/song.hpp"

namespace ghostnote {

inline constexpr std::size_t kMaxMidiFileBytes = 64 << 20;
inline constexpr std::int64_t kMaxSongBars = 100'000;  // Of 4/4: over 55 hours at 120 bpm.

// Both throw std::runtime_error with the cause. `read_song` adds the path.
Song parse_song(std::string_view bytes);
Song read_song(const std::filesystem::path& path);

}  // namespace ghostnote
