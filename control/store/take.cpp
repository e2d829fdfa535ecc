#include "control/store/take.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cmath>

namespace ghostnote {
namespace {

constexpr std::string_view kEndOfTrack("\0\xff\x2f\0", 4);

int open_new_midi_file(const std::filesystem::path& path) {
  write_file(path, smf_header(kEndOfTrack.size()) + std::string(kEndOfTrack));
  return open(path.c_str(), O_WRONLY | O_CLOEXEC);
}

}  // namespace

Ticks time_of(const Event& event) {
  return std::visit([](const auto& each) { return each.time; }, event);
}

void Take::add(const Event& event) {
  now_ = time_of(event);
  std::erase_if(drums_, [&](const DrumPlayed& drum) {
    const Ticks end = drum.time + kStep / 2;
    if (end <= now_) note(end, kDrumChannel, kGeneralMidiKit[drum.voice].note, 0);
    return end <= now_;
  });
  std::visit([this](const auto& each) { write(each); }, event);
}

void Take::note(Ticks time, int channel, int pitch, int velocity) {
  if (sounding_[channel * 128 + pitch]) {
    track_.message(time - origin_, {midi::kNoteOff | channel, pitch, 0});
  }
  if (velocity > 0) track_.message(time - origin_, {midi::kNoteOn | channel, pitch, velocity});
  sounding_[channel * 128 + pitch] = velocity > 0;
}

void Take::write(const DrumPlayed& drum) {
  std::erase_if(drums_, [&](const DrumPlayed& last) { return last.voice == drum.voice; });
  drums_.push_back(drum);
  note(drum.time, kDrumChannel, kGeneralMidiKit[drum.voice].note, drum.velocity);
}

void Take::write(const NoteHeard& heard) {
  const MidiMessage message = heard.message;
  const int channel = message.channel() + (message.channel() == kDrumChannel ? 1 : 0);
  if (message.kind() == midi::kNoteOn || message.kind() == midi::kNoteOff) {
    note(heard.time, channel, message.first, message.is_note_on() ? message.second : 0);
  } else {
    track_.message(heard.time - origin_, {message.kind() | channel, message.first, message.second});
  }
}

void Take::write(const BeatPlayed& beat) {
  if (meter_ != beat.place.meter) track_.meter(beat.time - origin_, beat.place.meter);
  meter_ = beat.place.meter;
  if (!tempo_ || std::abs(tempo_->bpm - beat.tempo.bpm) > 0.05) {
    track_.tempo(beat.time - origin_, beat.tempo);
    tempo_ = beat.tempo;
  }
}

void Take::end_notes() {
  for (int key = 0; key < 16 * 128; ++key) note(now_ + kStep / 2, key / 128, key % 128, 0);
  drums_.clear();
}

GrowingFile::GrowingFile(const std::filesystem::path& path)
    : file_(open_new_midi_file(path), path), track_bytes_(kEndOfTrack.size()) {}

void GrowingFile::write_at(std::size_t position, std::string_view bytes) const {
  lseek(file_.get(), static_cast<off_t>(position), SEEK_SET);
  file_.write(bytes);
  file_.sync();
}

// The events go past the end, where readers ignore them. Then the track's length takes them in.
// Last, one byte turns the old End of Track into an empty text event.
void GrowingFile::append(const std::string& events) {
  if (events.empty()) return;
  const std::size_t old_end = smf_header(0).size() + track_bytes_;
  write_at(old_end, events + std::string(kEndOfTrack));
  track_bytes_ += events.size() + kEndOfTrack.size();
  write_at(0, smf_header(track_bytes_));
  write_at(old_end - 2, "\x01");
}

}  // namespace ghostnote
