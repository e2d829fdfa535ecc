// The stage runtime on every target of this processor: passes, warm and cold steps, and loading.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>

#include "engine/net/stage_network.hpp"
#include "tests/benchmarks/net_cases.hpp"

namespace ghostnote {
namespace {

void time_pass(benchmark::State& state, const std::string& name, std::string_view target) {
  StageNetwork network(case_model(name, false), target);
  const std::vector<float> inputs = case_inputs(network.shape(), static_cast<int>(state.range()));
  while (state.KeepRunning()) network.pass(inputs);
}

// Between steps, a stand-in for a synth goes through state.range() MiB.
void time_step(benchmark::State& state, const std::string& name, std::string_view target) {
  using Clock = std::chrono::steady_clock;
  StageNetwork network(case_model(name, true), target);
  const std::vector<float> inputs = case_inputs(network.shape(), 1);
  std::vector<char> samples(state.range() << 20);
  std::vector<double> times;
  std::int64_t position = 0;
  while (position < kMaxPositions) network.step(inputs, position++);
  while (state.KeepRunning()) {
    for (std::size_t index = 0; index < samples.size(); index += 64) ++samples[index];
    benchmark::DoNotOptimize(samples.data());
    const auto start = Clock::now();
    network.step(inputs, position++);
    times.push_back(std::chrono::duration<double>(Clock::now() - start).count());
    state.SetIterationTime(times.back());
  }
  std::sort(times.begin(), times.end());
  state.counters["median_us"] = 1e6 * times[times.size() / 2];
  state.counters["p99_us"] = 1e6 * times[times.size() * 99 / 100];
  state.counters["worst_us"] = 1e6 * times.back();
}

void time_load(benchmark::State& state, const std::string& name) {
  while (state.KeepRunning()) const StageNetwork network(read_model(case_path(name)));
}

}  // namespace
}  // namespace ghostnote

int main(int argc, char** argv) {
  using benchmark::RegisterBenchmark;
  using namespace ghostnote;
  benchmark::SetDefaultTimeUnit(benchmark::kMicrosecond);
  benchmark::Initialize(&argc, argv);
  for (const std::string& name : kNetCases) {
    for (const std::string_view target : stage_targets()) {
      const std::string label = "/" + name + "/" + std::string(target);
      RegisterBenchmark(("pass" + label).c_str(), time_pass, name, target)->Arg(32)->Arg(64);
      if (name == "groove" || name == "maskbeat") continue;
      RegisterBenchmark(("step" + label).c_str(), time_step, name, target)
          ->ArgName("evict_mib")
          ->Arg(0)
          ->Arg(4)
          ->Arg(64)
          ->Iterations(500)
          ->UseManualTime();
    }
    if (exists(case_path(name))) RegisterBenchmark(("load/" + name).c_str(), time_load, name);
  }
  benchmark::RunSpecifiedBenchmarks();
}
