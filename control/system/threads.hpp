// How the threads that may wait are woken and handed work.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "engine/base/files.hpp"
#include "engine/base/fixed_list.hpp"
#include "engine/play/messages.hpp"

namespace ghostnote {

inline constexpr std::int64_t kSecondNs = 1'000'000'000;

// The steady clock, which a Pi's late discovery of the date doesn't move.
inline std::int64_t wall_ns() noexcept {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// Any thread may ring it, the JACK callback too. One thread waits on it, or polls its descriptor.
class Bell : public Doorbell {
 public:
  Bell();
  void ring() GN_REALTIME override;
  // Returns when it has been rung, or after `timeout_ms` (-1 for never), and quiets it.
  void wait(int timeout_ms);
  int descriptor() const { return event_.get(); }

 private:
  Descriptor event_;
};

// While one lives, the bells that its thread rings are silent. They sound when it ends.
class HeldBells {
 public:
  HeldBells() GN_REALTIME;
  ~HeldBells();
  HeldBells(const HeldBells&) = delete;
  HeldBells& operator=(const HeldBells&) = delete;

 private:
  FixedList<Bell*, 4> rung_;
};

// Work for one thread, from any that may lock.
class Mailbox {
 public:
  using Task = std::function<void()>;

  void post(Task task);
  void run_tasks();
  std::size_t waiting() const;

  Bell bell;

 private:
  mutable std::mutex mutex_;
  std::vector<Task> tasks_;
};

// A thread for whatever touches the disk, so that a slow card delays no command.
class Errands {
 public:
  // `done` is called through `home` with what `job` threw, or with nothing.
  using Done = std::function<void(const std::string& error)>;

  explicit Errands(Mailbox& home);
  ~Errands();  // Finishes what is waiting.

  void run(Mailbox::Task job, Done done);
  // Returns when the jobs given so far are done.
  void wait();
  bool backed_up() const { return jobs_.waiting() > 64; }

 private:
  Mailbox& home_;
  Mailbox jobs_;
  bool closing_ = false;  // Its thread's own.
  std::thread thread_;
};

}  // namespace ghostnote
