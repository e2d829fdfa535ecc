#include "control/web/door.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include <sstream>

#include "control/web/feed.hpp"
#include "tests/live_support/process.hpp"

namespace ghostnote {
namespace {

using std::filesystem::perms;
using testing::ElementsAre;

// Nothing listens there: these tests only work out tokens and links.
Config open_config(const std::filesystem::path& state) {
  return make_config({}, {"web.host=192.0.2.7", "web.port=8000", "state.dir=" + state.string()});
}

TEST(Door, LoopbackNeedsNoTokenAndAGivenOneIsUsed) {
  EXPECT_EQ(page_token(make_config({}, {})), "");
  EXPECT_EQ(page_token(make_config({}, {"web.token=secret"})), "secret");
}

TEST(Door, AMadeTokenIsPrivateAndSurvivesARestart) {
  const TempFolder folder;
  const std::string token = page_token(open_config(folder / "state"));
  EXPECT_THAT(token, testing::MatchesRegex("[0-9a-f]{32}"));
  EXPECT_EQ(status(folder / "state/web-token").permissions(),
            perms::owner_read | perms::owner_write);
  EXPECT_EQ(page_token(open_config(folder / "state")), token);
  EXPECT_NE(page_token(open_config(folder / "other")), token);
}

TEST(Door, ADamagedTokenIsReplaced) {
  for (const std::string& damage : {std::string(), std::string("12ab"), std::string(33, '\0')}) {
    const TempFolder folder;
    folder.write("web-token", damage);
    const std::string token = page_token(open_config(folder.path()));
    EXPECT_THAT(token, testing::MatchesRegex("[0-9a-f]{32}"));
    EXPECT_EQ(page_token(open_config(folder.path())), token);
  }
}

TEST(Door, ADiskThatTakesNothingStillGivesAToken) {
  const TempFolder folder;
  EXPECT_EQ(page_token(open_config(folder.write("file", "") / "state")).size(), 32);
}

TEST(Door, TheMachinesNameCountsOnlyWithTheToken) {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  const std::string local = std::string(name.data()) + ".local:8000";
  EXPECT_TRUE(is_our_host(local, true));
  EXPECT_FALSE(is_our_host(local, false));
  for (const char* host : {"localhost", "LocalHost:9", "192.0.2.7:8000", "[::1]:8000"}) {
    EXPECT_TRUE(is_our_host(host, false)) << host;
  }
  for (const char* host : {"", "other.test", "localhost.other.test", "127.0.0.1.other.test:80"}) {
    EXPECT_FALSE(is_our_host(host, true)) << host;
  }
}

TEST(Door, LinksForEveryInterfaceNameAddressesThatAPhoneCanUse) {
  const std::vector<std::string> links = page_links(make_config({}, {"web.host=0.0.0.0"}), "t");
  EXPECT_THAT(links, testing::Not(testing::IsEmpty()));
  EXPECT_THAT(links, testing::Each(testing::EndsWith(":7771/?token=t")));
  EXPECT_THAT(links, testing::Each(testing::Not(testing::ContainsRegex("//(0|127)[.]"))));
}

TEST(Door, TheQrCodeScansAsTheLink) {
  const TempFolder folder;
  const std::vector<std::string> links = page_links(open_config(folder.path()), "a b&é");
  ASSERT_THAT(links, ElementsAre("http://192.0.2.7:8000/?token=a%20b%26%C3%A9"));

  // As a dark terminal shows it: four pixels across a letter, and four down each half of it.
  std::istringstream lines(qr_code(links[0]));
  std::string pixels;
  int height = 0;
  for (std::string line; std::getline(lines, line); height += 8) {
    for (int y = 0; y < 8; ++y) {
      for (std::size_t at = 0; at < line.size(); at += line[at] == ' ' ? 1 : 3) {
        const std::string block = line.substr(at, 3);
        pixels.append(4, block == "█" || block == (y < 4 ? "▀" : "▄") ? '\xff' : '\0');
      }
    }
  }
  ASSERT_GT(height, 0);
  const std::string size = std::to_string(pixels.size() / height) + " " + std::to_string(height);
  Process scanner({"zbarimg", "-q", "--raw", "--nodbus",
                   folder.write("code.pgm", "P5 " + size + " 255\n" + pixels)});
  EXPECT_EQ(scanner.wait(), 0);
  EXPECT_EQ(scanner.output(), links[0] + "\n");
}

TEST(Feed, KeepsOnlyTheNewestAboutEachThing) {
  Feed feed;
  for (int turn = 0; turn <= 1000; ++turn) {
    feed.add({"/seed", {turn}});
    feed.add({"/pattern", {"kick", turn}});
    feed.add({"/pattern", {"ride", turn}});
  }
  EXPECT_THAT(feed.take(),
              ElementsAre(Message{"/seed", {1000}}, Message{"/pattern", {"kick", 1000}},
                          Message{"/pattern", {"ride", 1000}}));
  EXPECT_THAT(feed.take(), testing::IsEmpty());
}

}  // namespace
}  // namespace ghostnote
