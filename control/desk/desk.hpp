// The one place that all control passes through. It holds the knobs, checks every message, sends
// the engine its commands, and tells listeners what changed. Control thread only: others reach it
// through its mailbox.
#pragma once

#include <deque>
#include <future>
#include <memory>
#include <vector>

#include "control/desk/midi_map.hpp"
#include "control/desk/recorder.hpp"
#include "control/desk/setlist.hpp"
#include "control/desk/tap_tempo.hpp"
#include "control/store/store.hpp"
#include "control/system/threads.hpp"

namespace ghostnote {

using ModelLoader =
    std::function<std::unique_ptr<Generator>(const std::vector<std::filesystem::path>&)>;

// What the driver knows and the engine doesn't.
struct Health {
  bool connected = false;
  int rate = 0;
  int period = 0;
  int xruns = 0;
  double load = 0;  // The callback's longest recent cycle, as a share of the period.
  std::array<double, 3> callback_us{};  // Median, 99th percentile and worst, since the start.
  bool realtime = false;
};

class Desk {
 public:
  // Reads the last state and loads the models.
  Desk(Config config, Exchange& exchange, Mailbox& mailbox, ModelLoader load_models);

  // What the engine is built from.
  const Knobs& knobs() const { return state_.knobs; }
  const std::optional<LoopImage>& first_loop() const { return state_.loop; }
  Generator& generator() const { return *generators_.back(); }

  // Replies and `/error` go to `reply`, which may be kept and called a little later.
  void handle(const Message& message, const Listener& reply, std::int64_t now_ns);
  // With `captures`, a note that is not bound is the performer's.
  void handle_midi(MidiMessage midi, bool captures, std::int64_t now_ns);
  // Passes on what the engine has to tell, and what is waiting for it. Call after any of the
  // above, when the mailbox's bell rings, and at least once a second.
  void pump(std::int64_t now_ns);

  void reconfigure(Config config);
  void controller_appeared() { midi_map_.forget_shown(); }
  // Ends any recording and saves the state.
  void close();
  void wait_for_disk() { errands_.wait(); }

  // `listener` gets every change, beat and hit for as long as the result is kept.
  [[nodiscard]] std::shared_ptr<Listener> listen(Listener listener);
  // What a new listener needs to catch up: every value, the loop, the scenes and the status.
  std::vector<Message> whole_state();
  const Status& status() const { return exchange_.status.current(); }
  const Config& config() const { return config_; }

  Health health;
  std::function<void(MidiMessage)> on_feedback;  // Besides JACK's feedback_out.

 private:
  // A flood of notes or turns must leave room in the engine's queue for `stop`.
  static constexpr std::size_t kMostWaitingNotes = 64;
  static constexpr std::size_t kMostWaitingTurns = 160;

  void set(const Control& control, float value);
  void send(const Command& command);
  void send_turns();
  void tell(const Message& message);
  void tell_changes(bool news);
  void report_health();
  Message status_message() const;
  void autosave(std::int64_t now_ns);
  void save_state();
  // One message for a disk that fails, however often it is tried.
  Errands::Done noting_failure(const std::string& address, Listener reply = {});

  // In desk_actions.cpp.
  void act(Action action, const std::vector<Argument>& arguments, const Listener& reply,
           std::int64_t now_ns);
  // Runs `task` once the status shows every command sent so far.
  void when_settled(std::int64_t now_ns, Mailbox::Task task);
  void read_scenes();
  Setlist& setlist();
  void recall(const Argument& which, bool after_fill);
  void save_scene(const std::string& name, const Listener& reply);
  void load_models(const std::string& name, const Listener& reply);
  void rebind();
  void save_learned();
  LoopImage loop_to_keep() const;

  struct Waiting {
    std::uint64_t commands;
    std::int64_t deadline_ns;
    Mailbox::Task task;
  };

  Config config_;
  Exchange& exchange_;
  ModelLoader load_models_;
  Store store_;
  State state_;
  std::deque<std::shared_ptr<Generator>> generators_;  // The newest last.
  bool loading_models_ = false;
  Setlist setlist_;
  std::future<Scenes> arriving_scenes_;
  std::optional<LoopImage> recalled_loop_;
  MidiMap midi_map_;
  std::vector<Binding> learned_;
  const Control* learning_ = nullptr;
  TapTempo tap_tempo_;

  std::vector<const Control*> turned_;  // Not yet sent to the engine.
  std::uint64_t commands_sent_ = 0;
  std::deque<Waiting> waiting_;

  std::vector<std::weak_ptr<Listener>> listeners_;
  Knobs told_knobs_;
  std::vector<Message> told_loop_;
  Message told_status_;
  Lead reported_lead_ = Lead::kOwn;
  bool reported_echo_ = false;

  bool unsaved_ = false;
  bool saving_ = false;
  bool disk_failing_ = false;
  bool was_rolling_ = false;
  std::int64_t saved_ns_ = 0;
  std::int64_t flushed_ns_ = 0;
  Errands errands_;
  Recorder recorder_;
};

}  // namespace ghostnote
