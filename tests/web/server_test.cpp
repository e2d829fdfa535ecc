// The real daemon's web port. Its engine runs without JACK, so these need no server.
#include <gmock/gmock.h>

#include <csignal>
#include <list>
#include <nlohmann/json.hpp>

#include "engine/midi/smf_reader.hpp"
#include "tests/live_support/live_rig.hpp"
#include "tests/web/http_client.hpp"

namespace ghostnote {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

class Web : public testing::Test {
 protected:
  explicit Web(const std::string& set = "web.token=")
      : daemon({"web.port=" + std::to_string(port), set}) {}

  HttpAnswer get(const std::string& target, const std::string& headers = "") const {
    return http(port, "GET " + target, headers);
  }
  HttpAnswer post(const std::string& body, const std::string& headers = "") const {
    return http(port, "POST /send", headers, body);
  }
  std::string value(const std::string& address) {
    return to_text(daemon.osc.ask({address}, 10'000).value_or(Message{}).arguments.at(0));
  }
  TcpClient& open(const std::string& bytes) {
    clients.emplace_back(port).send(bytes);
    return clients.back();
  }
  TcpClient& open_stream() {
    TcpClient& stream = open(http_request("GET /events"));
    EXPECT_THAT(stream.read_until("disk_ok"), HasSubstr("disk_ok"));
    return stream;
  }

  int port = free_port();
  LiveDaemon daemon;
  std::list<TcpClient> clients;
};

TEST_F(Web, OscQueryDescribesEveryControlAsTheTableDoes) {
  daemon.osc.send({"/density", {0.3}});
  ASSERT_EQ(value("/density"), "0.3");
  for (const Control& control : controls()) {
    json node = json::parse(get("/" + control.name).body);
    SCOPED_TRACE(node.dump());
    EXPECT_EQ(node["FULL_PATH"], "/" + control.name);
    EXPECT_EQ(node["DESCRIPTION"], control.help);
    EXPECT_EQ(node["ACCESS"], control.holds_value() ? 3 : 2);
    if (control.kind == Control::kChoice) {
      EXPECT_EQ(node["RANGE"][0]["VALS"], json(control.choices));
      EXPECT_EQ(node["VALUE"][0], value("/" + control.name));
    } else if (control.holds_value()) {
      EXPECT_EQ(node["RANGE"][0], json({{"MIN", control.low}, {"MAX", control.high}}));
      EXPECT_EQ(node["TYPE"], control.kind == Control::kNumber ? "f" : "i");
    }
  }
  EXPECT_EQ(get("/density?VALUE").body, R"({"VALUE":[0.3]})");
  EXPECT_EQ(json::parse(get("/").body)["CONTENTS"]["kick"], json::parse(get("/kick/").body));
  EXPECT_EQ(json::parse(get("/?HOST_INFO").body)["OSC_PORT"], daemon.osc_port);
  EXPECT_EQ(get("/fill?VALUE").status, 204);
  EXPECT_EQ(get("/fill?COLOUR").status, 400);
  EXPECT_EQ(get("/kick/pitch").status, 404);
}

TEST_F(Web, MessagesGetTheirRepliesEvenLateOnes) {
  EXPECT_EQ(post(R"(["/style", "funk"])").body, "[]");
  EXPECT_EQ(value("/style"), "funk");
  EXPECT_EQ(post(R"(["/save", "verse"])").body, R"([["/saved","verse"]])");
  EXPECT_THAT(post(R"(["/swing", 3])").body, HasSubstr("swing is 3; use 0 to 1"));
}

TEST_F(Web, BadRequestsAreRefusedAndChangeNothing) {
  for (const std::string& body : std::vector<std::string>{
           "", "{}", "[]", "[1]", R"(["/seed", null])", R"(["/seed", [5]])", R"(["/seed", 5)",
           R"(["/seed", 1e999])", "[\"/save\", \"\xff\"]", std::string(4000, '[')}) {
    EXPECT_EQ(post(body).status, 400) << body;
  }
  EXPECT_EQ(post(R"(["/seed", 5])" + std::string(5000, ' ')).status, 413);
  std::string headers;
  while (headers.size() < 40'000) headers += "Padding: padding\r\n";
  EXPECT_EQ(post(R"(["/seed", 5])", headers).status, 400);
  EXPECT_EQ(get("/send").status, 405);
  EXPECT_EQ(get("/page/../rig.yaml").status, 404);
  EXPECT_EQ(value("/seed"), "1");
}

TEST_F(Web, AnotherSiteCannotDriveIt) {
  const std::string turn = R"(["/seed", 5])";
  for (const char* headers :
       {"Origin: http://other.test\r\n", "Origin: null\r\n", "Origin: http://localhost:81\r\n",
        "Host: other.test\r\nOrigin: http://other.test\r\n", "Sec-Fetch-Site: cross-site\r\n"}) {
    EXPECT_EQ(post(turn, headers).status, 403) << headers;
    EXPECT_EQ(get("/events", headers).status, 403) << headers;
  }
  // The body of a refused request is not a request.
  const std::string inner = http_request("POST /send", "", turn);
  EXPECT_THAT(open(http_request("POST /send", "Origin: null\r\n", inner)).read_to_end(),
              Not(HasSubstr("200 OK")));
  EXPECT_EQ(value("/seed"), "1");

  EXPECT_EQ(post(turn, "Origin: http://localhost\r\n").status, 200);
  EXPECT_EQ(value("/seed"), "5");
  const HttpAnswer linked =
      get("/", "Accept: text/html\r\nSec-Fetch-Site: cross-site\r\nSec-Fetch-Dest: document\r\n");
  EXPECT_THAT(linked.body, HasSubstr("<title>Ghostnote"));
  EXPECT_THAT(linked.head, HasSubstr("frame-ancestors 'none'"));
}

TEST_F(Web, ANameThatIsNotUtf8LeavesTheStreamValid) {
  daemon.osc.send({"/save", {"caf\xe9 \"\\"}});
  ASSERT_TRUE(daemon.reaches("scene", "caf\xe9 \"\\"));
  const std::string bytes = open(http_request("GET /events")).read_until("\n\n");
  const std::size_t begin = bytes.find('[');
  const json messages = json::parse(bytes.substr(begin, bytes.find("\n\n") - begin));
  EXPECT_EQ(std::count(messages.begin(), messages.end(), json({"/scenes", "caf\uFFFD \"\\"})), 1);
}

TEST_F(Web, TheDownloadIsTheLoop) {
  for (const std::string_view voice : kVoiceNames) {
    post(json({"/pattern", voice, voice == "snare" ? "....x..........." : "................"})
             .dump());
  }
  post(R"(["/pattern", "snare"])");  // Answered once the engine has caught up.
  const Song song = parse_song(get("/loop.mid").body);
  ASSERT_EQ(song.notes.size(), 2);
  EXPECT_EQ(song.notes[0], (Note{.time = kStep * 4, .pitch = 38, .velocity = 100}));
  EXPECT_EQ(song.notes[1].time, kStep * 20);
}

TEST_F(Web, SilentClientsGiveWayAndStreamsAreLimited) {
  TcpClient& first = open_stream();
  for (int count = 1; count < 16; ++count) open_stream();
  EXPECT_EQ(get("/events").status, 503);

  TcpClient& silent = open("GET / HT");
  for (int count = 0; count < 100; ++count) open("");
  EXPECT_EQ(post(R"(["/seed", 5])").status, 200);
  EXPECT_EQ(silent.read_to_end(), "");
  EXPECT_THAT(first.read_until(R"(["/seed",5])"), HasSubstr(R"(["/seed",5])"));

  clients.pop_front();
  EXPECT_TRUE(eventually([&] {
    return open(http_request("GET /events")).read_until("\r\n").starts_with("HTTP/1.1 200");
  }));
}

TEST_F(Web, SigtermCutsEveryConnectionAndFreesThePort) {
  open_stream();
  open("POST /send HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n[");
  open(http_request("POST /send", "", R"(["/seed", 5])")).read_until("[]");
  daemon.process->signal(SIGTERM);
  EXPECT_EQ(daemon.process->wait(8000), 0);  // Before any of them would time out.
  daemon.restart();
  EXPECT_EQ(get("/seed?VALUE").body, R"({"VALUE":[5]})");
}

TEST_F(Web, ATakenPortIsAClearError) {
  const std::string number = std::to_string(port);
  EXPECT_THAT([&] { LiveDaemon second({"web.port=" + number}); },
              testing::ThrowsMessage<std::runtime_error>(
                  HasSubstr("can't serve the page on 127.0.0.1:" + number)));
}

// Each save tells the whole setlist, so a few fill a socket that nobody reads.
class WebWithLongSetlist : public Web {
 protected:
  WebWithLongSetlist() : Web(long_setlist()) {}

  static std::string long_setlist() {
    std::string set = "setlist=first";
    for (int number = 0; number < 200; ++number) {
      set += "," + std::string(70, 'x') + std::to_string(number);
    }
    return set;
  }
};

TEST_F(WebWithLongSetlist, AStuckBrowserHoldsUpNobodyAndSkipsToThePresent) {
  TcpClient& stuck = open_stream();
  TcpClient& lively = open_stream();
  std::string newest;
  std::size_t lively_bytes = 0;
  for (int seed = 2; seed < 30; ++seed) {
    post(R"(["/save", "first"])");
    newest = json({"/seed", seed}).dump();
    post(newest);
    const std::string bytes = lively.read_until(newest);
    ASSERT_THAT(bytes, HasSubstr(newest));
    lively_bytes += bytes.size();
  }
  const std::string backlog = stuck.read_until(newest);
  EXPECT_THAT(backlog, HasSubstr(newest));
  EXPECT_LT(backlog.size(), lively_bytes / 2);
}

class WebWithToken : public Web {
 protected:
  WebWithToken() : Web("web.token=s3cret") {}
};

TEST_F(WebWithToken, OnlyTheLinkOpensThePage) {
  EXPECT_TRUE(daemon.process->says(":" + std::to_string(port) + "/?token=s3cret\n████"));
  for (const std::string query : {"", "?token=", "?token=s3cre", "?token=s3creT"}) {
    for (const char* path : {"/", "/events", "/loop.mid"}) {
      EXPECT_EQ(get(path + query, "Accept: text/html\r\n").status, 401) << path << query;
    }
    EXPECT_EQ(http(port, "POST /send" + query, "", R"(["/seed", 5])").status, 401);
  }
  EXPECT_EQ(value("/seed"), "1");
  EXPECT_EQ(get("/?token=s3cret", "Accept: text/html\r\n").status, 200);
  EXPECT_EQ(get("/?token=s3cret", "Host: other.test\r\n").status, 403);
  EXPECT_EQ(post(R"(["/seed"])", "Authorization: Bearer s3cret\r\n").body, R"([["/seed",1]])");
  EXPECT_EQ(get("/seed").status, 200);  // Loopback may send OSC, so it may use OSCQuery.
}

}  // namespace
}  // namespace ghostnote
