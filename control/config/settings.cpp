// The table of settings, and how each is read.
#include <arpa/inet.h>
#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <set>

#include "control/config/config.hpp"
#include "control/config/kit_map.hpp"
#include "control/system/folders.hpp"

namespace ghostnote {
namespace {

using Read = decltype(Setting::read);

Read text_into(std::string Config::*field) {
  return [field](Config& config, const Yaml& value) { config.*field = value.text(); };
}

Read host_into(std::string Config::*field) {
  return [field](Config& config, const Yaml& value) {
    const in_addr address{htonl(value.here([&] { return parse_network(value.text()); }).address)};
    config.*field = inet_ntoa(address);
  };
}

Read port_into(int Config::*field, int lowest) {
  return [=](Config& config, const Yaml& value) {
    config.*field = value.whole("the port", lowest, 65535);
  };
}

Read patterns_into(Patterns Config::*field) {
  return [field](Config& config, const Yaml& value) { config.*field = {value.texts()}; };
}

// A shipped map by name, or a file of the user's by a path that ends in .yaml.
Yaml map_named(const Yaml& value, const char* kind) {
  if (value.is_map()) return value;
  const std::filesystem::path name = value.text();
  if (name.extension() == ".yaml" || name.extension() == ".yml") {
    const std::filesystem::path path = value.folder() / expand_home(name);
    if (!is_regular_file(path)) value.fail("there is no file " + path.string());
    return Yaml::load(path);
  }
  const std::filesystem::path folder = shipped_folder() / "configs" / kind;
  std::set<std::string> shipped;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    if (plain_name(file.path().stem().string()) == plain_name(name.string())) {
      return Yaml::load(file.path());
    }
    shipped.insert(file.path().stem());
  }
  value.fail(fmt::format("{} is not among the shipped {}; use {}, or the path of a .yaml file",
                         name.string(), kind, fmt::join(shipped, ", ")));
}

void read_controllers(Config& config, const Yaml& value) {
  constexpr std::size_t kMaxControllers = 16;
  config.controller_bindings.clear();
  const std::vector<Yaml> names = value.items();
  if (names.size() > kMaxControllers) value.fail("there are more controllers than the limit of 16");
  for (const Yaml& name : names) {
    for (const Yaml::Entry& entry : map_named(name, "controllers").entries()) {
      if (entry.key != "bindings") entry.unknown({"bindings"});
      std::ranges::copy(parse_bindings(entry.value),
                        std::back_inserter(config.controller_bindings));
    }
  }
}

void read_state_dir(Config& config, const Yaml& value) {
  config.state_dir =
      value.text().empty() ? default_state_folder() : value.folder() / expand_home(value.text());
}

void read_allow(Config& config, const Yaml& value) {
  config.osc_allow.clear();
  for (const Yaml& host : value.items()) {
    config.osc_allow.push_back(host.here([&] { return parse_network(host.text()); }));
  }
}

Setting connect_row(const std::string& port) {
  return {"connect." + port, "", "JACK ports to connect " + port + " to, by pattern",
          [port](Config& config, const Yaml& value) { config.connect[port] = {value.texts()}; }};
}

}  // namespace

Network parse_network(const std::string& text) {
  const std::size_t slash = text.find('/');
  const std::string host = text == "localhost" ? "127.0.0.1" : text.substr(0, slash);
  in_addr address{};
  if (inet_pton(AF_INET, host.c_str(), &address) != 1) {
    throw Refusal(text + " is not an IPv4 address; write one like 192.168.1.20");
  }
  const int bits = slash == std::string::npos
                       ? 32
                       : whole_in(text.substr(slash + 1), "the part after the slash", 8, 32);
  return {ntohl(address.s_addr), 0xffffffffU << (32 - bits)};
}

bool Patterns::match(const std::string& port) const {
  return std::ranges::any_of(texts, [&](const std::string& text) {
    return strcasestr(port.c_str(), text.c_str()) != nullptr ||
           fnmatch(("*" + text + "*").c_str(), port.c_str(), FNM_CASEFOLD) == 0;
  });
}

const std::vector<Setting>& settings() {
  // clang-format off
  static const std::vector<Setting> table{
    {"kit", "general-midi", "Where each voice is sent: a shipped kit map, a file, or a map in place",
     [](Config& config, const Yaml& value) { config.wiring.kit = parse_kit(map_named(value, "kits")).pads; }},
    {"ekit", "roland-td", "Which notes are which voices, for source drums and for refill; takes what kit does",
     [](Config& config, const Yaml& value) { config.wiring.drum_notes = parse_kit(map_named(value, "kits")).voices; }},
    {"controllers", "eight-knobs,beatbuddy,program-change", "Controller maps, shipped or files", read_controllers},
    {"bindings", "", "MIDI bindings of the rig's own, which outrank the controller maps'",
     [](Config& config, const Yaml& value) { config.bindings = parse_bindings(value); }},
    {"setlist", "", "Scene names in order; with none, all scenes by name",
     [](Config& config, const Yaml& value) { config.setlist = value.texts(); }},
    {"model", "default", "The models to begin with, by name", text_into(&Config::model)},
    {"autostart", "off", "Starts playing as soon as JACK is there",
     [](Config& config, const Yaml& value) { config.autostart = value.is_on("autostart"); }},
    {"state.dir", "", "Where scenes, state, recordings and fine-tuned models live; with none, ghostnote in XDG's state folder", read_state_dir},
    {"osc.host", "127.0.0.1", "The address that OSC listens on; 0.0.0.0 opens it to the network", host_into(&Config::osc_host)},
    {"osc.port", "7770", "OSC's UDP port", port_into(&Config::osc_port, 1)},
    {"osc.allow", "", "The hosts or blocks, such as 192.168.1.0/24, that may send OSC from the network", read_allow},
    {"web.host", "127.0.0.1", "The address that the web page listens on; 0.0.0.0 opens it to the network", host_into(&Config::web_host)},
    {"web.port", "7771", "The web page's port; 0 for none", port_into(&Config::web_port, 0)},
    {"web.token", "", "The secret in the page's link; with none, one is made when the page is opened to the network", text_into(&Config::web_token)},
    {"jack.name", "ghostnote", "The JACK client's name", text_into(&Config::jack_name)},
    {"jack.server", "", "The JACK server's name; with none, the default server", text_into(&Config::jack_server)},
    connect_row("play_in"), connect_row("control_in"), connect_row("clock_in"), connect_row("drums_out"),
    connect_row("clock_out"), connect_row("click_out"), connect_row("feedback_out"),
    {"alsa.inputs", "*", "ALSA controllers to listen to, by pattern", patterns_into(&Config::alsa_inputs)},
    {"alsa.feedback", "", "ALSA controllers to send state to, by pattern", patterns_into(&Config::alsa_feedback)},
  };
  // clang-format on
  return table;
}

}  // namespace ghostnote
