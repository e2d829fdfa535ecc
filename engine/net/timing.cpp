#include "engine/net/timing.hpp"

#include <algorithm>
#include <chrono>

#include "engine/base/random.hpp"
#include "engine/music/pattern.hpp"

namespace ghostnote {

double median(std::vector<double> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

namespace {

template <typename Work>
double median_us(const Work& work) {
  using Clock = std::chrono::steady_clock;
  constexpr std::size_t kFewestRuns = 9;
  const auto deadline = Clock::now() + std::chrono::milliseconds(100);
  std::vector<double> times;
  for (auto start = Clock::now(); start < deadline || times.size() < kFewestRuns;
       start = Clock::now()) {
    work();
    times.push_back(std::chrono::duration<double, std::micro>(Clock::now() - start).count());
  }
  return median(times);
}

}  // namespace

NetworkTiming time_network(const StageNetwork& network) {
  StageNetwork copy(network);
  const Shape& shape = copy.shape();
  std::vector<float> inputs(kLoopSteps * shape.inputs);
  for (std::size_t index = 0; index < inputs.size(); ++index) inputs[index] = uniform(0, index);
  NetworkTiming timing{.pass_us = median_us([&] { copy.pass(inputs); })};
  if (shape.causal) {
    std::int64_t position = 0;
    const auto step = [&] { copy.step(std::span(inputs).first(shape.inputs), position++); };
    while (position < shape.span) step();
    timing.step_us = median_us(step);
  }
  return timing;
}

}  // namespace ghostnote
