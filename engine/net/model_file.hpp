// Models on disk: safetensors files of 32-bit floats, whose metadata gives the format version,
// the shape, the voices and the styles. Never the callback.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "engine/net/shape.hpp"

namespace ghostnote {

inline constexpr int kModelFormat = 1;

struct StoredTensor {
  std::vector<std::int64_t> sizes;
  std::vector<float> values;
};

struct ModelFile {
  std::string kind;  // Which model this is, and so what its inputs and outputs mean.
  Shape shape;
  std::vector<std::string> styles;
  std::map<std::string, std::string> notes;     // Other metadata, such as the data that it saw.
  std::map<std::string, StoredTensor> tensors;  // Those of wiring.hpp, and any of the kind's own.
};

// Both throw std::runtime_error with the cause for a file that is cut short, corrupt, not finite,
// of a newer format, or without the tensors that its shape needs. `read_model` adds the path.
ModelFile parse_model(std::string_view bytes);
ModelFile read_model(const std::filesystem::path& path);

std::string serialize_model(const ModelFile& model);

}  // namespace ghostnote
