// The built program, as users call it.
#include <gmock/gmock.h>

#include "engine/midi/smf_reader.hpp"
#include "engine/midi/smf_writer.hpp"
#include "engine/models/load.hpp"
#include "tests/live_support/live_rig.hpp"
#include "tests/support/sim_rig.hpp"

namespace ghostnote {
namespace {

using ::testing::HasSubstr;

class Commands : public testing::Test {
 protected:
  Commands() {
    Song song;
    for (int step = 0; step < 64; step += 2) {
      song.notes.push_back(
          {kStep * step, 9, static_cast<std::uint8_t>(step % 8 == 4 ? 38 : 36), 99});
    }
    folder.write("in.mid", serialize_song(song));
  }

  int run(const std::vector<std::string>& arguments) {
    Process process(ghostnote_command(arguments), {"XDG_STATE_HOME=" + folder.path().string()});
    const int status = process.wait().value_or(-1);
    output = process.output();
    return status;
  }
  std::vector<Note> made_by(std::vector<std::string> arguments) {
    arguments.insert(arguments.end(), {"-o", out});
    EXPECT_EQ(run(arguments), 0) << output;
    return read_song(out).notes;
  }

  TempFolder folder;
  std::string in = folder / "in.mid";
  std::string out = folder / "out.mid";
  std::string output;
};

TEST_F(Commands, EachMakesGeneralMidiDrumsThatTheSeedDecides) {
  for (const char* command : {"render", "drumify", "refill"}) {
    const auto with_seed = [&](const char* seed) {
      return made_by({command, in, "--seed", seed, "--set", "creativity=1"});
    };
    const std::vector<Note> notes = with_seed("1");
    ASSERT_GT(notes.size(), 12) << command;
    for (const Note& note : notes) {
      ASSERT_EQ(note.channel, kDrumChannel);
      ASSERT_GE(kGeneralMidiNotes[note.pitch], 0);
    }
    EXPECT_EQ(with_seed("1"), notes);
    EXPECT_NE(with_seed("2"), notes);
  }
}

TEST_F(Commands, DensityIsMonotonicWithTheShippedModels) {
  const auto count = [&](const std::string& density) {
    return made_by({"render", in, "--set", "density=" + density}).size();
  };
  EXPECT_LT(count("0.1"), count("0.5"));
  EXPECT_LT(count("0.5"), count("0.9"));
  EXPECT_GE(count("0.9"), 3 * count("0.1"));
}

TEST_F(Commands, RefillKeepsLockedVoicesAndAddsTheRest) {
  std::vector<Note> notes = made_by({"refill", in, "--lock", "Kick,snare"});
  EXPECT_GT(std::erase_if(notes, [](const Note& note) { return note.pitch > 38; }), 3);
  std::vector<Note> given = read_song(in).notes;
  given.resize(16);
  EXPECT_EQ(notes, given);
}

TEST_F(Commands, AWholeSongOffersItsParts) {
  Song song = read_song(in);
  song.notes.push_back({kStep * 70, 1, 40, 90});
  folder.write("in.mid", serialize_song(song));
  EXPECT_EQ(run({"drumify", in, "-o", out}), 0);
  EXPECT_THAT(output, HasSubstr("all of it counts as the performer"));
  EXPECT_THAT(output, HasSubstr("--track 1  --channel 10     32 notes  drums"));
  EXPECT_EQ(run({"drumify", in, "-o", out, "--channel", "5"}), 2);
  EXPECT_THAT(output, HasSubstr("--track 1  --channel 2       1 notes  program 1"));
  EXPECT_FALSE(made_by({"drumify", in, "--channel", "10"}).empty());
  EXPECT_FALSE(made_by({"refill", in}).empty());
}

TEST_F(Commands, FailuresExitOneAndWrongCallsTwoAndNothingIsLost) {
  const std::string before = read_file(in, 9999);
  const std::string text = folder.write("text.mid", "hello");
  folder.write("ghostnote/models/cut/groove.safetensors", "short");
  const std::vector<std::tuple<std::vector<std::string>, int, std::string>> cases{
      {{}, 2, "name a command"},
      {{"render", in}, 2, "--output is required"},
      {{"render", in, "-o", in}, 2, "would overwrite the input"},
      {{"render", in, "-o", out, "--set", "densty=1"}, 2, "did you mean density?"},
      {{"refill", in, "-o", out, "--lock", "cowbell"}, 2, "use one of kick, snare"},
      {{"render", text, "-o", out}, 1, "text.mid: not a MIDI file"},
      {{"render", out, "-o", text}, 1, "out.mid: No such file"},
      {{"drumify", in, "-o", out, "--set", "model=cut"}, 1, "cut/groove.safetensors: "},
      {{"run", "-c", text}, 1, "text.mid:1: "},
      {{"send", "/fill", "--port", std::to_string(free_port())}, 1, "no answer"}};
  for (const auto& [arguments, status, says] : cases) {
    EXPECT_EQ(run(arguments), status) << says;
    EXPECT_THAT(output, HasSubstr(says));
  }
  EXPECT_EQ(read_file(in, 9999), before);
  EXPECT_FALSE(std::filesystem::exists(out));
}

TEST_F(Commands, SendSetsAsksAndReportsRefusals) {
  const LiveDaemon daemon;
  const std::string port = std::to_string(daemon.osc_port);
  EXPECT_EQ(run({"send", "-p", port, "offset_ms", "-2.5"}), 0);
  EXPECT_EQ(run({"send", "-p", port, "/offset_ms"}), 0);
  EXPECT_EQ(output, "/offset_ms -2.5\n");
  EXPECT_EQ(run({"send", "-p", port, "/save", "1.50"}), 0);
  EXPECT_EQ(output, "/saved 1.50\n");
  EXPECT_EQ(run({"send", "-p", port, "/mode", "jazz"}), 1);
  EXPECT_THAT(output, HasSubstr("use one of follow"));
}

TEST_F(Commands, TheReferencePageIsUpToDate) {
  ASSERT_EQ(run({"controls"}), 0);
  EXPECT_EQ(read_file(GHOSTNOTE_SOURCE_DIR "/docs/controls.md", 1 << 20), output)
      << "run: build/ghostnote controls > docs/controls.md";
}

TEST(ShippedModels, AnswerInTheCallbackWithoutBreakingItsRules) {
  const auto models = load_generator({GHOSTNOTE_SOURCE_DIR "/models"});
  SimRig rig;
  rig.rebuild({.mode = static_cast<float>(Mode::kInstrument)}, *models);
  for (int step = 0; step < 96; step += 3) rig.tap(step * kStepFrames + step);
  rig.roll();
  rig.run(6 * kBarFrames);
  EXPECT_GE(rig.hits().size(), 32);
}

}  // namespace
}  // namespace ghostnote
