// A worker that is never late: it answers before the doorbell has stopped ringing.
#pragma once

#include "engine/play/messages.hpp"

namespace ghostnote {

class InlineWorker : public Doorbell {
 public:
  explicit InlineWorker(Exchange& exchange) : exchange_(exchange) {}
  void ring() noexcept override { exchange_.serve_requests(); }

 private:
  Exchange& exchange_;
};

}  // namespace ghostnote
