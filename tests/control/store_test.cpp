#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "engine/base/random.hpp"
#include "engine/midi/smf_reader.hpp"
#include "tests/control/desk_rig.hpp"

namespace ghostnote {
namespace {

using ::testing::ElementsAre;
namespace fs = std::filesystem;

Song only_recording(const TempFolder& folder) {
  return read_song(fs::directory_iterator(folder / "recordings")->path());
}

// While it lives, no file can grow past `bytes`, as on a full disk.
class FullDisk {
 public:
  explicit FullDisk(rlim_t bytes) {
    std::signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~FullDisk() { setrlimit(RLIMIT_FSIZE, &before_); }

 private:
  rlimit before_{};
};

// Runs `work` in another process, and kills that at a random moment after `work` says it is ready.
void kill_during(int round, const std::function<void(Bell& ready)>& work) {
  Bell ready;
  const pid_t child = fork();
  if (child == 0) work(ready);
  ready.wait(30'000);
  usleep(static_cast<useconds_t>(uniform(3, round) * 4000));
  kill(child, SIGKILL);
  waitpid(child, nullptr, 0);
}

TEST(Scenes, AreRecalledByNameNumberAndProgramChangeOnTheBarLine) {
  const TempFolder folder;
  DeskRig rig(folder);
  for (const auto& [name, swing] : {std::pair("Song 10", 0.1), {"Song 2", 0.2}, {"Été", 0.3}}) {
    rig.send({"/swing", {swing}});
    EXPECT_THAT(rig.send({"/save", {name}}), ElementsAre(Message{"/saved", {name}}));
  }
  EXPECT_THAT(rig.send({"/scenes"}), ElementsAre(Message{"/scenes", {"Song 2", "Song 10", "Été"}}));
  rig.send({"/scene", {"song", 10.0}});
  EXPECT_EQ(rig.knobs().swing, 0.1F);
  rig.send({"/scene", {3.0}});
  EXPECT_EQ(rig.knobs().swing, 0.3F);
  EXPECT_EQ(rig.refusal({"/scene", {"next"}}), "the setlist has no next scene");

  rig.send({"/start"});
  rig.run(3 * kStepFrames);
  rig.midi(midi::kProgramChange, 0);
  rig.send({"/feel", {0}});
  EXPECT_EQ(rig.knobs().swing, 0.3F);
  EXPECT_EQ(rig.knobs().feel, 0);
  rig.run(kBarFrames);
  EXPECT_EQ(rig.knobs().swing, 0.2F);
  EXPECT_EQ(rig.knobs().feel, 0);
}

TEST(Scenes, ASetlistMayPlayOneTwice) {
  const TempFolder folder;
  for (const char* name : {"a", "b", "c"})
    folder.write("scenes/" + std::string(name) + ".yaml", "format: 1");
  DeskRig rig(folder, "setlist: [b, A, b, c]");
  std::string played;
  for (int press = 0; press < 4; ++press) {
    rig.send({"/transition"});
    played += to_text(rig.send({"/scene"}).at(0).arguments.at(1));
  }
  EXPECT_EQ(played, "babc");
}

TEST(Scenes, NamesStayTextInPathsAndYaml) {
  const TempFolder folder;
  const std::vector<std::string> names{"../../up", ".hidden", "100%2F", "<b>: \"x\" #1 $(id)",
                                       "null"};
  for (const std::string& name : names) {
    EXPECT_THAT(DeskRig(folder).send({"/save", {name}}), ElementsAre(Message{"/saved", {name}}));
    EXPECT_EQ(DeskRig(folder).send({"/scene"}).at(0).arguments.at(1), Argument(name));
  }
  const Scenes scenes = Store(folder.path()).load_scenes();
  for (const std::string& name : names) EXPECT_TRUE(scenes.contains(name)) << name;
  EXPECT_NE(DeskRig(folder).refusal({"/save", {"two\nlines"}}), "");
}

TEST(Stored, FormatOneOpensWhole) {
  const TempFolder folder;
  fs::copy(GHOSTNOTE_SOURCE_DIR "/tests/control/format-1", folder.path(),
           fs::copy_options::recursive);
  const Store store(folder.path());
  const State state = store.load_state();
  EXPECT_EQ(state.scene, "Café/2");
  EXPECT_EQ(state.knobs.tempo, 97.5F);
  EXPECT_EQ(state.rig.swing, 0.25F);
  const Scene scene = store.load_scenes().at("Café/2");
  EXPECT_EQ(scene.controls.size(), 53);
  const LoopImage loop = scene.loop.value_or(LoopImage());
  EXPECT_EQ(loop.scores[3][kLowTom], written({64 / 127.0F, 0}));
  EXPECT_TRUE(loop.cell_locks[3][kLowTom]);
  EXPECT_EQ(store.load_learned().at(0).number, 50);
}

TEST(Stored, ARestartHasTheSameGrooveAndSettingsUnlessTheConfigChanged) {
  const TempFolder folder;
  folder.write("models/mine/causal.safetensors", "");
  std::vector<Message> groove;
  {
    DeskRig rig(folder, "swing: 0.2\nfeel: 0.2", {"listen=0.1"});
    for (const Message& message : {Message{"/model", {"mine"}},
                                   {"/regenerate"},
                                   {"/density", {0.8}},
                                   {"/swing", {0.6}},
                                   {"/feel", {0.6}},
                                   {"/intensity", {0.6}},
                                   {"/cell", {"ride", 3, "lock"}}}) {
      rig.send(message);
    }
    groove = rig.send({"/pattern"});
  }
  DeskRig rig(folder, "swing: 0.2\nfeel: 0.3", {"change=0.25"});
  EXPECT_EQ(rig.send({"/pattern"}).size(), groove.size());
  for (std::size_t row = 0; row < groove.size(); ++row) {
    const Message now = rig.send({"/pattern"})[row];
    for (std::size_t cell = 1; cell < now.arguments.size(); ++cell) {
      ASSERT_NEAR(std::get<int>(now.arguments[cell]), std::get<int>(groove[row].arguments[cell]),
                  1);
    }
  }
  EXPECT_THAT(rig.send({"/model"}), ElementsAre(Message{"/model", {"mine"}}));
  EXPECT_EQ(rig.knobs().swing, 0.6F);
  EXPECT_EQ(rig.knobs().feel, 0.3F);
  EXPECT_EQ(rig.knobs().listen, Knobs().listen);  // --set was for that run.
}

TEST(Stored, AnUnreadableFileIsSetAsideAndNeverOverwritten) {
  const TempFolder folder;
  folder.write("state.yaml", "format: 99");
  folder.write("state.yaml.unreadable", "older");
  folder.write("bindings.yaml", std::string(40, '\0'));
  DeskRig rig(folder);
  folder.write("scenes/a.yaml", "controls: {densty: 1}");
  rig.send({"/save", {"a"}});
  EXPECT_EQ(read_file(folder / "state.yaml.unreadable", 99), "older");
  EXPECT_EQ(read_file(folder / "state.yaml.unreadable-2", 99), "format: 99");
  EXPECT_TRUE(exists(folder / "bindings.yaml.unreadable"));
  EXPECT_EQ(read_file(folder / "scenes/a.yaml.unreadable", 99), "controls: {densty: 1}");
}

TEST(Stored, AFullDiskGivesOneMessageKeepsTheOldSceneAndTheShowGoesOn) {
  const TempFolder folder;
  DeskRig rig(folder);
  rig.send({"/save", {"a"}});
  const std::string old = read_file(folder / "scenes/a.yaml", 1 << 20);
  int errors = 0;
  const auto listening = rig.desk.listen([&](auto& told) { errors += told.address == "/error"; });
  {
    const FullDisk full(1000);
    rig.send({"/record", {1}});
    rig.send({"/start"});
    for (int bar = 0; bar < 20; ++bar) {
      rig.send({"/swing", {bar / 100.0}});
      rig.run(kBarFrames);
    }
    EXPECT_THAT(rig.refusal({"/save", {"a"}}), testing::HasSubstr("a.yaml"));
  }
  EXPECT_EQ(errors, 1);
  EXPECT_EQ(read_file(folder / "scenes/a.yaml", 1 << 20), old);
  EXPECT_GE(rig.sim.steps().size(), 320);
  EXPECT_GT(only_recording(folder).notes.size(), 50);
  EXPECT_EQ(rig.knobs().record, 0);
}

TEST(Stored, AKillDuringASaveLeavesTheSceneWhollyOldOrWhollyNew) {
  const TempFolder folder;
  const Store store(folder.path());
  const std::array<Scene, 2> scenes{scene_of({}, {}),
                                    scene_of({.swing = 1}, {.cell_locks = kAllCells})};
  store.save_scene("a", scenes[0]);
  for (int round = 0; round < 200; ++round) {
    kill_during(round, [&](Bell& ready) {
      ready.ring();
      for (int count = round;; ++count) store.save_scene("a", scenes[count % 2]);
    });
    ASSERT_THAT(read_file(folder / "scenes/a.yaml", 1 << 20),
                testing::AnyOf(scene_yaml(scenes[0]), scene_yaml(scenes[1])));
  }
  EXPECT_EQ(store.load_scenes().size(), 1);
}

TEST(Recording, AKillAtAnyMomentLeavesAFileWithAllThatWasAppended) {
  const TempFolder folder;
  for (int round = 0; round < 200; ++round) {
    kill_during(round, [&](Bell& ready) {
      GrowingFile file(folder / "show.mid");
      Take take(Ticks(0));
      for (int step = 0;; ++step) {
        take.add(DrumPlayed{kStep * step, step, kKick, 99});
        file.append(take.take());
        if (step == 2) ready.ring();
      }
    });
    const std::vector<Note> notes = read_song(folder / "show.mid").notes;
    ASSERT_GE(notes.size(), 3);
    ASSERT_EQ(notes.back().time, kStep * static_cast<std::int64_t>(notes.size() - 1));
  }
}

TEST(Recording, HasPerformerAndDrumsOnTheGridAndIsNeverFarBehind) {
  const TempFolder folder;
  DeskRig rig(folder, "record: on\nlisten: 0\ntempo: 100\nmeter: 3/4");
  const std::int64_t start = rig.sim.now;
  rig.sim.roll();
  rig.sim.tap(start + 7200 * 5 + 900, 77);
  rig.run(7200 * 60);
  EXPECT_GE(only_recording(folder).notes.back().time, kStep * (60 - 14));  // Two seconds.
  rig.send({"/record", {0}});
  const Song song = only_recording(folder);
  EXPECT_THAT(song.notes, testing::Contains(Note{kStep * 5 + kStep / 8, 0, 60, 77}));
  EXPECT_THAT(song.notes, testing::Contains(Note{kStep * 48, 9, 36, 102}));
  EXPECT_EQ(song.tempos.at(0).tempo, Tempo(100));
  EXPECT_EQ(song.meters.at(0).meter, (Meter{3, 4}));
}

TEST(Recording, KeepSavesTheLastBarsAfterTheFact) {
  const TempFolder folder;
  DeskRig rig(folder);
  rig.sim.roll();
  rig.run(10 * kBarFrames + kStepFrames / 2);
  EXPECT_EQ(rig.send({"/keep", {2}}).at(0).address, "/kept");
  const std::vector<Note> notes = only_recording(folder).notes;
  EXPECT_EQ(notes.size(), 2 * 20 + 2);
  EXPECT_EQ(notes.back().time, kStep * 32);
}

}  // namespace
}  // namespace ghostnote
