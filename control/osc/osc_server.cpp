#include "control/osc/osc_server.hpp"

#include <algorithm>

#include "control/osc/codec.hpp"

namespace ghostnote {
namespace {

constexpr int kDatagramsAtOnce = 128;
// With no room for another peer, one that has been quiet this long gives up its place.
constexpr std::int64_t kQuietNs = 60 * kSecondNs;

}  // namespace

bool osc_allows(const Config& config, std::uint32_t host) {
  return kLoopback.holds(host) ||
         std::ranges::any_of(config.osc_allow, [&](Network block) { return block.holds(host); });
}

void OscServer::serve(std::int64_t now_ns) {
  std::erase_if(peers_,
                [&](const Peer& peer) { return !osc_allows(desk_.config(), peer.sender.address); });
  for (int count = 0; count < kDatagramsAtOnce; ++count) {
    const std::optional<Datagram> datagram = socket_.receive();
    if (!datagram) return;
    const Endpoint sender = datagram->sender;
    if (!osc_allows(desk_.config(), sender.address)) continue;  // A stranger learns nothing.
    // Answering an error with an error could go on for ever.
    if (datagram->bytes.starts_with("/error")) continue;
    decode_osc(
        datagram->bytes, [&](const Message& message) { dispatch(message, sender, now_ns); },
        [&](const Message& error) { replier(sender, now_ns)(error); });
  }
}

Listener OscServer::sender_to(Endpoint to) const {
  return [&socket = socket_, to](const Message& message) { socket.send(encode_osc(message), to); };
}

Listener OscServer::replier(Endpoint sender, std::int64_t now_ns) {
  const auto peer = std::ranges::find(peers_, sender, &Peer::sender);
  if (peer == peers_.end()) return sender_to(sender);
  peer->heard_ns = now_ns;
  return sender_to(peer->replies);
}

void OscServer::dispatch(const Message& message, Endpoint sender, std::int64_t now_ns) {
  const Control* const control = find_control(message.address);
  const Action* const action = control != nullptr ? std::get_if<Action>(&control->target) : nullptr;
  if (action == nullptr || *action < Action::kSubscribe) {
    return desk_.handle(message, replier(sender, now_ns), now_ns);
  }
  try {
    enrol(*action, message, sender, now_ns);
  } catch (const Refusal& refusal) {
    replier(sender, now_ns)(error_message(message.address, refusal.what()));
  }
}

void OscServer::enrol(Action action, const Message& message, Endpoint sender, std::int64_t now_ns) {
  const std::vector<Argument>& arguments = message.arguments;
  if (arguments.size() > 1 || (arguments.empty() && action == Action::kReplyTo)) {
    throw Refusal("give only a port; replies always go to the sender's own host");
  }
  const auto known = std::ranges::find(peers_, sender, &Peer::sender);
  Endpoint replies = known != peers_.end() ? known->replies : sender;
  if (!arguments.empty()) replies.port = whole_in(arguments[0], "port", 1024, 65535);
  if (replies.port == socket_.port() && kLoopback.holds(replies.address)) {
    throw Refusal("that is Ghostnote's own port; give the one that you listen on");
  }

  // One stream to a port, whichever sender asked for it last.
  std::shared_ptr<Listener> stream;
  std::erase_if(peers_, [&](const Peer& peer) {
    if (peer.replies == replies && peer.stream) stream = peer.stream;
    return peer.sender == sender || peer.replies == replies;
  });
  if (action == Action::kUnsubscribe) return;
  if (peers_.size() == kMaxPeers) {
    const auto quietest = std::ranges::min_element(peers_, {}, &Peer::heard_ns);
    if (now_ns - quietest->heard_ns < kQuietNs) {
      throw Refusal("there are 32 subscribers, which is the limit");
    }
    peers_.erase(quietest);
  }
  if (action == Action::kSubscribe) {
    if (!stream) stream = desk_.listen(sender_to(replies));
    for (const Message& each : desk_.whole_state()) (*stream)(each);
  }
  peers_.push_back({sender, replies, now_ns, stream});
}

}  // namespace ghostnote
