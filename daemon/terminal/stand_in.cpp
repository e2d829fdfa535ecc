#include "daemon/terminal/stand_in.hpp"

#include <jack/midiport.h>

#include <algorithm>
#include <iostream>

#include "daemon/alsa/controllers.hpp"
#include "daemon/jack/jack_client.hpp"
#include "daemon/jack/jack_position.hpp"
#include "daemon/jack/uncancelled.hpp"
#include "daemon/terminal/interrupt.hpp"
#include "engine/midi/smf_reader.hpp"

namespace ghostnote {
namespace {

struct Cue {
  Ticks time;
  MidiMessage message;
};

// A song keeps no lengths, so a note lasts until the next attack, and at most a dotted eighth.
std::vector<Cue> cues_of(const Song& song, Ticks length) {
  std::vector<Cue> cues;
  for (const Note& note : song.notes) {
    const auto next = std::ranges::upper_bound(song.notes, note.time + kStep / 2, {}, &Note::time);
    const Ticks until = next != song.notes.end() ? next->time : length;
    const Ticks end = std::min(until - kStep / 8, note.time + kStep * 3);
    const auto add = [&](Ticks time, int kind, int first, int second) {
      cues.push_back({Ticks(floor_mod(time.count, length.count)),
                      MidiMessage(kind | note.channel, first, second)});
    };
    add(note.time, midi::kNoteOn, note.pitch, note.velocity);
    add(std::max(end, note.time + kStep / 4), midi::kNoteOff, note.pitch, 0);
  }
  std::ranges::stable_sort(cues, {}, &Cue::time);
  return cues;
}

std::vector<std::string> take_names(const char** list) {
  std::vector<std::string> names;
  for (const char** name = list; name != nullptr && *name != nullptr; ++name) {
    names.emplace_back(*name);
  }
  jack_free(list);
  return names;
}

class StandIn {
 public:
  StandIn(const Song& song, const Config& config)
      : length_(song.meters[0].meter.bar() *
                (song.notes.back().time.floor(song.meters[0].meter.bar()) + 1)),
        cues_(cues_of(song, length_)),
        play_in_(config.jack_name + ":play_in"),
        client_(open_jack(config.jack_name + "-stand-in", config.jack_server)) {
    if (!client_ || jack_port_by_name(client_.get(), play_in_.c_str()) == nullptr) {
      throw std::runtime_error("JACK has no " + play_in_ + "; is `ghostnote run` running?");
    }
    for (const Note& note : song.notes) programs_[note.channel] = note.program;
    out_ = jack_port_register(client_.get(), "out", JACK_DEFAULT_MIDI_TYPE, JackPortIsOutput, 0);
    ear_ = jack_port_register(client_.get(), "ear", JACK_DEFAULT_MIDI_TYPE, JackPortIsInput, 0);
    if (out_ == nullptr || ear_ == nullptr) throw std::runtime_error("JACK has no room for a port");
    const auto process = [](jack_nframes_t frames, void* pointer) {
      uncancelled([&] { static_cast<StandIn*>(pointer)->process(frames); });
      return 0;
    };
    jack_set_process_callback(client_.get(), process, this);
    jack_on_shutdown(
        client_.get(),
        [](void* pointer) {
          uncancelled([&] { static_cast<StandIn*>(pointer)->server_gone = true; });
        },
        this);
    jack_activate(client_.get());
  }

  // Also listens to whatever else feeds play_in.
  void patch(const Patterns& also) {
    jack_client_t* const client = client_.get();
    const std::string out = jack_port_name(out_);
    for (const std::string& name :
         take_names(jack_get_ports(client, nullptr, JACK_DEFAULT_MIDI_TYPE, JackPortIsInput))) {
      const bool wanted = name == play_in_ || (also.match(name) && name != jack_port_name(ear_));
      if (wanted && jack_port_connected_to(out_, name.c_str()) == 0) {
        jack_connect(client, out.c_str(), name.c_str());
      }
    }
    const jack_port_t* const play_in = jack_port_by_name(client, play_in_.c_str());
    if (play_in == nullptr) return;
    for (const std::string& name : take_names(jack_port_get_all_connections(client, play_in))) {
      if (name != out && jack_port_connected_to(ear_, name.c_str()) == 0) {
        jack_connect(client, name.c_str(), jack_port_name(ear_));
      }
    }
  }

  std::atomic<bool> silenced{false};
  std::atomic<bool> server_gone{false};

