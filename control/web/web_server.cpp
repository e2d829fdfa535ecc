#include "control/web/web_server.hpp"

#include <cstdio>

#include "control/desk/loop_messages.hpp"
#include "control/osc/osc_server.hpp"
#include "control/system/log.hpp"
#include "control/web/door.hpp"
#include "control/web/feed.hpp"
#include "control/web/http_server.hpp"
#include "control/web/json.hpp"
#include "control/web/page.hpp"
#include "engine/midi/smf_writer.hpp"
#include "engine/offline/offline.hpp"

namespace ghostnote {
namespace {

using HttpRequest = httplib::Request;
using HttpResponse = httplib::Response;

// The page takes a longer silence for a lost connection.
constexpr int kHeartbeatMs = 1500;
constexpr const char* kJsonType = "application/json";
constexpr const char* kNeedsToken = "this takes the whole link that `ghostnote run` prints";

httplib::Headers common_headers() {
  return {{"Content-Security-Policy",
           "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
          {"Cache-Control", "no-store"},
          {"Referrer-Policy", "same-origin"},
          {"X-Content-Type-Options", "nosniff"}};
}

void turn_away(HttpResponse& response, int status, const std::string& reason) {
  response.status = status;
  response.set_content("Ghostnote: " + reason + "\n", "text/plain; charset=utf-8");
}

// Browsers say who is asking. Another site may link to the page, and no more.
bool is_from_another_site(const HttpRequest& request) {
  if (request.has_header("Origin") &&
      request.get_header_value("Origin") != "http://" + request.get_header_value("Host")) {
    return true;
  }
  return request.get_header_value("Sec-Fetch-Site").ends_with("-site") &&
         !(request.path == "/" && request.get_header_value("Sec-Fetch-Dest") == "document");
}

// OSCQuery has the root too, and its clients don't ask for HTML.
bool wants_page(const HttpRequest& request) {
  return request.path == "/" && !request.has_param("HOST_INFO") &&
         (request.has_param("HTML") || request.get_header_value("Accept").starts_with("text/html"));
}

void send_page_file(std::string_view name, HttpResponse& response) {
  const std::optional<PageFile> file = page_file(name);
  if (!file) return turn_away(response, 404, "the page has no such file");
  response.set_content(file->text.data(), file->text.size(), file->type);
}

}  // namespace

class WebServer::Site {
 public:
  Site(Desk& desk, Mailbox& mailbox)
      : desk_(desk),
        mailbox_(mailbox),
        token_(page_token(desk.config())),
        http_(
            desk.config().web_host, desk.config().web_port, common_headers(),
            [this](const auto& request, auto& response) { return screen(request, response); },
            [this](const auto& request, auto& response) { take_message(request, response); }) {
    for (const std::string& link : page_links(desk.config(), token_)) {
      log_info("the page is at " + link);
      if (!token_.empty()) std::fputs(qr_code(link).c_str(), stderr);
    }
  }

 private:
  // Has the control thread call `fill(desk, answer)`, and gives the answer once every copy of that
  // pointer is let go. Nothing, if the client leaves first.
  template <typename Answer, typename Fill>
  std::optional<Answer> ask_desk(Fill fill) {
    struct Slip {
      Answer answer;
      std::atomic<bool> done = false;
      Bell bell;
    };
    const auto slip = std::make_shared<Slip>();
    mailbox_.post([&desk = desk_, slip, fill] {
      fill(desk, std::shared_ptr<Answer>(&slip->answer, [slip](Answer*) {
             slip->done = true;
             slip->bell.ring();
           }));
    });
    while (!slip->done) {
      if (!HttpServer::await(slip->bell, -1)) return {};
    }
    return std::move(slip->answer);
  }

  bool has_token(const HttpRequest& request) const {
    return !token_.empty() &&
           (is_token(request.get_param_value("token"), token_) ||
            is_token(request.get_header_value("Authorization"), "Bearer " + token_));
  }
  bool admits(const HttpRequest& request) const { return token_.empty() || has_token(request); }

