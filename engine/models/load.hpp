// Finds, checks and warms the three models. Never the callback.
#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "engine/music/generator.hpp"

namespace ghostnote {

// Takes each of causal.safetensors, groove.safetensors and maskbeat.safetensors from the first of
// `folders` that has it. Throws std::runtime_error, naming the file, if one is missing or unfit.
std::unique_ptr<Generator> load_generator(const std::vector<std::filesystem::path>& folders);

}  // namespace ghostnote
