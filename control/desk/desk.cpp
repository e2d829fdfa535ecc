#include "control/desk/desk.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "control/desk/loop_messages.hpp"
#include "control/system/log.hpp"

namespace ghostnote {
namespace {

Message value_message(const Control& control, const Knobs& knobs) {
  return {"/" + control.name, {control.show(knobs)}};
}

// Whether a button's arguments are those of a press, not a release.
bool is_press(const Control& control, const std::vector<Argument>& arguments) {
  if (arguments.size() > 1) throw Refusal(control.name + " takes no argument, or 1 for a press");
  return arguments.empty() || to_text(arguments[0]) == "bang" ||
         switch_of(arguments[0], control.name);
}

}  // namespace

Desk::Desk(Config config, Exchange& exchange, Mailbox& mailbox, ModelLoader load_models)
    : config_(std::move(config)),
      exchange_(exchange),
      load_models_(std::move(load_models)),
      store_(config_.state_dir),
      state_(resume(store_.load_state(), config_)),
      learned_(store_.load_learned()),
      told_knobs_(state_.knobs),
      errands_(mailbox),
      recorder_(store_, errands_, [this](const std::string& error) {
        noting_failure("/record")(error);
        set(control_named("record"), 0);
      }) {
  try {
    generators_.push_back(load_models_(store_.model_folders(state_.model)));
  } catch (const std::runtime_error& error) {
    if (state_.model == config_.model) throw;
    log_warning(std::string(error.what()) + "; going back to " + config_.model);
    state_.model = config_.model;
    generators_.push_back(load_models_(store_.model_folders(state_.model)));
  }
  setlist_.set_current(state_.scene);
  read_scenes();
  rebind();
  send(config_.wiring);
}

void Desk::handle(const Message& message, const Listener& reply, std::int64_t now_ns) {
  try {
    const Control& control = control_named(message.address);
    const std::vector<Argument>& arguments = message.arguments;
    if (control.holds_value()) {
      if (arguments.size() > 1) throw Refusal(control.name + " takes one value");
      if (arguments.empty()) return reply(value_message(control, knobs()));
      return set(control, control.check(arguments[0]));
    }
    if (control.kind == Control::kButton && !is_press(control, arguments)) return;
    if (const auto* trigger = std::get_if<Trigger>(&control.target)) return send(*trigger);
    act(std::get<Action>(control.target), arguments, reply, now_ns);
  } catch (const Refusal& refusal) {
    reply(error_message(message.address, refusal.what()));
  }
}

void Desk::handle_midi(MidiMessage midi, bool captures, std::int64_t now_ns) {
  if (const auto binding = learning_ != nullptr ? learn_binding(midi, *learning_) : std::nullopt) {
    learning_ = nullptr;
    std::erase_if(learned_, [&](const Binding& old) { return same_message(old, *binding); });
    learned_.push_back(*binding);
    log_info("learned " + binding_yaml(*binding));
    tell({"/learned", {binding->control->name, binding_yaml(*binding)}});
    return save_learned();
  }
  if (const auto messages = midi_map_.translate(midi, knobs(), now_ns)) {
    for (const Message& message : *messages) {
      handle(
          message, [this](const Message& reply) { tell(reply); }, now_ns);
    }
  } else if (captures && (midi.kind() == midi::kNoteOn || midi.kind() == midi::kNoteOff)) {
    if (exchange_.commands.size() < kMostWaitingNotes) send(PlayedNote{midi, now_ns});
  }
}

void Desk::set(const Control& control, float value) {
  float& knob = control.knob().in(state_.knobs);
  // A master that has left may have left the song at another tempo than the knob's.
  if (knob == value && control.knob().whole != &Knobs::tempo) return;
  knob = value;
  if (std::ranges::find(turned_, &control) == turned_.end()) turned_.push_back(&control);
  unsaved_ = true;
}

// However many turns come, the engine gets each knob's last value, when it has room.
void Desk::send_turns() {
  while (!turned_.empty() && exchange_.commands.size() < kMostWaitingTurns) {
    const KnobRef& knob = turned_.front()->knob();
    exchange_.commands.push(Turn{knob, knob.in(state_.knobs)});
    ++commands_sent_;
    turned_.erase(turned_.begin());
  }
}

void Desk::send(const Command& command) {
  send_turns();
  if (!exchange_.commands.push(command)) throw Refusal("commands are coming too fast; slow down");
  ++commands_sent_;
  unsaved_ = unsaved_ || !std::holds_alternative<PlayedNote>(command);
}

void Desk::pump(std::int64_t now_ns) {
  exchange_.control_midi.drain(
      [this](const ControlMidi& in) { handle_midi(in.message, false, in.wall_ns); });
  send_turns();
  for (const MidiMessage& message : midi_map_.feedback(knobs(), now_ns)) {
    exchange_.feedback.push(message);
    if (on_feedback) on_feedback(message);
  }

  const bool news = exchange_.status.refresh();
  recorder_.set_recording(knobs().record > 0, status().rolling);
  exchange_.events.drain([this](const Event& event) {
    recorder_.add(event);
    if (const auto* drum = std::get_if<DrumPlayed>(&event)) {
      tell({"/hit", {std::string(kVoiceNames[drum->voice]), +drum->velocity}});
    } else if (const auto* beat = std::get_if<BeatPlayed>(&event)) {
      tell({"/beat", {static_cast<int>(beat->place.bar + 1), beat->place.beat + 1}});
    }
  });
  while (!waiting_.empty() && (waiting_.front().commands <= status().commands_done ||
                               waiting_.front().deadline_ns < now_ns)) {
    waiting_.front().task();
    waiting_.pop_front();
  }
  const auto oldest =
      std::ranges::find(generators_, status().oldest_generator, &std::shared_ptr<Generator>::get);
  if (oldest != generators_.end()) generators_.erase(generators_.begin(), oldest);

  tell_changes(news);
  report_health();
  autosave(now_ns);
}

std::shared_ptr<Listener> Desk::listen(Listener listener) {
  auto kept = std::make_shared<Listener>(std::move(listener));
  if (listeners_.empty()) {
    told_knobs_ = knobs();
    told_loop_ = loop_messages(status());
  }
  listeners_.push_back(kept);
  return kept;
}

void Desk::tell(const Message& message) {
  std::erase_if(listeners_, [](const std::weak_ptr<Listener>& each) { return each.expired(); });
  for (const std::weak_ptr<Listener>& each : listeners_) {
    if (const auto listener = each.lock()) (*listener)(message);
  }
}

void Desk::tell_changes(bool news) {
  if (listeners_.empty()) return;
  for (const Control& control : controls()) {
    if (control.holds_value() && control.knob().in(knobs()) != control.knob().in(told_knobs_)) {
      tell(value_message(control, knobs()));
    }
  }
  told_knobs_ = knobs();
  if (news) {
    std::vector<Message> loop = loop_messages(status());
    for (std::size_t row = 0; row < loop.size(); ++row) {
      if (loop[row] != told_loop_[row]) tell(loop[row]);
    }
    told_loop_ = std::move(loop);
  }
  if (Message now = status_message(); now != told_status_) {
    told_status_ = std::move(now);
    tell(told_status_);
  }
}

std::vector<Message> Desk::whole_state() {
  std::vector<Message> messages = loop_messages(status());
  for (const Control& control : controls()) {
    if (control.holds_value()) messages.push_back(value_message(control, knobs()));
  }
  messages.insert(messages.end(),
                  {setlist().names_message(), setlist().current_message(), status_message()});
  return messages;
}

Message Desk::status_message() const {
  const Status& now = status();
  const auto flag = [](bool on) { return on ? 1 : 0; };
  const std::uint32_t dropped =
      exchange_.events.dropped() + exchange_.control_midi.dropped() + exchange_.feedback.dropped();
  // clang-format off
  return {"/status", {
      "playing", flag(now.rolling),
      "bar", static_cast<int>(now.place.bar + 1),
      "beat", now.place.beat + 1,
      "step", now.place.slot,
      "tempo", std::round(now.tempo.bpm * 100) / 100,
      "meter", meter_name(now.place.meter),
      "clock", std::string(kLeadNames[static_cast<int>(now.lead)]),
      "mode", std::string(kModeNames[static_cast<int>(now.mode)]),
      "fill", flag(now.filling),
      "scene", setlist_.current(),
      "scene_pending", flag(now.scene_pending),
      "model", state_.model,
      "jack", flag(health.connected),
      "rate", health.rate,
      "period", health.period,
      "realtime", flag(health.realtime),
      "load", std::round(health.load * 1000) / 1000,
      "median_us", health.callback_us[0],
      "p99_us", health.callback_us[1],
      "worst_us", health.callback_us[2],
      "xruns", health.xruns,
      "late_bars", static_cast<int>(now.late_bars),
      "dropped", static_cast<int>(dropped),
      "echo", flag(now.echo),
      "disk_ok", flag(!disk_failing_)}};
  // clang-format on
}

void Desk::report_health() {
  const Lead lead = status().lead;
  if (const Lead last = std::exchange(reported_lead_, lead); last != lead) {
    if (lead == Lead::kCoasting) log_warning("the clock is lost; coasting at its last tempo");
    if (last == Lead::kCoasting && lead != Lead::kOwn) log_info("the clock is back");
  }
  if (status().echo && !std::exchange(reported_echo_, true)) {
    log_warning("drums_out is coming back into play_in; those notes are ignored");
  }
}

// A knob is saved within seconds. The loop changes on every bar, so to spare an SD card it is
// saved twice a minute and at each stop.
void Desk::autosave(std::int64_t now_ns) {
  const bool rolling = status().rolling;
  const bool stopped = std::exchange(was_rolling_, rolling) && !rolling;
  if (stopped || now_ns - flushed_ns_ >= kSecondNs) {
    flushed_ns_ = now_ns;
    recorder_.flush(rolling);
  }
  unsaved_ = unsaved_ || stopped || (rolling && now_ns - saved_ns_ >= 30 * kSecondNs);
  if (!unsaved_ || saving_ || now_ns - saved_ns_ < 3 * kSecondNs) return;
  unsaved_ = status().commands_done < commands_sent_;
  saved_ns_ = now_ns;
  save_state();
}

void Desk::save_state() {
  saving_ = true;
  state_.loop = loop_to_keep();
  state_.scene = setlist_.current();
  errands_.run([this, state = state_] { store_.save_state(state); },
               [this](const std::string& error) {
                 saving_ = false;
                 noting_failure("/state")(error);
               });
}

Errands::Done Desk::noting_failure(const std::string& address, Listener reply) {
  return [this, address, reply = std::move(reply)](const std::string& error) {
    if (!error.empty() && reply) reply(error_message(address, error));
    if (!std::exchange(disk_failing_, !error.empty()) && disk_failing_) {
      log_warning(error + "; nothing can be saved, but the show goes on");
      tell(error_message(address, error));
    }
  };
}

void Desk::reconfigure(Config config) {
  send(config.wiring);
  config.insisted.clear();
  const State next = resume(state_, config);
  for (const Control& control : controls()) {
    if (!control.holds_value()) continue;
    const float value = control.knob().in(next.knobs);
    if (value != control.knob().in(knobs())) set(control, value);
  }
  state_.rig = next.rig;
  state_.rig_model = next.rig_model;
  config_ = std::move(config);
  rebind();
  if (next.model != state_.model) {
    handle(
        {"/model", {next.model}}, [](const Message&) {}, 0);
  }
  read_scenes();
}

void Desk::close() {
  pump(wall_ns());
  for (; !waiting_.empty(); waiting_.pop_front()) waiting_.front().task();
  recorder_.set_recording(false, false);
  save_state();
}

}  // namespace ghostnote
