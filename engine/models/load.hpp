// Finds, checks and warms the three models. Never the callback.
#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "engine/models/model.hpp"
#include "engine/music/generator.hpp"

namespace ghostnote {

// Takes each of causal.safetensors, groove.safetensors and maskbeat.safetensors from the first of
// `folders` that has it. Throws std::runtime_error, naming the file, if one is missing or unfit.
std::unique_ptr<Generator> load_generator(const std::vector<std::filesystem::path>& folders,
                                          const Runtime& runtime = stage_runtime);

// The file that would be taken for one kind.
std::filesystem::path find_model(const std::vector<std::filesystem::path>& folders, Kind kind);

}  // namespace ghostnote
