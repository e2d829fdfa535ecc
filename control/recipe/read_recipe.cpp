#include "control/recipe/read_recipe.hpp"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <functional>
#include <map>
#include <sstream>

#include "engine/base/files.hpp"

namespace ghostnote {
namespace {

constexpr int kMaxBases = 8;

using Reader = std::function<void(const std::string& key, const YAML::Node& value)>;
using Fields = std::map<std::string, Reader>;

[[noreturn]] void refuse(const YAML::Node& node, const std::string& fault) {
  throw YAML::Exception(node.Mark(), fault);
}

template <typename Number>
Reader number(Number& target, double low, double high) {
  return [&target, low, high](const std::string& key, const YAML::Node& value) {
    if (YAML::convert<Number>::decode(value, target) && target >= low && target <= high) return;
    std::ostringstream fault;
    fault << key << " is " << value << "; use " << low << " to " << high;
    refuse(value, fault.str());
  };
}

Reader yes_or_no(bool& target) {
  return [&target](const std::string& key, const YAML::Node& value) {
    if (!YAML::convert<bool>::decode(value, target)) refuse(value, key + " takes true or false");
  };
}

template <typename Enum>
Reader one_of(Enum& target, std::span<const std::string_view> names) {
  return [&target, names](const std::string& key, const YAML::Node& value) {
    const auto found = std::ranges::find(names, value.Scalar());
    std::string fault = key + " is " + value.Scalar() + "; use one of";
    for (const std::string_view name : names) fault.append(" ").append(name);
    if (found == names.end()) refuse(value, fault);
    target = static_cast<Enum>(found - names.begin());
  };
}

Reader section(Fields fields) {
  return [fields = std::move(fields)](const std::string& key, const YAML::Node& node) {
    std::string known;
    for (const auto& field : fields) known += " " + field.first;
    if (!node.IsMap()) refuse(node, key + " takes keys and values:" + known);
    for (const auto& entry : node) {
      const auto field = fields.find(entry.first.Scalar());
      if (field == fields.end()) {
        refuse(entry.first, "unknown key " + entry.first.Scalar() + "; use one of" + known);
      }
      field->second(field->first, entry.second);
    }
  };
}

Reader recipe_reader(Recipe& recipe) {
  Fields lessons;
  for (std::size_t lesson = 0; lesson < kLessonNames.size(); ++lesson) {
    lessons.emplace(kLessonNames[lesson], number(recipe.mix[lesson], 0, 1000));
  }
  const auto windows = [&recipe](const std::string& key, const YAML::Node& list) {
    if (!list.IsSequence() || list.size() == 0) refuse(list, key + " takes a list, like [32, 64]");
    recipe.windows.clear();
    for (const auto& item : list) {
      number(recipe.windows.emplace_back(), kBarSteps, kMaxPositions)(key, item);
    }
  };
  Shape& shape = recipe.shape;
  Augmentation& augment = recipe.augment;
  LossWeights& loss = recipe.loss;
  return section({
      {"base", [](const std::string&, const YAML::Node&) {}},
      {"kind", one_of(recipe.kind, kKindNames)},
      {"as_published", yes_or_no(recipe.as_published)},
      {"seed", number(recipe.seed, 0, 1e15)},
      {"data", [&](const std::string&, const YAML::Node& text) { recipe.data = text.Scalar(); }},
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
      {"updates", number(recipe.updates, 1, 1e8)},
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
      {"check_every", number(recipe.check_every, 1, 1e8)},
      {"patience", number(recipe.patience, 0, 1000)},
  });
}

void read_over(Recipe& recipe, const std::filesystem::path& path, int depth) {
  try {
    const YAML::Node root = YAML::Load(read_file(path, 1 << 20));
    if (root.IsMap() && root["base"]) {
      if (depth == kMaxBases) refuse(root["base"], "the bases go round in a circle");
      read_over(recipe, path.parent_path() / root["base"].Scalar(), depth + 1);
    }
    recipe_reader(recipe)("a recipe", root);
  } catch (const YAML::Exception& error) {
    throw std::runtime_error(path.string() + ":" +
                             std::to_string(std::max(error.mark.line, 0) + 1) + ": " + error.msg);
  }
}

// What is wrong with values that are each fine alone, if anything.
std::string clash(const Recipe& recipe) {
  const bool maskbeat = recipe.kind == Kind::kMaskBeat;
  if (recipe.shape.d_model % recipe.shape.heads != 0) return "heads must divide d_model";
  if (!maskbeat && recipe.shape.causal != (recipe.kind == Kind::kCausal)) {
    return "shape.causal must be true for kind causal, and false for kind groove";
  }
  if (recipe.as_published && recipe.kind != Kind::kGroove) return "as_published is for kind groove";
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