  bool screen(const HttpRequest& request, HttpResponse& response) {
    const std::string& path = request.path;
    if (!is_our_host(request.get_header_value("Host"), has_token(request) || is_file(request))) {
      turn_away(response, 403, "use this machine's address in the link, not that name");
    } else if (is_from_another_site(request)) {
      turn_away(response, 403, "another site may not use this page");
    } else if (request.method != (path == "/send" ? "POST" : "GET")) {
      turn_away(response, 405, "/send takes POST, and all else GET");
    } else if (is_file(request)) {
      send_page_file(path.substr(path.find('/', 1) + 1), response);
    } else if (!wants_page(request) && path != "/send" && path != "/events" &&
               path != "/loop.mid") {
      answer_query(request, response);
    } else if (!admits(request)) {
      turn_away(response, 401, kNeedsToken);
    } else if (path == "/events") {
      stream(response);
    } else if (path == "/loop.mid") {
      send_loop(response);
    } else if (path == "/") {
      send_page_file("index.html", response);
    } else {
      return false;
    }
    return true;
  }

  // Scripts and styles hold no secret, and a browser asks for them without the token.
  static bool is_file(const HttpRequest& request) { return request.path.starts_with("/page/"); }

  void take_message(const HttpRequest& request, HttpResponse& response) {
    try {
      const auto replies = ask_desk<std::vector<Message>>(
          [message = message_from_json(request.body), now_ns = wall_ns()](Desk& desk, auto list) {
            desk.handle(
                message, [list](const Message& reply) { list->push_back(reply); }, now_ns);
          });
      if (replies) response.set_content(messages_json(*replies), kJsonType);
    } catch (const Refusal& refusal) {
      turn_away(response, 400, refusal.what());
    }
  }

  void stream(HttpResponse& response) {
    if (!http_.begin_stream()) {
      return turn_away(response, 503, "16 pages are open, which is the limit");
    }
    const auto feed = std::make_shared<Feed>();
    const auto listening = ask_desk<std::shared_ptr<Listener>>([feed](Desk& desk, auto kept) {
      *kept = desk.listen([feed](const Message& message) { feed->add(message); });
      for (const Message& message : desk.whole_state()) feed->add(message);
    });
    response.set_chunked_content_provider(
        "text/event-stream", [feed, listening](std::size_t, httplib::DataSink& sink) {
          if (!HttpServer::await(feed->bell, kHeartbeatMs)) return false;
          const std::string event = "data: " + messages_json(feed->take()) + "\n\n";
          return sink.write(event.data(), event.size());
        });
  }

  void send_loop(HttpResponse& response) {
    const std::optional<Song> song = ask_desk<Song>([](Desk& desk, auto loop) {
      *loop = loop_song(sounding_pattern(desk.status()), desk.status().tempo);
    });
    if (!song) return;
    response.set_header("Content-Disposition", R"(attachment; filename="ghostnote-loop.mid")");
    response.set_content(serialize_song(*song), "audio/midi");
  }

  // OSCQuery's clients can't give a token. A host that may send OSC can read all this anyway.
  void answer_query(const HttpRequest& request, HttpResponse& response) {
    struct View {
      Knobs knobs;
      int osc_port = 0;
      bool may_send_osc = false;
    };
    const std::optional<View> view =
        ask_desk<View>([peer = parse_network(request.remote_addr).address](Desk& desk, auto seen) {
          *seen = {desk.knobs(), desk.config().osc_port, osc_allows(desk.config(), peer)};
        });
    if (!view) return;
    if (!admits(request) && !view->may_send_osc) return turn_away(response, 401, kNeedsToken);
    std::string attribute;
    for (const auto& [name, value] : request.params) {
      if (name != "token") attribute = name;
    }
    const OscQueryAnswer answer = osc_query(request.path, attribute, view->knobs, view->osc_port);
    if (answer.status >= 400) {
      return turn_away(response, answer.status, "there is no such control or attribute");
    }
    response.status = answer.status;
    response.set_content(answer.json, kJsonType);
  }

  Desk& desk_;  // Only for tasks in the mailbox.
  Mailbox& mailbox_;
  const std::string token_;
  HttpServer http_;
};

WebServer::WebServer(Desk& desk, Mailbox& mailbox)
    : site_(desk.config().web_port != 0 ? std::make_unique<Site>(desk, mailbox) : nullptr) {
  release_unused_libraries();
}

WebServer::~WebServer() = default;

}  // namespace ghostnote
