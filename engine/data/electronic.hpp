// The catalogue of one-group patterns that house, techno and drum and bass are learnt from.
#pragma once

#include <filesystem>

#include "engine/data/corpus.hpp"

namespace ghostnote {

// Four-bar takes, each of a kick, a snare and a hat pattern of one genre.
Corpus stack_electronic_kits(const std::filesystem::path& catalog);

}  // namespace ghostnote
