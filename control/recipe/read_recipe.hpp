// Training recipes in YAML.
#pragma once

#include <filesystem>

#include "engine/data/recipe.hpp"

namespace ghostnote {

// A recipe may name another as its `base`, and change some of it. Throws std::runtime_error with
// the file, line, fault and remedy.
Recipe read_recipe(const std::filesystem::path& path);

}  // namespace ghostnote
