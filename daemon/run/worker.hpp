// The thread that runs the models, so that playing never waits for one.
#pragma once

#include <pthread.h>

#include <atomic>
#include <thread>

#include "control/system/threads.hpp"

namespace ghostnote {

class Worker {
 public:
  explicit Worker(Exchange& exchange)
      : thread_([this, &exchange] {
          // Above all ordinary programs and below JACK, where the system allows it.
          const sched_param lowest{1};
          pthread_setschedparam(pthread_self(), SCHED_FIFO, &lowest);
          while (!closing_) {
            bell.wait(-1);
            exchange.serve_requests();
          }
        }) {}

  ~Worker() {
    closing_ = true;
    bell.ring();
    thread_.join();
  }

  Bell bell;

 private:
  std::atomic<bool> closing_{false};
  std::thread thread_;
};

}  // namespace ghostnote
