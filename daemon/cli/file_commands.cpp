#include "daemon/cli/file_commands.hpp"

#include <algorithm>
#include <iostream>

#include "control/desk/loop_messages.hpp"
#include "control/store/store.hpp"
#include "daemon/cli/choose_part.hpp"
#include "engine/base/files.hpp"
#include "engine/midi/smf_reader.hpp"
#include "engine/midi/smf_writer.hpp"
#include "engine/models/load.hpp"
#include "engine/offline/offline.hpp"

namespace ghostnote {
namespace {

bool given(const Config& config, const char* name) {
  const Control& control = control_named(name);
  const Knobs defaults;
  return std::ranges::find(config.insisted, &control) != config.insisted.end() ||
         control.knob().in(config.knobs) != control.knob().in(defaults);
}

// A file's tempo and meter stand, unless the user gives others.
Song read_input(const FileJob& job, const Config& config, Source source) {
  Song song;
  if (!job.input.empty()) {
    std::error_code no_output_yet;
    if (equivalent(job.input, job.output, no_output_yet)) {
      throw WrongCall("the output would overwrite the input; give -o another file");
    }
    song = read_song(job.input);
    const std::string guess = choose_part(song, job.track, job.channel, source);
    if (!guess.empty()) std::cerr << "ghostnote: " << guess << '\n';
  }
  if (given(config, "tempo")) song.tempos = {{Ticks(0), Tempo(config.knobs.tempo)}};
  if (given(config, "meter")) song.meters = {{Ticks(0), kMeters[as<int>(config.knobs.meter)]}};
  return song;
}

std::unique_ptr<Generator> models_of(const Config& config) {
  return load_generator(Store(config.state_dir).model_folders(config.model));
}

void need_notes(const Song& song, const FileJob& job, const char* remedy) {
  if (song.notes.empty()) throw std::runtime_error(job.input.string() + " has no notes" + remedy);
}

void need_drums(const Song& song, const FileJob& job, const Config& config) {
  const auto is_drum = [&](const Note& note) { return config.wiring.drum_notes[note.pitch] >= 0; };
  if (std::ranges::none_of(song.notes, is_drum)) {
    throw std::runtime_error(job.input.string() + " has no drum notes that the ekit map knows");
  }
}

}  // namespace

void run_render(const FileJob& job, const Config& config) {
  const Song song = read_input(job, config, as<Source>(config.knobs.source));
  if (!job.bars) need_notes(song, job, "; --bars N plays N bars without any");
  const RenderOptions options{.bars = job.bars, .drum_notes = config.wiring.drum_notes};
  write_file(job.output, serialize_song(render(song, config.knobs, *models_of(config), options)));
}

void run_drumify(const FileJob& job, const Config& config) {
  const Song song = read_input(job, config, as<Source>(config.knobs.source));
  need_notes(song, job, " to drum to");
  if (as<Source>(config.knobs.source) == Source::kDrums) need_drums(song, job, config);
  write_file(job.output, serialize_song(drumify(song, config.knobs, *models_of(config),
                                                config.wiring.drum_notes)));
}

void run_refill(const FileJob& job, const Config& config) {
  Knobs knobs = config.knobs;
  for (const std::string& name : job.locks) {
    try {
      knobs.voices[parse_voice(name)].lock = 1;
    } catch (const Refusal& refusal) {
      throw WrongCall(std::string("--lock: ") + refusal.what());
    }
  }
  if (job.input.empty() && !job.locks.empty()) {
    throw WrongCall("--lock keeps voices of a drum file; name one, or leave --lock out");
  }
  // With locks to hold on to, all the rest is drawn anew. Without, the file is varied.
  if (knobs.locked_voices().any() && !given(config, "change")) knobs.change = 1;
  const Song song = read_input(job, config, Source::kDrums);
  if (!job.input.empty()) need_drums(song, job, config);
  write_file(job.output,
             serialize_song(refill(song, knobs, *models_of(config), config.wiring.drum_notes)));
}

}  // namespace ghostnote
