#include "control/osc/codec.hpp"
#include "control/osc/osc_client.hpp"
#include "control/osc/osc_server.hpp"
#include "tests/control/desk_rig.hpp"

namespace ghostnote {
namespace {

using namespace std::string_literals;
constexpr std::uint32_t kThisHost = 0x7f000001;

std::string bundle(const std::vector<std::string>& parts,
                   const std::string& when = "\0\0\0\0\0\0\0\1"s) {
  std::string bytes = "#bundle\0"s + when;
  for (const std::string& part : parts) {
    bytes += "\0\0"s + static_cast<char>(part.size() >> 8) + static_cast<char>(part.size()) + part;
  }
  return bytes;
}

std::vector<Message> decoded(const std::string& packet) {
  std::vector<Message> messages;
  const Listener keep = [&](const Message& message) { messages.push_back(message); };
  decode_osc(packet, keep, keep);
  return messages;
}

TEST(OscCodec, TakesEveryKindOfNumberAndBundlesInOrder) {
  const Message plain{"/a", {1, 0.5, "text"}};
  EXPECT_THAT(
      decoded(bundle({encode_osc(plain), bundle({"/b\0\0,Td\0\x3f\xd0\0\0\0\0\0\0"s}), "/c\0\0"s})),
      testing::ElementsAre(plain, Message{"/b", {1, 0.25}}, Message{"/c"}));
}

TEST(OscCodec, RefusesWhatItCannotBound) {
  const std::string message = encode_osc({"/fill"});
  const std::vector<std::pair<std::string, std::string>> cases{
      {"hello", "not OSC"},
      {encode_osc({"/*/mute", {1}}), "wildcards"},
      {encode_osc({"/feel", {1}}).substr(0, 14), "cut short"},
      {"/a\0\0,b\0\0\x7f\xff\xff\xff"s, "another OSC type"},
      {bundle({bundle({bundle({bundle({bundle({message})})})})}), "nest deeper"},
      {bundle({message}, "\xff\0\0\0\0\0\0\0"s), "more than a second ahead"},
      {bundle({message, message}).substr(0, 40), "cut short"},
      {bundle(std::vector(257, message)), "more than 256"}};
  for (const auto& [packet, reason] : cases) {
    const std::vector<Message> result = decoded(packet);
    ASSERT_EQ(result.size(), 1) << reason;
    EXPECT_THAT(to_text(result[0].arguments.at(1)), testing::HasSubstr(reason));
  }
}

class Osc : public testing::Test {
 protected:
  std::vector<Message> exchange(OscClient& sender, const Message& message) {
    sender.send(message);
    server.serve(rig.now_ns());
    rig.run(500);
    std::vector<Message> replies;
    while (const auto reply = sender.receive(0)) replies.push_back(*reply);
    return replies;
  }

  TempFolder folder;
  DeskRig rig{folder};
  UdpSocket socket{{kThisHost, 0}};
  OscServer server{socket, rig.desk};
  Endpoint address{kThisHost, socket.port()};
  OscClient client{address};
};

TEST_F(Osc, RepliesAndErrorsGoToTheSender) {
  EXPECT_EQ(status_field(exchange(client, {"/status"}).at(0), "mode"), Argument("follow"));
  EXPECT_THAT(exchange(client, {"/swing", {2}}),
              testing::ElementsAre(Message{"/error", {"/swing", "swing is 2; use 0 to 1"}}));
  EXPECT_THAT(exchange(client, {"/error", {"/x", "y"}}), testing::IsEmpty());
}

TEST_F(Osc, ARegisteredPortGetsRepliesAndTheStreamOnce) {
  UdpSocket other({kThisHost, 0});
  OscClient restarted(address);
  EXPECT_THAT(exchange(client, {"/subscribe", {other.port()}}), testing::IsEmpty());
  exchange(restarted, {"/subscribe", {other.port()}});
  while (other.receive()) continue;
  exchange(client, {"/swing", {1}});
  exchange(restarted, {"/feel"});
  exchange(restarted, {"/unsubscribe"});
  exchange(client, {"/swing", {0}});
  std::vector<Message> heard;
  while (const auto datagram = other.receive())
    heard.push_back(decoded(std::string(datagram->bytes)).at(0));
  EXPECT_THAT(heard, testing::ElementsAre(Message{"/swing", {1.0}}, Message{"/feel", {1.0}}));
}

TEST_F(Osc, RepliesCannotBeSentToAnotherHostOrToItself) {
  EXPECT_EQ(exchange(client, {"/subscribe", {"127.0.0.2", 9000}}).at(0).address, "/error");
  EXPECT_EQ(exchange(client, {"/reply_to", {socket.port()}}).at(0).address, "/error");
}

TEST_F(Osc, OneSubscriberTooManyIsRefusedUntilAnotherHasGoneQuiet) {
  std::deque<OscClient> others;
  while (others.size() < OscServer::kMaxPeers)
    exchange(others.emplace_back(address), {"/subscribe"});
  EXPECT_THAT(to_text(exchange(client, {"/subscribe"}).at(0).arguments.at(1)),
              testing::HasSubstr("32 subscribers"));
  rig.sim.xrun(61 * 48000);
  EXPECT_EQ(exchange(client, {"/subscribe"}).at(0).address, "/pattern");
}

TEST(OscHosts, OnlyLoopbackAndThoseListedAreAllowed) {
  const Config config = make_config({}, {"osc.allow=192.0.2.0/25,198.51.100.7"});
  const auto allows = [&](const char* host) {
    return osc_allows(config, parse_network(host).address);
  };
  EXPECT_TRUE(allows("127.0.0.1"));
  EXPECT_TRUE(allows("192.0.2.127"));
  EXPECT_TRUE(allows("198.51.100.7"));
  EXPECT_FALSE(allows("192.0.2.128"));
  EXPECT_FALSE(allows("198.51.100.8"));
}

}  // namespace
}  // namespace ghostnote
