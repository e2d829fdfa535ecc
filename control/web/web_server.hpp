// The page, its stream of changes, and OSCQuery. Made and destroyed on the control thread, which
// never waits for a browser: each has a thread of its own, and reaches the desk by the mailbox.
#pragma once

#include <memory>

#include "control/desk/desk.hpp"

namespace ghostnote {

class WebServer {
 public:
  // Serves where the desk's config says, if anywhere, and prints the link. Throws if the port
  // can't be had.
  WebServer(Desk& desk, Mailbox& mailbox);
  ~WebServer();

 private:
  class Site;
  std::unique_ptr<Site> site_;
};

}  // namespace ghostnote
