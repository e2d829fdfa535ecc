// usage: net_once CASE pass|step
// Runs one pass or one step between two marks, where scripts/estimate-pi counts instructions.
#include <string_view>

#include "engine/music/pattern.hpp"
#include "engine/net/stage_network.hpp"
#include "tests/benchmarks/net_cases.hpp"

extern "C" [[gnu::noinline]] void trace_mark() { asm volatile(""); }

int main(int argc, char** argv) {
  using namespace ghostnote;
  if (argc != 3) return 2;
  const bool steps = std::string_view(argv[2]) == "step";
  StageNetwork network(case_model(argv[1], steps));
  const std::vector<float> inputs = case_inputs(network.shape(), steps ? 1 : kLoopSteps);
  trace_mark();
  steps ? network.step(inputs, kMaxPositions) : network.pass(inputs);
  trace_mark();
}
