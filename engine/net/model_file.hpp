// Models on disk: safetensors files of 32-bit floats, whose metadata gives the format version,
// the kind, the shape, the voices, the styles and a checksum. Never the callback.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "engine/net/shape.hpp"

namespace ghostnote {

inline constexpr int kModelFormat = 1;
inline constexpr std::size_t kMaxModelBytes = 128 << 20;
inline constexpr std::size_t kMaxModelHeaderBytes = 256 << 10;
inline constexpr int kMaxModelTensors = 2048;
inline constexpr float kMaxWeightValue = 1e4F;  // Keeps every sum in the network finite.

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

// The names and sizes of the tensors that wiring.hpp asks for.
std::map<std::string, std::vector<std::int64_t>> network_tensors(const Shape& shape);

// Throws std::runtime_error unless the shape is in range and has its tensors, with sane values.
void check_network(const ModelFile& model);

// An untrained model of kind "random", for timing and tests.
ModelFile random_model(const Shape& shape, std::uint64_t seed);

}  // namespace ghostnote
