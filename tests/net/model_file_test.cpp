#include "engine/net/model_file.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <cstring>
#include <stdexcept>

namespace ghostnote {
namespace {

using testing::HasSubstr;

ModelFile small_model() {
  ModelFile model = random_model(
      {.inputs = 3, .outputs = 2, .d_model = 4, .ff = 2, .layers = 1, .heads = 2, .span = 2}, 1);
  model.styles = {"any", "a \"style\", odd"};
  model.notes = {{"data", "none"}};
  model.tensors["thresholds"] = {{2}, {0.25F, 0.5F}};
  return model;
}

std::string refusal(std::string_view bytes) {
  try {
    parse_model(bytes);
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "";
}

std::string with_header(const std::string& header) {
  const std::uint64_t size = header.size();
  return std::string(reinterpret_cast<const char*>(&size), sizeof size) + header;
}

std::string edited(std::string_view from, std::string_view to) {
  const std::string bytes = serialize_model(small_model());
  std::uint64_t size = 0;
  std::memcpy(&size, bytes.data(), sizeof size);
  std::string header = bytes.substr(sizeof size, size);
  header.replace(header.find(from), from.size(), to);
  return with_header(header) + bytes.substr(sizeof size + size);
}

TEST(ModelFile, ComesBackAsItWasWritten) {
  ModelFile model = small_model();
  model.shape.causal = true;
  const ModelFile back = parse_model(serialize_model(model));
  EXPECT_EQ(back.kind, "random");
  EXPECT_EQ(back.shape, model.shape);
  EXPECT_EQ(back.styles, model.styles);
  EXPECT_EQ(back.notes, model.notes);
  ASSERT_EQ(back.tensors.size(), model.tensors.size());
  for (const auto& [name, tensor] : model.tensors) {
    EXPECT_EQ(back.tensors.at(name).sizes, tensor.sizes);
    EXPECT_EQ(back.tensors.at(name).values, tensor.values);
  }
}

TEST(ModelFile, CutShortAnywhereIsRefusedAsSuch) {
  const std::string bytes = serialize_model(small_model());
  for (std::size_t size = 0; size < bytes.size(); size += 7) {
    ASSERT_THAT(refusal(bytes.substr(0, size)), HasSubstr("cut short")) << size;
  }
}

TEST(ModelFile, AFlippedBitIsRefused) {
  const std::string bytes = serialize_model(small_model());
  for (std::size_t index = 0; index < bytes.size(); index += 3) {
    std::string damaged = bytes;
    damaged[index] = static_cast<char>(damaged[index] ^ (1 << index % 8));
    ASSERT_NE(refusal(damaged), "") << index;
  }
}

TEST(ModelFile, UnfitTensorsAreNamed) {
  const auto with_head_bias = [](const StoredTensor& tensor) {
    ModelFile model = small_model();
    model.tensors["head.bias"] = tensor;
    return refusal(serialize_model(model));
  };
  EXPECT_THAT(with_head_bias({{2}, {0, NAN}}), HasSubstr("head.bias has values that are not fin"));
  EXPECT_THAT(with_head_bias({{2}, {0, 1e30F}}), HasSubstr("head.bias has a value too large"));
  EXPECT_THAT(with_head_bias({{1}, {0}}), HasSubstr("head.bias has the wrong size"));
  EXPECT_THAT(refusal(edited("head.bias", "tail.bias")), HasSubstr("head.bias is missing"));
  EXPECT_THAT(refusal(edited("F32", "F16")), HasSubstr("not of 32-bit floats"));
}

TEST(ModelFile, UnfitMetadataIsNamed) {
  EXPECT_THAT(refusal(edited(R"(version":"1)", R"(version":"2)")), HasSubstr("2 is newer"));
  EXPECT_THAT(refusal(edited("snare", "conga")), HasSubstr("other voices"));
  EXPECT_THAT(refusal(edited(R"(heads\":2)", R"(heads\":3)")), HasSubstr("a divisor of d_model"));
  EXPECT_THAT(refusal(edited(R"(layers\":1)", R"(layers\":99)")), HasSubstr("layers is 99"));
  EXPECT_THAT(refusal(edited(R"(ff\":2)", R"(ff\":-2)")), HasSubstr("ff is not a whole number"));
  EXPECT_THAT(refusal(edited("none", "some")), HasSubstr("checksum"));
  EXPECT_THAT(refusal(with_header("{}")), HasSubstr("not a Ghostnote model"));
  EXPECT_THAT(refusal("MThd, a MIDI file"), HasSubstr("not a safetensors file"));
}

TEST(ModelFile, HeadersPastTheLimitsAreRefused) {
  EXPECT_THAT(refusal(with_header("{\"a\":" + std::string(100'000, '['))), HasSubstr("nested"));
  EXPECT_THAT(refusal(with_header("{" + std::string(kMaxModelHeaderBytes, ' ') + "}")),
              HasSubstr("over 256 KiB"));
  EXPECT_THAT(refusal(edited("[4]", "[100000000,100000000,100000000]")), HasSubstr("larger than"));
}

TEST(ModelFile, ReadingNamesThePath) {
  EXPECT_THAT([] { read_model(GHOSTNOTE_SOURCE_DIR "/CMakeLists.txt"); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("CMakeLists.txt: not a")));
}

TEST(Shape, TheLimitsHaveRoomForMaskBeatsPaperAndLittleMore) {
  Shape shape{.inputs = 100, .outputs = 27, .d_model = 512, .ff = 2048, .layers = 8, .heads = 8};
  EXPECT_NO_THROW(check_shape(shape));
  shape.layers = 16;
  EXPECT_THROW(random_model(shape, 1), std::runtime_error);
}

}  // namespace
}  // namespace ghostnote
