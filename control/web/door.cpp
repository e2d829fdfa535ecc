#include "control/web/door.hpp"

#include <arpa/inet.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <qrencode.h>
#include <unistd.h>

#include <memory>

#include "control/system/log.hpp"
#include "engine/base/files.hpp"

namespace ghostnote {
namespace {

constexpr std::size_t kTokenBytes = 16;

std::string random_token() {
  std::array<unsigned char, kTokenBytes> bytes{};
  if (getentropy(bytes.data(), bytes.size()) != 0) throw_errno("getentropy");
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

// Empty if the file is missing, or was cut short by a power cut.
std::string kept_token(const std::filesystem::path& path) {
  try {
    const std::string token = read_file(path, 1 << 20).substr(0, 2 * kTokenBytes);
    const bool hex = token.find_first_not_of("0123456789abcdef") == std::string::npos;
    return hex && token.size() == 2 * kTokenBytes ? token : "";
  } catch (const std::runtime_error&) {
    return "";
  }
}

void keep_token(const std::filesystem::path& path, const std::string& token) {
  create_directories(path.parent_path());
  remove(path);
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600), path);
  file.write(token + "\n");
  file.sync();
}

std::string machine_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

std::vector<std::string> network_addresses() {
  std::vector<std::string> addresses;
  ifaddrs* first = nullptr;
  if (getifaddrs(&first) != 0) return addresses;
  for (const ifaddrs* each = first; each != nullptr; each = each->ifa_next) {
    if (each->ifa_addr != nullptr && each->ifa_addr->sa_family == AF_INET &&
        (each->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) == IFF_RUNNING) {
      addresses.emplace_back(inet_ntoa(reinterpret_cast<sockaddr_in*>(each->ifa_addr)->sin_addr));
    }
  }
  freeifaddrs(first);
  return addresses;
}

std::string percent_encoded(const std::string& text) {
  std::string encoded;
  for (const unsigned char letter : text) {
    const bool plain = std::isalnum(letter) != 0 || letter == '-' || letter == '_';
    encoded += plain ? std::string(1, letter) : fmt::format("%{:02X}", letter);
  }
  return encoded;
}

}  // namespace

std::string page_token(const Config& config) {
  if (!config.web_token.empty() || kLoopback.holds(parse_network(config.web_host).address)) {
    return config.web_token;
  }
  const std::filesystem::path path = config.state_dir / "web-token";
  if (std::string kept = kept_token(path); !kept.empty()) return kept;
  std::string token = random_token();
  try {
    keep_token(path, token);
  } catch (const std::system_error& error) {
    log_warning(fmt::format(
        "{}; the page's link will change at each start unless web.token gives one", error.what()));
  }
  return token;
}

bool is_token(std::string_view given, std::string_view token) {
  if (given.size() != token.size()) return false;
  int differences = 0;
  for (std::size_t at = 0; at < token.size(); ++at) differences |= given[at] ^ token[at];
  return differences == 0;
}

bool is_our_host(const std::string& header, bool has_token) {
  // The port is left out of it, since a tunnel may have another.
  const std::string name = plain_name(header.substr(0, header.find(':')));
  in_addr address{};
  if (name == "localhost" || header.starts_with("[::1]") ||
      inet_pton(AF_INET, name.c_str(), &address) == 1) {
    return true;
  }
  const std::string machine = plain_name(machine_name());
  return has_token && (name == machine || name == machine + ".local");
}

std::vector<std::string> page_links(const Config& config, const std::string& token) {
  const bool everywhere = parse_network(config.web_host).address == INADDR_ANY;
  std::vector<std::string> links = everywhere ? network_addresses() : std::vector{config.web_host};
  if (links.empty()) links.push_back(machine_name() + ".local");  // Wi-Fi may come up later.
  for (std::string& link : links) {
    link = fmt::format("http://{}:{}/{}", link, config.web_port,
                       token.empty() ? "" : "?token=" + percent_encoded(token));
  }
  return links;
}

std::string qr_code(const std::string& text) {
  constexpr int kMargin = 4;
  constexpr std::array kBlocks{"█", "▀", "▄", " "};
  const std::unique_ptr<QRcode, void (*)(QRcode*)> code(
      QRcode_encodeString(text.c_str(), 0, QR_ECLEVEL_L, QR_MODE_8, 1), QRcode_free);
  if (!code) return "";
  const int width = code->width;
  const auto dark = [&](int x, int y) {
    return x >= 0 && x < width && y >= 0 && y < width ? code->data[y * width + x] & 1 : 0;
  };
  std::string lines;
  for (int y = -kMargin; y < width + kMargin; y += 2) {
    for (int x = -kMargin; x < width + kMargin; ++x) {
      lines += kBlocks[2 * dark(x, y) + dark(x, y + 1)];
    }
    lines += '\n';
  }
  return lines;
}

}  // namespace ghostnote
