#include <cmath>

#include "tests/control/desk_rig.hpp"

namespace ghostnote {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Controls : public testing::Test {
 protected:
  TempFolder folder;
  DeskRig rig{folder};
};

TEST_F(Controls, EveryValueIsSetReachesTheEngineAndIsReadBack) {
  for (const Control& control : controls()) {
    if (!control.holds_value()) continue;
    const std::string address = "/" + control.name;
    const float value = control.knob().in(rig.knobs()) == control.high ? control.low : control.high;
    EXPECT_THAT(rig.send({address, {value}}), testing::IsEmpty());
    EXPECT_EQ(control.knob().in(rig.knobs()), value) << address;
    EXPECT_THAT(rig.send({address}), ElementsAre(Message{address, {control.show(rig.knobs())}}));
  }
}

TEST_F(Controls, ABadMessageIsRefusedWithItsReasonAndChangesNothing) {
  const std::vector<std::pair<Message, std::string>> cases{
      {{"/density", {1.5}}, "density is 1.5; use 0 to 1"},
      {{"/density", {std::nan("")}}, "use 0 to 1"},
      {{"/tempo", {HUGE_VAL}}, "use 20 to 300"},
      {{"/seed", {std::nan("")}}, "whole number"},
      {{"/density", {"loud"}}, "use 0 to 1"},
      {{"/density", {0, 1}}, "takes one value"},
      {{"/mode", {7}}, "use one of follow, groove, refill, instrument"},
      {{"/freeze", {-1}}, "on or off"},
      {{"/start", {std::nan("")}}, "on or off"},
      {{"/kik/mute", {1}}, "did you mean kick/mute?"},
      {{"/quit"}, "no control called quit"},
      {{"/note", {200, 1}}, "pitch is 200"},
      {{"/cell", {"kick", 32, 1}}, "step is 32"},
      {{"/pattern", {"kick", 1, 2, 3}}, "16 or 32 velocities"},
      {{"/scene", {1}}, "no scenes yet"},
      {{"/model", {"../../x"}}, "no models called"},
      {{"/keep"}, "nothing has been played"}};
  for (const auto& [message, reason] : cases) EXPECT_THAT(rig.refusal(message), HasSubstr(reason));
  EXPECT_EQ(rig.knobs().density, 0.5F);
  EXPECT_FALSE(rig.desk.status().rolling);
}

TEST_F(Controls, AButtonsReleaseIsIgnored) {
  rig.send({"/start", {0.0}});
  EXPECT_FALSE(rig.desk.status().rolling);
  rig.send({"/start", {1.0}});
  EXPECT_TRUE(rig.desk.status().rolling);
}

TEST_F(Controls, TheLoopIsReadAsItWasJustWritten) {
  rig.desk.handle({"/pattern", {"ride", "X--- .... | ..x. ...."}}, {}, 0);
  rig.desk.handle({"/cell", {"ride", 17.0, 0.5, "lock"}}, {}, 0);
  const std::vector<Message> rows = rig.send({"/pattern"});
  ASSERT_EQ(rows.size(), 19);
  std::vector<Argument> ride(33, 0);
  ride[0] = "ride";
  ride[1 + 0] = ride[1 + 10] = ride[1 + 16] = ride[1 + 26] = 100;
  ride[1 + 17] = 64;
  EXPECT_EQ(rows[kRide].arguments, ride);
  EXPECT_EQ(rows[kVoices + kRide].arguments[1 + 17], Argument(1));
}

TEST_F(Controls, NotesOverOscAreThePerformers) {
  rig.send({"/mode", {"instrument"}});
  rig.send({"/note", {60, 90}});
  rig.run(kStepFrames);
  rig.send({"/note", {60, 0}});
  rig.send({"/note", {1.0}});
  ASSERT_EQ(rig.sim.hits().size(), 2);
  EXPECT_EQ(rig.sim.hits()[0].message.second, 90);
  EXPECT_EQ(rig.sim.hits()[1].message.second, 127);
}

TEST_F(Controls, TapsSetTheTempoAndAPauseBeginsANewCount) {
  for (const double second : {0.0, 0.6, 0.61, 1.2, 1.8}) {
    rig.desk.handle({"/tap"}, {}, static_cast<std::int64_t>(second * 1e9));
  }
  EXPECT_FLOAT_EQ(rig.desk.knobs().tempo, 100);
  for (const double second : {9.0, 9.4}) {
    rig.desk.handle({"/tap"}, {}, static_cast<std::int64_t>(second * 1e9));
  }
  EXPECT_FLOAT_EQ(rig.desk.knobs().tempo, 150);
}

TEST_F(Controls, AFloodLeavesRoomForStopAndTheLastValueWins) {
  rig.send({"/start"});
  int refused = 0;
  for (int count = 0; count <= 5000; ++count) {
    rig.desk.handle(
        {"/note"}, [&](const Message&) { ++refused; }, 0);
    rig.desk.handle({"/feel", {count / 10000.0}}, {}, 0);
    rig.desk.pump(0);
  }
  EXPECT_GT(refused, 4000);
  EXPECT_EQ(rig.refusal({"/stop"}), "");
  EXPECT_FALSE(rig.desk.status().rolling);
  EXPECT_EQ(rig.knobs().feel, 0.5F);
}

TEST_F(Controls, ListenersGetChangesBeatsHitsAndPatterns) {
  std::vector<Message> heard;
  auto listening = rig.desk.listen([&](const Message& message) { heard.push_back(message); });
  rig.midi(midi::kControlChange, 22, 127);
  rig.send({"/snare/mute", {1}});
  rig.send({"/start"});
  rig.run(5 * kStepFrames);
  EXPECT_THAT(heard, Contains(Message{"/intensity", {1.0}}));
  EXPECT_THAT(heard, Contains(Message{"/beat", {1, 2}}));
  EXPECT_THAT(heard, Contains(Message{"/hit", {"kick", 124}}));
  std::vector<Argument> silent(33, 0);
  silent[0] = "snare";
  EXPECT_THAT(heard, Contains(Message{"/pattern", silent}));
  listening.reset();
  heard.clear();
  rig.run(kStepFrames);
  EXPECT_TRUE(heard.empty());
}

TEST_F(Controls, ModelsLoadByNameAndBadOnesLeaveTheOldPlaying) {
  folder.write("models/broken/bad.safetensors", "");
  folder.write("models/mine/causal.safetensors", "");
  rig.send({"/start"});
  EXPECT_THAT(rig.refusal({"/model", {"broken"}}), HasSubstr("cut short"));
  for (int round = 0; round < 5; ++round) {
    EXPECT_THAT(rig.send({"/model", {"mine"}}), ElementsAre(Message{"/model", {"mine"}}));
    EXPECT_NE(rig.desk.status().oldest_generator, &rig.desk.generator());
    rig.run(kBarFrames + 2 * kStepFrames);
    EXPECT_EQ(rig.desk.status().oldest_generator, &rig.desk.generator());
  }
  EXPECT_GE(rig.sim.steps().size(), 80);
}

TEST_F(Controls, AReloadChangesOnlyWhatTheConfigChanged) {
  rig.send({"/density", {0.9}});
  rig.desk.reconfigure(rig.config("swing: 0.5"));
  rig.run(500);
  EXPECT_EQ(rig.knobs().density, 0.9F);
  EXPECT_EQ(rig.knobs().swing, 0.5F);
}

}  // namespace
}  // namespace ghostnote
