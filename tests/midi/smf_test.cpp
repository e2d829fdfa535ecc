#include <gmock/gmock.h>

#include "engine/midi/smf_reader.hpp"
#include "engine/midi/smf_writer.hpp"

namespace ghostnote {
namespace {

using Bytes = std::initializer_list<int>;

std::string text(Bytes bytes) { return {bytes.begin(), bytes.end()}; }

std::string chunk(const std::string& type, const std::string& body) {
  return type + text({0, 0, 0, static_cast<int>(body.size())}) + body;
}
std::string track(Bytes events) { return chunk("MTrk", text(events) + text({0, 0xff, 0x2f, 0})); }
std::string header(int format, int tracks, int division = 96) {
  return chunk("MThd", text({0, format, 0, tracks, division >> 8, division & 0xff}));
}
std::string one_note() { return track({96, 0x90, 60, 100}); }

std::vector<Ticks> times(const std::string& file) {
  std::vector<Ticks> found;
  for (const Note& note : parse_song(file).notes) found.push_back(note.time);
  return found;
}

TEST(SmfReader, RunningStatusOutlastsMetaEventsAndVelocityZeroIsNoNote) {
  const Song song =
      parse_song(header(0, 1) + track({0,   0xc1, 33, 0, 0x91, 40,   90, 0,    0xff, 1,  1,
                                       'x', 24,   40, 0, 0,    0xf0, 1,  0xf7, 24,   43, 70}));
  EXPECT_THAT(song.notes,
              testing::ElementsAre(Note{Ticks(0), 1, 40, 90, 33}, Note{kStep * 2, 1, 43, 70, 33}));
}

TEST(SmfReader, FormatOneTracksPlayTogetherAndFormatTwoInTurn) {
  EXPECT_THAT(times(header(1, 2) + one_note() + one_note()),
              testing::ElementsAre(kQuarter, kQuarter));
  EXPECT_THAT(times(header(2, 2) + one_note() + one_note()),
              testing::ElementsAre(kQuarter, kQuarter * 2));
}

TEST(SmfReader, SmpteTimeFindsItsBeatsByTheTempo) {
  const std::string half_second_note = track({50, 0x90, 60, 100});
  const std::string at_60_bpm = track({0, 0xff, 0x51, 3, 0x0f, 0x42, 0x40});
  EXPECT_THAT(times(header(0, 1, 0xe704) + half_second_note), testing::ElementsAre(kQuarter));
  EXPECT_THAT(times(header(1, 2, 0xe704) + at_60_bpm + half_second_note),
              testing::ElementsAre(kQuarter / 2));
}

TEST(SmfReader, TakesFilesAsTheyAreReallySaved) {
  const std::string plain = header(0, 1) + one_note();
  for (const std::string& file :
       {plain + "*", header(0, 1) + chunk("Junk", "abc") + one_note(),
        header(0, 1) + track({0, 0xff, 0x59, 2, 99, 0xff, 96, 0x90, 60, 100}),
        header(0, 1) + chunk("MTrk", text({96, 0x90, 60, 100})),
        "RIFF" + text({0, 0, 0, 0}) + "RMIDLIST" + text({1, 0, 0, 0, 0, 0}) + "data" +
            text({static_cast<int>(plain.size()), 0, 0, 0}) + plain}) {
    EXPECT_THAT(times(file), testing::ElementsAre(kQuarter));
  }
}

TEST(SmfReader, AStrayEventPastTheLimitDoesNotLengthenTheSong) {
  const Song song =
      parse_song(header(0, 1) + track({96, 0x90, 60, 100, 0xff, 0xff, 0xff, 0x7f, 0xb0, 7, 0}));
  EXPECT_EQ(song.notes.size(), 1U);
  EXPECT_EQ(song.end, kQuarter);
}

TEST(SmfReader, NamesTheCauseOfARefusal) {
  const std::string plain = header(0, 1) + one_note();
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "empty"},
      {"hello", "does not begin with MThd"},
      {"RIFF0000WAVE", "not MIDI"},
      {header(3, 1) + one_note(), "format 3"},
      {chunk("MThd", "four") + one_note(), "its length as 4 bytes"},
      {header(0, 1, 0) + one_note(), "0 ticks"},
      {header(0, 1, 0x8004) + one_note(), "SMPTE"},
      {header(1, 2) + one_note(), "track 2 of 2 is missing"},
      {plain.substr(0, plain.size() - 1), "track 1 is cut short"},
      {header(0, 1) + track({0, 60, 100}), "before any status"},
      {header(0, 1) + track({0, 0xf4}), "system message F4"},
      {header(0, 1) + track({0x80, 0x80, 0x80, 0x80, 0}), "longer than 4 bytes"},
      {header(0, 1) + track({0xff, 0xff, 0xff, 0x7f, 0x90, 60, 1}), "limit of 100000 bars"}};
  for (const auto& each : cases) {
    EXPECT_THAT([&] { parse_song(each.first); },
                testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr(each.second)));
  }
}

TEST(SmfWriter, WritesWhatTheReaderReads) {
  const Song song{
      .notes = {{Ticks(0), 9, 36, 1}, {Ticks(1000), 9, 36, 127}, {kStep * 9000, 2, 5, 9}},
      .tempos = {{Ticks(0), Tempo(100)}, {kQuarter, Tempo(150)}},
      .meters = {{}, {kStep * 16, {7, 8}}},
      .end = kStep * 9010};
  const Song back = parse_song(serialize_song(song));
  EXPECT_EQ(back.notes, song.notes);
  EXPECT_EQ(back.end, song.end);
  EXPECT_EQ(back.tempos.at(1).tempo, Tempo(150));
  EXPECT_EQ(back.meters.at(1).meter, (Meter{7, 8}));
}

TEST(Quantise, AnEarlyDownbeatStaysInItsBarAndTheLoudestWins) {
  const std::vector<Note> notes{{kStep * 16 - kStep / 4, 9, 36, 127}, {kStep * 16, 9, 22, 50}};
  EXPECT_EQ(tap_steps(notes).at(16), (Hit{1, -0.25F}));
  EXPECT_TRUE(drum_steps(notes, kRolandNotes).at(16)[kClosedHat]);
  EXPECT_FALSE(drum_steps(notes, kGeneralMidiNotes).at(16)[kClosedHat]);
}

}  // namespace
}  // namespace ghostnote
