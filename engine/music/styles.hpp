// The styles that can be asked for. A model file names those that it knows.
#pragma once

#include <array>
#include <string_view>

namespace ghostnote {

// Users give a style by name or by index, so new ones go at the end.
inline constexpr auto kStyleNames = std::to_array<std::string_view>(
    {"any", "rock", "pop", "funk", "soul", "hiphop", "jazz", "blues", "latin", "afrocuban",
     "afrobeat", "reggae", "neworleans", "country", "punk", "dance", "house", "techno", "dnb"});
inline constexpr int kAnyStyle = 0;

}  // namespace ghostnote
