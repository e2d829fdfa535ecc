#include "control/config/config.hpp"

#include <gmock/gmock.h>

#include "tests/support/temp_folder.hpp"

namespace ghostnote {
namespace {

Config config_of(const std::string& text) { return make_config(Yaml::parse(text, "rig.yaml"), {}); }

template <typename Mistake>
auto throws_saying(const std::string& text) {
  return testing::ThrowsMessage<Mistake>(testing::HasSubstr(text));
}

TEST(Config, DefaultsStayOnLoopbackAndAreTheEnginesOwn) {
  const Config config = config_of("");
  EXPECT_EQ(config.osc_host, "127.0.0.1");
  EXPECT_EQ(config.osc_port, 7770);
  EXPECT_EQ(config.web_host, "127.0.0.1");
  EXPECT_EQ(config.wiring.kit, Wiring().kit);
  EXPECT_EQ(config.wiring.drum_notes, Wiring().drum_notes);
  EXPECT_EQ(config_of("ekit: general-midi").wiring.drum_notes, kGeneralMidiNotes);
  for (const Control& control : controls()) {
    if (!control.holds_value()) continue;
    EXPECT_EQ(control.check(control.show(config.knobs)), control.knob().in(config.knobs));
  }
}

TEST(Config, WorksAsPeopleSaveAndTypeIt) {
  for (const std::string text :
       {"kick: {lock: on}\nmode: refill\nswing: 0.25\nsetlist: [Été]",
        "\xef\xbb\xbfKick:\r\n  Lock: Yes\r\nMODE: Refill  \r\nswing: .25\r\nsetlist: Été\r\n",
        "---\n# mine\nosc:\nbindings:\nsnare:\nkick/lock: 1\nmode: 2\nswing: '0.25'\t# tab\n\t\n"
        "setlist:\n- Été\n-\n",
        "# mine\rkick/lock: on\rmode: refill\rswing: 0.25\rsetlist: Été\r",
        "kick.lock: true\nmode: \"refill\"\nswing: +2.5e-1\ntempo:\nsetlist: [\"Été\"]\n...\n"}) {
    const Config config = config_of(text);
    EXPECT_EQ(config.knobs.voices[kKick].lock, 1) << text;
    EXPECT_EQ(config.knobs.mode, 2);
    EXPECT_EQ(config.knobs.swing, 0.25F);
    EXPECT_THAT(config.setlist, testing::ElementsAre("Été"));
  }
}

TEST(Config, AMistakeGivesFileLineFaultAndRemedy) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"\nswing: 1.4", "rig.yaml:2: swing is 1.4; use 0 to 1"},
      {"swing: .nan", "rig.yaml:1: swing is .nan; use 0 to 1"},
      {"kick:\n\tlock: on", "rig.yaml:2: this line is indented with a tab; use spaces"},
      {"swing: 0,5", "rig.yaml:1: swing is 0,5; write it with a point: 0.5"},
      {"kick: {level: 0,5}", "rig.yaml:1: a comma cuts off the 5; write decimals with a point"},
      {"feel: 1\nFeel: 0", "rig.yaml:2: feel is also on line 1; keep one"},
      {"kick: {mute: on}\nkick/mute: off", "rig.yaml:2: kick.mute is given twice"},
      {"densty: 1", "rig.yaml:1: densty is not a known name; did you mean density?"},
      {"osc:\n  prot: 1", "rig.yaml:2: osc.prot is not a known name; did you mean osc.port?"},
      {"snar:\n  mute: on", "did you mean snare?"},
      {"mode: folow", "did you mean follow?"},
      {"fill: 1", "fill holds no value"},
      {"density:0.5", "a space after the colon"},
      {"feel: 1\n---\nswing: 1", "rig.yaml:2: --- begins a second document"},
      {"feel: [1", "this is not YAML"},
      {"feel: " + std::string(5000, '['), "this is not YAML"},
      {"kit: rolland", "use general-midi, hydrogen, roland-td, volca-beats"},
      {"kit: mine.yaml", "there is no file mine.yaml"},
      {"kit: {kick: 200}", "use a whole number from 0 to 127"},
      {"bindings:\n- {cc: 1}", "rig.yaml:2: a binding needs a message and a control"},
      {"bindings:\n- {cc: 1, control: fil}", "there is no control called fil"},
      {"bindings:\n- {cc: 40, control: feel, type: 14bit}", "a 14bit cc is 0 to 31"},
      {"bindings:\n- {cc: 1, control: tempo, range: [1, 99]}", "tempo is 1; use 20 to 300"},
      {"osc:\n  host: 0.0.0.0", "rig.yaml:2: osc.host opens OSC to the network; list who may send"},
      {"osc: {allow: [phone]}", "phone is not an IPv4 address"}};
  for (const auto& each : cases) {
    EXPECT_THAT([&] { config_of(each.first); }, throws_saying<FileMistake>(each.second));
  }
}

TEST(Config, SetOutranksTheFileAndItsMistakesAreWrongCalls) {
  const Config config = make_config(Yaml::parse("density: 1", "rig.yaml"),
                                    {"density=0", "Closed-Hat/mute=1", "setlist=a,b", "meter=6/8"});
  EXPECT_EQ(config.knobs.density, 0);
  EXPECT_EQ(config.knobs.voices[kClosedHat].mute, 1);
  EXPECT_EQ(kMeters[as<int>(config.knobs.meter)], (Meter{6, 8}));
  EXPECT_THAT(config.setlist, testing::ElementsAre("a", "b"));
  EXPECT_THAT([] { make_config({}, {"density"}); }, throws_saying<WrongCall>("name=value"));
  EXPECT_THAT([] { make_config({}, {"seed=1.5"}); }, throws_saying<WrongCall>("whole number"));
}

TEST(Config, MapsAreFoundBesideTheRig) {
  const TempFolder folder;
  folder.write("maps/kit.yaml", "channel: 3\nsnare: {note: 60, channel: 4}");
  const Kit kit = load_config(folder.write("rig.yaml", "kit: maps/kit.yaml"), {}).wiring.kit;
  EXPECT_EQ(kit[kKick], (Pad{36, 2}));
  EXPECT_EQ(kit[kSnare], (Pad{60, 3}));
}

TEST(Config, EveryShippedFileLoads) {
  int count = 0;
  for (const auto& [folder, setting] :
       {std::pair("rigs", ""), {"kits", "kit="}, {"controllers", "controllers="}}) {
    for (const auto& file : std::filesystem::directory_iterator(
             std::filesystem::path(GHOSTNOTE_SOURCE_DIR) / "configs" / folder)) {
      const bool rig = *setting == '\0';
      EXPECT_NO_THROW(rig ? load_config(file.path(), {})
                          : make_config({}, {setting + file.path().stem().string()}));
      ++count;
    }
  }
  EXPECT_GE(count, 9);
}

TEST(Config, PatternsMatchAnywhereInAnyCase) {
  const Patterns patterns{{"launch*mini", "a2j:Pad [20]"}};
  EXPECT_TRUE(patterns.match("Launchkey Mini:MIDI 1 24:0"));
  EXPECT_TRUE(patterns.match("a2j:Pad [20] (capture)"));
  EXPECT_FALSE(patterns.match("Launchpad"));
}

}  // namespace
}  // namespace ghostnote
