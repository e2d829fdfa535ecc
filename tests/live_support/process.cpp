#include "tests/live_support/process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "control/system/threads.hpp"

namespace ghostnote {
namespace {

std::vector<char*> c_strings(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size());
  for (const std::string& each : strings) pointers.push_back(const_cast<char*>(each.c_str()));
  return pointers;
}

}  // namespace

bool eventually(const std::function<bool()>& holds, int limit_ms) {
  const std::int64_t deadline_ns = wall_ns() + limit_ms * 1'000'000LL;
  while (!holds()) {
    if (wall_ns() > deadline_ns) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return true;
}

Process::Process(const std::vector<std::string>& command,
                 const std::vector<std::string>& environment) {
  std::vector<char*> words = c_strings(command);
  words.push_back(nullptr);
  std::vector<char*> variables = c_strings(environment);  // The first of a name counts.
  for (char** inherited = environ; *inherited != nullptr; ++inherited) {
    variables.push_back(*inherited);
  }
  variables.push_back(nullptr);
  const Descriptor log(open((folder_ / "output").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600),
                       "output");
  id_ = fork();
  if (id_ < 0) throw_errno("fork");
  if (id_ > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  dup2(log.get(), STDOUT_FILENO);
  dup2(log.get(), STDERR_FILENO);
  execvpe(words[0], words.data(), variables.data());
  _exit(127);
}

Process::~Process() {
  signal(SIGCONT);
  signal(SIGTERM);
  if (wait(10'000)) return;
  signal(SIGKILL);
  wait();
}

void Process::signal(int number) const {
  if (!status_) kill(id_, number);
}

std::optional<int> Process::wait(int limit_ms) {
  int raw = 0;
  if (!status_ && eventually([&] { return waitpid(id_, &raw, WNOHANG) == id_; }, limit_ms)) {
    status_ = WIFEXITED(raw) ? WEXITSTATUS(raw) : 128 + WTERMSIG(raw);
  }
  return status_;
}

std::string Process::output() const { return read_file(folder_ / "output", 64 << 20); }

bool Process::says(const std::string& text) const {
  return eventually([&] { return output().find(text) != std::string::npos; });
}

}  // namespace ghostnote
