// The real desk and the real engine, on a simulated clock and in one thread.
#pragma once

#include <gmock/gmock.h>

#include "control/desk/desk.hpp"
#include "tests/support/sim_rig.hpp"
#include "tests/support/temp_folder.hpp"

namespace ghostnote {

inline std::ostream& operator<<(std::ostream& out, const Message& message) {
  out << message.address;
  for (const Argument& argument : message.arguments) out << ' ' << to_text(argument);
  return out;
}

class DeskRig {
 public:
  DeskRig(const TempFolder& folder, const std::string& yaml = "",
          std::vector<std::string> sets = {})
      : folder_(folder), desk(config(yaml, std::move(sets)), *sim.exchange, mailbox, load_fake) {
    sim.rebuild(desk.knobs(), desk.generator(), desk.first_loop());
    sim.keep_events = true;
    run(1);
  }
  ~DeskRig() { desk.close(); }

  Config config(const std::string& yaml, std::vector<std::string> sets = {}) const {
    sets.push_back("state.dir=" + folder_.path().string());
    return make_config(Yaml::parse(yaml, "rig.yaml"), sets);
  }
  std::int64_t now_ns() const { return 100 * kSecondNs + sim.now * kSecondNs / 48000; }

  void run(std::int64_t frames) {
    for (const std::int64_t until = sim.now + frames; sim.now < until;) {
      desk.pump(now_ns());
      sim.cycle();
      desk.pump(now_ns());
      desk.wait_for_disk();
      mailbox.run_tasks();
    }
  }
  std::vector<Message> send(const Message& message) {
    const auto replies = std::make_shared<std::vector<Message>>();
    desk.handle(
        message, [replies](const Message& reply) { replies->push_back(reply); }, now_ns());
    run(750);
    return *replies;
  }
  // The reason that `message` is refused for, or nothing.
  std::string refusal(const Message& message) {
    const std::vector<Message> replies = send(message);
    const bool refused = replies.size() == 1 && replies[0].address == "/error";
    return refused ? to_text(replies[0].arguments.at(1)) : "";
  }
  void midi(int status, int first, int second = 0) {
    desk.handle_midi(MidiMessage(status, first, second), true, now_ns());
    run(250);
  }
  // As the engine has them.
  const Knobs& knobs() const { return desk.status().knobs; }

 private:
  // A folder with a file called bad.safetensors fails to load.
  static std::unique_ptr<Generator> load_fake(const std::vector<std::filesystem::path>& folders) {
    if (exists(folders.front() / "bad.safetensors")) throw std::runtime_error("bad: cut short");
    auto models = std::make_unique<FakeGenerator>();
    models->random = folders.size() > 1;
    return models;
  }

  const TempFolder& folder_;

 public:
  SimRig sim{{}, 250};
  Mailbox mailbox;
  Desk desk;
};

}  // namespace ghostnote
