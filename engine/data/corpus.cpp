#include "engine/data/corpus.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <stdexcept>

#include "engine/base/files.hpp"
#include "engine/midi/song.hpp"

namespace ghostnote {
namespace {

constexpr std::string_view kCorpusMagic = "ghostnote corpus 1\n";
constexpr std::size_t kMaxCorpusBytes = std::size_t{8} << 30;
constexpr float kOffsetUnits = 254;

int column_of(Source source) { return source == Source::kBass ? kVoices : kVoices + 1; }

}  // namespace

Take::Take(const Label& its_label, std::span<const StepHits> drums, std::span<const Hit> bass,
           std::span<const Hit> keys)
    : label(its_label), steps_((drums.size() + kBarSteps - 1) / kBarSteps * kBarSteps) {
  const auto put = [this](std::size_t step, int column, Hit hit) {
    if (!hit || step >= steps_.size()) return;
    steps_[step][column] = {midi_velocity(hit.velocity),
                            static_cast<std::int8_t>(std::lround(hit.offset * kOffsetUnits))};
  };
  for (std::size_t step = 0; step < drums.size(); ++step) {
    for (int voice = 0; voice < kVoices; ++voice) put(step, voice, drums[step][voice]);
  }
  for (const auto& [source, taps] : {std::pair(Source::kBass, bass), {Source::kKeys, keys}}) {
    for (std::size_t step = 0; step < taps.size(); ++step) put(step, column_of(source), taps[step]);
  }
}

Hit Take::at(int step, int column) const {
  if (step < 0 || step >= steps()) return {};
  const PackedHit packed = steps_[step][column];
  return {packed.velocity / 127.0F, packed.offset / kOffsetUnits};
}

std::vector<StepHits> Take::drums(int first, int count) const {
  std::vector<StepHits> result(count);
  for (int step = 0; step < count; ++step) {
    for (int voice = 0; voice < kVoices; ++voice) result[step][voice] = at(first + step, voice);
  }
  return result;
}

std::vector<Hit> Take::part(Source source, int first, int count) const {
  std::vector<Hit> result(count);
  for (int step = 0; step < count; ++step) result[step] = at(first + step, column_of(source));
  return result;
}

std::vector<int> Take::bars_with(Source source) const {
  std::vector<int> result;
  for (int bar = 0; bar < bars(); ++bar) {
    bool drums_play = false;
    bool part_plays = false;
    for (const PackedStep& step : std::span(steps_).subspan(bar * kBarSteps, kBarSteps)) {
      for (int voice = 0; voice < kVoices; ++voice) drums_play |= step[voice].velocity > 0;
      part_plays |= step[column_of(source)].velocity > 0;
    }
    if (drums_play && part_plays) result.push_back(bar);
  }
  return result;
}

void write_corpus(const std::filesystem::path& path, const Corpus& corpus) {
  std::string bytes(kCorpusMagic);
  const auto put = [&bytes](const auto* data, std::size_t count) {
    bytes.append(reinterpret_cast<const char*>(data), count * sizeof *data);
  };
  for (const Take& take : corpus) {
    const std::uint32_t steps = take.steps();
    put(&take.label, 1);
    put(&steps, 1);
    put(take.steps_.data(), steps);
  }
  write_file(path, bytes);
}

Corpus read_corpus(const std::filesystem::path& path) {
  const std::string bytes = read_file(path, kMaxCorpusBytes);
  const auto require = [&path](bool sound) {
    if (sound) return;
    throw std::runtime_error(path.string() +
                             ": not a whole corpus; make it with `ghostnote-train prepare`");
  };
  require(bytes.starts_with(kCorpusMagic));
  std::string_view rest = std::string_view(bytes).substr(kCorpusMagic.size());
  const auto get = [&](auto* data, std::size_t count) {
    require(rest.size() >= count * sizeof *data);
    std::memcpy(data, rest.data(), count * sizeof *data);
    rest.remove_prefix(count * sizeof *data);
  };
  Corpus corpus;
  while (!rest.empty()) {
    Take take({}, {});
    std::uint32_t steps = 0;
    get(&take.label, 1);
    get(&steps, 1);
    require(steps > 0 && steps <= rest.size() && take.label.style < kStyleNames.size() &&
            take.label.bpm > 0);
    take.steps_.resize(steps);
    get(take.steps_.data(), steps);
    corpus.push_back(std::move(take));
  }
  return corpus;
}

std::vector<const Take*> takes_of(const Corpus& corpus, Origin origin, Split split) {
  std::vector<const Take*> takes;
  for (const Take& take : corpus) {
    if (take.label.origin == origin && take.label.split == split) takes.push_back(&take);
  }
  return takes;
}

Pattern as_pattern(std::span<const StepHits> steps) {
  Pattern pattern{};
  std::copy_n(steps.begin(), std::min<std::size_t>(steps.size(), kLoopSteps), pattern.begin());
  return pattern;
}

std::vector<Hit> flatten_voices(std::span<const StepHits> steps, VoiceSet voices) {
  std::vector<Hit> taps;
  taps.reserve(steps.size());
  for (StepHits step : steps) {
    for (int voice = 0; voice < kVoices; ++voice) {
      if (!voices[voice]) step[voice] = {};
    }
    taps.push_back(flatten(step));
  }
  return taps;
}

}  // namespace ghostnote
