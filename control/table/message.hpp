// What every input becomes, and what every listener gets: an address with arguments.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace ghostnote {

// Going out, these are OSC's i, f and s. Coming in, the two kinds of number are alike.
using Argument = std::variant<int, double, std::string>;

struct Message {
  std::string address;
  std::vector<Argument> arguments;

  bool operator==(const Message&) const = default;
};

using Listener = std::function<void(const Message&)>;

// Input that is turned down. Its text gives the fault and the remedy.
class Refusal : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline Message error_message(const std::string& address, const std::string& reason) {
  return {"/error", {address.substr(0, 128), reason.substr(0, 512)}};
}

std::string to_text(const Argument& argument);
// An argument that was typed: a number if that loses nothing, as 007 or 1.50 would.
Argument from_text(const std::string& text);
// A number, or text that reads as one.
std::optional<double> as_number(const Argument& argument);

// Each throws a Refusal that calls the argument `name`.
double number_in(const Argument& argument, std::string_view name, double low, double high);
int whole_in(const Argument& argument, std::string_view name, int low, int high);
bool switch_of(const Argument& argument, std::string_view name);
// By name or by index.
int choice_of(const Argument& argument, std::string_view name,
              std::span<const std::string> choices);

// Names as people type them: `Closed-Hat` is `closed_hat`.
std::string plain_name(std::string_view name);
// "did you mean x?" for the nearest of `known`, or else `otherwise`.
std::string suggest(std::string_view name, std::span<const std::string> known,
                    const std::string& otherwise);

template <typename Names>
std::vector<std::string> strings(const Names& names) {
  return {std::begin(names), std::end(names)};
}

}  // namespace ghostnote
