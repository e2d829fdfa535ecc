// YAML that knows where it came from, so that every mistake gets its file and line.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "control/table/message.hpp"

namespace YAML {
class Node;
}

namespace ghostnote {

// A mistake that already says where it is.
class FileMistake : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Yaml {
 public:
  struct Entry;

  static constexpr std::size_t kMaxBytes = 1 << 20;

  static Yaml load(const std::filesystem::path& path);
  static Yaml parse(std::string text, const std::filesystem::path& path);
  // A value from the command line. As a list, it is split at commas.
  static Yaml typed(const std::string& text);

  bool empty() const;
  bool is_map() const;
  // The folder that a relative path here starts from.
  std::filesystem::path folder() const { return path_.parent_path(); }

  // Each refuses a value of another shape. An empty value is an empty map or list, and a single
  // value is a list of one.
  std::vector<Entry> entries() const;
  std::vector<Yaml> items() const;
  std::string text() const;
  std::vector<std::string> texts() const;

  [[noreturn]] void fail(const std::string& fault) const;

  // Gives what `read` does, and this place to any Refusal that it throws.
  template <typename Read>
  auto here(Read read) const {
    try {
      return read();
    } catch (const Refusal& refusal) {
      fail(refusal.what());
    }
  }
  int whole(std::string_view name, int low, int high) const {
    return here([&] { return whole_in(text(), name, low, high); });
  }
  bool is_on(std::string_view name) const {
    return here([&] { return switch_of(text(), name); });
  }

 private:
  Yaml(const YAML::Node& node, std::filesystem::path path, int line);

  std::shared_ptr<const YAML::Node> node_;
  std::filesystem::path path_;  // Empty for the command line.
  int line_;
};

struct Yaml::Entry {
  std::string key;  // As plain_name gives it.
  Yaml value;       // Its place is the key's line.

  [[noreturn]] void unknown(const std::vector<std::string>& known) const;
};

// `text` as a YAML string, whatever is in it.
std::string yaml_string(const std::string& text);

}  // namespace ghostnote
