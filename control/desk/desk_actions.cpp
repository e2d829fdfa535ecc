// The controls that take more than a knob or a trigger.
#include <malloc.h>

#include <algorithm>

#include "control/desk/desk.hpp"
#include "control/desk/loop_messages.hpp"
#include "control/system/log.hpp"

namespace ghostnote {
namespace {

// Pd and Max split a name at its spaces.
Argument joined(const std::vector<Argument>& words) {
  if (words.size() == 1) return words[0];
  std::string text;
  for (const Argument& word : words) text += (text.empty() ? "" : " ") + to_text(word);
  return text;
}

}  // namespace

void Desk::act(Action action, const std::vector<Argument>& arguments, const Listener& reply,
               std::int64_t now_ns) {
  const bool bare = arguments.empty();
  if ((action == Action::kKeep || action == Action::kSave || action == Action::kForget) &&
      errands_.backed_up()) {
    throw Refusal("the disk is behind; try again in a moment");
  }
  switch (action) {
    case Action::kGo:
      return send(status().rolling && !status().ended ? Trigger::kFill : Trigger::kStart);
    case Action::kTap:
      if (const std::optional<double> rate = tap_tempo_.tap(now_ns)) {
        const Control& tempo = control_named("tempo");
        const double quarters = BarGrid{.meter = status().place.meter}.place(0).beat_steps / 4.0;
        set(tempo, std::clamp(static_cast<float>(*rate * quarters), tempo.low, tempo.high));
      }
      return;
    case Action::kTransition:
      if (setlist().has_next()) return recall("next", true);
      return send(Trigger::kFill);
    case Action::kKeep:
      return recorder_.keep(
          bare ? 8 : whole_in(joined(arguments), "bars", 1, Recorder::kMaxKeptBars), reply);
    case Action::kNote:
      if (exchange_.commands.size() >= kMostWaitingNotes)
        throw Refusal("notes are coming too fast");
      return send(PlayedNote{parse_note(arguments), now_ns});
    case Action::kCell:
      return send(parse_cell(arguments));
    case Action::kPattern: {
      if (arguments.size() > 1) return send(parse_pattern(arguments));
      const int voice = bare ? -1 : parse_voice(arguments[0]);
      return when_settled(now_ns, [this, reply, voice] {
        const std::vector<Message> rows = loop_messages(status());
        if (voice >= 0) return reply(rows[voice]);
        for (const Message& row : rows) reply(row);
      });
    }
    case Action::kScene:
      return bare ? reply(setlist().current_message()) : recall(joined(arguments), false);
    case Action::kScenes:
      return reply(setlist().names_message());
    case Action::kSave: {
      std::string name = bare ? setlist().current() : to_text(joined(arguments));
      if (bare && name.empty()) name = setlist().unused_name();
      return when_settled(now_ns, [this, reply, saved = setlist().name_for_saving(name)] {
        save_scene(saved, reply);
      });
    }
    case Action::kModel:
      return bare ? reply({"/model", {state_.model}})
                  : load_models(to_text(joined(arguments)), reply);
    case Action::kLearn:
      learning_ = bare ? nullptr : &control_named(to_text(joined(arguments)));
      return;
    case Action::kForget: {
      const Control* control = &control_named(to_text(joined(arguments)));
      std::erase_if(learned_, [&](const Binding& each) { return each.control == control; });
      return save_learned();
    }
    case Action::kStatus:
      return reply(status_message());
    case Action::kSubscribe:
    case Action::kUnsubscribe:
    case Action::kReplyTo:
      throw Refusal("this works only over OSC");
  }
}

void Desk::when_settled(std::int64_t now_ns, Mailbox::Task task) {
  constexpr std::size_t kMostWaiting = 64;
  if (waiting_.size() >= kMostWaiting) throw Refusal("requests are coming too fast; slow down");
  send_turns();
  waiting_.push_back({commands_sent_, now_ns + kSecondNs / 2, std::move(task)});
}

// However many scenes there are, start-up doesn't wait for them. Only their first use does.
void Desk::read_scenes() {
  const auto reading =
      std::make_shared<std::packaged_task<Scenes()>>([this] { return store_.load_scenes(); });
  arriving_scenes_ = reading->get_future();
  errands_.run([reading] { (*reading)(); },
               [this](const std::string&) { tell(setlist().names_message()); });
}

Setlist& Desk::setlist() {
  try {
    if (arriving_scenes_.valid()) setlist_.load(arriving_scenes_.get(), config_.setlist);
  } catch (const std::runtime_error& error) {
    log_warning(error.what());
  }
  return setlist_;
}

void Desk::recall(const Argument& which, bool after_fill) {
  if (exchange_.commands.size() >= kMostWaitingTurns) throw Refusal("commands are coming too fast");
  const Scene& scene = setlist().select(which);
  SceneChange change{knobs(), scene.loop, after_fill};
  for (const auto& [control, value] : scene.controls) control->knob().in(change.knobs) = value;
  send(change);
  state_.knobs = change.knobs;
  recalled_loop_ = scene.loop;
  tell(setlist().current_message());
}

LoopImage Desk::loop_to_keep() const {
  return status().scene_pending ? recalled_loop_.value_or(status().loop) : status().loop;
}

void Desk::save_scene(const std::string& name, const Listener& reply) {
  const Scene scene = scene_of(knobs(), loop_to_keep());
  setlist().put(name, scene);  // Even with a dead disk, it lasts the show.
  unsaved_ = true;
  tell(setlist().names_message());
  tell(setlist().current_message());
  errands_.run([this, name, scene] { store_.save_scene(name, scene); },
               [name, reply, failed = noting_failure("/save", reply)](const std::string& error) {
                 failed(error);
                 if (error.empty()) reply({"/saved", {name}});
               });
}

void Desk::load_models(const std::string& name, const Listener& reply) {
  constexpr std::size_t kMostSets = 3;
  if (loading_models_ || generators_.size() >= kMostSets) {
    throw Refusal("other models are still being changed; try again after the bar line");
  }
  loading_models_ = true;
  const auto loaded = std::make_shared<std::shared_ptr<Generator>>();
  errands_.run(
      [this, name, loaded] {
        *loaded = load_models_(store_.model_folders(name));
        malloc_trim(0);  // The files' floats were only needed for packing.
      },
      [this, name, loaded, reply](std::string error) {
        loading_models_ = false;
        if (error.empty() && exchange_.commands.size() >= kMostWaitingTurns) {
          error = "commands are coming too fast";
        }
        if (!error.empty()) {
          log_warning(error + "; the loaded models play on");
          return reply(error_message("/model", error));
        }
        generators_.push_back(*loaded);
        send(UseModels{loaded->get()});
        state_.model = name;
        reply({"/model", {name}});
      });
}

void Desk::rebind() {
  midi_map_.bind({&config_.controller_bindings, &config_.bindings, &learned_});
}

void Desk::save_learned() {
  rebind();
  errands_.run([this, bindings = learned_] { store_.save_learned(bindings); },
               noting_failure("/learn"));
}

}  // namespace ghostnote
