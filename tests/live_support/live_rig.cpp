#include "tests/live_support/live_rig.hpp"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sched.h>
#include <sys/file.h>
#include <sys/mount.h>
#include <unistd.h>

#include <csignal>

#include "daemon/jack/jack_client.hpp"

namespace ghostnote {
namespace {

// In /dev/shm all of a user's JACK servers share one database and their clients' socket names. A
// server that ends can corrupt the database under another's client, which then dies of SIGBUS. So
// this program and its children get a /dev/shm of their own, if they are allowed to mount one.
void keep_shared_memory_apart() {
  if (unshare(CLONE_NEWNS) == 0 && mount(nullptr, "/", nullptr, MS_REC | MS_SLAVE, nullptr) == 0) {
    mount("tmpfs", "/dev/shm", "tmpfs", 0, nullptr);
  }
}

}  // namespace

std::vector<std::string> ghostnote_command(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), GHOSTNOTE_PROGRAM);
  return arguments;
}

int free_port() { return UdpSocket({0x7f000001, 0}).port(); }

// JACK has room for eight servers, and a killed one holds its place until its name is used again.
// So test programs share a few names, and each locks one for as long as it runs. Its children
// inherit the lock, since the server of a test that crashed takes some seconds to go.
std::string JackServer::name() {
  static const std::string locked = [] {
    keep_shared_memory_apart();
    for (int slot = 0;; ++slot) {
      std::string name = "ghostnote-test-" + std::to_string(getuid()) + "-" + std::to_string(slot);
      const std::filesystem::path path = std::filesystem::temp_directory_path() / (name + ".lock");
      const int lock = open(path.c_str(), O_RDONLY | O_CREAT, 0600);
      if (lock < 0) throw_errno(path);
      if (flock(lock, LOCK_EX | LOCK_NB) == 0) return name;
      close(lock);
    }
  }();
  return locked;
}

JackServer::JackServer(int rate, int period)
    : process({"jackd", "-n", name(), "-S", "-t", "2000", "-d", "dummy", "-r", std::to_string(rate),
               "-p", std::to_string(period)},
              {"JACK_NO_AUDIO_RESERVATION=1"}) {
  if (!eventually([] { return open_jack("probe", name()) != nullptr; })) {
    throw std::runtime_error("jackd did not start: " + process.output());
  }
}

LiveDaemon::LiveDaemon(const std::vector<std::string>& sets, const std::string& rig_yaml,
                       const std::vector<std::string>& environment)
    : command_(ghostnote_command({"run", "-c", folder.write("rig.yaml", rig_yaml)})),
      environment_(environment) {
  std::vector<std::string> all{"osc.port=" + std::to_string(osc_port), "web.port=0",
                               "alsa.inputs=", "jack.server=" + JackServer::name(),
                               "state.dir=" + (folder / "state").string()};
  all.insert(all.end(), sets.begin(), sets.end());
  for (const std::string& set : all) command_.insert(command_.end(), {"--set", set});
  restart();
}

LiveDaemon::~LiveDaemon() {
  if (process->wait(0)) return;
  process->signal(SIGTERM);
  EXPECT_EQ(process->wait(), 0) << process->output();
}

void LiveDaemon::restart() {
  process = std::make_unique<Process>(command_, environment_);
  if (!eventually([&] { return osc.ask({"/status"}, 5) || process->wait(0); }) ||
      process->wait(0)) {
    throw std::runtime_error("the daemon did not start: " + process->output());
  }
  osc.ask({"/seed"}, 10'000);  // Lets the answers to earlier tries go by.
}

std::string LiveDaemon::status(const std::string& key) {
  const std::optional<Message> reply = osc.ask({"/status"}, 10'000);
  if (!reply) throw std::runtime_error("the daemon does not answer: " + process->output());
  return reply->address == "/error" ? status(key) : to_text(status_field(*reply, key));
}

bool LiveDaemon::reaches(const std::string& key, const std::string& value) {
  return eventually([&] { return status(key) == value; });
}

}  // namespace ghostnote
