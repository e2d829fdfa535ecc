// The server dies, hangs or comes late, and controllers come and go.
#include <gmock/gmock.h>
#include <poll.h>

#include <csignal>

#include "daemon/alsa/controllers.hpp"
#include "daemon/jack/uncancelled.hpp"
#include "tests/live_support/live_rig.hpp"
#include "tests/live_support/probes.hpp"

// RtMidi's JACK back end unregisters a port while its client is active, and libjack's notice
// thread, which walks the client's ports with no lock, now and then crashes on the freed one. So
// here the call stops the client instead; RtMidi closes it next, and the port goes with it. The
// daemon never unregisters a port, and uses only RtMidi's ALSA back end.
int jack_port_unregister(jack_client_t* client, jack_port_t*) { return jack_deactivate(client); }

namespace ghostnote {
namespace {

std::ptrdiff_t count_in_proc(pid_t process, const char* folder) {
  const std::filesystem::directory_iterator entries("/proc/" + std::to_string(process) + folder);
  return std::distance(begin(entries), end(entries));
}

TEST(Faults, StartedBeforeJackItWaitsAndTakesCommands) {
  LiveDaemon daemon({"connect.drums_out=recorder"});
  ASSERT_TRUE(daemon.process->says("waiting for a JACK server"));
  daemon.osc.send({"/mode", {"refill"}});
  daemon.osc.send({"/start"});
  EXPECT_TRUE(daemon.reaches("mode", "refill"));
  EXPECT_EQ(daemon.status("jack"), "0");
  const JackServer server;
  Taper taper;
  EXPECT_TRUE(eventually([&] { return !taper.hits().empty(); }));
}

TEST(Faults, TwentyKilledServersLeaveItPlayingConnectedAndNoLarger) {
  auto server = std::make_unique<JackServer>();
  LiveDaemon daemon({"tempo=300", "autostart=on", "density=0.8"});
  std::ptrdiff_t descriptors = 0;
  std::ptrdiff_t threads = 0;
  for (int round = 0; round <= 20; ++round) {
    const int rate = round % 2 == 0 ? 48000 : 44100;
    const int period = 256 << round % 3;
    if (round > 0) {
      server->process.signal(SIGKILL);
      server->process.wait();
      ASSERT_TRUE(daemon.reaches("jack", "0"));
      server = std::make_unique<JackServer>(rate, period);
    }
    Taper taper;
    if (round == 0) taper.connect("ghostnote:drums_out");  // By hand, and only once.
    ASSERT_TRUE(eventually([&] { return taper.hits().size() > 1; })) << daemon.process->output();
    ASSERT_TRUE(daemon.reaches("rate", std::to_string(rate)));
    ASSERT_TRUE(daemon.reaches("period", std::to_string(period)));
    if (round == 2) {
      descriptors = count_in_proc(daemon.process->id(), "/fd");
      threads = count_in_proc(daemon.process->id(), "/task");
    }
  }
  EXPECT_LE(count_in_proc(daemon.process->id(), "/fd"), descriptors + 1);  // One may be a save's.
  EXPECT_LE(count_in_proc(daemon.process->id(), "/task"), threads);
  daemon.process->signal(SIGTERM);
  EXPECT_EQ(daemon.process->wait(), 0);
}

TEST(Faults, ACallbackEndsItsWorkWhenLibjackCancelsItsThread) {
  static std::atomic<int> stage = 0;
  const auto like_libjack = [](void*) -> void* {
    pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, nullptr);  // NOLINT: as libjack does.
    uncancelled([] {
      for (stage = 1; stage == 1;) usleep(100);
      usleep(100);
      stage = 3;
    });
    return nullptr;
  };
  pthread_t thread{};
  ASSERT_EQ(pthread_create(&thread, nullptr, like_libjack, nullptr), 0);
  ASSERT_TRUE(eventually([] { return stage == 1; }));
  pthread_cancel(thread);
  stage = 2;
  pthread_join(thread, nullptr);
  EXPECT_EQ(stage, 3);
}

TEST(HeldBells, SoundOnlyWhenLetGo) {
  Bell bell;
  pollfd rung{bell.descriptor(), POLLIN, 0};
  {
    const HeldBells bells;
    bell.ring();
    EXPECT_EQ(poll(&rung, 1, 0), 0);
  }
  EXPECT_EQ(poll(&rung, 1, 0), 1);
}

TEST(Faults, WithAWedgedServerOscAnswersAndSigtermStillSavesAndExits) {
  const JackServer server;
  LiveDaemon daemon;
  ASSERT_TRUE(daemon.reaches("jack", "1"));
  server.process.signal(SIGSTOP);
  daemon.osc.send({"/swing", {0.5}});
  EXPECT_EQ(daemon.osc.ask({"/swing"}, 10'000), (Message{"/swing", {0.5}}));
  daemon.process->signal(SIGTERM);
  EXPECT_EQ(daemon.process->wait(), 0);
  EXPECT_THAT(read_file(daemon.folder / "state/state.yaml", 1 << 20),
              testing::HasSubstr("swing: 0.5"));
  server.process.signal(SIGKILL);
}

TEST(Faults, WithBothCoresHoggedNoBarIsSilent) {
  const JackServer server;
  Taper taper;
  LiveDaemon daemon({"tempo=300", "mode=refill"});
  taper.connect("ghostnote:drums_out");
  std::vector<std::jthread> hogs;
  hogs.reserve(4);
  for (int hog = 0; hog < 4; ++hog) {
    hogs.emplace_back([](const std::stop_token& stop) {
      while (!stop.stop_requested()) continue;
    });
  }
  daemon.osc.send({"/start"});
  constexpr std::int64_t kBar = 38400;
  taper.wait_until(4 * kBar);
  for (int bar = 0; bar < 4; ++bar)
    EXPECT_GE(taper.hits(-1, bar * kBar, (bar + 1) * kBar).size(), 6);
}

TEST(Faults, AJackPortIsConnectedWheneverItAppearsButAPulledCableStaysOut) {
  const JackServer server;
  LiveDaemon daemon({"connect.control_in=knob*:midi"});
  for (int round = 0; round < 10; ++round) {
    Feeder knobs("knobs-" + std::to_string(round % 3));
    ASSERT_TRUE(eventually([&] { return knobs.connected(); }));
    knobs.send(MidiMessage(midi::kControlChange, 28, round % 2 == 0 ? 127 : 0));
    ASSERT_TRUE(daemon.reaches("mode", round % 2 == 0 ? "instrument" : "follow"));
  }
  Feeder knobs("knobs");
  ASSERT_TRUE(eventually([&] { return knobs.connected(); }));
  knobs.wait_cycles(40);
  jack_disconnect(knobs.client(), "knobs:midi", "ghostnote:control_in");
  knobs.wait_cycles(200);
  EXPECT_FALSE(knobs.connected());
}

// Through RtMidi's JACK back end, since there may be no ALSA sequencer.
TEST(Faults, AControllerComesBackTwoHundredTimesUnderAnotherNumber) {
  const JackServer server;
  setenv("JACK_DEFAULT_SERVER", JackServer::name().c_str(), 1);
  const Config config = make_config({}, {"alsa.inputs=usb pad", "alsa.feedback=lamps"});
  Mailbox mailbox;
  std::vector<MidiMessage> heard;
  int new_outputs = 0;
  Controllers controllers(Controllers::Api::kJack, config, mailbox,
                          {[&](MidiMessage message, std::int64_t) { heard.push_back(message); },
                           [&] { ++new_outputs; }});
  const auto comes_to = [&](const std::function<bool()>& holds) {
    return eventually([&] {
      controllers.reconfigure(config);  // Has it look now, not in a quarter of a second.
      mailbox.run_tasks();
      return holds();
    });
  };
  std::ptrdiff_t descriptors = 0;
  for (int round = 0; round < 200; ++round) {
    Feeder pad("USB Pad " + std::to_string(20 + round));
    ASSERT_TRUE(comes_to([&] { return pad.connected(); })) << round;
    pad.wait_cycles(1);
    pad.send(MidiMessage(midi::kNoteOn, round % 128, 99));
    ASSERT_TRUE(comes_to([&] { return heard.size() == static_cast<std::size_t>(round) + 1; }));
    EXPECT_EQ(heard.back().first, round % 128);
    if (round == 5) descriptors = count_in_proc(getpid(), "/fd");
  }
  EXPECT_LE(count_in_proc(getpid(), "/fd"), descriptors);

  Taper lamps("lamps");
  ASSERT_TRUE(comes_to([&] { return lamps.connected() && new_outputs == 1; }));
  lamps.wait_cycles(2);
  controllers.send_feedback(MidiMessage(midi::kControlChange, 21, 64));
  EXPECT_TRUE(eventually([&] { return lamps.events().size() == 1; }));
}

}  // namespace
}  // namespace ghostnote
