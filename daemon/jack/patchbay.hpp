// Keeps our ports connected: by the config's patterns as ports appear, and as the user patched
// them, across replugging and across servers. A cable that the user pulls stays out. The keeper's
// thread.
#pragma once

#include <map>
#include <string>

#include "control/config/config.hpp"
#include "daemon/jack/jack_client.hpp"

namespace ghostnote {

class Patchbay {
 public:
  void set_patterns(std::map<std::string, Patterns> patterns);
  // Call when the graph has changed, and again while `unsettled`. Says whether something new is
  // on feedback_out.
  bool update(const JackClient& client, std::int64_t now_ns);
  bool unsettled() const { return unsettled_; }
  // Every port of the next server will be new.
  void server_gone();

 private:
  struct Cable {
    const jack_port_t* peer = nullptr;  // Null while it is away.
    bool connected = false;
    bool wanted = false;
    std::int64_t changed_ns = 0;
  };

  void tend(Cable& cable, const JackClient& client, std::size_t ours, const char* name,
            std::int64_t now_ns);
  bool matches(std::size_t ours, const jack_port_t* peer) const;

  std::map<std::string, Patterns> patterns_;
  std::map<std::pair<std::size_t, std::string>, Cable> cables_;  // By our port and its peer.
  bool unsettled_ = false;
  bool new_feedback_ = false;
};

}  // namespace ghostnote
