#include "control/osc/codec.hpp"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <lo/lo.h>

#include <cstring>
#include <memory>

namespace ghostnote {
namespace {

constexpr int kMaxDepth = 4;
constexpr std::size_t kMaxMessages = 256;
constexpr std::size_t kMaxMessageBytes = 32768;
constexpr std::string_view kBundleTag("#bundle\0", 8);

using LoMessage = std::unique_ptr<void, decltype(&lo_message_free)>;

std::uint32_t word_at(std::string_view bytes, std::size_t position) {
  std::uint32_t word = 0;
  std::memcpy(&word, bytes.data() + position, sizeof word);
  return ntohl(word);
}

// liblo's union wants more alignment than OSC's arguments have.
template <typename Number>
Number number_at(const void* value) {
  Number number;
  std::memcpy(&number, value, sizeof number);
  return number;
}

std::vector<Argument> arguments_of(std::string bytes) {
  // liblo trusts a blob's stated size, and no control takes one, so types are checked first.
  const std::size_t tags = (bytes.find('\0') / 4 + 1) * 4;
  if (tags >= bytes.size()) return {};  // Old senders give no type tags with no arguments.
  const std::string types = bytes.c_str() + tags;
  const std::size_t odd = types.find_first_not_of(",ifhdsSTFNI");
  if (odd != std::string::npos) {
    throw Refusal("only numbers and strings are understood; one argument is of another OSC type");
  }
  const LoMessage parsed(lo_message_deserialise(bytes.data(), bytes.size(), nullptr),
                         lo_message_free);
  if (!parsed) throw Refusal("the message is cut short or malformed");
  std::vector<Argument> arguments;
  lo_arg** const values = lo_message_get_argv(parsed.get());
  for (std::size_t index = 0; index + 1 < types.size(); ++index) {
    const void* const value = values[index];
    const char type = types[index + 1];
    if (type == 'i') arguments.emplace_back(number_at<std::int32_t>(value));
    if (type == 'f') arguments.emplace_back(number_at<float>(value));
    if (type == 'h') arguments.emplace_back(static_cast<double>(number_at<std::int64_t>(value)));
    if (type == 'd') arguments.emplace_back(number_at<double>(value));
    if (type == 'T' || type == 'F') arguments.emplace_back(type == 'T' ? 1 : 0);
    if (type == 's' || type == 'S') arguments.emplace_back(static_cast<const char*>(value));
  }
  return arguments;
}

void check_bundle(std::string_view bundle, int depth) {
  if (depth >= kMaxDepth) throw Refusal(fmt::format("bundles nest deeper than {}", kMaxDepth));
  if (bundle.size() < 16) throw Refusal("the bundle is cut short");
  lo_timetag now;
  lo_timetag_now(&now);
  if (lo_timetag_diff({word_at(bundle, 8), word_at(bundle, 12)}, now) > 1) {
    throw Refusal("the bundle is dated more than a second ahead; send it when it is due");
  }
}

// A fault in a bundle's framing refuses all of it, so that none is half done.
void unpack(std::string_view packet, int depth, std::vector<std::string_view>& messages) {
  if (!packet.starts_with(kBundleTag)) {
    if (messages.size() == kMaxMessages) {
      throw Refusal(fmt::format("the bundle has more than {} messages", kMaxMessages));
    }
    messages.push_back(packet);
    return;
  }
  check_bundle(packet, depth);
  for (packet.remove_prefix(16); !packet.empty();) {
    if (packet.size() < 4 || word_at(packet, 0) > packet.size() - 4) {
      throw Refusal("the bundle is cut short");
    }
    const std::size_t size = word_at(packet, 0);
    unpack(packet.substr(4, size), depth + 1, messages);
    packet.remove_prefix(4 + size);
  }
}

}  // namespace

std::string encode_osc(const Message& message) {
  const LoMessage built(lo_message_new(), lo_message_free);
  for (const Argument& argument : message.arguments) {
    if (const auto* whole = std::get_if<int>(&argument)) {
      lo_message_add_int32(built.get(), *whole);
    } else if (const auto* real = std::get_if<double>(&argument)) {
      lo_message_add_float(built.get(), static_cast<float>(*real));
    } else {
      lo_message_add_string(built.get(), std::get<std::string>(argument).c_str());
    }
  }
  std::string packet(lo_message_length(built.get(), message.address.c_str()), '\0');
  lo_message_serialise(built.get(), message.address.c_str(), packet.data(), nullptr);
  return packet;
}

void decode_osc(std::string_view packet, const Listener& on_message, const Listener& on_fault) {
  std::vector<std::string_view> messages;
  try {
    unpack(packet, 0, messages);
  } catch (const Refusal& refusal) {
    return on_fault(error_message("#bundle", refusal.what()));
  }
  for (const std::string_view bytes : messages) {
    Message message;
    try {
      if (!bytes.starts_with('/') || bytes.find('\0') == std::string::npos) {
        throw Refusal("this is not OSC: it must begin with an address such as /density");
      }
      message.address = bytes.data();
      if (bytes.size() > kMaxMessageBytes) throw Refusal("the message is larger than 32 KiB");
      if (message.address.find_first_of("*?[]{}") != std::string::npos) {
        throw Refusal("wildcards are not matched; name one control");
      }
      message.arguments = arguments_of(std::string(bytes));
    } catch (const Refusal& refusal) {
      on_fault(error_message(message.address, refusal.what()));
      continue;
    }
    on_message(message);
  }
}

}  // namespace ghostnote
