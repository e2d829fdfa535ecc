#include "engine/data/teacher.hpp"

#include <cmath>

namespace ghostnote {

void lean_on_teacher(Batch& batch, const Model& teacher, float share) {
  const std::size_t features = batch.steps * kTapFeatures;
  auto target = batch.targets.begin();
  for (int window = 0; window < batch.windows; ++window) {
    const std::span<const float> outputs =
        teacher.pass()(std::span(batch.teacher_inputs).subspan(window * features, features));
    for (int step = 0; step < batch.steps; ++step) {
      for (const int scored : {step, step + kStepsAhead}) {
        for (int voice = 0; voice < kVoices; ++voice, ++target) {
          if (scored >= batch.steps) continue;
          const float logit = outputs[scored * 3 * kVoices + voice];
          target->hit = std::lerp(target->hit, 1 / (1 + std::exp(-logit)), share);
        }
      }
    }
  }
}

}  // namespace ghostnote
