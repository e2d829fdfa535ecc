// libjack ends its threads with an asynchronous pthread_cancel. Landing in one of our callbacks, it
// would leave the engine half way through a cycle, and abort on unwinding a noexcept function.
#pragma once

#include <pthread.h>

namespace ghostnote {

// Out of line, so that its caller has nothing to unwind.
template <typename Work>
[[gnu::noinline]] void run_apart(const Work& work) noexcept {
  work();
}

// Holds a cancellation back until `work` is done. Every JACK callback runs inside this.
template <typename Work>
void uncancelled(const Work& work) {
  int state = 0;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
  run_apart(work);
  pthread_setcancelstate(state, nullptr);
}

}  // namespace ghostnote
