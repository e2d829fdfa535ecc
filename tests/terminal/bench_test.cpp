// What `bench` reports, never how fast the machine is.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <numeric>

#include "daemon/terminal/timings.hpp"
#include "tests/terminal/ran.hpp"

namespace ghostnote {
namespace {

TEST(Bench, TimesAShape) {
  const Ran bench(ghostnote_command({"bench", "--json", "--shape", "32,64,1,2"}));
  const nlohmann::json figures = nlohmann::json::parse(bench.output);
  EXPECT_EQ(figures.at("shape").dump(), "[32,64,1,2]");
  EXPECT_GT(figures.at("pass_us").get<double>(), 0);
  EXPECT_GT(figures.at("step_us").get<double>(), 0);
  EXPECT_THAT(Ran(ghostnote_command({"bench", "--shape", "32,64,1,2"})).output,
              testing::ContainsRegex("untrained +32,64,1,2 +[0-9.]+ +[0-9.]+\n"));
}

TEST(Bench, ABadShapeIsAWrongCall) {
  for (const char* shape :
       {"128,512,4", "128,512,4,3", "0,0,0,0", "99999,1,1,1", "big", "-1,1,1,1"}) {
    const Ran bench(ghostnote_command({"bench", std::string("--shape=") + shape}));
    EXPECT_EQ(bench.status, 2) << shape;
    EXPECT_THAT(bench.output, testing::HasSubstr("--shape"));
  }
}

TEST(Bench, TimesEveryModelAndMode) {
  const nlohmann::json figures =
      nlohmann::json::parse(Ran(ghostnote_command({"bench", "--json"})).output);
  EXPECT_EQ(figures.at("models").size(), 3);
  EXPECT_EQ(figures.at("step_us"), figures.at("models").at("causal").at("step_us"));
  for (const std::string_view name : kModeNames) {
    const nlohmann::json& mode = figures.at("modes").at(std::string(name));
    EXPECT_GT(mode.at("measure_us").get<double>(), 0);
    EXPECT_LT(mode.at("callback_us").at("median"), mode.at("callback_us").at("worst"));
    EXPECT_LE(mode.at("smallest_period"), figures.at("smallest_period"));
  }
}

TEST(Bench, LeavesHalfOfThePeriodFree) {
  EXPECT_EQ(smallest_period(1), 32);
  EXPECT_EQ(smallest_period(666), 64);
  EXPECT_EQ(smallest_period(667), 128);
}

TEST(Bench, GivesMedianPercentileAndWorst) {
  std::vector<double> times(1000);
  std::iota(times.rbegin(), times.rend(), 0);
  EXPECT_THAT(spread_of(times), testing::FieldsAre(500, 990, 999));
}

}  // namespace
}  // namespace ghostnote