 private:
  void process(jack_nframes_t frames) GN_REALTIME {
    void* const heard = jack_port_get_buffer(ear_, frames);
    jack_midi_event_t event;
    for (std::uint32_t index = 0; jack_midi_event_get(&event, heard, index) == 0; ++index) {
      if (MidiMessage::parse(event.buffer, event.size).is_note_on()) silenced = true;
    }
    buffer_ = jack_port_get_buffer(out_, frames);
    jack_midi_clear_buffer(buffer_);
    jack_position_t position;
    const jack_transport_state_t state = jack_transport_query(client_.get(), &position);
    const Transport transport = read_transport(state, position);
    if (silenced || transport.state != Transport::State::kRolling || !transport.bbt) {
      return end_notes();
    }
    const Bbt& bbt = *transport.bbt;
    const double beats =
        (bbt.bar - 1) * bbt.beats_per_bar + (bbt.beat - 1) + bbt.tick / bbt.ticks_per_beat;
    const Ticks beat = kQuarter.scaled(4 / bbt.beat_type);
    const Ticks span = beat.scaled(bbt.bpm / 60 * frames / jack_get_sample_rate(client_.get()));
    if (span <= Ticks(0) || span > length_) return end_notes();
    play(beat.scaled(beats), span, frames);
  }

  // Each cycle takes up where the last left off, whatever the master has rounded.
  void play(Ticks now, Ticks span, jack_nframes_t frames) GN_REALTIME {
    if (!played_until_ || (now - *played_until_).magnitude() > kStep / 2) {
      end_notes();
      played_until_ = now;
      for (int channel = 0; channel < 16; ++channel) {
        if (programs_[channel] > 0) {
          send(0, MidiMessage(midi::kProgramChange | channel, programs_[channel]));
        }
      }
    }
    const Ticks from = *played_until_;
    played_until_ = std::max(from, now + span);
    for (Ticks lap = length_ * from.floor(length_); lap < *played_until_; lap = lap + length_) {
      for (auto cue = std::ranges::lower_bound(cues_, from - lap, {}, &Cue::time);
           cue != cues_.end() && lap + cue->time < *played_until_; ++cue) {
        const double frame = (lap + cue->time - now).over(span) * frames;
        send(static_cast<jack_nframes_t>(std::clamp(frame, 0.0, frames - 1.0)), cue->message);
      }
    }
  }

  void end_notes() GN_REALTIME {
    played_until_.reset();
    for (int key = 0; sounding_.any(); ++key) {
      if (sounding_[key]) send(0, MidiMessage(midi::kNoteOff | key / 128, key % 128));
    }
  }

  void send(jack_nframes_t frame, MidiMessage message) GN_REALTIME {
    if (message.kind() != midi::kProgramChange) {
      sounding_[message.channel() * 128 + message.first] = message.is_note_on();
    }
    jack_midi_event_write(buffer_, frame, message.bytes().data(), message.size());
  }

  Ticks length_;
  std::vector<Cue> cues_;
  std::array<std::uint8_t, 16> programs_{};
  std::bitset<16 * 128> sounding_;
  std::optional<Ticks> played_until_;
  std::string play_in_;
  jack_port_t* out_ = nullptr;
  jack_port_t* ear_ = nullptr;
  void* buffer_ = nullptr;
  JackHandle client_;  // Last, so that the callback ends first.
};

}  // namespace

void run_stand_in(const std::filesystem::path& file, const Patterns& also, const Config& config) {
  const Song song = read_song(file);
  if (song.notes.empty()) throw std::runtime_error(file.string() + " has no notes to play");
  const std::atomic<bool>& interrupted = catch_interrupts();
  StandIn stand_in(song, config);
  Mailbox mailbox;
  const auto hear = [&](MidiMessage message, std::int64_t) {
    if (message.is_note_on()) stand_in.silenced = true;
  };
  Config listening = config;
  listening.alsa_feedback = {};
  const Controllers controllers(Controllers::Api::kAlsa, listening, mailbox, {hear, [] {}});
  while (!interrupted && !stand_in.silenced) {
    if (stand_in.server_gone) throw std::runtime_error("the JACK server has gone");
    stand_in.patch(also);
    mailbox.bell.wait(200);
    mailbox.run_tasks();
  }
  if (stand_in.silenced.exchange(true)) std::cout << "a performer has taken over\n";
  std::this_thread::sleep_for(std::chrono::milliseconds(200));  // For the note-offs to go out.
}

}  // namespace ghostnote
