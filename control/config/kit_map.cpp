#include "control/config/kit_map.hpp"

#include <algorithm>

namespace ghostnote {

KitMap parse_kit(const Yaml& map) {
  KitMap kit;
  kit.voices.fill(-1);
  const std::vector<Yaml::Entry> entries = map.entries();
  for (const auto& [key, value] : entries) {
    if (key != "channel") continue;
    for (Pad& pad : kit.pads) pad.channel = value.whole(key, 1, 16) - 1;
  }
  for (const Yaml::Entry& entry : entries) {
    if (entry.key == "channel" || entry.value.empty()) continue;
    const auto voice = std::ranges::find(kVoiceNames, entry.key) - kVoiceNames.begin();
    if (voice == kVoices) entry.unknown(strings(kVoiceNames));
    Pad& pad = kit.pads[voice];
    if (!entry.value.is_map()) {
      pad.note = entry.value.whole(entry.key, 0, 127);
      continue;
    }
    for (const Yaml::Entry& part : entry.value.entries()) {
      if (part.key == "note") {
        pad.note = part.value.whole(part.key, 0, 127);
      } else if (part.key == "channel") {
        pad.channel = part.value.whole(part.key, 1, 16) - 1;
      } else if (part.key == "also") {
        for (const Yaml& note : part.value.items()) {
          kit.voices[note.whole("note", 0, 127)] = static_cast<std::int8_t>(voice);
        }
      } else {
        part.unknown({"note", "channel", "also"});
      }
    }
  }
  for (int voice = kVoices - 1; voice >= 0; --voice) {
    kit.voices[kit.pads[voice].note] = static_cast<std::int8_t>(voice);
  }
  return kit;
}

}  // namespace ghostnote
