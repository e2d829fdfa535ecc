#include "daemon/terminal/view.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace ghostnote {
namespace {

constexpr const char* kPerformerRow = "you";

// Select Graphic Rendition codes.
constexpr const char* kBold = "1";
constexpr const char* kFaint = "2";
constexpr const char* kNormal = "22";
constexpr const char* kRed = "31";
constexpr const char* kAlarm = "1;33";

std::string styled(const std::string& codes, const std::string& text) {
  return fmt::format("\x1b[{}m{}\x1b[m", codes, text);
}

// A scene's name is shown, never obeyed by the terminal.
std::string printable(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char letter) { return letter < 0x20 || letter == 0x7f; }, '?');
  return text;
}

char stroke(int velocity) {
  return velocity == 0 ? '.' : velocity < 45 ? 'o' : velocity < 95 ? 'x' : 'X';
}

std::vector<std::string> row_names() {
  std::vector<std::string> names(kVoiceNames.rbegin(), kVoiceNames.rend());
  names.emplace_back(kPerformerRow);
  return names;
}

template <typename Value>
Value value_or_blank(const std::map<std::string, Value>& map, const std::string& key) {
  const auto found = map.find(key);
  return found != map.end() ? found->second : Value{};
}

}  // namespace

void View::take(const Message& message) {
  const std::vector<Argument>& arguments = message.arguments;
  if (message.address == "/status") {
    for (std::size_t index = 0; index + 1 < arguments.size(); index += 2) {
      status_[to_text(arguments[index])] = printable(to_text(arguments[index + 1]));
    }
  } else if (arguments.size() == 1) {
    knobs_[message.address] = arguments[0];
  } else if (arguments.size() >= kLoopSteps && message.address != "/scenes") {
    const std::string name = message.address == "/groove" ? kPerformerRow : to_text(arguments[0]);
    std::ranges::transform(std::span(arguments).last(kLoopSteps),
                           (message.address == "/locks" ? locks_ : velocities_)[name].begin(),
                           [](const Argument& cell) { return as_number(cell).value_or(0); });
  }
}

std::string View::status(const std::string& key) const { return value_or_blank(status_, key); }

std::string View::knob(const std::string& name) const {
  const Argument value = value_or_blank(knobs_, "/" + name);
  const double* const number = std::get_if<double>(&value);
  return number != nullptr ? fmt::format("{:.2g}", *number) : printable(to_text(value));
}

std::string View::clock_line() const {
  const std::string scene = status("scene");
  return fmt::format(
      "{}  {:.5g} bpm  {}  {} clock  {}  style {}{}{}",
      playing() ? fmt::format("bar {}.{}", status("bar"), status("beat")) : "stopped",
      as_number(status("tempo")).value_or(0), status("meter"), status("clock"), status("mode"),
      knob("style"), scene.empty() ? "" : "  scene " + scene,
      status("fill") == "1" ? "  FILL" : "");
}

std::string View::health_line() const {
  if (status("jack") != "1") return "waiting for JACK";
  return fmt::format("{} Hz / {}  load {:.1f}%  xruns {}  late bars {}  dropped {}", status("rate"),
                     status("period"), 100 * as_number(status("load")).value_or(0), status("xruns"),
                     status("late_bars"), status("dropped"));
}

std::string View::warnings() const {
  std::string text;
  if (status("jack") == "1" && status("realtime") == "0") text += "  no real-time priority";
  if (status("echo") == "1") text += "  drums_out feeds play_in";
  if (status("disk_ok") == "0") text += "  can't save";
  return text;
}

std::string View::screen_row(const std::string& name, bool wide) const {
  const Row velocities = value_or_blank(velocities_, name);
  const Row locks = value_or_blank(locks_, name);
  const bool locked = knob(name + "/lock") == "1";
  const bool muted = knob(name + "/mute") == "1";
  std::string line = styled(locked ? kRed : kNormal, fmt::format("{:>10}", name));
  line += muted ? '-' : ' ';
  for (int slot = 0; slot < kLoopSteps; ++slot) {
    if (slot % kBarSteps == 0) line += styled(kFaint, wide ? "| " : "|");
    std::string codes = velocities[slot] > 0 ? kBold : slot % 4 == 0 ? kNormal : kFaint;
    if (locked || locks[slot] != 0) codes += std::string(";") + kRed;
    if (playing() && status("step") == std::to_string(slot)) codes += ";7";
    line += styled(codes, {stroke(velocities[slot])}) + (wide ? " " : "");
  }
  return line;
}

std::vector<std::string> View::screen(int columns) const {
  const bool wide = columns >= 80;
  const auto cut = [&](const std::string& text) { return text.substr(0, columns); };
  std::string ruler(11, ' ');
  for (int slot = 0; slot < kLoopSteps; slot += 4) {
    if (slot % kBarSteps == 0) ruler += wide ? "  " : " ";
    ruler += fmt::format("{:<{}}", slot / 4 % 4 + 1, wide ? 8 : 4);
  }
  std::vector<std::string> lines{styled(kBold, cut(clock_line())), "", styled(kFaint, ruler)};
  for (const std::string& name : row_names()) {
    if (name == kPerformerRow) lines.emplace_back();
    lines.push_back(screen_row(name, wide));
  }
  std::string knobs;
  for (const char* name : {"density", "intensity", "creativity", "listen", "swing"}) {
    knobs += fmt::format("{} {}  ", name, knob(name));
  }
  lines.insert(lines.end(),
               {"", cut(knobs), cut(health_line()), styled(kAlarm, cut(warnings())),
                styled(kFaint, cut("o x X soft to hard, red locked, - muted. Ctrl-C leaves."))});
  return lines;
}

std::vector<std::string> View::plain() const {
  std::vector<std::string> lines{clock_line() + "  " + health_line() + warnings()};
  for (const std::string& name : row_names()) {
    const Row velocities = value_or_blank(velocities_, name);
    if (velocities == Row{}) continue;
    std::string& line = lines.emplace_back(fmt::format("{:>10} ", name));
    for (int slot = 0; slot < kLoopSteps; ++slot) {
      if (slot % kBarSteps == 0) line += '|';
      line += stroke(velocities[slot]);
    }
  }
  return lines;
}

}  // namespace ghostnote
