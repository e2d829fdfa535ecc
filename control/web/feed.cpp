#include "control/web/feed.hpp"

#include <utility>

namespace ghostnote {

void Feed::add(const Message& message) {
  const std::string& address = message.address;
  const bool of_voice = address == "/pattern" || address == "/locks" || address == "/hit";
  const std::lock_guard lock(mutex_);
  if (waiting_.empty()) bell.ring();
  std::erase_if(waiting_, [&](const Message& old) {
    return old.address == address && (!of_voice || old.arguments[0] == message.arguments[0]);
  });
  waiting_.push_back(message);
}

std::vector<Message> Feed::take() {
  const std::lock_guard lock(mutex_);
  return std::exchange(waiting_, {});
}

}  // namespace ghostnote
