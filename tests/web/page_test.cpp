// Runs page_test.js, which needs Chromium and what scripts/install-web-tools installs.
#include <gtest/gtest.h>

#include "tests/live_support/live_rig.hpp"

namespace ghostnote {
namespace {

TEST(Page, WorksInChromium) {
  const JackServer jack(48000, 1024);
  Process node({"node", GHOSTNOTE_SOURCE_DIR "/tests/web/page_test.js", ghostnote_command({})[0],
                JackServer::name()});
  EXPECT_EQ(node.wait(280'000), 0) << node.output();
  EXPECT_NE(node.output().find("fetched nothing from outside"), std::string::npos);
}

}  // namespace
}  // namespace ghostnote
