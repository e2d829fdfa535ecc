#include "engine/offline/offline.hpp"

#include <gmock/gmock.h>

#include "engine/base/random.hpp"
#include "tests/support/fake_generator.hpp"

namespace ghostnote {
namespace {

// Loose playing through a change of tempo and two of meter.
Song wandering_performance() {
  Song song{.tempos = {{Ticks(0), Tempo(97)}, {kStep * 37 + Ticks(777), Tempo(143)}},
            .meters = {{}, {kStep * 32, {7, 8}}, {kStep * 60, {4, 4}}}};
  for (int step = 0; step < 108; ++step) {
    if (uniform(1, step) < 0.5F && step != 107) continue;
    song.notes.push_back({kStep * step + kStep.scaled(0.2 * uniform(2, step)), 0, 60,
                          static_cast<std::uint8_t>(40 + step / 2)});
  }
  return song;
}

void expect_rides_on(const Song& performance, const Song& drums, Ticks tolerance) {
  ASSERT_EQ(drums.notes.size(), performance.notes.size());
  for (std::size_t i = 0; i < drums.notes.size(); ++i) {
    EXPECT_LE((drums.notes[i].time - performance.notes[i].time).magnitude(), tolerance) << i;
    EXPECT_EQ(drums.notes[i].velocity, performance.notes[i].velocity);
    EXPECT_EQ(drums.notes[i].channel, kDrumChannel);
  }
}

TEST(Render, ThePeriodChangesNoNote) {
  FakeGenerator models;
  models.random = true;
  for (const float mode : {0.0F, 1.0F, 2.0F, 3.0F}) {
    const Song usual = render(wandering_performance(), {.listen = 0.5F, .mode = mode}, models);
    EXPECT_GT(usual.notes.size(), 40);
    for (const std::uint32_t period : {32, 333, 8192}) {
      const Song other = render(wandering_performance(), {.listen = 0.5F, .mode = mode}, models,
                                {.period = period});
      EXPECT_EQ(other.notes, usual.notes) << "mode " << mode << ", period " << period;
    }
  }
}

TEST(Render, InstrumentAnswersBarForBar) {
  FakeGenerator models;
  const Song performance = wandering_performance();
  const Song drums = render(performance, {.mode = 3}, models);
  expect_rides_on(performance, drums, Ticks(100));
  EXPECT_EQ(drums.end, kStep * 108);
  EXPECT_EQ(drums.tempos.size(), 2);
}

TEST(Render, PlaysExactlyTheBarsAskedFor) {
  FakeGenerator models;
  models.offset = -0.2F;
  EXPECT_EQ(render({}, {}, models, {.bars = 3}).notes.size(), 3 * 20);
}

TEST(Drumify, HasNoDelay) {
  FakeGenerator models;
  Song performance = wandering_performance();
  performance.meters = {{}};
  expect_rides_on(performance, drumify(performance, {}, models), Ticks(1));
}

TEST(Refill, KeepsLockedVoicesAndLoopsOneBar) {
  FakeGenerator models;
  const Song kicks{.notes = {{kStep * 16, 9, 35, 99}, {kStep * 19 + Ticks(24000), 9, 36, 55}}};
  Knobs knobs{.change = 1};
  knobs.voices[kKick].lock = 1;
  std::vector<Note> notes = refill(kicks, knobs, models).notes;
  EXPECT_EQ(notes.size(), 4 + 4 + 32);
  std::erase_if(notes, [](const Note& note) { return note.pitch != 36; });
  EXPECT_THAT(notes, testing::ElementsAre(
                         Note{Ticks(0), 9, 36, 99}, Note{kStep * 3 + Ticks(24000), 9, 36, 55},
                         Note{kStep * 16, 9, 36, 99}, Note{kStep * 19 + Ticks(24000), 9, 36, 55}));
}

}  // namespace
}  // namespace ghostnote
