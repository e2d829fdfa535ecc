#include "control/table/message.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

namespace ghostnote {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t swap = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({swap, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

[[noreturn]] void refuse_argument(const Argument& argument, std::string_view name,
                                  const std::string& remedy) {
  const std::string text = to_text(argument);
  throw Refusal(fmt::format("{} is {}; {}", name, text.empty() ? "empty" : text, remedy));
}

}  // namespace

std::string to_text(const Argument& argument) {
  if (const auto* text = std::get_if<std::string>(&argument)) return *text;
  if (const auto* whole = std::get_if<int>(&argument)) return std::to_string(*whole);
  return fmt::format("{}", static_cast<float>(std::get<double>(argument)));
}

std::optional<double> as_number(const Argument& argument) {
  if (const auto* whole = std::get_if<int>(&argument)) return *whole;
  if (const auto* real = std::get_if<double>(&argument)) return *real;
  std::string_view text = std::get<std::string>(argument);
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

Argument from_text(const std::string& text) {
  const std::optional<double> number = as_number(text);
  if (!number || !(std::abs(*number) < 1e9)) return text;
  if (text == std::to_string(static_cast<int>(*number))) return static_cast<int>(*number);
  return text == to_text(*number) ? Argument(*number) : Argument(text);
}

double number_in(const Argument& argument, std::string_view name, double low, double high) {
  const std::optional<double> number = as_number(argument);
  if (number && *number >= low && *number <= high) return *number;
  std::string dotted = to_text(argument);
  std::ranges::replace(dotted, ',', '.');
  refuse_argument(argument, name,
                  !number && as_number(dotted) ? "write it with a point: " + dotted
                                               : fmt::format("use {} to {}", low, high));
}

int whole_in(const Argument& argument, std::string_view name, int low, int high) {
  const std::optional<double> number = as_number(argument);
  if (!number || *number < low || *number > high || *number != std::floor(*number)) {
    refuse_argument(argument, name, fmt::format("use a whole number from {} to {}", low, high));
  }
  return static_cast<int>(*number);
}

bool switch_of(const Argument& argument, std::string_view name) {
  const std::optional<double> number = as_number(argument);
  if (number && *number >= 0 && *number <= 127) return *number > 0;
  const std::string word = plain_name(to_text(argument));
  if (word == "on" || word == "true" || word == "yes") return true;
  if (word == "off" || word == "false" || word == "no") return false;
  refuse_argument(argument, name, "use on or off (1 or 0)");
}

int choice_of(const Argument& argument, std::string_view name,
              std::span<const std::string> choices) {
  const std::optional<double> number = as_number(argument);
  const std::string word = plain_name(to_text(argument));
  for (std::size_t index = 0; index < choices.size(); ++index) {
    if (number == static_cast<double>(index) || word == plain_name(choices[index])) {
      return static_cast<int>(index);
    }
  }
  refuse_argument(argument, name,
                  suggest(word, choices, fmt::format("use one of {}", fmt::join(choices, ", "))));
}

std::string plain_name(std::string_view name) {
  std::string plain(name);
  for (char& letter : plain) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
    if (letter == '-' || letter == ' ') letter = '_';
  }
  return plain;
}

std::string suggest(std::string_view name, std::span<const std::string> known,
                    const std::string& otherwise) {
  if (name.size() < 4 || name.size() > 64) return otherwise;
  const std::string* nearest = nullptr;
  std::size_t least = 3;
  for (const std::string& each : known) {
    const std::size_t distance = edit_distance(plain_name(name), plain_name(each));
    if (distance < least) {
      least = distance;
      nearest = &each;
    }
  }
  return nearest != nullptr ? "did you mean " + *nearest + "?" : otherwise;
}

}  // namespace ghostnote
