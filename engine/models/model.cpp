#include "engine/models/model.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <stdexcept>

#include "engine/base/random.hpp"
#include "engine/net/stage_network.hpp"

namespace ghostnote {

Pass stage_runtime(const ModelFile& file) {
  return [network = std::make_shared<StageNetwork>(file)](std::span<const float> inputs) {
    return network->pass(inputs);
  };
}

Model::Model(const ModelFile& file, Kind kind, const Runtime& runtime)
    : cells_(cells_of(kind)),
      styles_(static_cast<int>(std::ranges::mismatch(file.styles, kStyleNames).in1 -
                               file.styles.begin())),
      causal_(file.shape.causal),
      as_published_(file.notes.contains("encoding")) {
  const std::string name(kKindNames[static_cast<int>(kind)]);
  if (file.kind != name) throw std::runtime_error("it is a " + file.kind + " model, not " + name);
  const auto thresholds = file.tensors.find("thresholds");
  if (file.shape.inputs != features_of(kind) || file.shape.outputs != 3 * cells_ ||
      (kind == Kind::kCausal && !causal_) || thresholds == file.tensors.end() ||
      std::ssize(thresholds->second.values) != kHeardSources * cells_) {
    throw std::runtime_error("its shape is not that of a " + name + " model; train it again");
  }
  thresholds_ = thresholds->second.values;
  pass_ = runtime(file);
  pass_(std::vector<float>(file.shape.inputs));
}

Conditions Model::understood(Conditions conditions) const GN_REALTIME {
  if (conditions.style < 0 || conditions.style >= styles_) conditions.style = kAnyStyle;
  return conditions;
}

float Model::threshold(Source source, int cell) const GN_REALTIME {
  return thresholds_[source_row(source) * cells_ + cell];
}

StepScores Model::scores(std::span<const float> outputs, int step, int first_cell, Source source,
                         Hit reference) const GN_REALTIME {
  StepScores result;
  for (int voice = 0; voice < kVoices; ++voice) {
    const int cell = first_cell + voice;
    const float* heads = &outputs[step * 3 * cells_ + cell];
    const float velocity = heads[cells_];
    const float offset = heads[2 * cells_];
    const float margin = heads[0] - threshold(source, cell);
    result[voice] = bounded(
        as_published_ ? Score{margin, 1 / (1 + std::exp(-velocity)), 0.5F * std::tanh(offset)}
                      : Score{margin, reference.velocity + velocity, reference.offset + offset});
  }
  return result;
}

float luck(const Conditions& conditions, int step, int voice, float restlessness) GN_REALTIME {
  constexpr float kWidest = 4.5F;  // In logits, at a creativity of 1.
  const auto draw = [&](auto... keys) {
    return uniform(conditions.seed, keys..., voice, 0) -
           uniform(conditions.seed, keys..., voice, 1);
  };
  const float habit = draw(step % kBarSteps);
  const float whim = draw(conditions.bar, step);
  return kWidest * conditions.creativity *
         (std::sqrt(1 - restlessness) * habit + std::sqrt(restlessness) * whim);
}

Score bounded(Score score) GN_REALTIME {
  // Short of half a step, so that a written note is read back on the same step.
  constexpr float kFurthest = 0.49F;
  return {score.margin, std::clamp(score.velocity, 0.03F, 1.0F),
          std::clamp(score.offset, -kFurthest, kFurthest)};
}

}  // namespace ghostnote
