#include "engine/train/losses.hpp"

#include <ATen/ops/binary_cross_entropy_with_logits.h>

#include "engine/train/torch_network.hpp"

namespace ghostnote {
namespace {

at::Tensor one_minus(const at::Tensor& x) { return x.neg().add(1); }

// Kick on beats 1 and 3, snare on 2 and 4, never both hats, never two toms at once.
at::Tensor dependency_loss(const at::Tensor& chances) {
  const auto voice = [&](Voice which) { return chances.select(2, which); };
  const auto missing = [&](Voice which, int first) {
    return one_minus(voice(which).slice(1, first, kLoopSteps, 8)).sum();
  };
  const at::Tensor toms = voice(kLowTom)
                              .mul(voice(kMidTom).add(voice(kHighTom)))
                              .add(voice(kMidTom).mul(voice(kHighTom)));
  return missing(kKick, 0)
      .add(missing(kSnare, 4))
      .mul(0.15)
      .add(voice(kClosedHat).mul(voice(kOpenHat)).sum(), 0.3)
      .add(toms.sum(), 0.1);
}

// Change from the step before, weighted 4 on beats, 2 on eighths and 1 elsewhere; and between bars.
at::Tensor groove_loss(const at::Tensor& chances) {
  static constexpr std::array<float, 4> kStrengths{4, 1, 2, 1};
  const at::Tensor strengths = to_tensor(kStrengths, {4, 1}).repeat({kLoopSteps / 4, 1});
  const std::vector<at::Tensor> bars = chances.chunk(2, 1);
  return chances.sub(chances.roll(1, 1))
      .square()
      .mul(strengths)
      .sum()
      .add(bars[0].sub(bars[1]).square().sum(), 0.3);
}

}  // namespace

at::Tensor batch_loss(const Recipe& recipe, const Batch& batch, const at::Tensor& outputs) {
  constexpr int kFields = sizeof(Target) / sizeof(float);
  const std::vector<at::Tensor> fields =
      to_tensor({&batch.targets.front().hit, batch.targets.size() * kFields},
                {batch.windows, batch.steps, -1, kFields})
          .permute({3, 0, 1, 2})
          .contiguous()
          .unbind();
  const at::Tensor& hits = fields[0];
  const at::Tensor& asked = fields[3];
  const std::vector<at::Tensor> heads = outputs.chunk(3, 2);
  const at::Tensor logits = heads[0].contiguous();
  const LossWeights& weights = recipe.loss;
  const auto by_hit = [&](float hit, float silence) {
    return hits.mul(hit - silence).add(silence);
  };

  at::Tensor surprise = at::binary_cross_entropy_with_logits(logits, hits, {}, {}, 0);
  if (weights.focal_gamma > 0) {
    surprise = surprise.mul(logits.sigmoid().sub(hits).abs().pow(weights.focal_gamma));
  }
  const at::Tensor hit_weights =
      by_hit(2 * weights.focal_alpha, 2 * (1 - weights.focal_alpha) * weights.silence).mul(asked);
  at::Tensor loss = surprise.mul(hit_weights).sum();

  const auto feel_loss = [&](const at::Tensor& guess, const at::Tensor& truth) {
    const at::Tensor error = guess.sub(truth);
    return recipe.as_published ? error.square().mul(by_hit(1, weights.silence)).sum()
                               : error.abs().mul(fields[4]).sum();
  };
  const at::Tensor velocities = recipe.as_published ? heads[1].sigmoid() : heads[1];
  const at::Tensor offsets = recipe.as_published ? heads[2].tanh().mul(0.5) : heads[2];
  loss = loss.add(feel_loss(velocities, fields[1]), weights.velocity)
             .add(feel_loss(offsets, fields[2]), weights.offset);

  if (weights.dependency > 0 || weights.groove > 0) {
    // The loop as it would be refilled: the truth where it was shown.
    const at::Tensor chances = hits.lerp(logits.sigmoid(), asked);
    loss = loss.add(dependency_loss(chances), weights.dependency)
               .add(groove_loss(chances), weights.groove);
  }
  return loss.div(batch.windows * batch.steps);
}

double measure_loss(const Recipe& recipe, const Batch& batch, std::span<const float> outputs) {
  return batch_loss(recipe, batch, to_tensor(outputs, {batch.windows, batch.steps, -1}))
      .item<double>();
}

}  // namespace ghostnote
