#include "control/config/yaml.hpp"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "engine/base/files.hpp"

namespace ghostnote {
namespace {

[[noreturn]] void fail_at(const std::filesystem::path& path, int line, const std::string& fault) {
  throw FileMistake(path.empty() ? fault : fmt::format("{}:{}: {}", path.string(), line, fault));
}

// What a power cut leaves, and two slips that yaml-cpp would misread or drop without a word.
void check_lines(const std::string& text, const std::filesystem::path& path) {
  if (text.starts_with(std::string(4, '\0'))) fail_at(path, 1, "the file holds zeros, not text");
  std::istringstream lines(text);
  bool begun = false;
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    if (number == 1 && line.starts_with("\xef\xbb\xbf")) line.erase(0, 3);
    const std::size_t first = line.find_first_not_of(" \t\r");
    if (first == std::string::npos || line[first] == '#' || line[first] == '%') continue;
    if (line.find('\t') < first)
      fail_at(path, number, "this line is indented with a tab; use spaces");
    if (begun && line.starts_with("---")) {
      fail_at(path, number, "--- begins a second document; remove it");
    }
    begun = true;
  }
}

}  // namespace

Yaml::Yaml(const YAML::Node& node, std::filesystem::path path, int line)
    : node_(std::make_shared<YAML::Node>(node)), path_(std::move(path)), line_(line) {}

Yaml Yaml::load(const std::filesystem::path& path) {
  return parse(read_file(path, kMaxBytes), path);
}

Yaml Yaml::parse(std::string text, const std::filesystem::path& path) {
  // YAML ends a line at a lone CR too, but yaml-cpp would read on.
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  check_lines(text, path);
  try {
    const YAML::Node root = YAML::Load(text);
    return {root, path, std::max(root.Mark().line, 0) + 1};
  } catch (const YAML::Exception& error) {
    fail_at(path, error.mark.line + 1,
            "this is not YAML (" + error.msg +
                "); check the indentation, brackets, quotes and the space after each colon");
  }
}

Yaml Yaml::typed(const std::string& text) { return {YAML::Node(text), {}, 0}; }

bool Yaml::empty() const { return node_->IsNull(); }
bool Yaml::is_map() const { return node_->IsMap(); }
void Yaml::fail(const std::string& fault) const { fail_at(path_, line_, fault); }

std::vector<Yaml::Entry> Yaml::entries() const {
  if (empty()) return {};
  if (!is_map()) fail("expected lines of `name: value` here, with a space after the colon");
  std::vector<Entry> entries;
  std::map<std::string, int> lines;
  for (const auto& pair : *node_) {
    const int line = pair.first.Mark().line + 1;
    const Entry entry{plain_name(Yaml(pair.first, path_, line).text()), {pair.second, path_, line}};
    if (const auto [first, fresh] = lines.emplace(entry.key, line); !fresh) {
      entry.value.fail(fmt::format("{} is also on line {}; keep one", entry.key, first->second));
    }
    entries.push_back(entry);
  }
  return entries;
}

std::vector<Yaml> Yaml::items() const {
  if (empty()) return {};
  std::vector<Yaml> items;
  if (path_.empty()) {
    std::istringstream parts(text());
    for (std::string part; std::getline(parts, part, ',');) items.push_back(typed(part));
  } else if (node_->IsSequence()) {
    for (const YAML::Node& item : *node_) {
      if (!item.IsNull()) items.push_back({item, path_, item.Mark().line + 1});
    }
  } else {
    items.push_back(*this);
  }
  return items;
}

std::string Yaml::text() const {
  if (!node_->IsScalar()) fail("expected a single value here");
  return node_->Scalar();
}

std::vector<std::string> Yaml::texts() const {
  std::vector<std::string> all;
  for (const Yaml& item : items()) all.push_back(item.text());
  return all;
}

void Yaml::Entry::unknown(const std::vector<std::string>& known) const {
  if (value.empty() && as_number(key)) {
    value.fail(fmt::format("a comma cuts off the {0}; write decimals with a point, as 0.{0}", key));
  }
  constexpr std::size_t kMostListed = 24;  // Only the controls are more.
  const std::string all = known.size() > kMostListed
                              ? "`ghostnote controls` lists them all"
                              : fmt::format("use {}", fmt::join(known, ", "));
  value.fail(fmt::format("{} is not a known name; {}", key, suggest(key, known, all)));
}

std::string yaml_string(const std::string& text) {
  YAML::Emitter out;
  out << YAML::DoubleQuoted << text;
  return out.c_str();
}

}  // namespace ghostnote
