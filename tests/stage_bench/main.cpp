#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <fstream>
#include <map>

#include "control/system/threads.hpp"
#include "engine/base/random.hpp"
#include "tests/stage_bench/figures.hpp"

namespace ghostnote {

Song wandering_taps(int bars) {
  Song song;
  for (int step = 0; step < bars * kBarSteps; ++step) {
    const bool in_phrase = uniform(1, step / 128, step % kBarSteps) < (step % 2 == 0 ? 0.7 : 0.2);
    if (in_phrase == (uniform(2, step) < 0.05)) continue;
    song.notes.push_back({kStep * step + kStep.scaled(0.2 * uniform(3, step)), 0,
                          static_cast<std::uint8_t>(step % 8 == 4 ? 38 : 36),
                          static_cast<std::uint8_t>(50 + 70 * uniform(4, step))});
  }
  return song;
}

double milliseconds_of(const std::function<void()>& work) {
  const std::int64_t began_ns = wall_ns();
  work();
  return static_cast<double>(wall_ns() - began_ns) / 1e6;
}

void print_spread(const std::string& name, std::vector<double> values, const char* unit) {
  std::ranges::sort(values);
  fmt::print("{:<44} median {:.3g}, 99th {:.3g}, worst {:.3g} {} (of {})\n", name,
             values[values.size() / 2], values[values.size() * 99 / 100], values.back(), unit,
             values.size());
}

double resident_mb(pid_t process) {
  std::ifstream status(fmt::format("/proc/{}/status", process));
  double kilobytes = 0;
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("RssAnon:") || line.starts_with("RssFile:")) {
      kilobytes += std::stod(line.substr(8));
    }
  }
  return kilobytes / 1024;
}

double cpu_seconds(pid_t process) {
  clockid_t clock = 0;
  clock_getcpuclockid(process, &clock);
  timespec used{};
  clock_gettime(clock, &used);
  return static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) / 1e9;
}

}  // namespace ghostnote

int main(int count, char** arguments) {
  using namespace ghostnote;
  const std::map<std::string, void (*)()> figures{
      {"callback", time_callback}, {"control", time_control},      {"recovery", time_recovery},
      {"files", time_files},       {"long-show", watch_long_show}, {"soak", soak},
      {"idle-client", idle_client}};
  if (count != 2 || !figures.contains(arguments[1])) {
    fmt::print(stderr, "usage: stage_bench callback|control|recovery|files|long-show|soak\n");
    return 2;
  }
  setlinebuf(stdout);
  figures.at(arguments[1])();
}
