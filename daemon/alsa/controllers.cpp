#include "daemon/alsa/controllers.hpp"

#include <RtMidi.h>

#include <atomic>
#include <map>
#include <utility>

#include "control/system/log.hpp"

namespace ghostnote {
namespace {

constexpr const char* kClientName = "ghostnote-controllers";
constexpr int kLookEveryMs = 250;
constexpr std::size_t kMostWaiting = 1024;

// RtMidi then neither prints nor throws for a port that has just been unplugged.
void ignore_error(RtMidiError::Type, const std::string&, void*) {}

// The open ports of one direction, by name. ALSA's names end in a number that changes with each
// replugging, so a port that comes back is simply a new one.
template <typename Port>
class OpenPorts {
 public:
  explicit OpenPorts(RtMidi::Api api) : api_(api), lister_(api, kClientName) {
    lister_.setErrorCallback(ignore_error);
  }

  template <typename Prepare>
  void refresh(const Patterns& wanted, Prepare prepare) {
    std::map<std::string, unsigned> present;
    for (unsigned index = 0, count = lister_.getPortCount(); index < count; ++index) {
      const std::string name = lister_.getPortName(index);
      // Through and our own ports would bring our output back to us.
      const bool loops = Patterns{{"Midi Through", "ghostnote"}}.match(name);
      if (!name.empty() && !loops && wanted.match(name)) present[name] = index;
    }
    std::erase_if(open, [&](const auto& port) { return !present.contains(port.first); });
    for (const auto& [name, index] : present) {
      if (open.contains(name)) continue;
      auto port = std::make_unique<Port>(api_, kClientName);
      port->setErrorCallback(ignore_error);
      if (port->getPortName(index) != name) continue;  // The list has moved; next time.
      prepare(*port);
      port->openPort(index);
      log_info("opened controller " + name);
      open[name] = std::move(port);
    }
  }

  std::map<std::string, std::unique_ptr<Port>> open;

 private:
  RtMidi::Api api_;
  Port lister_;
};

}  // namespace

struct Controllers::Ports {
  void run(RtMidi::Api api) {
    OpenPorts<RtMidiIn> inputs(api);
    OpenPorts<RtMidiOut> outputs(api);
    for (std::int64_t looked_ns = 0; !closing; mailbox.bell.wait(kLookEveryMs)) {
      mailbox.run_tasks();
      if (std::exchange(look, false) || wall_ns() - looked_ns >= kLookEveryMs * 1'000'000LL) {
        looked_ns = wall_ns();
        inputs.refresh(input_patterns, [this](RtMidiIn& port) { port.setCallback(hear, this); });
        outputs.refresh(output_patterns, [this](RtMidiOut&) { home.post(handlers.on_new_output); });
      }
      for (const MidiMessage& message : std::exchange(feedback, {})) {
        for (const auto& [name, port] : outputs.open) {
          port->sendMessage(message.bytes().data(), message.size());
        }
      }
    }
  }

  // On a thread of RtMidi's, one for each port.
  static void hear(double, std::vector<unsigned char>* bytes, void* pointer) {
    Ports& ports = *static_cast<Ports*>(pointer);
    const MidiMessage message = MidiMessage::parse(bytes->data(), bytes->size());
    if (message.status == 0 || ports.home.waiting() >= kMostWaiting) return;
    ports.home.post(
        [heard = ports.handlers.on_midi, message, at = wall_ns()] { heard(message, at); });
  }

  Mailbox& home;
  Handlers handlers;
  Patterns input_patterns;
  Patterns output_patterns;
  std::vector<MidiMessage> feedback;
  bool look = false;
  std::atomic<bool> closing{false};
  Mailbox mailbox;
  std::thread thread;
};

Controllers::Controllers(Api api, const Config& config, Mailbox& home, Handlers handlers)
    : ports_(new Ports{home, std::move(handlers), config.alsa_inputs, config.alsa_feedback}) {
  ports_->thread = std::thread([&ports = *ports_, api] {
    try {
      // Asked to open a sequencer that isn't there, ALSA and RtMidi both print.
      if (api == Api::kAlsa && !std::filesystem::exists("/dev/snd/seq")) {
        throw std::runtime_error("there is no /dev/snd/seq");
      }
      ports.run(api == Api::kAlsa ? RtMidi::LINUX_ALSA : RtMidi::UNIX_JACK);
    } catch (const std::exception& error) {
      log_info(std::string("running without the ALSA sequencer, and so without USB controllers: ") +
               error.what());
      ports.closing = true;
    }
  });
}

Controllers::~Controllers() {
  ports_->closing = true;
  ports_->mailbox.bell.ring();
  ports_->thread.join();
}

void Controllers::reconfigure(const Config& config) {
  ports_->mailbox.post([&ports = *ports_, in = config.alsa_inputs, out = config.alsa_feedback] {
    ports.input_patterns = in;
    ports.output_patterns = out;
    ports.look = true;
  });
}

void Controllers::send_feedback(MidiMessage message) {
  if (ports_->closing || ports_->mailbox.waiting() >= kMostWaiting) return;
  ports_->mailbox.post([&ports = *ports_, message] { ports.feedback.push_back(message); });
}

}  // namespace ghostnote
