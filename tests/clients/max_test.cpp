// Max can't run here. These check the patches' wiring, and say and hear what they would.
#include <gmock/gmock.h>

#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "control/osc/codec.hpp"
#include "tests/live_support/live_rig.hpp"

namespace ghostnote {
namespace {

using nlohmann::json;

json max_patch(const std::string& name) {
  return json::parse(read_file(GHOSTNOTE_SOURCE_DIR "/control/clients/max/" + name, 1 << 20))
      .at("patcher");
}

// The words of each box of one class.
std::vector<std::vector<std::string>> box_words(const json& patch, const std::string& maxclass) {
  std::vector<std::vector<std::string>> boxes;
  for (const json& entry : patch.at("boxes")) {
    if (entry.at("box").at("maxclass") != maxclass) continue;
    std::istringstream text(entry.at("box").value("text", ""));
    boxes.emplace_back(std::istream_iterator<std::string>(text),
                       std::istream_iterator<std::string>());
  }
  return boxes;
}

TEST(Max, EveryCordJoinsAnOutletToAnInletAndNoBoxIsLoose) {
  for (const char* name : {"ghostnote.maxpat", "ghostnote.maxhelp"}) {
    const json patch = max_patch(name);
    std::map<json, json> boxes;
    std::set<json> loose;
    for (const json& entry : patch.at("boxes")) {
      const json& box = entry.at("box");
      EXPECT_TRUE(boxes.emplace(box.at("id"), box).second) << box;
      if (box.at("maxclass") != "comment") loose.insert(box.at("id"));
    }
    for (const json& entry : patch.at("lines")) {
      for (const auto& [end, count] :
           {std::pair("source", "numoutlets"), {"destination", "numinlets"}}) {
        const json& plug = entry.at("patchline").at(end);
        EXPECT_LT(plug.at(1), boxes.at(plug.at(0)).at(count)) << name << entry;
        loose.erase(plug.at(0));
      }
    }
    EXPECT_THAT(loose, testing::IsEmpty()) << name;
  }
}

TEST(Max, TheHelpPatchUsesTheAbstractionAsItIs) {
  const json abstraction = max_patch("ghostnote.maxpat");
  const json help = max_patch("ghostnote.maxhelp");
  const Config defaults = make_config({}, {});
  const std::string call =
      "ghostnote " + defaults.osc_host + " " + std::to_string(defaults.osc_port);
  int uses = 0;
  for (const json& entry : help.at("boxes")) {
    const json& box = entry.at("box");
    if (box.at("maxclass") != "newobj" || !box.value("text", "").starts_with(call)) continue;
    ++uses;
    EXPECT_EQ(box.at("numinlets"), box_words(abstraction, "inlet").size());
    EXPECT_EQ(box.at("numoutlets"), box_words(abstraction, "outlet").size());
  }
  EXPECT_EQ(uses, 1);
  using Words = std::vector<std::string>;
  EXPECT_THAT(box_words(abstraction, "newobj"),
              testing::IsSupersetOf({Words{"udpsend", "#1", "#2"}, Words{"udpreceive", "#3"}}));
}

// As in Max, one socket sends and another receives.
TEST(Max, TheDaemonTakesEveryMessageAndSendsEveryRoutedAddress) {
  const JackServer jack;
  LiveDaemon daemon;
  ASSERT_TRUE(daemon.reaches("jack", "1"));
  UdpSocket udpreceive({0x7f000001, 0});
  std::set<std::string> awaited;
  std::vector<Message> messages;
  for (const char* name : {"ghostnote.maxpat", "ghostnote.maxhelp"}) {
    for (const auto& words : box_words(max_patch(name), "newobj")) {
      for (const std::string& word : words) {
        if (words[0] == "route" && word.starts_with('/')) awaited.insert(word);
      }
    }
    for (const auto& words : box_words(max_patch(name), "message")) {
      ASSERT_NE(find_control(words[0]), nullptr) << words[0];
      Message message{words[0]};
      for (const std::string& word : std::span(words).subspan(1)) {
        message.arguments.push_back(word == "#3"   ? udpreceive.port()
                                    : word == "$1" ? 0.5
                                                   : from_text(word));
      }
      messages.push_back(message);
    }
  }
  ASSERT_EQ(messages.at(0).address, "/subscribe");
  ASSERT_EQ(messages.at(1).address, "/unsubscribe");
  messages.insert(messages.begin() + 2, messages[0]);
  messages.insert(messages.end(), {{"/panic"}, {"/start"}, {"/swing", {9}}});

  std::vector<Message> errors;
  const auto hear = [&](const Message& message) {
    awaited.erase(message.address);
    if (message.address == "/error") errors.push_back(message);
  };
  OscClient udpsend(Endpoint{0x7f000001, daemon.osc_port});
  for (const Message& message : messages) {
    udpsend.send(message);
    if (message.address == "/save") daemon.reaches("scene", "verse");
  }
  eventually([&] {
    while (const auto datagram = udpreceive.receive()) decode_osc(datagram->bytes, hear, hear);
    return awaited.empty();
  });
  EXPECT_THAT(awaited, testing::IsEmpty());
  ASSERT_EQ(errors.size(), 1);
  EXPECT_EQ(to_text(errors[0].arguments.at(0)), "/swing");
}

}  // namespace
}  // namespace ghostnote
