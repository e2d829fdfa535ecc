// scripts/demo, on the program that is already built.
#include <gmock/gmock.h>

#include <csignal>
#include <cstring>

#include "daemon/jack/jack_client.hpp"
#include "tests/terminal/ran.hpp"

namespace ghostnote {
namespace {

constexpr const char* kDemo = GHOSTNOTE_SOURCE_DIR "/scripts/demo";

class Demo : public testing::Test {
 protected:
  Process start(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {kDemo, "--wav", folder / "demo.wav"});
    for (const std::string& set : {"osc.port=" + std::to_string(free_port()),
                                   std::string("web.port=0"), std::string("alsa.inputs=")}) {
      arguments.insert(arguments.end(), {"--set", set});
    }
    return Process(arguments, {"GHOSTNOTE=" + ghostnote_command({})[0],
                               "XDG_STATE_HOME=" + state.path().string(),
                               "JACK_DEFAULT_SERVER=" + JackServer::name()});
  }

  // Sudden treble, which cymbals and snares have and a bass has not.
  int strokes_in_wav() const {
    const std::string wav = read_file(folder / "demo.wav", 64 << 20);
    const std::size_t data = wav.find("data");
    std::uint32_t size = 0;
    std::memcpy(&size, &wav.at(data + 4), sizeof size);
    EXPECT_EQ(data + 8 + size, wav.size()) << "the file was not closed";
    std::vector<std::int16_t> stereo(size / 2);
    std::memcpy(stereo.data(), &wav.at(data + 8),
                std::min<std::size_t>(size, wav.size() - data - 8));
    int strokes = 0;
    std::size_t quiet_until = 0;
    for (std::size_t at = 4; at < stereo.size(); at += 2) {
      if (at < quiet_until || std::abs(stereo[at] - 2 * stereo[at - 2] + stereo[at - 4]) < 300)
        continue;
      ++strokes;
      quiet_until = at + 2 * 4800;
    }
    return strokes;
  }

  TempFolder folder;
  TempFolder state;
};

TEST_F(Demo, DrumsAlongOnTheRunningServerAndLeavesItAsItWas) {
  const JackServer server;
  Process demo = start({"--bars", "2", "--set", "tempo=200"});
  ASSERT_EQ(demo.wait(120'000), 0) << demo.output();
  EXPECT_THAT(demo.output(), testing::HasSubstr("you |X..xX.xx..XxX.x.|"));
  EXPECT_GE(strokes_in_wav(), 6);
  EXPECT_TRUE(is_empty(state.path()));

  const JackHandle client = open_jack("after-demo", JackServer::name());
  ASSERT_TRUE(client);
  EXPECT_EQ(jack_get_ports(client.get(), "ghostnote|jack_capture", nullptr, 0), nullptr);
  EXPECT_EQ(jack_transport_query(client.get(), nullptr), JackTransportStopped);
}

TEST_F(Demo, StopsItsOwnServerWhenInterruptedAndHasNoDrumsWhenPaused) {
  if (std::filesystem::exists("/dev/snd")) GTEST_SKIP() << "it would play on the sound card";
  Process demo = start({"--set", "pause=on", "--set", "tempo=200"});
  ASSERT_TRUE(demo.says("bar 2.1")) << demo.output();
  demo.signal(SIGTERM);
  EXPECT_EQ(demo.wait(), 0);
  EXPECT_FALSE(open_jack("probe", JackServer::name()));
  EXPECT_EQ(strokes_in_wav(), 0);
}

TEST_F(Demo, RefusesAWrongCall) {
  EXPECT_EQ(Ran({kDemo, "--bars", "many"}).status, 2);
  EXPECT_EQ(Ran({kDemo, "--bars"}).status, 2);
  EXPECT_EQ(Ran({kDemo, "--loud"}).status, 2);
}

}  // namespace
}  // namespace ghostnote
