#include "daemon/cli/send.hpp"

#include <fmt/core.h>

#include "control/osc/osc_client.hpp"

namespace ghostnote {
namespace {

constexpr int kAnswerMs = 1000;
constexpr int kDiskMs = 10'000;

void print(const Message& reply) {
  if (reply.address == "/error") throw std::runtime_error(to_text(reply.arguments.at(1)));
  std::string line = reply.address;
  for (const Argument& argument : reply.arguments) line += " " + to_text(argument);
  fmt::print("{}\n", line);
}

// Some commands answer only when the engine or the disk has done its part.
std::size_t late_replies(const Message& message) {
  const Control* const control = find_control(message.address);
  if (control == nullptr || control->kind != Control::kCommand) return 0;
  const std::size_t count = message.arguments.size();
  switch (std::get<Action>(control->target)) {
    case Action::kPattern:
      return count == 0 ? 2 * kVoices + 1 : count == 1 ? 1 : 0;
    case Action::kSave:
    case Action::kKeep:
    case Action::kModel:
      return 1;
    default:
      return 0;
  }
}

}  // namespace

void run_send(const std::string& address, const std::vector<std::string>& words,
              const Config& config) {
  Message message{address.starts_with('/') ? address : "/" + address};
  for (const std::string& word : words) message.arguments.push_back(from_text(word));
  OscClient daemon(config);
  daemon.send(message);

  // Most messages get no reply, so a query behind this one shows that it was taken.
  const Message marker{plain_name(message.address) == "/seed" ? "/feel" : "/seed"};
  daemon.send(marker);
  bool marked = false;
  for (std::size_t replies = 0; !marked || replies < late_replies(message);) {
    const std::optional<Message> reply = daemon.receive(marked ? kDiskMs : kAnswerMs);
    if (!reply) {
      throw std::runtime_error(fmt::format("no answer on {}:{}; is `ghostnote run` running there?",
                                           config.osc_host, config.osc_port));
    }
    if (reply->address == marker.address) {
      marked = true;
    } else {
      print(*reply);
      ++replies;
    }
  }
}

}  // namespace ghostnote
