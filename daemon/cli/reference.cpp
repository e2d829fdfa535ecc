#include "daemon/cli/reference.hpp"

#include <fmt/format.h>

#include "control/config/config.hpp"

namespace ghostnote {
namespace {

constexpr std::array<const char*, 4> kLandsNames{"now", "next step", "next beat", "next bar"};

std::string code(const std::string& text) {
  std::string cell;
  for (const char letter : text) cell += letter == '|' ? "\\|" : std::string(1, letter);
  return text.empty() ? "" : "`" + cell + "`";
}

std::string range_of(const Control& control) {
  if (control.kind == Control::kSwitch) return "on, off";
  if (control.kind == Control::kChoice) return fmt::format("{}", fmt::join(control.choices, ", "));
  return fmt::format("{} to {}{}", control.low, control.high,
                     control.kind == Control::kWhole ? ", whole" : "");
}

}  // namespace

std::string reference_page() {
  std::string values;
  std::string buttons;
  std::string commands;
  for (const Control& control : controls()) {
    const char* const lands = kLandsNames[control.lands];
    if (control.kind == Control::kButton) {
      buttons += fmt::format("| `{}` | {} | {} |\n", control.name, lands, control.help);
    } else if (control.kind == Control::kCommand) {
      commands += fmt::format("| `{}` | {} | {} | {} |\n", control.name, code(control.arguments),
                              lands, control.help);
    } else if (control.knob().voice == kKick) {
      values += fmt::format("| `{}` | {} | {} | {} | {} | {} |\n", control.name, range_of(control),
                            to_text(control.show({})), lands, control.in_scenes ? "yes" : "no",
                            control.help);
    }
  }
  std::string rows;
  for (const Setting& setting : settings()) {
    rows += fmt::format("| `{}` | {} | {} |\n", setting.name, code(setting.initial), setting.help);
  }
  return fmt::format(R"(# Controls and settings

`ghostnote controls` prints this page. A control's OSC address is `/name`.

## Values

Each is also a key in a config, and a name for `--set`. With no argument, it replies with its value.
A choice goes by name or by index from 0. The four that begin with `kick/` are there for each of
{}.

| Control | Range | Default | Lands | In scenes | Meaning |
|---|---|---|---|---|---|
{}
## Buttons

An argument of 0, which is a button's release, is ignored.

| Control | Lands | Meaning |
|---|---|---|
{}
## Commands

| Control | Arguments | Lands | Meaning |
|---|---|---|---|
{}
## Settings

Only a config or `--set` gives these. In `--set`, commas part a list.

| Setting | Default | Meaning |
|---|---|---|
{})",
                     fmt::join(kVoiceNames, ", "), values, buttons, commands, rows);
}

}  // namespace ghostnote
