// The stage runtime beside ONNX Runtime and LibTorch, on the same weights and inputs. They take
// turns, so that a busy machine slows them alike, and a ratio is the median of the turns' ratios.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <ctime>

#include "engine/music/pattern.hpp"
#include "engine/net/timing.hpp"
#include "engine/train/reference.hpp"
#include "tests/benchmarks/net_cases.hpp"
#include "tests/benchmarks/net_onnx.hpp"

namespace ghostnote {
namespace {

struct Contender {
  std::string name;
  std::function<std::span<const float>()> run;
  std::vector<double> times_us;
};

double rms_difference(std::span<const float> left, std::span<const float> right) {
  double squares = 0;
  for (std::size_t at = 0; at < left.size(); ++at) squares += std::pow(left[at] - right[at], 2);
  return std::sqrt(squares / static_cast<double>(left.size()));
}

// In processor time, since the scheduler would interrupt a slow contender more often.
double turn_us(const Contender& contender) {
  constexpr int kRuns = 4;
  const auto now_us = [] {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) * 1e6 + static_cast<double>(time.tv_nsec) / 1e3;
  };
  std::vector<double> times;
  for (const double end = now_us() + 6000; times.size() < 2 || now_us() < end;) {
    const double start = now_us();
    for (int run = 0; run < kRuns; ++run) contender.run();
    times.push_back((now_us() - start) / kRuns);
  }
  times.erase(times.begin());  // It warmed the caches.
  return median(times);
}

// A step of ours attends to a full cache. The others get one position and no past: less work.
void compare(const std::string& name, bool steps) {
  constexpr int kTurns = 15;
  const ModelFile model = case_model(name, steps);
  if (steps && !model.shape.causal) return;
  std::vector<float> inputs = case_inputs(model.shape, steps ? 1 : kLoopSteps);
  StageNetwork network(model);
  std::int64_t position = 0;
  std::vector<Contender> contenders{{std::string(network.target()), [&] {
                                       return steps ? network.step(inputs, position++)
                                                    : network.pass(inputs);
                                     }}};
  for (const auto& [label, weights] : {std::pair{"fp32", OnnxWeights::kFloat},
                                       {"int8", OnnxWeights::kInt8},
                                       {"int8 blocks", OnnxWeights::kInt8Blocks}}) {
    for (const bool fused : {false, true}) {
      contenders.push_back({std::string("ONNX Runtime ") + label + (fused ? ", fused heads" : ""),
                            onnx_pass(model, inputs, weights, fused)});
    }
  }

  ReferenceNetwork reference(model);
  contenders.push_back({"LibTorch", [&] { return reference.pass(inputs); }});

  const auto in_floats = reference.pass(inputs);
  const std::vector<float> exact(in_floats.begin(), in_floats.end());
  std::vector<double> errors;
  errors.reserve(contenders.size());
  for (const Contender& each : contenders) errors.push_back(rms_difference(each.run(), exact));
  for (int turn = 0; turn < kTurns; ++turn) {
    for (Contender& each : contenders) {
      each.times_us.push_back(turn_us(each));
    }
  }
  std::printf("\n%-12s %-26s %10s %7s %9s\n", name.c_str(), steps ? "step" : "pass", "median us",
              "ratio", "rms error");
  for (std::size_t index = 0; index < contenders.size(); ++index) {
    std::vector<double> ratios = contenders[index].times_us;
    for (int turn = 0; turn < kTurns; ++turn) ratios[turn] /= contenders.front().times_us[turn];
    std::printf("  %-37s %10.1f %7.2f %9.4f\n", contenders[index].name.c_str(),
                median(contenders[index].times_us), median(ratios), errors[index]);
  }
}

}  // namespace
}  // namespace ghostnote

int main(int argc, char** argv) {
  ghostnote::set_torch_threads(1);
  const std::vector<std::string> asked(argv + 1, argv + argc);
  for (const std::string& name : asked.empty() ? ghostnote::kNetCases : asked) {
    for (const bool steps : {false, true}) ghostnote::compare(name, steps);
  }
}
