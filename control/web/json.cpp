#include "control/web/json.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace ghostnote {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array kOptionalAttributes{"ACCESS", "VALUE", "RANGE", "DESCRIPTION", "TAGS"};
constexpr std::array kCoreAttributes{"FULL_PATH", "CONTENTS", "TYPE"};
enum Access { kNoValue = 0, kWriteOnly = 2, kReadWrite = 3 };

std::string one_line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json argument_json(const Argument& argument) {
  // By way of its text, a float's 0.3 stays 0.3.
  if (std::holds_alternative<double>(argument)) return as_number(to_text(argument)).value_or(0);
  return std::visit([](const auto& value) { return Json(value); }, argument);
}

const char* command_types(const Control& control) {
  switch (std::get<Action>(control.target)) {
    case Action::kNote:
      return "ii";
    case Action::kCell:
      return "sii";
    case Action::kPattern:
      return "ss";
    case Action::kKeep:
    case Action::kSubscribe:
    case Action::kUnsubscribe:
    case Action::kReplyTo:
      return "i";
    default:
      return control.arguments.empty() ? "N" : "s";
  }
}

void describe(Json& node, const Control& control, const Knobs& knobs) {
  constexpr std::array kKindNames{"number", "whole", "switch", "choice", "button", "command"};
  constexpr std::array kKindTypes{"f", "i", "i", "s", "N"};
  node["TYPE"] =
      control.kind == Control::kCommand ? command_types(control) : kKindTypes[control.kind];
  node["ACCESS"] = control.holds_value() ? kReadWrite : kWriteOnly;
  node["DESCRIPTION"] = control.help;
  node["TAGS"].push_back(kKindNames[control.kind]);
  if (!control.holds_value()) return;
  node["VALUE"].push_back(argument_json(control.show(knobs)));
  Json& range = node["RANGE"][0];
  if (control.kind == Control::kChoice) {
    range["VALS"] = control.choices;
  } else {
    const bool whole = control.kind != Control::kNumber;
    range["MIN"] = whole ? Json(as<int>(control.low)) : Json(control.low);
    range["MAX"] = whole ? Json(as<int>(control.high)) : Json(control.high);
  }
}

// Follows `path` down from `root`. With `grow` it makes what is missing; without, that gives null.
Json* node_at(Json& root, const std::string& path, bool grow) {
  Json* node = &root;
  for (std::size_t slash = 0; slash + 1 < path.size();) {
    const std::size_t end = std::min(path.find('/', slash + 1), path.size());
    const std::string name = path.substr(slash + 1, end - slash - 1);
    Json& contents = (*node)["CONTENTS"];
    if (!contents.contains(name)) {
      if (!grow) return nullptr;
      contents[name] = {{"FULL_PATH", path.substr(0, end)}, {"ACCESS", kNoValue}};
    }
    node = &contents[name];
    slash = end;
  }
  return node;
}

Json host_info(int osc_port) {
  Json info{{"NAME", "Ghostnote"}, {"OSC_PORT", osc_port}, {"OSC_TRANSPORT", "UDP"}};
  for (const char* attribute : kOptionalAttributes) info["EXTENSIONS"][attribute] = true;
  return info;
}

}  // namespace

Message message_from_json(const std::string& text) {
  const Json list = Json::parse(text, nullptr, false);
  if (!list.is_array() || list.empty() || !list[0].is_string()) {
    throw Refusal(R"(send a JSON list of an address and its arguments: ["/density", 0.7])");
  }
  Message message{list[0].get<std::string>()};
  for (std::size_t index = 1; index < list.size(); ++index) {
    const Json& each = list[index];
    if (each.is_string()) {
      message.arguments.emplace_back(each.get<std::string>());
    } else if (each.is_boolean()) {
      message.arguments.emplace_back(each.get<bool>() ? 1 : 0);
    } else if (each.is_number()) {
      message.arguments.emplace_back(each.get<double>());
    } else {
      throw Refusal("an argument is a number, a string, true or false");
    }
  }
  return message;
}

std::string messages_json(const std::vector<Message>& messages) {
  Json lists = Json::array();
  for (const Message& message : messages) {
    Json& list = lists.emplace_back(Json::array({message.address}));
    for (const Argument& argument : message.arguments) list.push_back(argument_json(argument));
  }
  return one_line(lists);
}

OscQueryAnswer osc_query(const std::string& path, const std::string& attribute, const Knobs& knobs,
                         int osc_port) {
  if (attribute == "HOST_INFO") return {200, one_line(host_info(osc_port))};
  Json root{{"FULL_PATH", "/"}, {"ACCESS", kNoValue}, {"DESCRIPTION", "Ghostnote"}};
  for (const Control& control : controls()) {
    describe(*node_at(root, "/" + control.name, true), control, knobs);
  }
  const Json* const node = node_at(root, path, false);
  if (node == nullptr) return {404};
  if (attribute.empty()) return {200, one_line(*node)};
  if (node->contains(attribute)) return {200, one_line(Json{{attribute, node->at(attribute)}})};
  const bool known = std::ranges::count(kCoreAttributes, attribute) > 0 ||
                     std::ranges::count(kOptionalAttributes, attribute) > 0;
  return {known ? 204 : 400};
}

}  // namespace ghostnote
