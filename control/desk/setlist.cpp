#include "control/desk/setlist.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace ghostnote {

void Setlist::load(Scenes scenes, std::vector<std::string> order) {
  scenes_ = std::move(scenes);
  order_ = std::move(order);
  arrange();
}

void Setlist::arrange() {
  names_ = order_;
  if (order_.empty()) {
    for (const auto& [name, scene] : scenes_) names_.push_back(name);
    std::ranges::sort(names_, [](const std::string& a, const std::string& b) {
      return strverscmp(plain_name(a).c_str(), plain_name(b).c_str()) < 0;
    });
  }
  set_current(current_);
}

void Setlist::set_current(const std::string& name) {
  current_ = name;
  const auto is_it = [&](const std::string& each) { return plain_name(each) == plain_name(name); };
  const auto count = static_cast<int>(names_.size());
  if (number_ > 0 && number_ <= count && is_it(names_[number_ - 1])) return;
  number_ =
      static_cast<int>(std::ranges::find_if(names_, is_it) - names_.begin() + 1) % (count + 1);
}

Scenes::const_iterator Setlist::find(const std::string& name) const {
  if (const auto exact = scenes_.find(name); exact != scenes_.end()) return exact;
  return std::ranges::find_if(
      scenes_, [plain = plain_name(name)](auto& each) { return plain_name(each.first) == plain; });
}

std::string Setlist::name_for_saving(const std::string& name) const {
  check_name(name);
  if (plain_name(name) == "next" || plain_name(name) == "previous") {
    throw Refusal(name + " steps through the setlist; choose another name");
  }
  if (const auto found = find(name); found != scenes_.end()) return found->first;
  if (scenes_.size() >= kMaxScenes) throw Refusal("there are 1000 scenes, which is the limit");
  return name;
}

std::string Setlist::unused_name() const {
  for (std::size_t number = scenes_.size() + 1;; ++number) {
    std::string name = fmt::format("scene {}", number);
    if (find(name) == scenes_.end()) return name;
  }
}

void Setlist::put(const std::string& name, const Scene& scene) {
  scenes_[name] = scene;
  current_ = name;
  arrange();
}

const Scene& Setlist::select(const Argument& which) {
  std::string name = to_text(which);
  const std::string word = plain_name(name);
  const auto count = static_cast<int>(names_.size());
  if (scenes_.empty()) throw Refusal("there are no scenes yet; /save NAME makes one");

  int number = number_;
  const std::optional<double> given = as_number(which);
  const bool is_text = std::holds_alternative<std::string>(which);
  if (word == "next" || word == "previous") {
    number += word == "next" ? 1 : -1;
    if (number < 1 || number > count) throw Refusal("the setlist has no " + word + " scene");
    name = names_[number - 1];
  } else if (given && (find(name) == scenes_.end() || (!is_text && *given <= count))) {
    number = whole_in(which, "scene", 1, count);
    name = names_[number - 1];
  }
  const auto found = find(name);
  if (found == scenes_.end()) {
    const bool listed = std::ranges::find(names_, name) != names_.end();
    throw Refusal(
        fmt::format("there is no scene called {}; {}", name,
                    listed ? "/save makes it" : suggest(name, names_, "/scenes lists them")));
  }
  number_ = number;
  set_current(found->first);
  return found->second;
}

}  // namespace ghostnote
