// A rig: first values for the controls, and the settings that only a config or --set can give.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "control/config/binding.hpp"
#include "control/table/controls.hpp"

namespace ghostnote {

// An IPv4 address, or a block of them, in host order.
struct Network {
  std::uint32_t address = 0;
  std::uint32_t mask = 0xffffffff;

  bool holds(std::uint32_t other) const { return (other & mask) == (address & mask); }
  bool operator==(const Network&) const = default;
};

inline constexpr Network kLoopback{0x7f000000, 0xff000000};

// "192.168.1.20", "192.168.1.0/24" or "localhost". Throws a Refusal.
Network parse_network(const std::string& text);

struct Patterns {
  std::vector<std::string> texts;

  // Whether one is found anywhere in `port`, in any case. * and ? are wildcards.
  bool match(const std::string& port) const;
};

struct Config {
  Knobs knobs;
  std::vector<const Control*> insisted;  // Given by --set, so above the last state.
  Wiring wiring;
  std::vector<Binding> controller_bindings;
  std::vector<Binding> bindings;
  std::vector<std::string> setlist;
  std::string model;
  bool autostart = false;
  std::filesystem::path state_dir;

  std::string osc_host;
  int osc_port = 0;
  std::vector<Network> osc_allow;
  std::string web_host;
  int web_port = 0;
  std::string web_token;

  std::string jack_name;
  std::string jack_server;
  std::map<std::string, Patterns> connect;  // By the name of our port.
  Patterns alsa_inputs;
  Patterns alsa_feedback;
};

struct Setting {
  std::string name;
  std::string initial;  // As --set would give it.
  std::string help;
  std::function<void(Config&, const Yaml&)> read;
};

const std::vector<Setting>& settings();

// A mistake in the command line, as opposed to one in a file.
class WrongCall : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The defaults, then `rig`, then each `name=value` of `sets`.
Config make_config(const std::optional<Yaml>& rig, const std::vector<std::string>& sets);
// `file` may be empty.
Config load_config(const std::filesystem::path& file, const std::vector<std::string>& sets);

using ControlValues = std::vector<std::pair<const Control*, float>>;

// A map of controls alone, as scenes hold them.
ControlValues parse_controls(const Yaml& map);

}  // namespace ghostnote
