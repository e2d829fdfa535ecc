#include "engine/net/stage_network.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "engine/base/random.hpp"
#include "engine/net/timing.hpp"
#include "tests/net/plain_network.hpp"
#include "tests/support/realtime_detector.hpp"

namespace ghostnote {
namespace {

using Values = std::vector<float>;

// inputs, outputs, d_model, ff, layers, heads, span, causal, post_norm
constexpr Shape kCausal{40, 27, 64, 96, 2, 4, 24, true};
constexpr Shape kOddCausal{5, 3, 30, 17, 2, 5, 48, true};
constexpr Shape kPostNormCausal{3, 27, 32, 16, 1, 1, 64, true, true};
constexpr Shape kOneStepSpan{1, 1, 8, 1, 1, 8, 1, true};
constexpr Shape kBothWays{100, 33, 96, 160, 2, 4, 20};
constexpr Shape kPapers{27, 27, 128, 16, 2, 1, 32, false, true};

Values random_inputs(const Shape& shape, int positions, std::uint64_t seed = 1) {
  Values inputs(positions * shape.inputs);
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    inputs[index] = 2 * uniform(seed, index) - 1;
  }
  return inputs;
}

Values kept(std::span<const float> values) { return {values.begin(), values.end()}; }

Values stepped(StageNetwork& network, std::span<const float> inputs) {
  const int width = network.shape().inputs;
  Values outputs;
  for (int position = 0; position * width < std::ssize(inputs); ++position) {
    const auto step = network.step(inputs.subspan(position * width, width), position);
    outputs.insert(outputs.end(), step.begin(), step.end());
  }
  return outputs;
}

// Outputs spread about 1, and rounding to 8 bits moves them by about a hundredth.
void expect_close(std::span<const float> found, const Values& wanted, double worst_allowed = 0.06) {
  ASSERT_EQ(found.size(), wanted.size());
  double squares = 0;
  double worst = 0;
  for (std::size_t index = 0; index < wanted.size(); ++index) {
    const double error = std::abs(found[index] - wanted[index]);
    squares += error * error;
    worst = std::max(worst, error);
  }
  EXPECT_LT(std::sqrt(squares / static_cast<double>(wanted.size())), 0.015);
  EXPECT_LT(worst, worst_allowed);
}

class StageTarget : public testing::TestWithParam<std::string_view> {
 protected:
  static StageNetwork network_of(const Shape& shape) {
    return StageNetwork(random_model(shape, 7), GetParam());
  }
};

INSTANTIATE_TEST_SUITE_P(Each, StageTarget, testing::ValuesIn(stage_targets()), [](auto& each) {
  std::string name(each.param);
  std::replace(name.begin(), name.end(), '-', '_');
  return name;
});

TEST_P(StageTarget, APassMatchesPlainArithmetic) {
  for (const Shape& shape :
       {kCausal, kOddCausal, kPostNormCausal, kOneStepSpan, kBothWays, kPapers}) {
    StageNetwork network = network_of(shape);
    ASSERT_EQ(network.target(), GetParam());
    for (const int positions : {kMaxPositions, 1, 21}) {
      SCOPED_TRACE(testing::Message() << "d_model " << shape.d_model << " x " << positions);
      const Values inputs = random_inputs(shape, positions, positions);
      expect_close(network.pass(inputs), plain_pass(random_model(shape, 7), inputs));
    }
  }
}

TEST_P(StageTarget, TakesAnyShape) {
  for (int seed = 0; seed < 20; ++seed) {
    auto next = [seed, key = 0](int most) mutable {
      return 1 + static_cast<int>(derive(seed, key++) % most);
    };
    const int heads = next(5);
    const Shape shape{next(40), next(40), heads * (7 + next(12)), next(70),    next(2),
                      heads,    next(64), next(2) == 1,           next(2) == 1};
    SCOPED_TRACE(seed);
    const Values inputs = random_inputs(shape, next(kMaxPositions));
    // A norm over very few features now and then magnifies the rounding of one position.
    expect_close(network_of(shape).pass(inputs), plain_pass(random_model(shape, 7), inputs), 0.2);
  }
}

// Every weight and input at the end of its range is where a 16-bit partial sum would overflow.
TEST_P(StageTarget, TheLargestProductsDoNotSaturate) {
  ModelFile model = random_model({3, 27, 64, 64, 1, 2, 8}, 7);
  Values& weights = model.tensors["layers.0.up.weight"].values;
  for (int index = 0; index < 64 * 64; ++index) {
    weights[index] = (index / 64 % 2 == index % 64 / 32) ? 0.02F : -0.02F;
  }
  for (int index = 0; index < 64; ++index) {
    model.tensors["layers.0.feed_norm.weight"].values[index] = 0;
    model.tensors["layers.0.feed_norm.bias"].values[index] = index < 32 ? 1 : -1;
  }
  const Values inputs = random_inputs(model.shape, 9);
  expect_close(StageNetwork(model, GetParam()).pass(inputs), plain_pass(model, inputs));
}

TEST_P(StageTarget, StepsEqualACausalPassExactly) {
  for (const Shape& shape : {kCausal, kOddCausal, kPostNormCausal, kOneStepSpan}) {
    StageNetwork network = network_of(shape);
    const Values inputs = random_inputs(shape, std::max(shape.span, 16));
    const Values passed = kept(network.pass(inputs));
    EXPECT_EQ(stepped(network, inputs), passed) << shape.d_model;
  }
}

TEST_P(StageTarget, StepsMatchPlainArithmeticLapAfterLap) {
  for (const Shape& shape : {kCausal, kOddCausal, kPostNormCausal, kOneStepSpan}) {
    SCOPED_TRACE(shape.d_model);
    StageNetwork network = network_of(shape);
    const Values inputs = random_inputs(shape, 200);
    expect_close(stepped(network, inputs), plain_pass(random_model(shape, 7), inputs));
  }
}

TEST_P(StageTarget, AFutureStepNeverChangesAPastOutput) {
  StageNetwork network = network_of(kCausal);
  const Values inputs = random_inputs(kCausal, 43);
  const Values before = kept(network.pass(inputs));
  for (const int changed : {1, 7, 8, 17, 32, 42}) {
    Values other = inputs;
    std::fill(other.begin() + changed * kCausal.inputs, other.end(), 100);
    const Values after = kept(network.pass(other));
    const auto difference = std::mismatch(before.begin(), before.end(), after.begin()).first;
    EXPECT_EQ(difference - before.begin(), changed * kCausal.outputs);
  }
}

TEST_P(StageTarget, AReplacedStepLeavesNoTrace) {
  StageNetwork network = network_of(kCausal);
  StageNetwork straight(network);
  for (int position = 0; position < 70; ++position) {
    const Values inputs = random_inputs(kCausal, 1, position);
    network.step(random_inputs(kCausal, 1, 999), position);
    ASSERT_EQ(kept(network.step(inputs, position)), kept(straight.step(inputs, position)));
  }
}

TEST_P(StageTarget, BeginningAgainForgetsEverythingEvenNan) {
  StageNetwork network = network_of(kCausal);
  const Values inputs = random_inputs(kCausal, 5);
  const Values fresh = stepped(network, inputs);
  for (const float value : stepped(network, Values(40 * kCausal.inputs, NAN))) {
    ASSERT_TRUE(std::isfinite(value));
  }
  EXPECT_EQ(stepped(network, inputs), fresh);
}

TEST_P(StageTarget, NeitherAllocatesNorLocks) {
  if (!RealtimeDetector::available()) GTEST_SKIP();
  StageNetwork network = network_of(kPostNormCausal);
  const Values inputs = random_inputs(kPostNormCausal, 33);
  const RealtimeDetector detector;
  network.pass(inputs);
  for (int position = 0; position < 70; ++position) {
    network.step(std::span(inputs).first(kPostNormCausal.inputs), position);
  }
  EXPECT_EQ(detector.violations(), 0);
}

TEST(StageNetwork, ACopyOutlivesItsOriginal) {
  auto original = std::make_unique<StageNetwork>(random_model(kCausal, 7));
  const Values inputs = random_inputs(kCausal, 4);
  const Values outputs = kept(original->pass(inputs));
  StageNetwork copy(*original);
  original.reset();
  EXPECT_EQ(kept(copy.pass(inputs)), outputs);
}

TEST(StageNetwork, RefusesAnUnknownTargetAndAnUnfitModel) {
  ModelFile model = random_model(kOneStepSpan, 7);
  EXPECT_THROW(StageNetwork(model, "mmx"), std::runtime_error);
  model.tensors["embed.weight"].values.pop_back();
  EXPECT_THROW(StageNetwork{model}, std::runtime_error);
}

// A run that stands for one kind of processor says which target it must get.
TEST(StageNetwork, ChoosesTheFastestTarget) {
  const char* const expected = std::getenv("GHOSTNOTE_EXPECTED_TARGET");
  EXPECT_EQ(StageNetwork(random_model(kOneStepSpan, 7)).target(),
            expected ? expected : stage_targets().front());
}

TEST(NetworkTiming, OnlyACausalNetworkHasSteps) {
  const NetworkTiming causal = time_network(StageNetwork(random_model(kOneStepSpan, 7)));
  EXPECT_GT(causal.pass_us, 0);
  EXPECT_GT(causal.step_us, 0);
  EXPECT_FALSE(time_network(StageNetwork(random_model({1, 1, 8, 1, 1, 1, 1}, 7))).step_us);
}

}  // namespace
}  // namespace ghostnote
