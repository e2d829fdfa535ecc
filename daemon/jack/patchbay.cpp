#include "daemon/jack/patchbay.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "control/system/log.hpp"

namespace ghostnote {
namespace {

constexpr std::size_t kMostRemembered = 256;
// A client that quits, and a server that does, pull their cables just before their ports go.
constexpr std::int64_t kPulledNs = 400'000'000;

std::vector<std::string> names_of(const jack_port_t* port) {
  std::array<std::string, 2> aliases;
  aliases.fill(std::string(jack_port_name_size(), '\0'));
  std::array<char*, 2> pointers{aliases[0].data(), aliases[1].data()};
  const int count = std::max(jack_port_get_aliases(port, pointers.data()), 0);
  std::vector<std::string> names(pointers.begin(), pointers.begin() + count);
  names.emplace_back(jack_port_name(port));
  return names;
}

}  // namespace

void Patchbay::set_patterns(std::map<std::string, Patterns> patterns) {
  patterns_ = std::move(patterns);
  server_gone();  // So that the ports that are there now are matched too.
}

void Patchbay::server_gone() {
  for (auto& [ends, cable] : cables_) cable = {.wanted = cable.wanted};
}

// Under jackd, a device's name is only in the alias of a port called system:midi_capture_2.
bool Patchbay::matches(std::size_t ours, const jack_port_t* peer) const {
  const auto patterns = patterns_.find(kPortNames[ours]);
  if (patterns == patterns_.end()) return false;
  const std::vector<std::string> names = names_of(peer);
  return std::ranges::any_of(names, [&](auto& name) { return patterns->second.match(name); });
}

void Patchbay::tend(Cable& cable, const JackClient& client, std::size_t ours, const char* name,
                    std::int64_t now_ns) {
  const jack_port_t* const peer = jack_port_by_name(client.handle(), name);
  jack_port_t* const port = client.port(ours);
  if (peer == nullptr || jack_port_is_mine(client.handle(), peer) != 0) return;
  if (std::exchange(cable.peer, peer) != peer) {
    cable = {peer, false, cable.wanted || matches(ours, peer)};
  }

  if (jack_port_connected_to(port, name) != 0) {
    new_feedback_ = new_feedback_ || (!cable.connected && ours + 1 == kPortNames.size());
    cable = {peer, true, true};
  } else if (cable.connected && cable.changed_ns == 0) {
    cable.changed_ns = now_ns;
  } else if (cable.connected && now_ns - cable.changed_ns >= kPulledNs) {
    cable = {peer};
  } else if (!cable.connected && cable.wanted) {
    // This fails until the peer's client is active, so it is tried again.
    const bool input = (jack_port_flags(port) & JackPortIsInput) != 0;
    const char* const own = jack_port_name(port);
    if (jack_connect(client.handle(), input ? name : own, input ? own : name) == 0) {
      log_info(fmt::format("connected {} to {}", kPortNames[ours], name));
    }
  }
  unsettled_ = unsettled_ || (cable.wanted && (!cable.connected || cable.changed_ns != 0));
}

bool Patchbay::update(const JackClient& client, std::int64_t now_ns) {
  unsettled_ = new_feedback_ = false;
  std::set<std::pair<std::size_t, std::string>> present;
  for (std::size_t ours = 0; ours < kPortNames.size(); ++ours) {
    const bool input = (jack_port_flags(client.port(ours)) & JackPortIsInput) != 0;
    const std::unique_ptr<const char*, decltype(&jack_free)> names(
        jack_get_ports(client.handle(), nullptr, JACK_DEFAULT_MIDI_TYPE,
                       input ? JackPortIsOutput : JackPortIsInput),
        jack_free);
    for (const char* const* name = names.get(); name != nullptr && *name != nullptr; ++name) {
      tend(cables_[*present.emplace(ours, *name).first], client, ours, *name, now_ns);
    }
  }
  for (auto each = cables_.begin(); each != cables_.end();) {
    auto& [ends, cable] = *each;
    const bool away = !present.contains(ends);
    if (away) cable = {.wanted = cable.wanted};
    const bool forget = away && (!cable.wanted || cables_.size() > kMostRemembered);
    each = forget ? cables_.erase(each) : std::next(each);
  }
  return new_feedback_;
}

}  // namespace ghostnote
