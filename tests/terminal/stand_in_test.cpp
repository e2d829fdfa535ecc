#include <gmock/gmock.h>

#include "engine/midi/smf_writer.hpp"
#include "tests/live_support/probes.hpp"
#include "tests/terminal/ran.hpp"

namespace ghostnote {
namespace {

std::vector<std::string> play_command(const std::filesystem::path& file) {
  return ghostnote_command({"play", file, "--also", "recorder", "--set", "alsa.inputs=", "--set",
                            "jack.server=" + JackServer::name()});
}

TEST(StandIn, LoopsInTimeUntilAPerformerPlays) {
  const JackServer server;
  Taper taper;
  Feeder performer;
  LiveDaemon daemon({"tempo=240", "clock=master"});
  performer.connect("ghostnote:play_in");
  const Song part{.notes = {{Ticks(0), 0, 40, 100}, {kStep.scaled(6.25), 0, 43, 60}},
                  .end = kQuarter * 4};
  Process stand_in(play_command(daemon.folder.write("part.mid", serialize_song(part))));
  ASSERT_TRUE(eventually([&] { return taper.connected(); })) << stand_in.output();
  daemon.osc.send({"/start"});
  taper.wait_until(67'000);
  performer.send(MidiMessage(midi::kNoteOn, 60, 90));
  EXPECT_EQ(stand_in.wait(), 0);
  EXPECT_THAT(stand_in.output(), testing::HasSubstr("a performer has taken over"));

  std::vector<double> frames;
  for (const Sent& hit : taper.hits(-1, 0, 67'000)) frames.push_back(hit.frame);
  EXPECT_THAT(frames, testing::Pointwise(testing::DoubleNear(2), {0, 18'750, 48'000, 66'750}));
  int sounding = 0;
  for (const Sent& event : taper.events()) sounding += event.message.is_note_on() ? 1 : -1;
  EXPECT_EQ(sounding, 0);
}

TEST(StandIn, NeedsADaemonAndNotes) {
  const Ran alone(play_command(GHOSTNOTE_SOURCE_DIR "/configs/parts/bass.mid"));
  EXPECT_EQ(alone.status, 1);
  EXPECT_THAT(alone.output, testing::HasSubstr("is `ghostnote run` running"));
  const TempFolder folder;
  EXPECT_THAT(Ran(play_command(folder.write("empty.mid", serialize_song({})))).output,
              testing::HasSubstr("has no notes"));
}

}  // namespace
}  // namespace ghostnote
