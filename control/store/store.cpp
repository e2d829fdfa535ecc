#include "control/store/store.hpp"

#include <fmt/chrono.h>
#include <fmt/core.h>

#include <algorithm>

#include "control/system/folders.hpp"
#include "control/system/log.hpp"
#include "engine/base/files.hpp"

namespace ghostnote {
namespace {

namespace fs = std::filesystem;

// A scene's file has the scene's name, with what a path would act on written as %2F.
std::string file_name(const std::string& name) {
  std::string escaped;
  for (const char letter : name) {
    const bool plain = letter != '/' && letter != '%' && (letter != '.' || !escaped.empty());
    escaped += plain ? std::string(1, letter) : fmt::format("%{:02X}", +letter);
  }
  return escaped;
}

std::string scene_name(std::string stem) {
  for (std::size_t at = 0; (at = stem.find('%', at)) != std::string::npos; ++at) {
    for (const char letter : {'/', '%', '.'}) {
      if (stem.substr(at, 3) == fmt::format("%{:02X}", +letter)) {
        stem.replace(at, 3, 1, letter);
        break;
      }
    }
  }
  return stem;
}

fs::path unused(const fs::path& stem, const std::string& extension) {
  fs::path path = stem.string() + extension;
  for (int copy = 2; exists(path); ++copy) {
    path = fmt::format("{}-{}{}", stem.string(), copy, extension);
  }
  return path;
}

// Throws if the file is unreadable and can't be moved out of the way either.
template <typename Parse>
auto read_or_set_aside(const fs::path& path, Parse parse)
    -> std::optional<decltype(parse(Yaml::typed("")))> {
  if (!exists(path)) return {};
  try {
    return parse(Yaml::load(path));
  } catch (const std::runtime_error& error) {
    const fs::path aside = unused(path.string() + ".unreadable", "");
    if (rename(path.c_str(), aside.c_str()) != 0) {
      throw_errno(fmt::format("{}; and it can't be set aside", error.what()));
    }
    log_warning(fmt::format("{}; the file is set aside as {}", error.what(), aside.string()));
    return {};
  }
}

template <typename Parse>
auto load_or_warn(const fs::path& path, Parse parse) -> decltype(read_or_set_aside(path, parse)) {
  try {
    return read_or_set_aside(path, parse);
  } catch (const std::runtime_error& error) {
    log_warning(error.what());
    return {};
  }
}

template <typename Parse>
void save(const fs::path& path, const std::string& text, Parse parse) {
  std::error_code error;
  create_directories(path.parent_path(), error);
  if (error) throw std::system_error(error, path.parent_path());
  read_or_set_aside(path, parse);
  write_file(path, text);
}

}  // namespace

void check_name(const std::string& name) {
  const auto control_code = [](unsigned char letter) { return letter < 0x20 || letter == 0x7f; };
  if (name.empty() || name.size() > 80 || std::ranges::any_of(name, control_code)) {
    throw Refusal("a name is 1 to 80 bytes of text on one line");
  }
}

Scenes Store::load_scenes() const {
  std::vector<fs::path> paths;
  std::error_code none_yet;
  for (const auto& file : fs::directory_iterator(folder_ / "scenes", none_yet)) {
    const bool hidden = file.path().filename().string().starts_with('.');
    if (file.path().extension() == ".yaml" && !hidden) paths.push_back(file.path());
  }
  Scenes scenes;
  for (const fs::path& path : paths) {
    if (auto scene = load_or_warn(path, parse_scene)) scenes[scene_name(path.stem())] = *scene;
  }
  return scenes;
}

State Store::load_state() const {
  return load_or_warn(folder_ / "state.yaml", parse_state).value_or(State());
}

std::vector<Binding> Store::load_learned() const {
  return load_or_warn(folder_ / "bindings.yaml", parse_learned).value_or(std::vector<Binding>());
}

void Store::save_scene(const std::string& name, const Scene& scene) const {
  save(folder_ / "scenes" / (file_name(name) + ".yaml"), scene_yaml(scene), parse_scene);
}

void Store::save_state(const State& state) const {
  save(folder_ / "state.yaml", state_yaml(state), parse_state);
}

void Store::save_learned(const std::vector<Binding>& bindings) const {
  save(folder_ / "bindings.yaml", learned_yaml(bindings), parse_learned);
}

fs::path Store::new_recording(const std::string& kind) const {
  create_directories(folder_ / "recordings");
  const std::string name = fmt::format("{}-{:%F-%H%M%S}", kind, fmt::localtime(std::time(nullptr)));
  return unused(folder_ / "recordings" / name, ".mid");
}

std::vector<fs::path> Store::model_folders(const std::string& name) const {
  const fs::path shipped = shipped_folder() / "models";
  if (name == "default") return {shipped};
  check_name(name);
  const fs::path folder = folder_ / "models" / file_name(name);
  std::error_code missing;
  for (const auto& file : fs::directory_iterator(folder, missing)) {
    if (file.path().extension() == ".safetensors") return {folder, shipped};
  }
  throw Refusal("there are no models called " + name + "; `ghostnote-train finetune` makes them");
}

}  // namespace ghostnote
