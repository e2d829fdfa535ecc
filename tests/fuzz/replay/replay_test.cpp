// Replays tests/fuzz/inputs/PARSER. A file whose name begins with `good` must be taken, and any
// other refused.
#include <gtest/gtest.h>

#include "engine/base/files.hpp"
#include "tests/fuzz/targets.hpp"

namespace ghostnote {
namespace {

TEST(Fuzz, SeedsAreTakenAndFindsAreRefused) {
  const std::filesystem::path inputs = GHOSTNOTE_SOURCE_DIR "/tests/fuzz/inputs";
  for (const auto& [parser, target] : {std::pair("midi", &fuzz_midi),
                                       {"model", &fuzz_model},
                                       {"osc", &fuzz_osc},
                                       {"yaml", &fuzz_yaml}}) {
    ASSERT_FALSE(is_empty(inputs / parser));
    for (const auto& file : std::filesystem::directory_iterator(inputs / parser)) {
      EXPECT_EQ(target(read_file(file.path(), 1 << 20)),
                file.path().filename().string().starts_with("good"))
          << file.path();
    }
  }
}

}  // namespace
}  // namespace ghostnote
