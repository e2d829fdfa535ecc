#include "control/recipe/read_recipe.hpp"

#include <algorithm>
#include <functional>
#include <map>

#include "control/config/yaml.hpp"

namespace ghostnote {
namespace {

constexpr int kMaxBases = 8;

using Reader = std::function<void(const std::string& key, const Yaml& value)>;
using Fields = std::map<std::string, Reader>;

template <typename Number>
Reader number(Number& target, double low, double high) {
  return [&target, low, high](const std::string& key, const Yaml& value) {
    if constexpr (std::is_integral_v<Number>) {
      target = value.whole(key, static_cast<int>(low), static_cast<int>(high));
    } else {
      target = value.here([&] { return number_in(value.text(), key, low, high); });
    }
  };
}

Reader yes_or_no(bool& target) {
  return [&target](const std::string& key, const Yaml& value) { target = value.is_on(key); };
}

template <typename Enum>
Reader one_of(Enum& target, std::span<const std::string_view> names) {
  return [&target, names](const std::string& key, const Yaml& value) {
    target =
        static_cast<Enum>(value.here([&] { return choice_of(value.text(), key, strings(names)); }));
  };
}

Reader section(Fields fields) {
  return [fields = std::move(fields)](const std::string&, const Yaml& map) {
    std::vector<std::string> known;
    known.reserve(fields.size());
    for (const auto& field : fields) known.push_back(field.first);
    for (const Yaml::Entry& entry : map.entries()) {
      if (!fields.contains(entry.key)) entry.unknown(known);
      fields.at(entry.key)(entry.key, entry.value);
    }
  };
}

Reader recipe_reader(Recipe& recipe) {
  Fields lessons;
  for (std::size_t lesson = 0; lesson < kLessonNames.size(); ++lesson) {
    lessons.emplace(kLessonNames[lesson], number(recipe.mix[lesson], 0, 1000));
  }
  const auto windows = [&recipe](const std::string& key, const Yaml& list) {
    recipe.windows.clear();
    for (const Yaml& item : list.items()) {
      recipe.windows.push_back(item.whole(key, kBarSteps, kMaxPositions));
    }
    if (recipe.windows.empty()) list.fail(key + " takes a list, like [32, 64]");
  };
  Shape& shape = recipe.shape;
  Augmentation& augment = recipe.augment;
  LossWeights& loss = recipe.loss;
  return section({
      {"base", [](const std::string&, const Yaml&) {}},
      {"kind", one_of(recipe.kind, kKindNames)},
      {"as_published", yes_or_no(recipe.as_published)},
      {"seed", number(recipe.seed, 0, 1'000'000'000)},
      {"data", [&](const std::string&, const Yaml& text) { recipe.data = text.text(); }},
      {"shape", section({{"d_model", number(shape.d_model, 16, 1024)},
                         {"ff", number(shape.ff, 16, 4096)},
                         {"layers", number(shape.layers, 1, 32)},
                         {"heads", number(shape.heads, 1, 32)},
                         {"span", number(shape.span, 1, kMaxPositions)},
                         {"causal", yes_or_no(shape.causal)},
                         {"post_norm", yes_or_no(shape.post_norm)}})},
      {"mix", section(lessons)},
      {"augment", section({{"touch", number(augment.touch, 0, 1)},
                           {"graft", number(augment.graft, 0, 1)},
                           {"dynamics", number(augment.dynamics, 0, 1)},
                           {"fill", number(augment.fill, 0, 1)},
                           {"revoice", number(augment.revoice, 0, 1)},
                           {"shift", number(augment.shift, 0, 1)},
                           {"density", number(augment.density, 0, 1)},
                           {"style", number(augment.style, 0, 1)}})},
      {"windows", windows},
      {"batch_steps", number(recipe.batch_steps, kBarSteps, 16384)},
      {"updates", number(recipe.updates, 1, 100'000'000)},
      {"optimizer", one_of(recipe.optimizer, kOptimizerNames)},
      {"rate", number(recipe.rate, 0, 1)},
      {"anneal", yes_or_no(recipe.anneal)},
      {"weight_decay", number(recipe.weight_decay, 0, 1)},
      {"dropout", number(recipe.dropout, 0, 0.9)},
      {"average", number(recipe.average, 0, 1)},
      {"loss", section({{"silence", number(loss.silence, 0, 1)},
                        {"velocity", number(loss.velocity, 0, 100)},
                        {"offset", number(loss.offset, 0, 100)},
                        {"focal_gamma", number(loss.focal_gamma, 0, 10)},
                        {"focal_alpha", number(loss.focal_alpha, 0, 1)},
                        {"dependency", number(loss.dependency, 0, 100)},
                        {"groove", number(loss.groove, 0, 100)}})},
      {"teacher", number(recipe.teacher, 0, 1)},
      {"check_every", number(recipe.check_every, 1, 100'000'000)},
      {"patience", number(recipe.patience, 0, 1000)},
  });
}

void read_over(Recipe& recipe, const std::filesystem::path& path, int depth) {
  const Yaml root = Yaml::load(path);
  for (const auto& [key, value] : root.entries()) {
    if (key != "base") continue;
    if (depth == kMaxBases) value.fail("the bases go round in a circle");
    read_over(recipe, root.folder() / value.text(), depth + 1);
  }
  recipe_reader(recipe)("", root);
}

// What is wrong with values that are each fine alone, if anything.
std::string clash(const Recipe& recipe) {
  const bool maskbeat = recipe.kind == Kind::kMaskBeat;
  if (recipe.shape.d_model % recipe.shape.heads != 0) return "heads must divide d_model";
  if (!maskbeat && recipe.shape.causal != (recipe.kind == Kind::kCausal)) {
    return "shape.causal must be true for kind causal, and false for kind groove";
  }
  if (recipe.as_published && recipe.kind != Kind::kGroove) return "as_published is for kind groove";
  if (recipe.teacher > 0 && recipe.kind != Kind::kCausal) return "teacher is for kind causal";
  if (maskbeat && recipe.windows != std::vector{kLoopSteps}) return "maskbeat's windows are [32]";
  if (!maskbeat && recipe.loss.dependency + recipe.loss.groove > 0) {
    return "the dependency and groove losses are for kind maskbeat";
  }
  for (std::size_t lesson = 0; lesson < kLessonNames.size(); ++lesson) {
    if (recipe.mix[lesson] > 0 && !teaches(static_cast<Lesson>(lesson), recipe.kind)) {
      return "the lesson " + std::string(kLessonNames[lesson]) + " is not for this kind";
    }
  }
  return std::ranges::max(recipe.mix) > 0 ? "" : "the mix is empty; give some lesson a share";
}

}  // namespace

Recipe read_recipe(const std::filesystem::path& path) {
  Recipe recipe;
  read_over(recipe, path, 0);
  const std::string fault = clash(recipe);
  if (!fault.empty()) throw std::runtime_error(path.string() + ": " + fault);
  return recipe;
}

}  // namespace ghostnote
