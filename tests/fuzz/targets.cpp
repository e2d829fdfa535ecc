#include "tests/fuzz/targets.hpp"

#include <algorithm>

#include "control/desk/loop_messages.hpp"
#include "control/osc/codec.hpp"
#include "control/store/formats.hpp"
#include "engine/midi/smf_reader.hpp"
#include "engine/midi/smf_writer.hpp"
#include "engine/net/stage_network.hpp"
#include "engine/offline/song_map.hpp"

namespace ghostnote {
namespace {

template <typename Refused, typename Parse>
bool taken(Parse parse) {
  try {
    parse();
    return true;
  } catch (const Refused&) {
    return false;
  }
}

}  // namespace

bool fuzz_midi(std::string_view bytes) {
  Song song;
  if (!taken<std::runtime_error>([&] { song = parse_song(bytes); })) return false;
  const SongMap map(song);
  serialize_song(map.with_notes(song.notes, map.bars()));
  return true;
}

bool fuzz_model(std::string_view bytes) {
  return taken<std::runtime_error>([&] {
    StageNetwork network(parse_model(bytes));
    network.pass(std::vector<float>(network.shape().inputs));
  });
}

bool fuzz_osc(std::string_view bytes) {
  bool clean = true;
  const auto check = [&](const Message& message) {
    const std::vector<Argument>& arguments = message.arguments;
    encode_osc(message);
    taken<Refusal>([&] { parse_note(arguments); });
    taken<Refusal>([&] { parse_cell(arguments); });
    if (arguments.empty()) return;
    taken<Refusal>([&] { parse_pattern(arguments); });
    taken<Refusal>([&] { control_named(message.address).check(arguments[0]); });
  };
  decode_osc(bytes, check, [&](const Message&) { clean = false; });
  return clean;
}

bool fuzz_yaml(std::string_view bytes) {
  // A config may name other files. The fuzzer's has nowhere to look, and no way out of there.
  if (bytes.find(".y") != std::string::npos) return false;
  std::optional<Yaml> file;
  taken<FileMistake>([&] { file = Yaml::parse(std::string(bytes), "/nonexistent/rig.yaml"); });
  if (!file) return false;
  const std::array<bool, 4> kinds{taken<FileMistake>([&] { make_config(file, {}); }),
                                  taken<FileMistake>([&] { scene_yaml(parse_scene(*file)); }),
                                  taken<FileMistake>([&] { state_yaml(parse_state(*file)); }),
                                  taken<FileMistake>([&] { learned_yaml(parse_learned(*file)); })};
  return std::ranges::count(kinds, true) > 0;
}

}  // namespace ghostnote
