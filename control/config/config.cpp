#include "control/config/config.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace ghostnote {
namespace {

// One name and value, out of whatever sections they were written in.
struct Assignment {
  const Control* control;
  const Setting* setting;
  Yaml value;
};

std::string dotted(std::string name) {
  std::ranges::replace(name, '/', '.');
  return name;
}

std::vector<std::string> known_names(bool with_settings) {
  std::vector<std::string> names;
  for (const Control& row : controls()) {
    if (row.holds_value()) names.push_back(dotted(row.name));
  }
  for (const Setting& row : settings()) {
    if (with_settings) names.push_back(row.name);
  }
  return names;
}

// `kick: {lock: on}`, `kick/lock: on` and `kick.lock: on` are one thing.
void flatten(const Yaml::Entry& entry, const std::vector<std::string>& known,
             std::set<std::string>& seen, std::vector<Assignment>& found) {
  const std::string name = dotted(entry.key);
  if (std::ranges::find(known, name) != known.end()) {
    if (!seen.insert(name).second) entry.value.fail(name + " is given twice; keep one");
    const auto setting = std::ranges::find(settings(), name, &Setting::name);
    if (entry.value.empty()) return;
    found.push_back(setting != settings().end() ? Assignment{nullptr, &*setting, entry.value}
                                                : Assignment{find_control(name), {}, entry.value});
    return;
  }
  std::vector<std::string> names = known;
  for (const std::string& each : known) {
    if (each.starts_with(name + ".")) {
      for (const auto& [key, value] : entry.value.entries()) {
        flatten({fmt::format("{}.{}", name, key), value}, known, seen, found);
      }
      return;
    }
    names.push_back(each.substr(0, each.find('.')));
  }
  if (find_control(name) != nullptr) entry.value.fail(name + " holds no value, so it can't be set");
  const bool cut_decimal = as_number(name.substr(name.rfind('.') + 1)).has_value();
  Yaml::Entry{cut_decimal ? name.substr(name.rfind('.') + 1) : name, entry.value}.unknown(names);
}

std::vector<Assignment> assignments(const std::vector<Yaml::Entry>& entries, bool with_settings) {
  const std::vector<std::string> known = known_names(with_settings);
  std::set<std::string> seen;
  std::vector<Assignment> found;
  for (const Yaml::Entry& entry : entries) flatten(entry, known, seen, found);
  return found;
}

float control_value(const Assignment& each) {
  return each.value.here([&] { return each.control->check(each.value.text()); });
}

void assign(const Assignment& each, Config& config) {
  if (each.setting != nullptr) {
    each.setting->read(config, each.value);
  } else {
    each.control->knob().in(config.knobs) = control_value(each);
  }
}

void apply_set(const std::string& set, Config& config) {
  try {
    const std::size_t equals = set.find('=');
    if (equals == std::string::npos) throw FileMistake("write it as name=value");
    const Yaml::Entry entry{plain_name(set.substr(0, equals)), Yaml::typed(set.substr(equals + 1))};
    for (const Assignment& each : assignments({entry}, true)) {
      assign(each, config);
      if (each.control != nullptr) config.insisted.push_back(each.control);
    }
  } catch (const FileMistake& mistake) {
    throw WrongCall(fmt::format("--set {}: {}", set, mistake.what()));
  }
}

}  // namespace

Config make_config(const std::optional<Yaml>& rig, const std::vector<std::string>& sets) {
  Config config;
  for (const Setting& row : settings()) row.read(config, Yaml::typed(row.initial));
  std::optional<Yaml> host;
  if (rig) {
    for (const Assignment& each : assignments(rig->entries(), true)) {
      assign(each, config);
      if (each.setting != nullptr && each.setting->name == "osc.host") host = each.value;
    }
  }
  for (const std::string& set : sets) apply_set(set, config);

  if (!kLoopback.holds(parse_network(config.osc_host).address) && config.osc_allow.empty()) {
    const std::string fault = "osc.host opens OSC to the network; list who may send in osc.allow";
    if (host) host->fail(fault);
    throw WrongCall(fault);
  }
  return config;
}

Config load_config(const std::filesystem::path& file, const std::vector<std::string>& sets) {
  return make_config(file.empty() ? std::nullopt : std::optional(Yaml::load(file)), sets);
}

ControlValues parse_controls(const Yaml& map) {
  ControlValues values;
  for (const Assignment& each : assignments(map.entries(), false)) {
    values.emplace_back(each.control, control_value(each));
  }
  return values;
}

}  // namespace ghostnote
