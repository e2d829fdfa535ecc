// What one browser has yet to be told. The control thread adds, and the browser's thread takes.
#pragma once

#include <mutex>
#include <vector>

#include "control/system/threads.hpp"
#include "control/table/message.hpp"

namespace ghostnote {

// Never full: a message takes the place of an older one about the same thing, so a slow browser
// skips to the present, and holds no more than one of each.
class Feed {
 public:
  void add(const Message& message);
  std::vector<Message> take();

  Bell bell;  // Rings when there is something to take.

 private:
  std::mutex mutex_;
  std::vector<Message> waiting_;
};

}  // namespace ghostnote
