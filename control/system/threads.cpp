#include "control/system/threads.hpp"

#include <poll.h>
#include <sys/eventfd.h>

namespace ghostnote {
namespace {

thread_local FixedList<Bell*, 4>* held_bells = nullptr;

}  // namespace

Bell::Bell() : event_(eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC), "eventfd") {}

HeldBells::HeldBells() GN_REALTIME { held_bells = &rung_; }

HeldBells::~HeldBells() {
  held_bells = nullptr;
  for (Bell* bell : rung_) bell->ring();
}

void Bell::ring() GN_REALTIME {
  if (held_bells != nullptr && !held_bells->full()) {
    held_bells->add(this);
    return;
  }
  eventfd_write(event_.get(), 1);
}

void Bell::wait(int timeout_ms) {
  pollfd event{event_.get(), POLLIN, 0};
  if (timeout_ms != 0) poll(&event, 1, timeout_ms);
  eventfd_t rings = 0;
  eventfd_read(event_.get(), &rings);
}

void Mailbox::post(Task task) {
  {
    const std::lock_guard lock(mutex_);
    tasks_.push_back(std::move(task));
  }
  bell.ring();
}

void Mailbox::run_tasks() {
  std::vector<Task> tasks;
  {
    const std::lock_guard lock(mutex_);
    tasks.swap(tasks_);
  }
  for (const Task& task : tasks) task();
}

std::size_t Mailbox::waiting() const {
  const std::lock_guard lock(mutex_);
  return tasks_.size();
}

Errands::Errands(Mailbox& home)
    : home_(home), thread_([this] {
        while (!closing_) {
          jobs_.bell.wait(-1);
          jobs_.run_tasks();
        }
      }) {}

Errands::~Errands() {
  jobs_.post([this] { closing_ = true; });
  thread_.join();
}

void Errands::wait() {
  const auto done = std::make_shared<Bell>();
  jobs_.post([done] { done->ring(); });
  done->wait(-1);
}

void Errands::run(Mailbox::Task job, Done done) {
  jobs_.post([this, job = std::move(job), done = std::move(done)] {
    std::string error;
    try {
      job();
    } catch (const std::exception& thrown) {
      error = thrown.what();
    }
    home_.post([done, error] { done(error); });
  });
}

}  // namespace ghostnote
