#include "tests/control/desk_rig.hpp"

namespace ghostnote {
namespace {

constexpr int kCc = midi::kControlChange;

class Bindings : public testing::Test {
 protected:
  DeskRig& with(const std::string& binding) {
    rig_.reset();
    rig_ = std::make_unique<DeskRig>(folder, "controllers: []\nbindings: [" + binding + "]");
    rig_->run(kStepFrames);
    return *rig_;
  }

  TempFolder folder;

 private:
  std::unique_ptr<DeskRig> rig_;
};

TEST_F(Bindings, AKnobCoversItsRangeOnItsChannel) {
  DeskRig& rig = with("{cc: 7, channel: 2, control: tempo, range: [160, 80]}");
  for (const auto& [code, tempo] : {std::pair(0, 160), {64, 120}, {127, 80}}) {
    rig.midi(kCc | 1, 7, code);
    rig.midi(kCc, 7, 30);
    EXPECT_EQ(rig.knobs().tempo, tempo);
  }
}

TEST_F(Bindings, PickupWaitsUntilTheKnobCrossesTheValueAndRearms) {
  DeskRig& rig = with("{cc: 1, control: density, pickup: on}");
  rig.midi(kCc, 1, 10);
  rig.midi(kCc, 1, 40);
  EXPECT_EQ(rig.knobs().density, 0.5F);
  rig.midi(kCc, 1, 127);
  rig.midi(kCc, 1, 96);
  EXPECT_NEAR(rig.knobs().density, 0.75, 0.01);
  rig.send({"/density", {0.1}});
  rig.midi(kCc, 1, 90);
  EXPECT_EQ(rig.knobs().density, 0.1F);
}

TEST_F(Bindings, ANoteTogglesASwitch) {
  DeskRig& rig = with("{note: 36, control: kick/mute}");
  for (const float muted : {1, 0, 1}) {
    rig.midi(midi::kNoteOn, 36, 90);
    rig.midi(midi::kNoteOn, 36, 0);
    EXPECT_EQ(rig.knobs().voices[kKick].mute, muted);
  }
}

TEST_F(Bindings, AMomentaryBindingSnapsBack) {
  DeskRig& rig = with("{note: 36, control: density, type: momentary, value: 0.9}");
  rig.send({"/density", {0.3}});
  rig.midi(midi::kNoteOn, 36, 90);
  EXPECT_EQ(rig.knobs().density, 0.9F);
  rig.midi(midi::kNoteOff, 36, 64);
  EXPECT_EQ(rig.knobs().density, 0.3F);
}

TEST_F(Bindings, FourteenBitsComeInTwoHalves) {
  DeskRig& rig = with("{cc: 1, control: swing, type: 14bit}");
  rig.midi(kCc, 1, 10);
  rig.midi(kCc, 33, 77);
  EXPECT_FLOAT_EQ(rig.knobs().swing, (10 * 128 + 77) / 16383.0F);
}

TEST_F(Bindings, EachRelativeCodeStepsUpAndDown) {
  for (const auto& [type, up_three, down_one] :
       {std::tuple("twos", 3, 127), {"offset", 67, 63}, {"sign", 3, 65}}) {
    DeskRig& rig = with(std::string("{cc: 9, control: tempo, type: relative_") + type + "}");
    const float before = rig.knobs().tempo;
    rig.midi(kCc, 9, up_three);
    rig.midi(kCc, 9, down_one);
    EXPECT_EQ(rig.knobs().tempo, before + 2) << type;
  }
}

TEST_F(Bindings, StateGoesBackOutButNotToTheFaderThatMovedIt) {
  DeskRig& rig = with("{cc: 1, control: density}");
  ASSERT_EQ(rig.sim.feedback.size(), 1);
  EXPECT_EQ(rig.sim.feedback[0].message, MidiMessage(kCc, 1, 64));
  rig.midi(kCc, 1, 99);
  rig.run(500);
  EXPECT_EQ(rig.sim.feedback.size(), 1);
  rig.send({"/density", {1}});
  EXPECT_EQ(rig.sim.feedback.back().message, MidiMessage(kCc, 1, 127));
}

TEST_F(Bindings, FeedbackThatComesBackMakesNoLoop) {
  DeskRig& rig = with("{note: 36, control: freeze}, {cc: 1, control: feel}");
  std::size_t echoed = rig.sim.feedback.size();
  rig.midi(midi::kNoteOn, 36, 127);
  rig.send({"/feel", {0.123}});
  for (; echoed < rig.sim.feedback.size() && echoed < 50; ++echoed) {
    const MidiMessage message = rig.sim.feedback[echoed].message;
    rig.midi(message.status, message.first, message.second);
  }
  EXPECT_EQ(echoed, 4);
  EXPECT_EQ(rig.knobs().freeze, 1);
  EXPECT_EQ(rig.knobs().feel, 0.123F);
}

TEST_F(Bindings, LearnSkipsAnEKitsPedalAndChokesAndOutlastsARestart) {
  DeskRig& first = with("{cc: 50, control: feel}");
  first.send({"/learn", {"swing"}});
  first.midi(kCc | 9, 4, 90);
  first.midi(0xa9, 49, 127);
  first.midi(kCc, 50, 1);
  DeskRig& second = with("{cc: 50, control: feel}");
  second.midi(kCc | 9, 4, 90);
  EXPECT_EQ(second.knobs().swing, 0);
  second.midi(kCc, 50, 64);
  EXPECT_EQ(second.knobs().swing, 0.5F);
  EXPECT_EQ(second.knobs().feel, 1);
  second.send({"/forget", {"swing"}});
  second.midi(kCc, 50, 0);
  EXPECT_EQ(second.knobs().feel, 0);
}

TEST_F(Bindings, APadsUnboundNotesAreCapturedAndNothingElseIs) {
  DeskRig& rig = with("{note: 36, control: freeze}");
  rig.send({"/mode", {"instrument"}});
  rig.midi(midi::kNoteOn, 36, 90);
  rig.midi(kCc | 9, 4, 90);
  rig.midi(0xa9, 49, 127);
  EXPECT_TRUE(rig.sim.hits().empty());
  rig.midi(midi::kNoteOn, 37, 90);
  EXPECT_EQ(rig.sim.hits().size(), 1);
}

TEST(BeatBuddy, ItsNumbersWorkWithNoConfig) {
  const TempFolder folder;
  DeskRig rig(folder);
  rig.midi(kCc, 114, 127);
  rig.run(2 * kStepFrames);
  rig.midi(kCc, 112, 127);
  rig.run(kBarFrames);
  EXPECT_EQ(rig.sim.hits(kLowTom).size(), 12);
  rig.midi(kCc, 111, 127);
  EXPECT_EQ(rig.knobs().pause, 1);
  rig.midi(kCc, 115, 127);
  rig.run(2 * kBarFrames);
  EXPECT_FALSE(rig.desk.status().rolling);
}

}  // namespace
}  // namespace ghostnote
