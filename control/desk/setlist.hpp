// The scenes in their order, and which one is playing. All are held in memory, so that a recall
// never waits for the disk. Control thread.
#pragma once

#include <string>
#include <vector>

#include "control/store/store.hpp"

namespace ghostnote {

class Setlist {
 public:
  static constexpr std::size_t kMaxScenes = 1000;

  // With no `order`, the scenes go by name, with numbers in names counted as people do.
  void load(Scenes scenes, std::vector<std::string> order);
  // The name that a scene of this name, in any case, is saved under. Throws a Refusal.
  std::string name_for_saving(const std::string& name) const;
  std::string unused_name() const;
  void put(const std::string& name, const Scene& scene);

  // By name, by number from 1, or "next" or "previous". Throws a Refusal.
  const Scene& select(const Argument& which);
  void set_current(const std::string& name);

  const std::string& current() const { return current_; }
  bool has_next() const { return number_ < static_cast<int>(names_.size()); }
  // `/scene` with its number and name, and `/scenes` with all the names.
  Message current_message() const { return {"/scene", {number_, current_}}; }
  Message names_message() const { return {"/scenes", {names_.begin(), names_.end()}}; }

 private:
  void arrange();
  Scenes::const_iterator find(const std::string& name) const;

  Scenes scenes_;
  std::vector<std::string> order_;
  std::vector<std::string> names_;
  std::string current_;
  int number_ = 0;  // A name may stand in the order twice, so this is kept too. 0 for none.
};

}  // namespace ghostnote
