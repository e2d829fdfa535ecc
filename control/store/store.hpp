// The state folder. Every call touches the disk: at start-up, or else on the errands' thread.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "control/store/formats.hpp"

namespace ghostnote {

using Scenes = std::map<std::string, Scene>;

// A name for a scene or a set of models is any text of 1 to 80 bytes on one line. Throws a Refusal.
void check_name(const std::string& name);

// A file that can't be read is renamed, named in the log, and never overwritten.
class Store {
 public:
  explicit Store(std::filesystem::path folder) : folder_(std::move(folder)) {}

  Scenes load_scenes() const;
  State load_state() const;
  std::vector<Binding> load_learned() const;

  // Each throws if it can't write, and leaves the old file whole.
  void save_scene(const std::string& name, const Scene& scene) const;
  void save_state(const State& state) const;
  void save_learned(const std::vector<Binding>& bindings) const;

  // A path for a recording that no file has yet, named by the date and time.
  std::filesystem::path new_recording(const std::string& kind) const;
  // Where to look for the models of that name, in order. Throws a Refusal if there are none.
  std::vector<std::filesystem::path> model_folders(const std::string& name) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace ghostnote
