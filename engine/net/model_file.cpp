#include "engine/net/model_file.hpp"

#include <zlib.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <utility>

#include "engine/base/files.hpp"
#include "engine/music/pattern.hpp"

namespace ghostnote {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors files are little-endian");

using Json = nlohmann::json;
using Metadata = std::map<std::string, std::string>;

constexpr std::size_t kLengthBytes = sizeof(std::uint64_t);
constexpr int kMaxHeaderDepth = 3;  // The header, a tensor, its sizes.
constexpr const char* kMetadataKey = "__metadata__";
constexpr std::pair<const char*, int Shape::*> kShapeNumbers[] = {
    {"inputs", &Shape::inputs}, {"outputs", &Shape::outputs}, {"d_model", &Shape::d_model},
    {"ff", &Shape::ff},         {"layers", &Shape::layers},   {"heads", &Shape::heads},
    {"span", &Shape::span}};
constexpr std::pair<const char*, bool Shape::*> kShapeFlags[] = {{"causal", &Shape::causal},
                                                                 {"post_norm", &Shape::post_norm}};

[[noreturn]] void refuse_model(const std::string& cause) { throw std::runtime_error(cause); }

std::string_view bytes_of(const StoredTensor& tensor) {
  return {reinterpret_cast<const char*>(tensor.values.data()),
          tensor.values.size() * sizeof(float)};
}

// Over the contents, in order of name, so another safetensors writer may lay them out its own way.
std::string checksum_of(const Metadata& metadata, const ModelFile& model) {
  uLong crc = 0;
  const auto add = [&crc](std::string_view bytes) {
    if (bytes.empty()) return;  // A null pointer would restart the sum.
    crc = crc32_z(crc, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  };
  for (const auto& [key, value] : metadata) {
    add(key);
    add(value);
  }
  for (const auto& [name, tensor] : model.tensors) {
    add(name);
    add(bytes_of(tensor));
  }
  return std::to_string(crc);
}

Json parse_limited(std::string_view text) {
  int containers = 0;
  return Json::parse(text, [&containers](int depth, Json::parse_event_t event, const Json&) {
    if (event != Json::parse_event_t::object_start && event != Json::parse_event_t::array_start) {
      return true;
    }
    if (depth >= kMaxHeaderDepth) refuse_model("the header is nested too deeply");
    if (++containers > 3 * kMaxModelTensors + 2) {
      refuse_model("more than " + std::to_string(kMaxModelTensors) + " tensors");
    }
    return true;
  });
}

std::string take_entry(Metadata& metadata, const std::string& key) {
  auto entry = metadata.extract(key);
  if (entry.empty()) refuse_model("not a Ghostnote model: its metadata has no " + key);
  return std::move(entry.mapped());
}

std::int64_t whole_number(const Json& number, const std::string& what) {
  if (!number.is_number_unsigned() || number.get<std::uint64_t>() > kMaxModelBytes) {
    refuse_model(what + " is not a whole number within the limits");
  }
  return number.get<std::int64_t>();
}

ModelFile described_model(Metadata metadata) {
  const auto take_json = [&](const char* key) { return parse_limited(take_entry(metadata, key)); };
  const std::int64_t format = whole_number(take_json("format_version"), "format_version");
  if (format != kModelFormat) {
    refuse_model("model format " + std::to_string(format) + " is " +
                 (format > kModelFormat ? "newer" : "older") + " than this Ghostnote's, " +
                 std::to_string(kModelFormat));
  }
  ModelFile model{.kind = take_entry(metadata, "kind")};
  const Json shape = take_json("shape");
  for (const auto& [name, field] : kShapeNumbers) {
    model.shape.*field = static_cast<int>(whole_number(shape.at(name), name));
  }
  for (const auto& [name, field] : kShapeFlags) model.shape.*field = shape.at(name).get<bool>();
  check_shape(model.shape);
  if (take_json("voices") != Json(kVoiceNames)) {
    refuse_model("the model is for other voices than " + Json(kVoiceNames).dump());
  }
  take_json("styles").get_to(model.styles);
  metadata.erase("crc32");
  model.notes = std::move(metadata);
  return model;
}

// `unclaimed` keeps tensors that overlap from taking more memory than the file has bytes.
StoredTensor parse_tensor(const std::string& name, const Json& entry, std::string_view data,
                          std::size_t& unclaimed) {
  const std::string what = "tensor " + name;
  if (entry.at("dtype") != "F32") refuse_model(what + " is not of 32-bit floats");
  StoredTensor tensor;
  std::size_t bytes = sizeof(float);
  for (const Json& size : entry.at("shape")) {
    tensor.sizes.push_back(whole_number(size, "a size of " + what));
    bytes *= tensor.sizes.back();
    if (bytes > kMaxModelBytes) refuse_model(what + " is larger than a model may be");
  }
  const std::size_t begin = whole_number(entry.at("data_offsets").at(0), "the start of " + what);
  const std::size_t end = whole_number(entry.at("data_offsets").at(1), "the end of " + what);
  if (end != begin + bytes) refuse_model("the sizes of " + what + " do not match its bytes");
  if (end > data.size()) refuse_model("the file is cut short, in " + what);
  if (bytes > unclaimed) refuse_model(what + " overlaps another");
  unclaimed -= bytes;
  tensor.values.resize(bytes / sizeof(float));
  data.copy(reinterpret_cast<char*>(tensor.values.data()), bytes, begin);
  int unfit = 0;
  for (const float value : tensor.values) unfit += !std::isfinite(value);
  if (unfit > 0) refuse_model(what + " has values that are not finite");
  return tensor;
}

ModelFile parse_contents(Json header, std::string_view data) {
  if (!header.contains(kMetadataKey)) refuse_model("not a Ghostnote model: it has no metadata");
  auto metadata = header[kMetadataKey].get<Metadata>();
  header.erase(kMetadataKey);
  ModelFile model = described_model(metadata);
  std::size_t unclaimed = data.size();
  for (const auto& [name, entry] : header.get_ref<const Json::object_t&>()) {
    model.tensors[name] = parse_tensor(name, entry, data, unclaimed);
  }
  check_network(model);
  if (unclaimed > 0) refuse_model("the file is corrupt: it has bytes that belong to no tensor");
  const std::string checksum = take_entry(metadata, "crc32");
  if (checksum != checksum_of(metadata, model)) {
    refuse_model("the file is corrupt: its checksum does not match");
  }
  return model;
}

}  // namespace

ModelFile parse_model(std::string_view bytes) {
  if (bytes.size() > kMaxModelBytes) {
    refuse_model("larger than " + std::to_string(kMaxModelBytes >> 20) + " MiB");
  }
  if (bytes.size() <= kLengthBytes) refuse_model("the file is cut short, before its header");
  std::uint64_t header_bytes = 0;
  std::memcpy(&header_bytes, bytes.data(), kLengthBytes);
  bytes.remove_prefix(kLengthBytes);
  if (bytes.front() != '{') refuse_model("not a safetensors file");
  if (header_bytes > kMaxModelHeaderBytes) {
    refuse_model("the header is over " + std::to_string(kMaxModelHeaderBytes >> 10) + " KiB");
  }
  if (header_bytes > bytes.size()) refuse_model("the file is cut short, in its header");
  try {
    return parse_contents(parse_limited(bytes.substr(0, header_bytes)), bytes.substr(header_bytes));
  } catch (const Json::exception& error) {
    refuse_model(std::string("the header is corrupt: ") + error.what());
  }
}

ModelFile read_model(const std::filesystem::path& path) {
  const std::string bytes = read_file(path, kMaxModelBytes);
  try {
    return parse_model(bytes);
  } catch (const std::runtime_error& error) {
    refuse_model(path.string() + ": " + error.what());
  }
}

std::string serialize_model(const ModelFile& model) {
  Json shape;
  for (const auto& [name, field] : kShapeNumbers) shape[name] = model.shape.*field;
  for (const auto& [name, field] : kShapeFlags) shape[name] = model.shape.*field;
  Metadata metadata{{"format_version", std::to_string(kModelFormat)},
                    {"kind", model.kind},
                    {"shape", shape.dump()},
                    {"voices", Json(kVoiceNames).dump()},
                    {"styles", Json(model.styles).dump()}};
  for (const auto& note : model.notes) {
    if (note.first == "crc32" || !metadata.insert(note).second) {
      refuse_model("a note cannot be named " + note.first);
    }
  }
  metadata["crc32"] = checksum_of(metadata, model);

  Json header;
  header[kMetadataKey] = metadata;
  std::size_t end = 0;
  for (const auto& [name, tensor] : model.tensors) {
    const std::size_t begin = std::exchange(end, end + bytes_of(tensor).size());
    header[name] = {{"dtype", "F32"}, {"shape", tensor.sizes}, {"data_offsets", {begin, end}}};
  }
  std::string text = header.dump();
  text.append(-text.size() % kLengthBytes, ' ');  // Aligns the data for readers that map it.
  const std::uint64_t header_bytes = text.size();
  std::string bytes(reinterpret_cast<const char*>(&header_bytes), kLengthBytes);
  bytes += text;
  for (const auto& [name, tensor] : model.tensors) bytes += bytes_of(tensor);
  return bytes;
}

}  // namespace ghostnote
