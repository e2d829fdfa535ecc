#include "control/osc/osc_client.hpp"

#include "control/osc/codec.hpp"
#include "control/system/threads.hpp"

namespace ghostnote {

OscClient::OscClient(Endpoint daemon)
    : daemon_(daemon), socket_({kLoopback.holds(daemon.address) ? daemon.address : 0, 0}) {}

OscClient::OscClient(const Config& config)
    : OscClient(Endpoint{
          parse_network(config.osc_host == "0.0.0.0" ? "localhost" : config.osc_host).address,
          config.osc_port}) {}

void OscClient::send(const Message& message) { socket_.send(encode_osc(message), daemon_); }

std::optional<Message> OscClient::receive(int timeout_ms) {
  if (received_.empty()) {
    const std::optional<Datagram> datagram = socket_.receive(timeout_ms);
    const Listener keep = [this](const Message& message) { received_.push_back(message); };
    if (datagram && datagram->sender.port == daemon_.port) decode_osc(datagram->bytes, keep, keep);
  }
  if (received_.empty()) return {};
  Message message = std::move(received_.front());
  received_.pop_front();
  return message;
}

std::optional<Message> OscClient::ask(const Message& message, int timeout_ms) {
  send(message);
  const std::int64_t deadline_ns = wall_ns() + timeout_ms * 1'000'000LL;
  for (std::int64_t left_ns; (left_ns = deadline_ns - wall_ns()) > 0;) {
    std::optional<Message> reply = receive(static_cast<int>(left_ns / 1'000'000) + 1);
    if (reply && (reply->address == message.address || reply->address == "/error")) return reply;
  }
  return {};
}

const Argument& status_field(const Message& status, const std::string& key) {
  for (std::size_t index = 0; index + 1 < status.arguments.size(); index += 2) {
    if (status.arguments[index] == Argument(key)) return status.arguments[index + 1];
  }
  throw std::runtime_error("the status has no " + key);
}

}  // namespace ghostnote
