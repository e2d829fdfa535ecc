#include "daemon/terminal/timings.hpp"

#include <pthread.h>
#include <sys/resource.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <thread>

#include "control/system/threads.hpp"
#include "engine/net/timing.hpp"
#include "engine/play/engine.hpp"

namespace ghostnote {
namespace {

constexpr int kBenchTempo = 180;
constexpr std::uint32_t kBenchStep = kBenchRate * 15 / kBenchTempo;
constexpr std::size_t kSynthBytes = 4 << 20;
constexpr std::size_t kCacheLine = 64;

// Requests are served between cycles, where they are not timed.
class UnheardBell : public Doorbell {
  void ring() noexcept override {}
};

std::int64_t preemptions() {
  rusage usage{};
  getrusage(RUSAGE_THREAD, &usage);
  return usage.ru_nivcsw;
}

// On stage no ordinary program interrupts the callback, so a run that one did is left out.
template <typename Work>
void add_time(std::vector<double>& times_us, const Work& work) {
  const std::int64_t before = preemptions();
  const std::int64_t began_ns = wall_ns();
  work();
  const double time_us = static_cast<double>(wall_ns() - began_ns) / 1000;
  if (preemptions() == before || times_us.empty()) times_us.push_back(time_us);
}

double time_measure(const std::optional<Request>& request, Generator& generator) {
  std::vector<double> times_us;
  for (int run = 0; run < 21; ++run) {
    add_time(times_us, [&] {
      if (request) return static_cast<void>(compose(*request));
      for (int slot = 0; slot < kBarSteps; ++slot) generator.answer({0.8F}, slot, slot, {});
    });
  }
  return median(times_us);
}

}  // namespace

Spread spread_of(std::vector<double> times_us) {
  std::ranges::sort(times_us);
  const std::size_t count = times_us.size();
  return {times_us[count / 2], times_us[count * 99 / 100], times_us.back()};
}

ModeTiming time_mode(Mode mode, Generator& generator) {
  const Knobs knobs{.mode = static_cast<float>(mode), .tempo = kBenchTempo};
  const auto exchange = std::make_unique<Exchange>();
  UnheardBell bell;
  const auto engine = std::make_unique<Engine>(knobs, generator, *exchange, bell);
  std::vector<std::uint8_t> synth(kSynthBytes, 1);
  std::optional<Request> last_request;
  std::vector<double> times_us;
  for (std::uint32_t frame = 0; frame < 4 * kBarSteps * kBenchStep; frame += kBenchPeriod) {
    const std::uint32_t step = (frame + kBenchStep - 1) / kBenchStep;
    const MidiEvent tap{step * kBenchStep - frame,
                        MidiMessage(midi::kNoteOn, 38, step % 4 == 0 ? 110 : 60)};
    const Cycle cycle{
        .time = {kBenchRate, kBenchPeriod, frame, {Transport::State::kRolling, frame}},
        .play = {&tap, tap.frame < kBenchPeriod ? 1U : 0U}};
    const volatile std::uint8_t* const samples = synth.data();
    for (std::size_t at = 0; at < kSynthBytes; at += kCacheLine) static_cast<void>(+samples[at]);

    add_time(times_us, [&] { engine->process(cycle); });
    exchange->events.drain([](const Event&) {});
    exchange->requests.drain([&](const Request& request) {
      exchange->replies.push(compose(request));
      if (mode != Mode::kInstrument && request.ticket.job != Job::kFollowOn) last_request = request;
    });
  }
  return {spread_of(times_us), time_measure(last_request, generator)};
}

WakeTiming time_wakes() {
  WakeTiming timing;
  std::thread([&timing] {
    const sched_param priority{5};  // What jackd gives its clients.
    timing.realtime = pthread_setschedparam(pthread_self(), SCHED_FIFO, &priority) == 0;
    std::vector<double> lateness_us(1000);
    for (double& late_us : lateness_us) {
      const std::int64_t began_ns = wall_ns();
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      late_us = static_cast<double>(wall_ns() - began_ns) / 1000 - 1000;
    }
    timing.lateness = spread_of(lateness_us);
  }).join();
  return timing;
}

int smallest_period(double busy_us) {
  const auto frames = static_cast<unsigned>(std::ceil(2 * busy_us * kBenchRate / 1e6));
  return static_cast<int>(std::bit_ceil(std::max(frames, 32U)));
}

}  // namespace ghostnote
