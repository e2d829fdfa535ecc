// The man page is held to what --help says.
#include <gmock/gmock.h>

#include <map>
#include <set>
#include <sstream>

#include "tests/terminal/ran.hpp"

namespace ghostnote {
namespace {

constexpr const char* kManPage = GHOSTNOTE_SOURCE_DIR "/docs/ghostnote.1";

using OptionsByCommand = std::map<std::string, std::set<std::string>>;

void add_options(std::string line, std::set<std::string>& options) {
  std::erase(line, '\\');
  std::ranges::replace(line, ',', ' ');
  std::istringstream words(line);
  for (std::string word; words >> word;) {
    if (word.starts_with('-') && word.size() > 1) options.insert(word);
  }
}

// The options that all commands share come under "".
OptionsByCommand manual_options() {
  OptionsByCommand options;
  std::istringstream lines(read_file(kManPage, 1 << 20));
  std::string command;
  for (std::string line, last; std::getline(lines, line); last = line) {
    if (line.starts_with(".SS ")) options[command = line.substr(4, line.find(' ', 4) - 4)];
    if (last == ".TP") add_options(line, options[command]);
  }
  return options;
}

// The indented lines under a heading of --help, as far as their second column.
std::vector<std::string> help_entries(const std::string& help, const std::string& heading) {
  std::vector<std::string> entries;
  std::istringstream lines(help.substr(help.find(heading + "\n") + heading.size() + 1));
  for (std::string line; std::getline(lines, line) && !line.empty();) {
    if (line[2] != ' ') entries.push_back(line.substr(2, line.find(' ', 2) - 2));
  }
  return entries;
}

TEST(Manual, HasJustTheCommandsAndOptionsOfTheProgram) {
  OptionsByCommand manual = manual_options();
  std::set<std::string> shared = manual.extract("").mapped();
  EXPECT_EQ(shared.erase("--version"), 1);
  for (auto& [command, options] : manual) options.insert(shared.begin(), shared.end());
  manual.at("controls") = {"-h", "--help"};

  OptionsByCommand program;
  for (const std::string& command :
       help_entries(Ran(ghostnote_command({"--help"})).output, "Subcommands:")) {
    const Ran help(ghostnote_command({command, "--help"}));
    EXPECT_EQ(help.status, 0);
    for (const std::string& entry : help_entries(help.output, "Options:")) {
      add_options(entry, program[command]);
    }
    if (command != "controls") {
      EXPECT_THAT(help.output.substr(help.output.find("Examples:")),
                  testing::HasSubstr("ghostnote " + command));
    }
  }
  EXPECT_EQ(manual, program);
}

TEST(Manual, IsValidRoff) {
  const Ran groff({"groff", "-man", "-ww", "-z", kManPage});
  EXPECT_EQ(groff.status, 0);
  EXPECT_EQ(groff.output, "");
}

}  // namespace
}  // namespace ghostnote
