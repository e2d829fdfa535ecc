#include "engine/models/load.hpp"

#include <stdexcept>

#include "engine/models/causal_model.hpp"
#include "engine/models/groove_model.hpp"
#include "engine/models/maskbeat.hpp"

namespace ghostnote {
namespace {

using Folders = std::vector<std::filesystem::path>;

template <typename Loaded>
Loaded load(const Folders& folders, Kind kind, const Runtime& runtime) {
  const std::filesystem::path path = find_model(folders, kind);
  const ModelFile file = read_model(path);
  try {
    return {file, runtime};
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(path.string() + ": " + error.what());
  }
}

class ThreeModels final : public Generator {
 public:
  ThreeModels(const Folders& folders, const Runtime& runtime)
      : causal_(load<CausalModel>(folders, Kind::kCausal, runtime)),
        groove_(load<GrooveModel>(folders, Kind::kGroove, runtime)),
        maskbeat_(load<MaskBeat>(folders, Kind::kMaskBeat, runtime)) {}

  Scores accompany(const Groove& groove, const Conditions& conditions) override {
    return groove_.accompany(groove, conditions);
  }
  std::vector<StepScores> drumify(std::span<const Hit> taps,
                                  const Conditions& conditions) override {
    return groove_.drumify(taps, conditions);
  }
  std::vector<StepScores> follow(const Groove& groove, int next, int steps,
                                 const Conditions& conditions) override {
    return causal_.follow(groove, next, steps, conditions);
  }
  StepScores answer(Hit tap, int slot, std::int64_t position,
                    const Conditions& conditions) GN_REALTIME override {
    return causal_.answer(tap, slot, position, conditions);
  }
  Scores refill(const Scores& loop, const CellMask& open, const Conditions& conditions,
                const Scores* lean, float lean_weight) override {
    return maskbeat_.refill(loop, open, conditions, lean, lean_weight);
  }
  std::array<StepScores, kBarSteps> fill(const Scores& loop,
                                         const Conditions& conditions) override {
    return maskbeat_.fill(loop, conditions);
  }

 private:
  CausalModel causal_;
  GrooveModel groove_;
  MaskBeat maskbeat_;
};

}  // namespace

std::filesystem::path find_model(const Folders& folders, Kind kind) {
  const std::string name = std::string(kKindNames[static_cast<int>(kind)]) + ".safetensors";
  std::string searched;
  for (const std::filesystem::path& folder : folders) {
    if (std::filesystem::exists(folder / name)) return folder / name;
    searched += (searched.empty() ? "" : " or ") + folder.string();
  }
  throw std::runtime_error(name + " is not in " + searched);
}

std::unique_ptr<Generator> load_generator(const Folders& folders, const Runtime& runtime) {
  return std::make_unique<ThreeModels>(folders, runtime);
}

}  // namespace ghostnote
