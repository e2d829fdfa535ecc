#include "daemon/terminal/doctor.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <future>
#include <iostream>

#include "control/osc/osc_client.hpp"
#include "control/store/store.hpp"
#include "daemon/jack/jack_client.hpp"
#include "engine/models/load.hpp"

namespace ghostnote {
namespace {

namespace fs = std::filesystem;

constexpr const char* kRaiseLimits =
    "run `sudo dpkg-reconfigure -p high jackd2`, answer yes, run `sudo adduser $USER audio` and "
    "log in again; the system units set their own limits";

Finding ok(const std::string& topic, const std::string& text) {
  return {Finding::kOk, topic, text, ""};
}

// What follows `key` on its line of a file in /proc or /sys.
std::string word_after(const fs::path& file, const std::string& key) {
  std::ifstream stream(file);
  std::string word;
  while (!key.empty() && stream >> word && word != key) continue;
  return stream >> word ? word : "";
}

Finding check_models(const Config& config) {
  try {
    const std::vector<fs::path> folders = Store(config.state_dir).model_folders(config.model);
    load_generator(folders);
    return ok("models", "loaded from " + folders.front().string());
  } catch (const std::runtime_error& error) {
    return {Finding::kFault, "models", error.what(),
            "set model to default; if it is, install Ghostnote again"};
  }
}

Finding check_state(const fs::path& folder) {
  fs::path nearest = absolute(folder);
  while (access(nearest.c_str(), F_OK) != 0) nearest = nearest.parent_path();
  if (is_directory(nearest) && access(nearest.c_str(), W_OK) == 0) {
    return ok("state", "scenes and recordings go to " + folder.string());
  }
  return {Finding::kWarning, "state", "can't write in " + nearest.string(),
          "set state.dir to a folder of this user's, or nothing will be saved"};
}

Finding check_port(const std::string& topic, int type, const std::string& host, int port) {
  const Descriptor probe(socket(AF_INET, type | SOCK_CLOEXEC, 0), "a socket");
  const int reuse = type == SOCK_STREAM ? 1 : 0;  // Past a browser's closed connections.
  setsockopt(probe.get(), SOL_SOCKET, SO_REUSEADDR, &reuse, sizeof reuse);
  const sockaddr_in address{AF_INET, htons(port), {htonl(parse_network(host).address)}};
  const std::string place = fmt::format("{}:{}", host, port);
  if (bind(probe.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0) {
    return ok(topic, place + " is free");
  }
  return {Finding::kFault, topic, place + ": " + std::strerror(errno),
          fmt::format("set another {0}.port or {0}.host; `ss -lntup` shows who has a port", topic)};
}

Finding check_alsa() {
  if (access("/dev/snd/seq", R_OK | W_OK) == 0) return ok("alsa", "the sequencer can be opened");
  return {Finding::kWarning, "alsa",
          fmt::format("/dev/snd/seq: {}, so USB controllers are not heard", std::strerror(errno)),
          "run `sudo modprobe snd-seq` and `sudo adduser $USER audio`, and log in again"};
}

Finding memory_finding(const std::string& who, bool locks) {
  if (locks) return ok("memory", who + " can lock its memory");
  return {Finding::kWarning, "memory", who + " can't lock its memory, so paging may delay a note",
          kRaiseLimits};
}

// A service has other limits than this shell, so a running daemon is looked at itself.
Finding check_memory(bool running) {
  for (const auto& entry : fs::directory_iterator("/proc")) {
    const fs::path& process = entry.path();
    if (!running || word_after(process / "comm", "") != "ghostnote") continue;
    const std::string command = word_after(process / "cmdline", "");
    if (command.find(std::string("\0run\0", 5)) == std::string::npos) continue;
    const auto size = [&](const char* key) {
      return as_number(word_after(process / "status", key));
    };
    return memory_finding("the daemon", size("VmLck:") >= size("VmRSS:"));
  }
  constexpr std::size_t kAddressSpace = 1 << 30;  // The limit counts untouched pages too.
  void* const pages = mmap(nullptr, kAddressSpace, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  const bool locks = mlock2(pages, kAddressSpace, MLOCK_ONFAULT) == 0;
  munmap(pages, kAddressSpace);
  return memory_finding("a daemon started here", locks);
}

Finding check_priority(bool realtime) {
  if (realtime) return ok("priority", "the callback has a real-time policy");
  return {Finding::kWarning, "priority",
          "the callback has no real-time policy, so any busy program can cause an xrun",
          std::string(kRaiseLimits) + "; don't give jackd --no-realtime"};
}

// jack_is_realtime says yes even where the priority was refused, so this asks a real thread.
bool callback_is_realtime(jack_client_t* client) {
  jack_set_process_callback(
      client, [](jack_nframes_t, void*) { return 0; }, nullptr);
  jack_activate(client);
  std::this_thread::sleep_for(std::chrono::milliseconds(100));  // The thread raises itself.
  int policy = SCHED_OTHER;
  sched_param priority{};
  pthread_getschedparam(jack_client_thread_id(client), &policy, &priority);
  return priority.sched_priority > 0;
}

void check_cables(jack_client_t* client, const Config& config, std::vector<Finding>& findings) {
  for (const auto& [name, patterns] : config.connect) {
    const std::string port_name = config.jack_name + ":" + name;
    const jack_port_t* const port = jack_port_by_name(client, port_name.c_str());
    if (port == nullptr || (patterns.texts.empty() && name != "drums_out")) continue;
    findings.push_back(
        jack_port_connected(port) > 0
            ? ok("ports", name + " is connected")
            : Finding{name == "drums_out" ? Finding::kFault : Finding::kWarning, "ports",
                      name + " is connected to nothing",
                      fmt::format("start or plug in the other end, and set connect.{} to a part "
                                  "of its name in `jack_lsp -A`",
                                  name)});
  }
}

std::vector<Finding> check_jack(const Config& config, const std::optional<Message>& status) {
  const auto says = [&](const char* key) {
    return status ? to_text(status_field(*status, key)) : "";
  };
  const JackHandle client = open_jack("ghostnote-doctor", config.jack_server);
  std::vector<Finding> findings;
  if (says("jack") == "1") {
    findings = {ok("jack", fmt::format("the daemon is on it, at {} Hz and {} frames a period",
                                       says("rate"), says("period"))),
                check_priority(says("realtime") == "1")};
    if (says("xruns") != "0" || says("late_bars") != "0") {
      findings.push_back(
          {Finding::kWarning, "timing",
           fmt::format("{} xruns and {} late bars", says("xruns"), says("late_bars")),
           "if they keep rising, use a longer period; `ghostnote bench` gives one"});
    }
    if (client) {
      check_cables(client.get(), config, findings);
    } else {
      findings.push_back({Finding::kWarning, "ports",
                          "the daemon's server can't be reached from here",
                          "run doctor as the daemon's user, with its config"});
    }
  } else if (client && !status) {
    findings = {ok("jack", fmt::format("a server is running, at {} Hz and {} frames a period",
                                       jack_get_sample_rate(client.get()),
                                       jack_get_buffer_size(client.get()))),
                check_priority(callback_is_realtime(client.get()))};
  } else {
    findings = {{Finding::kFault, "jack",
                 status ? "the daemon is waiting for a server" : "no server answers",
                 "as the daemon's user, run `jackd -d alsa`; on a PipeWire desktop, put `pw-jack` "
                 "before each ghostnote command"}};
  }
  return findings;
}

// libjack waits for ever on a server that is frozen.
std::vector<Finding> check_jack_in_time(const Config& config,
                                        const std::optional<Message>& status) {
  std::packaged_task task([config, status] { return check_jack(config, status); });
  std::future<std::vector<Finding>> findings = task.get_future();
  std::thread(std::move(task)).detach();
  if (findings.wait_for(std::chrono::seconds(3)) == std::future_status::ready)
    return findings.get();
  return {{Finding::kFault, "jack", "the server is there, but hangs",
           "restart it; the daemon goes back to it by itself"}};
}

}  // namespace

Finding check_governor(const fs::path& cpufreq) {
  std::error_code none;
  bool any = false;
  for (const auto& policy : fs::directory_iterator(cpufreq, none)) {
    const std::string governor = word_after(policy.path() / "scaling_governor", "");
    if (governor.empty()) continue;
    any = true;
    if (governor == "performance") continue;
    return {Finding::kWarning, "governor", governor + " slows the processor between notes",
            fmt::format("run `echo performance | sudo tee {}/policy*/scaling_governor`",
                        cpufreq.string())};
  }
  return ok("governor", any ? "performance" : "this system does not scale the processor's speed");
}

void run_doctor(const fs::path& config_file, const std::vector<std::string>& sets) {
  std::vector<Finding> findings;
  Config config;
  try {
    config = load_config(config_file, sets);
    findings.push_back(ok("config", config_file.empty() ? "the defaults; -c checks a rig's file"
                                                        : config_file.string()));
  } catch (const std::runtime_error& error) {
    config = load_config({}, sets);
    findings.push_back({Finding::kFault, "config", error.what(),
                        "mend that; the checks below go on without the file"});
  }
  findings.insert(findings.end(), {check_models(config), check_state(config.state_dir)});

  std::optional<Message> status = OscClient(config).ask({"/status"}, 500);
  if (status && status->address != "/status") status.reset();
  if (status) {
    findings.push_back(
        ok("osc", fmt::format("the daemon answers on {}:{}", config.osc_host, config.osc_port)));
  } else {
    findings.push_back(check_port("osc", SOCK_DGRAM, config.osc_host, config.osc_port));
    if (config.web_port != 0) {
      findings.push_back(check_port("web", SOCK_STREAM, config.web_host, config.web_port));
    }
  }
  std::ranges::copy(check_jack_in_time(config, status), std::back_inserter(findings));
  findings.push_back(check_memory(status.has_value()));
  findings.push_back(check_governor("/sys/devices/system/cpu/cpufreq"));
  if (!config.alsa_inputs.texts.empty()) findings.push_back(check_alsa());

  constexpr std::array kLevelNames{"ok", "warning", "FAULT"};
  for (const Finding& each : findings) {
    std::cout << fmt::format("{:<8}{:<9}{}\n", kLevelNames[each.level], each.topic, each.text);
    if (each.level != Finding::kOk) std::cout << fmt::format("{:<17}remedy: {}\n", "", each.remedy);
  }
  const auto faults = std::ranges::count(findings, Finding::kFault, &Finding::level);
  if (faults > 0)
    throw std::runtime_error(fmt::format("{} fault{}", faults, faults > 1 ? "s" : ""));
}

}  // namespace ghostnote
