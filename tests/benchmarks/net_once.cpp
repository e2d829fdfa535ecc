// usage: net_once CASE pass|step
// Runs one pass or one step for scripts/estimate-pi, and prints the bytes of weights and cache that
// it reads. Prints nothing for a step of a model that has none.
#include <iostream>
#include <string_view>

#include "engine/music/pattern.hpp"
#include "engine/net/stage_network.hpp"
#include "tests/benchmarks/net_cases.hpp"

int main(int argc, char** argv) {
  using namespace ghostnote;
  if (argc != 3) return 2;
  const bool steps = std::string_view(argv[2]) == "step";
  const ModelFile model = case_model(argv[1], steps);
  const Shape& shape = model.shape;
  if (steps && !shape.causal) return 0;
  StageNetwork network(model);
  const std::vector<float> inputs = case_inputs(shape, steps ? 1 : kLoopSteps);
  steps ? network.step(inputs, kMaxPositions) : network.pass(inputs);

  std::size_t bytes = steps ? sizeof(float) * 2 * shape.span * shape.d_model * shape.layers : 0;
  for (const auto& [name, sizes] : network_tensors(shape)) {
    const bool in_bytes = name.starts_with("layers.") && sizes.size() == 2;
    bytes += model.tensors.at(name).values.size() * (in_bytes ? 1 : sizeof(float));
  }
  std::cout << bytes << '\n';
}
