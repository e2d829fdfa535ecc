#include "engine/clock/master_reader.hpp"

#include <cmath>

namespace ghostnote {
namespace {

constexpr double kTicksPerBeat = 1920;

bool within(double value, double low, double high) { return value >= low && value <= high; }

// Written so that NaN fails. A rounded tick may equal ticks_per_beat.
std::optional<Meter> meter_if_sane(const Bbt& bbt) {
  if (!within(bbt.beats_per_bar, 1, 32) || !within(bbt.beat_type, 1, 16)) return {};
  Meter meter{static_cast<int>(bbt.beats_per_bar), static_cast<int>(bbt.beat_type)};
  if (meter.beats != bbt.beats_per_bar) {  // Some write 7/8 as 3.5/4.
    meter = {static_cast<int>(bbt.beats_per_bar * 2), meter.unit * 2};
  }
  const bool sane = meter.playable() && within(bbt.bar, 1, 1e6) &&
                    within(bbt.beat, 1, std::ceil(bbt.beats_per_bar)) &&
                    within(bbt.ticks_per_beat, 1, 1e9) && within(bbt.tick, 0, bbt.ticks_per_beat) &&
                    within(bbt.bpm, 10, 1000) && bbt.frames_ago < 1'000'000;
  return sane ? std::optional(meter) : std::nullopt;
}

Ticks beat_of(const Bbt& bbt) { return kQuarter.scaled(4 / bbt.beat_type); }

}  // namespace

std::optional<MasterReading> MasterReader::read(const Transport& transport, Frames now,
                                                double frames_per_second) GN_REALTIME {
  const std::optional<Meter> meter = transport.bbt ? meter_if_sane(*transport.bbt) : std::nullopt;
  if (!meter || !transport.bbt) return {};
  const Bbt& bbt = *transport.bbt;
  const Ticks beat = beat_of(bbt);
  SongPosition song{bbt.bar - 1, beat.scaled(bbt.beat - 1 + bbt.tick / bbt.ticks_per_beat), *meter};
  const Ticks grain = bbt.whole_ticks ? beat.scaled(1 / bbt.ticks_per_beat) : Ticks(0);

  if (transport.state != Transport::State::kRolling) {
    last_moved_ = mark_frame_ = now + Frames(frames_per_second);
  } else if (song.length() != last_length_ || now < last_moved_) {
    last_moved_ = now;
    weigh_bpm_unit(bbt, song.length(), now, frames_per_second);
  }
  last_length_ = song.length();

  const Tempo tempo(bpm_counts_quarters_ ? bbt.bpm : bbt.bpm * 4 / bbt.beat_type);
  const Timeline speed(frames_per_second, tempo);
  if (speed.length(now - last_moved_) > grain * 2) return {};
  song.in_bar = song.in_bar + speed.length(Frames(bbt.frames_ago));
  return MasterReading{song, tempo, grain};
}

void MasterReader::weigh_bpm_unit(const Bbt& bbt, Ticks length, Frames now,
                                  double rate) GN_REALTIME {
  const Ticks if_quarters = Timeline(rate, Tempo(bbt.bpm)).length(now - mark_frame_);
  if (if_quarters >= Ticks(0) && if_quarters < kStep / 4) return;
  if (if_quarters > Ticks(0)) {
    const double speed = (length - mark_length_).over(if_quarters);
    if (within(speed * bbt.beat_type / 4, 0.75, 1.25)) {
      bpm_counts_quarters_ = false;
    } else if (within(speed, 0.75, 1.25)) {
      bpm_counts_quarters_ = true;
    }
  }
  mark_length_ = length;
  mark_frame_ = now;
}

Bbt describe(const SongPosition& song, Tempo tempo) GN_REALTIME {
  Bbt bbt{.bar = static_cast<std::int32_t>(song.bar + 1),
          .whole_ticks = false,
          .ticks_per_beat = kTicksPerBeat,
          .beats_per_bar = static_cast<double>(song.meter.beats),
          .beat_type = static_cast<double>(song.meter.unit),
          .bpm = tempo.bpm * song.meter.unit / 4};
  const Ticks beat = beat_of(bbt);
  const std::int64_t beats = song.in_bar.floor(beat);
  bbt.beat = static_cast<std::int32_t>(beats + 1);
  bbt.tick = (song.in_bar - beat * beats).over(beat) * kTicksPerBeat;
  return bbt;
}

}  // namespace ghostnote
